"""Numbers that other people printed: classroom examples, R's prcomp and FactoMineR."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris, load_wine

import pca_widgets as pw
from tests.core.oracle import assert_matches_svd, signs_like


def assert_printed(result, example):
    """Every field that the example gives, as far as it gives it, up to each component's sign."""
    signs = 1
    if "components" in example:
        printed = np.array(example["components"])
        signs = signs_like(result.components[: len(printed)].T, printed.T)
    found = {
        "mean": lambda _: result.mean,
        "covariance": lambda _: result.covariance,
        "first_covariance_row": lambda _: result.covariance[0],
        "first_standardized_row": lambda _: result.centered[0],
        "eigenvalues": lambda _: result.eigenvalues,
        "variance_ratio": lambda given: result.variance_ratio[: len(given)],
        "components": lambda given: result.components[: len(given)] * signs[:, None],
        "scores": lambda given: result.scores[: len(given), : len(given[0])] * signs,
        "components_for_95_percent": lambda _: result.with_components(0.95).n_components,
    }
    for key in example.keys() - {"data", "credit", "standardize", "columns", "rows"}:
        assert_allclose(found[key](example[key]), example[key], atol=1e-7, err_msg=key)


@pytest.mark.parametrize("name", ["iris", "diet", "iris_three_columns", "wine_ten_columns"])
def test_worked_examples(reference, name, tmp_path):
    example = json.loads((reference / "worked-examples.json").read_text())[name]
    iris = load_iris()
    if name == "diet":
        data = pd.DataFrame(example["rows"], columns=example["columns"])
    elif name == "iris_three_columns":
        data = tmp_path / "iris.csv"
        frame = pd.DataFrame(iris.data[:, [0, 2, 3]], columns=list("abc"))
        frame.assign(**{"class": iris.target}).to_csv(data, index=False)
    else:
        data = iris if name == "iris" else load_wine().data[:, :10]
    assert_printed(pw.fit_pca(data, standardize=example["standardize"]), example)


def test_printed_numbers_of_the_built_in_tables():
    iris = {
        "eigenvalues": [4.22824171, 0.24267075, 0.0782095, 0.02383509],
        "components": [[0.36138659, -0.08452251, 0.85667061, 0.3582892]],
    }
    diet = {
        "eigenvalues": [4.0657343, 0.8387565, 0.2971837, 0.27758568, 0.07629538],
        "components": [[-0.508005, -0.44660335, -0.38377913, -0.42845209, 0.46002038]],
        "scores": [[2.22600943], [0.0181432], [-1.76296611]],
    }
    assert_printed(pw.fit_pca(pw.datasets.iris()), iris)
    assert_printed(pw.fit_pca(pw.datasets.diet(), standardize=True), diet)


@pytest.fixture(params=["iris", "USArrests", "decathlon"])
def from_r(request, reference):
    answers = json.loads((reference / "r" / f"{request.param}.json").read_text())
    frame = pd.read_csv(reference / "r" / answers["input"], index_col=0)
    return frame.rename(index=str)[answers["features"]], answers


def assert_table(frame, table, factor=1):
    assert list(frame.index[: len(table["rows"])]) == table["rows"]
    assert_allclose(frame[: len(table["rows"])] * factor, table["values"], rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("standardize", [False, True])
def test_prcomp(from_r, standardize):
    frame, answers = from_r
    r = answers["prcomp_scaled" if standardize else "prcomp_unscaled"]
    result = pw.fit_pca(frame, standardize=standardize, ddof=1)
    signs = signs_like(result.eigenvectors, r["rotation"]["values"])
    assert_allclose(result.mean, r["center"], rtol=1e-12)
    assert_allclose(result.scale, r["scale"] or 1, rtol=1e-12)
    assert_allclose(np.sqrt(result.eigenvalues), r["sdev"], rtol=1e-10)
    assert_allclose(result.summary()[["share", "cumulative"]].T, [r["proportion"], r["cumulative"]])
    assert_table(result.frame("eigenvectors"), r["rotation"], signs)
    assert_table(result.frame("scores"), r["scores"], signs)


def test_factominer(from_r):
    frame, answers = from_r
    r = answers["factominer"]
    result = pw.fit_pca(frame, standardize=True, ddof=0)
    signs = signs_like(result.loadings, r["var"]["coord"]["values"])
    assert_allclose(result.summary() * [1, 100, 100], r["eig"]["values"], rtol=1e-10)
    assert_table(result.frame("loadings"), r["var"]["coord"], signs)
    assert_table(result.frame("correlations"), r["var"]["coord"], signs)
    assert_table(result.frame("feature_cos2"), r["var"]["cos2"])
    assert_table(result.frame("feature_contributions"), r["var"]["contrib"], 100)
    assert_table(result.frame("scores"), r["ind"]["coord"], signs)
    assert_table(result.frame("row_cos2"), r["ind"]["cos2"])
    assert_table(result.frame("row_contributions"), r["ind"]["contrib"], 100)


@pytest.mark.parametrize("standardize", [False, True])
def test_handwritten_digits(reference, standardize):
    with np.load(reference / "digits" / "mnist-42000.npz") as file:
        images = file["images"][:2500]
    rank = np.linalg.matrix_rank(images - images[0].astype(float))
    assert_matches_svd(pw.fit_pca(images, standardize=standardize), images, rank=rank)
