"""The code for a low-rank approximation."""

from pca_widgets.codegen.data import INLINE, array_literal
from pca_widgets.core.svd import SVDResult


def svd_steps(result: SVDResult) -> str:
    """NumPy lines that make ``approximation`` from ``A`` and ``k``.

    ``A`` has shape (h, w), or (h, w, 3) for a colour image.
    """
    if result.matrix.values.ndim == 2:
        return (
            "U, s, Vt = np.linalg.svd(A, full_matrices=False)\n"
            "approximation = (U[:, :k] * s[:k]) @ Vt[:k]"
        )
    return (
        "U, s, Vt = np.linalg.svd(A.transpose(2, 0, 1), full_matrices=False)\n"
        "channels = (U[..., :k] * s[:, None, :k]) @ Vt[:, :k]\n"
        "approximation = channels.transpose(1, 2, 0)"
    )


def svd_script(result: SVDResult, k: int) -> str:
    """A script that makes the ``approximation`` of rank ``k`` and its ``error``."""
    values = result.matrix.values
    if values.ndim == 2 and values.size <= INLINE:
        load = array_literal("A", values)
    else:
        shape = values.shape if values.ndim == 2 else (*values.shape[1:], len(values))
        kind = "image" if result.matrix.is_image else "matrix"
        load = f"# Set A to your {kind} first: an array of shape {shape}.\n"
        load += "A = np.asarray(A, dtype=float)"
    error = "error = np.linalg.norm(A - approximation)"
    return f"import numpy as np\n\n{load}\nk = {k}\n\n{svd_steps(result)}\n{error}\n"
