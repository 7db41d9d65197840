import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

import pca_widgets as pw

WORKED = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


def with_spectrum(values, width):
    rng = np.random.default_rng(0)
    u = np.linalg.qr(rng.normal(size=(len(values),) * 2))[0]
    v = np.linalg.qr(rng.normal(size=(width, len(values))))[0]
    return (u * values) @ v.T


def assert_is_svd(result, a):
    expected = np.linalg.svd(a, compute_uv=False)
    m, top = len(expected), expected[0]
    assert_allclose(result.singular_values, expected, rtol=1e-9, atol=max(a.shape) * 3e-16 * top)
    assert (np.diff(result.singular_values) <= 0).all()
    assert result.rank == np.linalg.matrix_rank(a)
    assert_allclose(result.u.T @ result.u, np.eye(m), atol=1e-13)
    assert_allclose(result.vt @ result.vt.T, np.eye(m), atol=1e-13)
    assert_allclose(result.approximation(m), a, rtol=0, atol=1e-12 * top)
    assert (result.vt.max(axis=1) >= -result.vt.min(axis=1) * (1 - 1e-8)).all()


def test_worked_example():
    result = pw.fit_svd(WORKED)
    assert_allclose(result.singular_values, [16.8481034, 1.06836951, 0], rtol=1e-8)
    assert result.rank == 2
    vt = [
        [0.47967118, 0.57236779, 0.66506441],
        [0.77669099, 0.07568647, -0.62531805],
        [-0.40824829, 0.81649658, -0.40824829],
    ]
    assert_allclose(result.vt, vt, atol=1e-8)
    u = [[0.21483724, -0.88723069], [0.52058739, -0.24964395], [0.82633754, 0.38794278]]
    assert_allclose(result.u[:, :2], u, atol=1e-8)
    assert_allclose(abs(result.u[:, 2]), [0.40824829, 0.81649658, 0.40824829], atol=1e-8)
    assert_allclose(result.errors, [np.sqrt(285), 1.06836951, 0, 0], rtol=1e-8)


@given(arrays(np.int16, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-99, 99)))
def test_error_is_the_distance_to_the_approximation(a):
    result = pw.fit_svd(a)
    assert_is_svd(result, a.astype(float))
    for k in range(min(a.shape) + 1):
        distance = np.linalg.norm(a - result.approximation(k))
        assert result.error(k) == pytest.approx(distance, abs=1e-10)


HARD = {
    "noise": lambda rng: rng.normal(size=(200, 260)),
    "square, far from zero": lambda rng: rng.normal(size=(200, 200)) + 1e6,
    "photo": lambda _: pw.datasets.photo()[::2, ::2, 1].astype(float),
    "graded": lambda _: with_spectrum(np.logspace(0, -12, 200), 260),
    "steps": lambda _: with_spectrum(np.repeat([1, 1e-5, 1e-10, 0], 50), 260),
    "tied": lambda _: np.eye(200, 260),
    "low rank": lambda _: with_spectrum(np.r_[np.logspace(0, -4.9, 40), np.zeros(160)], 260),
    "unlike columns": lambda rng: rng.normal(size=(200, 260)) * np.logspace(0, -14, 260),
    "smooth": lambda _: np.exp(-(((np.arange(200)[:, None] - np.arange(260)) / 40) ** 2)),
    "flat": lambda _: np.full((200, 260), 200.0),
    "black": lambda _: np.zeros((200, 260)),
    "enlarged": lambda rng: np.kron(rng.integers(0, 256, (50, 65)), np.ones((4, 4))),
    "pixels": lambda rng: rng.integers(250, 256, (100, 2100)).astype(float),
    "pixels but one": lambda rng: np.append(rng.integers(0, 256, 19_999), 0.5).reshape(100, -1),
    "faint on bright": lambda rng: rng.normal(size=(300, 300)) + 2000,
    "repeated rows": lambda rng: np.repeat(rng.normal(size=(150, 350)) + 2000, 2, axis=0),
    "tied at the top": lambda _: with_spectrum(np.r_[1, 1, 1, 0.5, np.logspace(-2, -6, 196)], 260),
    "nearly tied": lambda _: with_spectrum(np.r_[1, 1, 2e-5 + np.arange(198) * 1e-14], 260),
    "one pixel": lambda _: np.pad([[5.0]], ((80, 80), (90, 20))),
}


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_large_matrices_agree_with_lapack(name, turn):
    a = turn(HARD[name](np.random.default_rng(0)))
    assert_is_svd(pw.fit_svd(a), a)


