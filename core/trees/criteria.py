"""The formulas in G and H that the split scan applies. Squared error is their case λ = 0."""

from core.kernels import step


@step
def children_score(G_L: float, G_R: float, a: float, b: float) -> float:
    """G_L² / a + G_R² / b with a single division, where a = H_L + λ and b = H_R + λ."""
    # 5. A split gains this score, less the node's own
    return (G_L * G_L * b + G_R * G_R * a) / (a * b)


@step
def leaf_weight(G: float, H: float, λ: float) -> float:
    # 6. The step that makes the loss's second-order estimate least
    return -G / (H + λ)
