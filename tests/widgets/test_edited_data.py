"""No refit adopts what the user did to their array after making the widget."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose

import pca_widgets as pw

REFITS = [("left_out", [5]), ("features", ["x0", "x2"]), ("label", "x2")]


def rows(n, gap):
    data = np.random.default_rng(0).normal(size=(n, 4))
    data[0, 0] = np.nan if gap else 0
    return data


@pytest.mark.parametrize(("trait", "value"), REFITS)
@pytest.mark.parametrize("gap", [False, True])
@pytest.mark.parametrize("column", [0, 2])
def test_large_data_that_was_edited_is_refused(trait, value, gap, column):
    data = rows(600_000, gap)
    widget = pw.PCAWidget(data, features=[0, 1])
    before = widget.result
    data[-1, column] += 100
    with pytest.raises(ValueError, match="changed after the fit"):
        setattr(widget, trait, value)
    assert widget.result is before


def test_so_is_a_dask_array():
    data = rows(100, gap=False)
    widget = pw.PCAWidget(da.zeros((100, 4)).map_blocks(lambda _: data.copy(), dtype=float))
    data[-1] += 100
    with pytest.raises(ValueError, match="changed after the fit"):
        widget.left_out = [5]


@pytest.mark.parametrize(("trait", "value"), REFITS)
@pytest.mark.parametrize("gap", [False, True])
def test_small_data_is_refitted_as_it_was(trait, value, gap):
    data = rows(30, gap)
    edited, untouched = (pw.PCAWidget(one, features=[0, 1]) for one in (data, data.copy()))
    data[-1] += 100
    for widget in (edited, untouched):
        setattr(widget, trait, value)
    assert_allclose(edited.result.eigenvalues, untouched.result.eigenvalues)
