"""Rows meet their own labels, and columns their own features, through every interface."""

from collections import namedtuple

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import pca_widgets as pw

A = np.array([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]], dtype=float)
IRIS, SPECIES = load_iris(return_X_y=True, as_frame=True)
SORTED = IRIS.sort_values("sepal width (cm)")
X = np.random.default_rng(0).normal(size=(30, 3)) * [1, 5, 20]
MASKED = np.ma.masked_equal([*A, [-999, 5]], -999)


@pytest.mark.parametrize("rows", [SORTED, SORTED[10:], dd.from_pandas(SORTED, 3, sort=False)])
def test_a_series_of_labels_is_aligned_by_its_index(rows):
    expected = SPECIES[SORTED.index[-len(rows) :]]
    assert_array_equal(pw.fit_pca(rows, label=SPECIES).labels, expected)
    assert_array_equal(pw.PCAWidget(rows, label=SPECIES).result.labels, expected)


def test_a_sweep_aligns_its_labels():
    assert pw.sweep(SORTED, label=SPECIES, components=3).best.mean > 0.9


def test_labels_go_by_position_where_the_indexes_share_nothing():
    named = SPECIES.set_axis([f"plant {i}" for i in range(150)])
    assert_array_equal(pw.fit_pca(SORTED, label=named).labels, SPECIES)


def test_labels_are_looked_up_by_the_row_names_of_a_file(tmp_path):
    (tmp_path / "a.csv").write_text("id,x,y\nb,1,2\nc,3,1\na,4,7\n")
    label = pd.Series({"a": "A", "b": "B", "c": "C"})
    assert pw.fit_pca(tmp_path / "a.csv", label=label).labels.tolist() == ["B", "C", "A"]


@pytest.mark.parametrize(
    ("label", "words"),
    [
        (SPECIES.set_axis(range(1, 151)), "lacks 1 of the data's 150 rows"),
        (pd.concat([SPECIES, SPECIES[:1]]), "repeats '0'"),
    ],
)
def test_labels_that_match_in_part_are_refused(label, words):
    with pytest.raises(pw.DataError, match=words):
        pw.fit_pca(IRIS, label=label)


@pytest.mark.parametrize("finished", [False, True])
def test_a_mask_is_aligned_by_its_index(finished):
    frame = SORTED.copy()
    frame.iloc[0, 0] = np.nan
    with pytest.warns(pw.MissingValuesWarning):
        result = pw.fit_pca(frame)
    widget = pw.PCAWidget(result if finished else frame, selection=SPECIES == 0)
    assert set(frame.index[widget.selection]) == set(range(50))
    assert_array_equal(result.rows(SPECIES == 0), frame[frame.index < 50])
    widget.left_out = SPECIES == 0
    assert widget.result.frame("scores").index.min() == 50
    with pytest.raises(ValueError, match="lacks"):
        widget.selection = (SPECIES == 0)[:100]


def fits(data):
    return [pw.fit_pca(data).transform, pw.PCA().fit(data).transform]


@pytest.mark.parametrize("header", [range(3), [2, 0, 1], [400, 500, 600], ["a", "b", "c"]])
def test_new_rows_are_matched_by_name_in_every_form(header):
    frame = pd.DataFrame(X, columns=header)
    expected, mixed = pw.fit_pca(X).scores, frame.iloc[:, [1, 2, 0]]
    forms = [[row for _, row in mixed.iterrows()], mixed.to_dict("records")]
    if header[0] == "a":
        forms.append([namedtuple("Row", "b c a")(*row) for row in mixed.to_numpy()])
        forms.append(pw.Table(mixed.to_numpy(), ["b", "c", "a"]))
    else:
        forms.append(mixed)
    for transform in fits(frame):
        for form in forms:
            assert_allclose(transform(form), expected, atol=1e-9)


def test_the_transformer_keeps_the_names_of_a_table():
    pca = pw.PCA().fit(pw.Table(X, ["a", "b", "c"]))
    assert pca.feature_names_in_.tolist() == ["a", "b", "c"]
    assert_allclose(pca.transform(pw.Table(X[:, ::-1], ["c", "b", "a"])), pw.fit_pca(X).scores)


def test_numbered_columns_are_refused_by_a_fit_of_an_array():
    for transform in fits(X):
        assert_allclose(transform(pd.DataFrame(X)), transform(X))
        with pytest.raises(pw.DataError, match="as an array too"):
            transform(pd.DataFrame(X)[[2, 0, 1]])


@pytest.mark.parametrize("data", [X, pd.DataFrame(X, columns=["x0", "x1", "x2"])])
def test_an_array_that_can_be_meant_two_ways_is_refused(data):
    result = pw.fit_pca(data, features=[2, 0, 1])
    with pytest.raises(pw.DataError, match="in that of features="):
        result.transform(X)
    assert_allclose(result.transform(pd.DataFrame(X, columns=["x0", "x1", "x2"])), result.scores)


@pytest.mark.parametrize(
    "data",
    [
        MASKED,
        MASKED.astype(int),
        list(MASKED),
        da.from_array(MASKED, chunks=2),
        pw.Table(MASKED, ["x", "y"]),
    ],
)
def test_a_masked_cell_is_missing(data):
    with pytest.warns(pw.MissingValuesWarning, match="Left out 1 of 6"):
        assert_allclose(pw.fit_pca(data).eigenvalues, [50, 12.5])
    assert np.isnan(np.asarray(pw.fit_pca(A).transform(data))[-1]).all()
    for refuse in (pw.PCA().fit, pw.fit_svd):
        with pytest.raises(ValueError, match=r"NaN|missing"):
            refuse(data)


