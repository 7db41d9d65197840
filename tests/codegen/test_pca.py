import ast
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import pca_widgets as pw
from pca_widgets.codegen.pca import STYLES, numpy_steps
from pca_widgets.codegen.svd import svd_steps
from pca_widgets.data.inputs import as_table

STAGES = ["data", "center", "covariance", "eigen", "choose", "project", "reconstruct"]
A = [[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]]

each_style = pytest.mark.parametrize("style", STYLES)


def noise(n, p):
    return np.random.default_rng(0).normal(size=(n, p)) * np.linspace(1, 3, p) + 5


def run(code, **names):
    assert "pca_widgets" not in code
    exec(code, names)
    return names


def assert_repeats(result, style, **names):
    found = run(result.to_code(style), **names)
    assert_allclose(found["eigenvalues"], result.eigenvalues, rtol=1e-6, atol=1e-12)
    for name in ("variance_ratio", "components", "scores"):
        assert_allclose(found[name], getattr(result, name), atol=1e-8)
    assert_allclose(found["reconstruction"], result.reconstruct(), atol=1e-8)
    return found


@each_style
@pytest.mark.parametrize("ddof", [None, 0, 1])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    "data",
    [A, np.c_[A, [0.1] * 5], noise(6, 30), noise(40, 12), noise(50, 3) * [1e5, 1, 1e-2]],
    ids=["tied entries", "constant column", "wide", "many features", "unlike units"],
)
def test_small_data_is_in_the_script(style, ddof, standardize, data):
    result = pw.fit_pca(data, n_components=2, standardize=standardize, ddof=ddof)
    assert_repeats(result, style)
    assert_repeats(result.with_signs([1]), style)


@each_style
def test_text_stays_text(style):
    names = ["a']\nraise SystemExit #", 'b"""\\', "c\rimport os\u2028é"]
    for rows in (10, 1000):
        table = pw.Table(noise(rows, 3), names, notes=("x\nraise SystemExit",))
        assert assert_repeats(pw.fit_pca(table), style, X=table.values)["features"] == names
    frame = pd.DataFrame(noise(100, 40), columns=[names[0], *range(38), names[1]])
    assert_repeats(pw.fit_pca(frame), style, X=frame)


def large_frame(p=5):
    frame = pd.DataFrame(noise(400, p), columns=[f"f{j}" for j in range(p)])
    frame.insert(0, "kind", ["a", "b"] * 200)
    frame.iloc[[3, 50, 399], 2] = np.nan
    return frame


@each_style
@pytest.mark.parametrize("missing", ["drop", "mean"])
@pytest.mark.parametrize(("p", "features"), [(5, None), (5, ["f4", "f1", "f0"]), (60, None)])
def test_large_data_comes_through_x(style, missing, p, features):
    frame = large_frame(p)
    with warnings.catch_warnings(action="ignore"):
        result = pw.fit_pca(frame, features=features, missing=missing, standardize=True)
    code = result.to_code(style)
    assert "# Set X to your data" in code
    assert len(code) < 1600
    assert_repeats(result, style, X=frame)
    assert_repeats(result, style, X=frame[result.feature_names].to_numpy())
    pd.testing.assert_frame_equal(frame, large_frame(p))


@each_style
@pytest.mark.parametrize("missing", ["drop", "mean"])
@pytest.mark.parametrize("first", ["rows", "cells"])
@pytest.mark.parametrize("keep", [np.r_[2:100, 101, 140:390], np.r_[:300], np.r_[399:-1:-1]])
def test_rows_that_the_user_left_out(style, missing, first, keep):
    frame = large_frame()
    with warnings.catch_warnings(action="ignore"):
        table = pw.fit_pca(frame, missing=missing).table if first == "cells" else as_table(frame)
        result = pw.fit_pca(table.take(keep[keep < len(table.values)]), missing=missing)
    assert_repeats(result, style, X=frame)


@each_style
def test_names_that_were_tidied_on_reading(style):
    frame = pd.DataFrame(noise(400, 4), columns=[" a", "b ", 7, "d"])
    assert_repeats(pw.fit_pca(frame), style, X=frame)


@pytest.mark.parametrize("p", [5, 60])
def test_polars_frame(p):
    frame = pytest.importorskip("polars").from_pandas(large_frame(p))
    assert_repeats(pw.fit_pca(frame, missing="mean"), "numpy", X=frame)


@each_style
@pytest.mark.parametrize("kind", ["array", "sparse", "dask"])
@pytest.mark.parametrize("options", [{}, {"label": 2}, {"features": [5, 0, 1, 2]}])
def test_arrays_without_names(style, kind, options):
    data = noise(400, 6).round()
    if kind == "dask":
        data = pytest.importorskip("dask.array").from_array(data, chunks=(150, 6))
    elif kind == "sparse":
        data = sparse.csr_array(data)
    assert_repeats(pw.fit_pca(data, **options), style, X=data)


def test_other_data_is_noticed():
    with pytest.raises(AssertionError):
        run(pw.fit_pca(noise(400, 6)).to_code(), X=noise(400, 7))


