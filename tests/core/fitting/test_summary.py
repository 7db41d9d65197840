from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pca_widgets.core.fitting.summary import merge, summarize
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
    data = np.random.default_rng(0).choice([0, 0, 0, 0, 0, 1, 255], size=(3_000, 64))
    sums = data.sum(axis=0)
    exact = (3_000 * (data.T @ data) - np.outer(sums, sums)) / 3_000
    assert_array_equal(summary_of(data.astype(np.uint8)).scatter, exact)