def test_a_masked_label_is_missing():
    label = np.ma.masked_equal([1, 1, 2, 2, -999], -999)
    assert_array_equal(pw.fit_pca(A, label=label).labels, [1, 1, 2, 2, np.nan])


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2024-01-01", periods=5, tz="Asia/Seoul", name="day"),
        pd.period_range("2024-01", periods=5, freq="M"),
        pd.MultiIndex.from_arrays([list("aabbc"), [1, 2, 1, 2, 1]]),
        pd.interval_range(0, 5),
        pd.CategoricalIndex(list("edcba")),
        pd.RangeIndex(5),
    ],
)
def test_results_give_back_the_frames_own_index(index):
    frame = pd.DataFrame({"id": range(1, 6), "x": A[:, 0], "y": A[:, 1]}, index)
    result = pw.fit_pca(frame)
    assert_allclose(frame.join(result.frame("scores"))["PC1"], [10, -10, 0, 0, 0], atol=1e-9)
    pd.testing.assert_index_equal(result.outliers(1).frame().index, index)
    fewer = pw.PCAWidget(frame, left_out=[1]).result.frame("scores")
    pd.testing.assert_index_equal(fewer.index, index[[0, 2, 3, 4]])


class Column(LogisticRegression):
    def predict(self, X):
        return super().predict(X)[:, None]


class Stranger(LogisticRegression):
    def predict(self, X):
        return super().predict(X) + 0.5


def test_a_model_may_predict_a_column():
    iris, models = pw.datasets.iris(), [Column(max_iter=500), LogisticRegression(max_iter=500)]
    column, flat = pw.sweep(iris, components=3, model=models, baseline=False).points
    assert column.mean == flat.mean > 0.95


def test_a_model_that_predicts_no_class_is_refused():
    with pytest.raises(ValueError, match="not one of the classes"):
        pw.sweep(IRIS, label=SPECIES, components=2, model=Stranger(), baseline=False)


def test_a_folder_of_small_parquet_files(tmp_path):
    for i in range(3):
        IRIS.assign(kind=SPECIES.map("abc".__getitem__))[i::3].to_parquet(tmp_path / f"{i}.parquet")
    result = pw.fit_pca(dd.read_parquet(tmp_path))
    assert_allclose(result.eigenvalues, pw.fit_pca(IRIS).eigenvalues)


def test_whole_numbers_of_128_bits():
    frame = pl.DataFrame({"x": A[:, 0], "y": A[:, 1]}).cast(pl.Int128)
    assert_allclose(pw.fit_pca(frame, label=frame["x"]).eigenvalues, [50, 12.5])
    assert_allclose(pw.PCA().fit(frame).explained_variance_, [50, 12.5])


def test_the_examples_and_the_error_can_be_imported():
    from pca_widgets import DataError
    from pca_widgets.datasets import iris

    with pytest.raises(DataError):
        pw.fit_pca(iris(), label="colour")


FRAME = pd.DataFrame(X, columns=["a", "b", "c"])


def test_the_transformer_matches_every_kind_of_named_columns(tmp_path):
    pca, turned = pw.PCA().fit(FRAME), FRAME[["c", "a", "b"]]
    turned.to_csv(tmp_path / "new.csv", index=False)
    kinds = [dd.from_pandas(turned, 2), turned.to_dict("list"), turned.to_records(index=False)]
    for rows in [*kinds, tmp_path / "new.csv"]:
        assert_allclose(np.asarray(pca.transform(rows)), pca.transform(FRAME), atol=1e-12)
    with pytest.raises(ValueError, match="lacks"):
        pca.transform(dd.from_pandas(FRAME.add_prefix("other "), 2))


def test_none_in_lists_is_a_gap_to_the_transformer():
    with pytest.raises(ValueError, match="NaN"):
        pw.PCA().fit([[1, 2], [3, None], [2, 5]])


def test_a_mask_on_records_is_honoured():
    records = np.ma.array(np.rec.fromarrays(MASKED.data.T, names="x,y").view(np.ndarray))
    records["x"][-1] = np.ma.masked
    with pytest.warns(pw.MissingValuesWarning):
        assert_allclose(pw.fit_pca(records).eigenvalues, [50, 12.5])


def test_labels_meet_the_rows_of_a_saved_frame(tmp_path):
    path, groups = tmp_path / "saved.csv", pd.Series(np.arange(30) % 4)
    part = FRAME.sort_values("a")[:20]
    part.to_csv(path)
    assert_array_equal(pw.fit_pca(path, label=groups).labels, groups[part.index])
    FRAME.sort_values("a").to_csv(path)
    with pytest.raises(ValueError, match="two ways"):
        pw.fit_pca(path, label=groups)
    days = pd.date_range("2020", periods=30)
    FRAME.set_axis(days).sort_values("a").to_csv(path)
    labels = pw.fit_pca(path, label=groups.set_axis(days)).labels
    assert_array_equal(labels, groups[FRAME.sort_values("a").index])