@given(st.integers(0, 2**32), st.integers(1, 8), st.floats(0, 7), st.floats(0, 9))
def test_a_few_large_values_cost_the_small_ones_no_digits(seed, large, drop, span):
    rng = np.random.default_rng(seed)
    values = np.r_[rng.uniform(0.01, 1, large), 10 ** -rng.uniform(drop, drop + span, 80 - large)]
    values = np.sort(values)[::-1]
    result = pw.fit_svd(with_spectrum(values, 90))
    assert_allclose(result.singular_values, values, rtol=1e-9, atol=3e-14 * values[0])
    assert_allclose(result.u.T @ result.u, np.eye(80), atol=1e-13)
    assert_allclose(result.vt @ result.vt.T, np.eye(80), atol=1e-13)


@pytest.mark.parametrize("size", [3, 100])
@pytest.mark.parametrize("unit", [1e-300, 1e-160, 1e160, 1e300])
def test_any_unit(size, unit):
    a = np.random.default_rng(0).normal(size=(size, size + 2))
    plain, scaled = pw.fit_svd(a), pw.fit_svd(a * unit)
    assert_allclose(scaled.errors / unit, plain.errors, rtol=1e-10)
    assert_allclose(scaled.vt, plain.vt, atol=1e-9)


@pytest.mark.parametrize("width", [120, 640])
def test_colour_image_has_a_leading_channel_axis(width):
    image = pw.datasets.photo()[200:290, :width]
    result = pw.fit_svd(image)
    assert (result.u.shape, result.vt.shape) == ((3, 90, 90), (3, 90, width))
    u, s, vt = np.linalg.svd(np.moveaxis(image, 2, 0).astype(float), full_matrices=False)
    assert_allclose(result.singular_values, s, rtol=1e-9)
    expected = np.einsum("chk,ck,ckw->hwc", u[..., :7], s[:, :7], vt[:, :7])
    assert_allclose(result.approximation(7), expected, atol=1e-8)
    assert result.error(7) == pytest.approx(np.linalg.norm(image - expected))
    assert repr(result) == f"SVDResult(90 x {width}, 3 channels, rank 90)"


def test_factors_are_the_first_of_the_whole():
    a = np.random.default_rng(0).normal(size=(100, 150))
    result, whole = pw.fit_svd(a), pw.fit_svd(a)
    for k in (0, 5, 3, 60, 100):
        u, s, vt = result.factors(k)
        assert_allclose(u, whole.u[:, :k], atol=1e-13)
        assert_array_equal(s, whole.singular_values[:k])
        assert_allclose(vt, whole.vt[:k], atol=1e-13)


def test_result_is_frozen_and_apart_from_the_input():
    a = np.array(WORKED, dtype=float)
    result = pw.fit_svd(a)
    assert_array_equal(a, WORKED)
    a[:] = 0
    assert_allclose(result.approximation(2), WORKED)
    for array in (result.u, result.vt, result.singular_values, result.errors, result.matrix.values):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.singular_values = None


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, np.nan]], "row 1, column 2 is missing"),
        ([[1], [np.inf]], "row 2, column 1 is infinite"),
        (np.empty((0, 3)), r"\(0, 3\)"),
        ([1, 2, 3], "rows, columns"),
        ([[1j]], "not real numbers"),
        (np.full((3, 3), 1e308), "too large"),
    ],
)
def test_bad_matrix(matrix, message):
    with pytest.raises(ValueError, match=message):
        pw.fit_svd(matrix)


@pytest.mark.parametrize("k", [-1, 4, 1.5, True, "2"])
@pytest.mark.parametrize("method", ["factors", "approximation", "error", "to_code"])
def test_bad_rank(method, k):
    with pytest.raises(ValueError, match="from 0 to 3"):
        getattr(pw.fit_svd(WORKED), method)(k)