@pytest.mark.parametrize("shape", [(30, 4), (40, 12), (8, 20), (8, 1200)])
@pytest.mark.parametrize("standardize", [False, True])
def test_each_stage_makes_what_it_shows(shape, standardize):
    rows = noise(*shape)
    result = pw.fit_pca(rows, standardize=standardize).with_signs([0, 2])
    steps = numpy_steps(result)
    assert list(steps) == STAGES
    assert all(1 <= len(ast.parse(lines).body) <= 3 for lines in steps.values())
    for k in (1, 3):
        found = run("\n".join(steps.values()), np=np, X=rows, k=k)
        assert_allclose(found["centered"], result.centered)
        assert_allclose(found["covariance"][:4, :4], result.covariance_block(range(4)))
        assert_allclose(found["V"][:, :4], result.eigenvectors[:, :4], atol=1e-10)
        assert found["kept"] == pytest.approx(result.variance_ratio[:k].sum())
        assert_allclose(found["scores"], result.project(k), atol=1e-10)
        assert_allclose(found["residual"], rows - result.reconstruct(k), atol=1e-10)


def test_bad_style():
    with pytest.raises(ValueError, match="'numpy' or 'sklearn'"):
        pw.fit_pca(A).to_code("r")


@pytest.mark.parametrize("shape", [(3, 5), (60, 40), (20, 30, 3)])
def test_svd_code(shape):
    matrix = np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)
    result = pw.fit_svd(matrix)
    found = run(result.to_code(2), **({} if matrix.size < 20 else {"A": matrix}))
    assert_allclose(found["approximation"], result.approximation(2))
    assert found["error"] == pytest.approx(result.error(2))
    found = run(svd_steps(result), np=np, A=matrix, k=1)
    assert_allclose(found["approximation"], result.approximation(1))


def awkward_frames():
    rows = np.random.default_rng(0).integers(0, 99, (400, 4))
    yield pd.DataFrame(rows, columns=["a", "b", "a", ""]).assign(id=range(400))
    yield pd.DataFrame(rows, columns=pd.MultiIndex.from_product([["x", "y"], [1, 2]]))
    for kind, names in [("Int64", list("abcd")), (object, list("abcd")), ("Float64", None)]:
        frame = pd.DataFrame(rows, columns=names).astype(kind)
        frame.iloc[3, 2] = pd.NA
        yield frame
    yield np.ma.masked_equal(rows, 7)


@pytest.mark.filterwarnings("ignore::pca_widgets.MissingValuesWarning")
@pytest.mark.parametrize("data", list(awkward_frames()))
@pytest.mark.parametrize("options", [{}, {"features": [2, 1, 3], "missing": "mean"}])
def test_a_script_runs_on_the_very_data_that_was_fitted(data, options):
    result = pw.fit_pca(data, **options)
    names = {"X": data}
    exec(result.to_code(), names)
    np.testing.assert_allclose(names["scores"], result.scores, atol=1e-8)


@pytest.mark.filterwarnings("ignore::pca_widgets.MissingValuesWarning")
@pytest.mark.parametrize("missing", ["drop", "mean"])
def test_a_script_skips_the_row_of_totals(missing):
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 99, (400, 3)) / 1, columns=[*"abc"])
    frame.iloc[-1, 0] = np.nan
    frame = pd.concat([frame.sum().to_frame("Total").T, frame])
    result, names = pw.fit_pca(frame, missing=missing), {"X": frame}
    exec(result.to_code(), names)
    np.testing.assert_allclose(names["scores"], result.scores, atol=1e-8)


def test_a_script_takes_cleaned_cells_from_the_result():
    frame = pd.DataFrame(noise(400, 3), columns=["a", "b", "share"])
    result = pw.fit_pca(frame.assign(share=frame["share"].map("{:.1f}%".format)))
    assert_allclose(run(result.to_code(), result=result)["eigenvalues"], result.eigenvalues)


def counts_file(form):
    """The name and the text of a file with a gene in each row."""
    counts = np.random.default_rng(0).poisson(50, (30_000 if form == "large" else 300, 6))
    frame = pd.DataFrame(counts).add_prefix("S").add_prefix("gene", axis=0)
    if form == "featureCounts":
        frame.insert(0, "Length", 1000)
        frame.insert(0, "Chr", "chr1")
        return "counts.txt", "# Program: featureCounts\n" + frame.to_csv(sep="\t")
    if form == "classes":
        return "counts.csv", frame.to_csv().replace("\n", "\nclass,a,a,a,b,b,b\n\n", 1) + "End\n"
    if form == "gaps":
        return "counts.csv", frame.mask(counts == counts.max()).to_csv(na_rep="?")
    if form == "commas":
        return "counts.csv", (frame / 4).to_csv(sep=";", decimal=",")
    return "counts.csv", frame.to_csv(
        sep=" " if form == "R" else ",", index_label=form != "R" and "id"
    )


@pytest.mark.filterwarnings("ignore::pca_widgets.MissingValuesWarning")
@pytest.mark.parametrize("form", ["large", "R", "featureCounts", "classes", "gaps", "commas"])
def test_the_script_of_a_transposed_file_reads_that_file(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, text = counts_file(form)
    (tmp_path / name).write_text(text)
    table = pw.read_table(name, transpose=True)
    for options in ({"log": True, "top": 50}, {"features": table.feature_names[5:290]}):
        assert_repeats(pw.fit_pca(table, n_components=2, **options), "numpy")
