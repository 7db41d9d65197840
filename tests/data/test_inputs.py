import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.datasets import load_digits, load_iris

from pca_widgets.data.inputs import as_table
from pca_widgets.data.matching import match_columns
from pca_widgets.linalg.arrays import dense

ROWS = [[1.0, 2.0, 0.0], [3.0, 5.0, 1.0], [4.0, 4.0, 1.0]]
FRAME = pd.DataFrame({"a": [1.0, 3, 4], "b": [2, 5, 4], "kind": ["u", "v", "v"]})


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        pd.DataFrame,
        sparse.coo_matrix,
        sparse.csc_array,
        np.ma.array,
        lambda rows: np.array(rows, dtype=object),
        lambda rows: np.array(rows).astype(str),
        lambda rows: [[Decimal(v) for v in row] for row in rows],
    ],
)
def test_unnamed_inputs(make):
    table = as_table(make(ROWS), label=-1)
    assert dense(table.values).tolist() == [[1, 2], [3, 5], [4, 4]]
    assert (table.feature_names, table.named) == (["x0", "x1"], False)
    assert table.labels.tolist() == [0, 1, 1]
    assert dense(as_table(table, label=False, features=[2, 0]).values).tolist() == [
        [0, 1],
        [1, 3],
        [1, 4],
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.astype({"kind": "category"}),
        lambda frame: frame.astype({"a": "Sparse[float]"}),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype(str),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_records(index=False),
        lambda frame: pytest.importorskip("polars").from_pandas(frame),
        lambda frame: pytest.importorskip("polars").from_pandas(frame).lazy(),
        lambda frame: pytest.importorskip("dask.dataframe").from_pandas(frame, 2),
    ],
)
def test_named_inputs(make):
    table = as_table(make(FRAME))
    assert dense(table.values).tolist() == [[1, 2], [3, 5], [4, 4]]
    assert (table.feature_names, table.labels.tolist()) == (["a", "b"], ["u", "v", "v"])
    assert table.row_names is None


def test_every_way_to_be_missing():
    frame = pd.DataFrame(
        {
            "int": pd.array([1, None], "Int64"),
            "float": pd.array([1, None], "Float32"),
            "bool": pd.array([True, None], "boolean"),
            "object": np.array([True, None]),
            "class": pd.array(["a", None], "string"),
        }
    )
    table = as_table(frame)
    assert_array_equal(table.values, [[1] * 4, [np.nan] * 4])
    assert table.labels.tolist() == ["a", None]
    assert_array_equal(as_table([[1, None], [2, 3]]).values, [[1, np.nan], [2, 3]])
    assert np.isnan(as_table(np.ma.masked_equal([[1, -9], [2, 3]], -9)).values[0, 1])
    assert as_table(ROWS, label=["a", np.nan, "b"]).labels.tolist() == ["a", None, "b"]


def test_categories_and_times_are_no_features():
    frame = FRAME.assign(
        kind=pd.Categorical([4, 6, 6]),
        when=pd.date_range("2024-01-01", periods=3, tz="UTC"),
        span=pd.to_timedelta([1, 2, 3], "D"),
        month=pd.period_range("2024-01", periods=3, freq="M"),
    )
    table = as_table(frame)
    assert (table.feature_names, table.labels.tolist()) == (["a", "b"], [4, 6, 6])
    assert list(table.extras) == ["when", "span", "month"]


def test_an_index_names_the_rows():
    assert as_table(FRAME.set_index("kind")).row_names.tolist() == ["u", "v", "v"]
    assert as_table(FRAME.set_index(["kind", "b"])).row_names.tolist() == ["u 2", "v 5", "v 4"]


@pytest.mark.parametrize("as_frame", [False, True])
def test_bunch(as_frame):
    table = as_table(load_iris(as_frame=as_frame))
    assert (table.feature_names[0], table.labels[-1]) == ("sepal length (cm)", "virginica")


def test_pictures():
    bunch = load_digits()
    assert as_table(bunch).image_shape == as_table(bunch.images).image_shape == (8, 8)
    assert as_table(bunch.data, image_shape=(4, 16)).image_shape == (4, 16)
    assert as_table(pd.DataFrame(bunch.data).add_prefix("pixel")).image_shape == (8, 8)
    assert as_table(bunch, features=[1, 2]).image_shape is None
    with pytest.raises(ValueError, match=r"image_shape.*64"):
        as_table(bunch.data, image_shape=(8, 9))


