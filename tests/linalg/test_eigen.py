import numpy as np
from numpy.testing import assert_allclose

from pca_widgets.linalg.eigen import complete_axes, graded_eigh, leading_signs


def test_graded_eigenvalues_multiply_to_the_determinant():
    # det(D C D) = det(C) det(D)^2 is known to full precision, and needs every eigenvalue right.
    rng = np.random.default_rng(0)
    correlation = np.corrcoef(rng.normal(size=(8, 30)))
    spread = rng.permutation(np.geomspace(1e-4, 1e4, 8))
    values, vectors = graded_eigh(correlation * np.outer(spread, spread))
    assert_allclose(values.prod(), np.linalg.det(correlation) * spread.prod() ** 2, rtol=1e-9)
    assert_allclose(vectors.T @ vectors, np.eye(8), atol=1e-14)
    assert (np.diff(values) < 0).all()


def test_the_largest_entry_decides_the_sign_and_the_first_of_a_tie():
    axes = np.array([[0.6, -0.8], [-0.6, 0.8], [-0.7, 0.7 + 1e-15], [0.7, -0.7 - 1e-15]])
    assert leading_signs(axes).tolist() == [-1, 1, -1, 1]


def test_axes_are_completed_to_a_basis():
    axes = np.eye(40)[:3]
    basis = np.vstack([axes, complete_axes(axes, 37)])
    assert_allclose(basis @ basis.T, np.eye(40), atol=1e-14)
