"""The logistic model's log-likelihood L = Σ ln P(own class), its gradient g and its curvature H.

Two classes have one output z, and P(class 1) = 1 / (1 + e^−z). More have one z each, and P ∝ e^z.
Arrays hold one line per output or feature, and one column per row.
A comment such as `# 1.` begins a step of the page's Code view.
"""

import numpy as np
from scipy.special import expit, log_softmax, softmax

from core.arrays import Floats, Ints


def slope(a: Floats, x: Floats, y: Floats) -> tuple[float, Floats, Floats]:
    # 1. Each row's z and probability
    z = a @ x
    p = expit(z) if len(z) == 1 else softmax(z, axis=0)
    # 2. The log-likelihood and its gradient
    L = log_chances(z, y).sum()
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


def log_chances(z: Floats, y: Floats) -> Floats:
    """Each row's ln P(own class), for z of shape (…, outputs, rows).

    SciPy's `log_expit` takes nine times as long, which would double the time of a fit.
    """
    if len(y) == 1:
        own = z[..., 0, :] * (2 * y[0] - 1)
        softness = -np.abs(own)  # ln sigmoid(own) = min(own, 0) − ln(1 + e^−|own|)
        np.log1p(np.exp(softness, out=softness), out=softness)
        return np.asarray(np.minimum(own, 0, out=own) - softness)
    return np.asarray(np.einsum("...ij,ij->...j", log_softmax(z, axis=-2), y))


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