def test_large_inputs_are_not_copied(tmp_path):
    array = np.ones((50, 4), np.uint8)
    assert as_table(array).values is array
    assert np.shares_memory(as_table(array, label=0).values, array)
    frame = pd.DataFrame(array)
    assert np.shares_memory(as_table(frame).values, frame.to_numpy())
    np.save(tmp_path / "a.npy", array)
    assert isinstance(as_table(np.load(tmp_path / "a.npy", mmap_mode="r")).values, np.memmap)
    assert sparse.issparse(as_table(sparse.csr_array(array)).values)


def test_a_dask_array_is_not_computed():
    def fail(block):
        raise AssertionError

    lazy = pytest.importorskip("dask.array").ones((6, 3), chunks=2)
    lazy = lazy.map_blocks(fail, meta=np.empty((0, 0)))
    assert as_table(lazy, features=[0, 2]).values.shape == (6, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2, 3], "reshape"),
        ([], "no rows"),
        (np.empty((0, 3)), "no rows"),
        (np.empty((3, 0)), "no numeric column"),
        ([[1, 2], [3]], "Row 2 has 1 value"),
        ([[1, 2], [3, "x"], [4, 5]], "row 2 has 'x'"),
        (np.ones((2, 2), complex), "complex"),
        (FRAME.assign(z=1j), "complex"),
        (np.ones((2, 2, 2, 2)), "shape"),
        (None, "NoneType"),
        (load_iris, "function"),
        ({"a": [1], "b": [1, 2]}, "not a table"),
        (np.broadcast_to(0.0, (2, 1_000_001)), "limit"),
    ],
)
def test_what_is_no_table(data, message):
    with pytest.raises(ValueError, match=message):
        as_table(data)


def test_take_keeps_rows_aligned():
    table = as_table(FRAME.assign(id=[7, 8, 9]), features=["a"])
    last = table.take([False, True, True]).take([1])
    assert (last.values.tolist(), last.labels.tolist()) == ([[4]], ["v"])
    assert (last.row_names.tolist(), last.extras["b"].tolist()) == ([9], [4])
    assert last.positions.tolist() == [2]


@pytest.mark.parametrize(
    "new",
    [
        pd.DataFrame({"b": [2], "note": ["x"], "A": [1]}),
        pd.Series({"b": 2, "a": 1, "kind": "u"}),
        {"b": 2, "a": 1},
        [[1, 2]],
        [1, 2],
        np.array([1, 2]),
        as_table(pd.DataFrame({"b": [2], "a": [1]}), label="a"),
    ],
)
def test_new_rows_are_matched(new):
    assert match_columns(new, as_table(FRAME)).values.tolist() == [[1, 2]]


def test_new_rows_from_a_file_keep_their_gaps(tmp_path):
    (tmp_path / "new.csv").write_text("b,a\n2,1\n5,\n")
    assert_array_equal(
        match_columns(tmp_path / "new.csv", as_table(FRAME)).values, [[1, 2], [np.nan, 5]]
    )


def test_new_rows_may_still_hold_the_label_column():
    table = as_table(ROWS, label=0)
    assert match_columns(ROWS, table).values.tolist() == table.values.tolist()
    table = as_table(ROWS, features=[2, 0])
    assert match_columns(ROWS, table).values.tolist() == table.values.tolist()


def test_new_rows_that_do_not_match():
    with pytest.raises(ValueError, match="lacks 'b'"):
        match_columns(FRAME[["a"]], as_table(FRAME))
    with pytest.raises(ValueError, match="3 numeric columns, but the fit has 2"):
        match_columns(ROWS, as_table(FRAME))


def test_a_fit_of_an_array_loads_no_reader_of_files():
    code = (
        "import sys, pca_widgets as pw; pw.fit_pca([[1, 2], [3, 5], [4, 4]]); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    readers = {"chardet", "gzip", "zipfile", "difflib", "pca_widgets.data.summaries"}
    assert not readers & {*done.stdout.split()}
