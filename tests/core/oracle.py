"""The answer that a fit is held to: the float64 SVD of the centered data."""

import numpy as np
from numpy.testing import assert_allclose

A = np.array([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]])
"""Five rows with eigenvalues 50 and 12.5, and first axis (0.6, 0.8)."""


def centered(data, standardize=False):
    rows = np.array(data, dtype=np.float64)
    rows -= rows[0].copy()  # So that an offset costs the oracle no digits.
    rows -= rows.mean(axis=0)
    spread = rows.std(axis=0)
    return rows / np.where(standardize & (spread > 0), spread, 1)


def assert_matches_svd(result, data, *, rank=None, digits=9):
    """The eigenvalues hold their digits, and the axes are orthonormal and belong to them."""
    rows = centered(data, result.standardize)
    m = min(rows.shape)
    rank = min(len(rows) - 1, m) if rank is None else rank
    singular = np.linalg.svd(rows, compute_uv=False)[:rank]
    axes = result.eigenvectors
    assert result.rank == rank
    assert_allclose(result.eigenvalues[:rank], singular**2 / (len(rows) - 1), rtol=10.0**-digits)
    assert not result.eigenvalues[rank:].any()
    assert_allclose(axes.T @ axes, np.eye(m), atol=1e-10)
    unit_scores = rows @ axes[:, :rank] / singular
    assert_allclose(unit_scores.T @ unit_scores, np.eye(rank), atol=10.0 ** (2 - digits))
    assert (axes.max(axis=0) >= -axes.min(axis=0) * (1 - 1e-9)).all()


def signs_like(ours, theirs):
    """The sign of each column of ``theirs`` that turns it the way of ``ours``."""
    return np.sign(np.sum(np.asarray(ours) * np.asarray(theirs), axis=0))
