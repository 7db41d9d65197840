from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pca_widgets.linalg.summary import merge, summarize
from tests.core.oracle import centered


def summary_of(rows):
    return summarize(rows, lambda: [rows])


@given(st.lists(st.integers(0, 50), max_size=6))
def test_merging_any_split_gives_the_summary_of_the_whole(cuts):
    data = np.sort(np.random.default_rng(0).normal(size=(50, 3)), axis=0) + 1e9
    merged = reduce(merge, map(summary_of, np.split(data, sorted(cuts))))
    assert merged.count == 50
    assert_allclose(merged.mean, data.mean(axis=0), rtol=1e-15)
    assert_allclose(merged.scatter, centered(data).T @ centered(data), rtol=1e-13)


def test_bytes_are_summarized_exactly():
    data = np.random.default_rng(0).choice([0, 0, 0, 0, 0, 1, 255], size=(3_000, 128))
    sums = data.sum(axis=0)
    exact = (3_000 * (data.T @ data) - np.outer(sums, sums)) / 3_000
    assert_array_equal(summary_of(data.astype(np.uint8)).scatter, exact)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", ["uint8", "int64", "fractions", "late fraction", "empty margin"])
def test_pictures_with_a_margin_that_few_rows_reach(kind, order):
    rng = np.random.default_rng(0)
    data = rng.integers(0, 256, (2_100, 256))
    data[:, ::2] *= (rng.random((2_100, 128)) < 0.001) & (kind != "empty margin")
    data[:, 1] = 7
    data = data / 255 if kind == "fractions" else data.astype(kind if "int" in kind else float)
    if kind == "late fraction":
        data[-1, 3] = 0.5
    data = np.asarray(data, order=order)
    found = summarize(data, lambda: [data[:1_024], data[1_024:]])
    assert found.count == 2_100
    assert_allclose(found.mean, data.mean(axis=0), rtol=1e-12)
    expected = centered(data).T @ centered(data)
    sizes = np.sqrt(expected.diagonal())
    assert (np.abs(found.scatter - expected) <= 1e-12 * np.outer(sizes, sizes)).all()
