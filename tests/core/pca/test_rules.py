import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_limits

import pca_widgets as pw
from pca_widgets.core.pca import parallel_analysis as noise
from pca_widgets.core.pca.options import RULES
from pca_widgets.core.pca.rules import count_over, threshold

WINE = pw.fit_pca(pw.datasets.wine(), standardize=True, ddof=1)


def count_above(result, rule):
    return count_over(result.eigenvalues, threshold(result, rule))


def test_kaiser_is_one_for_correlations():
    assert_allclose(threshold(WINE, "kaiser"), np.ones(13))


def test_broken_stick_is_the_mean_of_broken_sticks():
    pieces = np.sort(np.random.default_rng(0).dirichlet(np.ones(13), 50_000))[:, ::-1]
    assert_allclose(threshold(WINE, "broken-stick"), 13 * pieces.mean(axis=0), rtol=0.01)


@pytest.mark.parametrize(("rule", "count"), list(zip(RULES, (3, 2, 3), strict=True)))
def test_each_rule_is_a_value_of_n_components(rule, count):
    result = pw.fit_pca(pw.datasets.wine(), standardize=True, n_components=rule)
    assert result.n_components == WINE.rules()[rule] == count


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "rows", [[[1, 0], [-1, 0], [0, 1], [0, -1]], [[1], [2], [4]], np.eye(2)[:, :1]]
)
def test_one_component_is_kept_where_none_stands_out(rule, rows):
    result = pw.fit_pca(rows, n_components=rule)
    assert (count_above(result, rule), result.n_components) == (0, 1)


@pytest.mark.parametrize(
    ("shape", "decades"),
    [((100, 5), 0), ((100, 5), 1), ((200, 8), 6), ((30, 90), 1), ((400, 155), 1), ((700, 60), 1)],
)
def test_parallel_analysis_agrees_with_shuffling_the_columns(shape, decades):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=shape) * rng.permutation(np.logspace(0, decades, shape[1]))
    centered = rows - rows.mean(axis=0)
    with threadpool_limits(1):  # Threads only slow down many small decompositions.
        shuffled = [
            np.linalg.svd(rng.permuted(centered, axis=0), compute_uv=False) for _ in range(200)
        ]
    result = pw.fit_pca(rows)
    chance = np.square(shuffled)[:, : result.rank] / (len(rows) - 1)
    # One seed's bars carry their own sampling error, so judge several together.
    bars = np.array([threshold(result, "parallel", seed)[: result.rank] for seed in range(8)])
    assert_allclose(bars.mean(axis=0), np.quantile(chance, 0.95, axis=0), rtol=0.06)
    assert (chance[:, None] > bars).mean() == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("draws", [6, 19, 99])
def test_one_more_draw_passes_the_bar_five_times_in_a_hundred(draws):
    values = np.random.default_rng(0).normal(size=(draws + 1, 20_000))
    assert (values[0] > noise._percentile(values[1:])).mean() == pytest.approx(0.05, abs=0.005)


@pytest.mark.parametrize("shape", [(300, 12), (50, 400)])
@pytest.mark.parametrize("standardize", [False, True])
def test_parallel_analysis_finds_planted_components(shape, standardize):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(shape[0], 3))[:, np.arange(shape[1]) % 3] + rng.normal(size=shape)
    result = pw.fit_pca(np.c_[1000 * rows, np.ones(len(rows))], standardize=standardize)
    assert count_above(result, "parallel") == 3


def test_large_units_alone_are_no_component():
    rng = np.random.default_rng(0)
    fits = [pw.fit_pca(rng.normal(size=(80, 4)) * [30, 5, 2, 1]) for _ in range(100)]
    assert sum(count_above(fit, "parallel") > 0 for fit in fits) <= 10


@pytest.mark.parametrize("shape", [(100, 3000), (600, 300), (4000, 200)])
def test_sparse_noise_has_no_component(shape):
    rng = np.random.default_rng(0)
    rows = sparse.csr_array(rng.random(shape) * (rng.random(shape) < 0.02))
    assert count_above(pw.fit_pca(rows), "parallel") <= 1


def test_other_options_get_their_own_bars():
    threshold(WINE, "parallel")
    for options in ({"standardize": False, "ddof": 0}, {"standardize": True, "ddof": None}):
        fits = WINE.with_options(**options), pw.fit_pca(pw.datasets.wine(), **options)
        assert_allclose(*(threshold(fit, "parallel") for fit in fits))


def test_the_seed_decides():
    first = threshold(WINE, "parallel", 1)
    again = pw.fit_pca(pw.datasets.wine(), standardize=True, ddof=1)
    assert_array_equal(threshold(again, "parallel", 1), first)
    assert (threshold(WINE, "parallel", 2) != first).all()


@pytest.mark.parametrize("kind", ["sparse", "dask"])
@pytest.mark.parametrize("n", [10, 178])
def test_other_containers_give_the_same(kind, n):
    rows = pw.datasets.wine().values[:n]
    if kind == "dask":
        data = pytest.importorskip("dask.array").from_array(rows, chunks=(60, 13))
    else:
        data = sparse.csr_array(rows)
    assert_allclose(*(threshold(pw.fit_pca(x), "parallel") for x in (data, rows)), atol=1e-9)


def test_bad_rule_and_seed():
    with pytest.raises(ValueError, match="'kaiser', 'broken-stick', 'parallel'"):
        threshold(WINE, "elbow")
    with pytest.raises(ValueError, match="seed must be"):
        WINE.rules(seed=None)


@pytest.mark.parametrize("rule", ["kaiser", "broken-stick"])
def test_constant_columns_do_not_move_a_bar(rule):
    data = np.random.default_rng(0).normal(size=(100, 6))
    plain, padded = (
        threshold(pw.fit_pca(rows, standardize=True), rule)
        for rows in (data, np.column_stack([data, np.ones((100, 3))]))
    )
    np.testing.assert_allclose(padded[:6], plain)


def test_the_eigenvalue_that_centering_takes_does_not_lower_the_bar():
    # Four rows whose three eigenvalues are as 5 : 2.6 : 1.4, so that their mean is 3.
    signs = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]).T
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 3)))[0].T
    result = pw.fit_pca(signs * np.sqrt([5, 2.6, 1.4]) @ axes, ddof=0)
    np.testing.assert_allclose(threshold(result, "kaiser"), 3)
    np.testing.assert_allclose(threshold(result, "broken-stick"), [5.5, 2.5, 1, 0])
    assert result.rules()["kaiser"] == 1
