"""The eigenproblem of A Aᵀ where A is not centered, so that a few eigenvalues dwarf the rest."""

import numpy as np

from pca_widgets.linalg.eigen import Floats, descending_eigh

STEPS = 24
"""Of the search for the largest eigenvalues. In a photo, this many settle four or five."""


def gram_eigh(a: Floats) -> tuple[Floats, Floats, float]:
    """The eigenvalues (m,) of A Aᵀ, its eigenvectors (m, m) in rows, and the size that blurs them.

    LAPACK blurs every eigenvalue by a rounding of the largest, which in a picture is only its
    brightness. So a few large ones are found and taken out first. The rest follow in descending
    order, each off by about one rounding of the size.
    """
    gram = a @ a.T
    # The factor allows for the rounding of the entries, here and when they are changed below.
    size = 4 * gram.diagonal().max()
    large, top, residuals = _largest(gram, size)
    # This makes each row of `top` an exact eigenvector, and moves it to -size, clear of the rest.
    shift = residuals + (large[:, None] + size) / 2 * top
    gram -= np.vstack([top, shift]).T @ np.vstack([shift, top])
    values, vectors = np.linalg.eigh(gram.T)
    values, vectors = values[len(top) :][::-1], vectors.T[len(top) :][::-1]
    basis = np.concatenate([top, vectors], out=gram)
    return np.concatenate([large, values]), basis, max(size, values[0])


def _largest(gram: Floats, least: float) -> tuple[Floats, Floats, Floats]:
    """The eigenvalues above ``least`` that Lanczos's method settles in a few steps, if any.

    Their eigenvectors and residuals come with them, in rows.
    """
    probes, images = np.zeros((2, STEPS, len(gram)))
    probe = np.random.default_rng(0).random(len(gram))
    for step in range(STEPS):
        probes[step] = probe / np.linalg.norm(probe)
        probe = images[step] = gram @ probes[step]
        for _ in range(2):
            probe -= probes @ probe @ probes
        if np.linalg.norm(probe) <= 1e-13 * least:
            break
    values, turn = descending_eigh(images @ probes.T)
    vectors = turn.T @ probes
    residuals = turn.T @ images - values[:, None] * vectors
    settled = (values > least) & (np.linalg.norm(residuals, axis=1) < 1e-14 * values[0])
    return values[settled], vectors[settled], residuals[settled]
