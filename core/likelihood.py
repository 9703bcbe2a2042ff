"""The logistic model's log-likelihood L = Σ ln P(own class), its gradient g and its curvature H.

Two classes have one output z, and P(class 1) = 1 / (1 + e^−z). More have one z each, and P ∝ e^z.
Arrays hold one line per output or feature, and one column per row.
A comment such as `# 1.` begins a step of the page's Code view.
"""

import numpy as np
from scipy.special import expit, softmax

from core.arrays import Floats, Ints


def slope(a: Floats, x: Floats, y: Floats) -> tuple[float, Floats, Floats]:
    # 1. Each row's z and probability
    z = a @ x
    p, ln_own = chances(z, y)  # 1 / (1 + e^−z), or e^z / Σ e^z
    # 2. The log-likelihood and its gradient
    L = ln_own.sum()  # Σ ln P(own class)
    g = (y - p) @ x.T
    return L, g, p


def curvature(x: Floats, p: Floats, first: int, second: int) -> Floats:
    """Minus the Hessian: Σ p(1 − p)·x·xᵀ for an output with itself, and −Σ p·q·x·xᵀ for two others."""
    same = first == second
    weighted = x * np.sqrt(p[first] * np.abs(same - p[second]))
    return inner_products(weighted) if same else -inner_products(weighted)


def inner_products(x: Floats) -> Floats:
    """x·xᵀ. With only a few lines, BLAS's matrix product is several times slower than its dot product."""
    return np.vecdot(x[:, None], x) if len(x) <= 6 else x @ x.T


def chances(z: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each output's P, and each row's ln P(own class), for z of shape (…, outputs, rows).

    SciPy's functions would make a fit half as slow again. They also round differently, and on separable data
    such as iris the last bit decides which coefficients a saved link shows.
    """
    if len(y) == 1:
        own = z * (2 * y - 1)
        softness = -np.abs(z)  # ln sigmoid(own) = min(own, 0) − ln(1 + e^−|z|)
        np.minimum(own, 0, out=own)
        own -= np.log1p(np.exp(softness, out=softness), out=softness)
        with np.errstate(over="ignore"):
            return 1 / (1 + np.exp(-z)), own[..., 0, :]
    z = z - z.max(axis=-2, keepdims=True)
    own = np.einsum("...ij,ij->...j", z, y)
    powers = np.exp(z, out=z)
    total = powers.sum(axis=-2, keepdims=True)
    powers *= 1 / total
    return powers, own - np.log(total[..., 0, :])


def probabilities(z: Floats) -> Floats:
    """(…, classes) from z of shape (outputs, …)."""
    if len(z) == 1:
        p = expit(z[0])
        return np.stack([1 - p, p], axis=-1)
    return np.ascontiguousarray(np.moveaxis(softmax(z, axis=0), 0, -1))


def indicators(labels: Ints, outputs: int) -> Floats:
    """y, as (outputs, rows) of 0 and 1."""
    classes = np.array([1]) if outputs == 1 else np.arange(outputs)
    return np.equal(labels, classes[:, None]).astype(np.float64)


def settled(z: Floats, intercept: Floats | float) -> Floats:
    """With 0 where only rounding keeps z from it: −3.6 + 1.2 × 3 lies on the boundary, not 4e−16 below."""
    rounding = np.minimum(1e-14 + 1e-15 * np.abs(intercept), 1e-6)
    return np.where(np.abs(z) <= rounding, 0.0, z)
