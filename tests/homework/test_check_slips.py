"""Each slip is named, at the first step that shows it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import pca_widgets as pw
from tests.homework.student import STEPS, A, decimals, measurements, pick, work

X = measurements(3, 8, 3)
RIGHT = work(X, k=2)
Z, V = RIGHT["centered"], RIGHT["eigenvectors"]
GROUPS = np.array([0, 0, 1, 2, 1, 2, 0, 1])


def going_on(centered):
    covariance = centered.T @ centered / 7
    values, vectors = np.linalg.eigh(covariance)
    components = vectors[:, :0:-1].T
    steps = (centered, covariance, values[::-1], vectors[:, ::-1], components)
    return dict(zip(STEPS[1:], (*steps, centered @ components.T), strict=True))


def each_alone(slip, words, steps, names=STEPS[1:], **options):
    return [
        pytest.param(slip, words, name, pick(steps, name), options, id=f"{slip}-{name}")
        for name in names
    ]


def case(slip, words, **steps):
    step = list(steps)[-1]
    return [pytest.param(slip, words, step, steps, {}, id=f"{slip}-{step}")]


SORTED = pick(RIGHT, "eigenvalues")
CASES = [
    *each_alone("not-centered", "not centered", going_on(X)),
    *each_alone("wrong-axis", "wrong axis", going_on(X - X.mean(axis=1, keepdims=True))),
    *case("wrong-axis", "wrong axis", mean=X.mean(axis=1)),
    *case("wrong-axis", "whole table", mean=X.mean()),
    *case("wrong-axis", "whole table", centered=X - X.mean()),
    *each_alone("other-divisor", "n = 8 in place", work(X, ddofs=(0, 0)), STEPS[2:4], ddof=1),
    *each_alone("other-divisor", "n − 1 = 7 in place", RIGHT, STEPS[2:4], ddof=0),
    *each_alone(
        "other-divisor",
        "standard deviations",
        work(X, standardize=True, ddofs=(0, 1)),
        ["centered", "scores"],
        standardize=True,
        ddof=1,
    ),
    *case("other-divisor", "always divides by n", mean=X.sum(axis=0) / 7),
    *each_alone("rows-as-variables", "rows as the variables", work(X.T, k=2), STEPS[1:6]),
    *case("rows-as-variables", "rows as the variables", covariance=np.cov(Z)),
    *case("rows-as-variables", "rows as the variables", covariance=Z @ Z.T / 7),
    *case("rows-as-variables", "transposed", centered=Z.T),
    *each_alone("scaled", "standardize=True", work(X, standardize=True, ddofs=(0, 1), k=2)),
    *each_alone("not-scaled", "not scaled", RIGHT, standardize=True),
    *each_alone(
        "scaled-by-variance",
        "square root",
        going_on(Z / X.var(axis=0)),
        ["centered"],
        standardize=True,
    ),
    *case("vectors-as-rows", "as rows", **SORTED, eigenvectors=V.T),
    *case("vectors-as-rows", "as rows", eigenvectors=V[:, :2].T),
    *case("vectors-as-rows", "as rows", components=V),
    *case("vectors-as-rows", "as rows", eigenvectors=V, components=V[:2]),
    *case("vectors-as-rows", "as rows", components=(V * [1, -1, 1])[:1, ::-1]),
    *case("vectors-as-rows", "as rows", scores=Z @ V[:2].T),
    *case("values-sorted-alone", "without their vectors", **SORTED, eigenvectors=V[:, ::-1]),
    *case("values-sorted-alone", "without their vectors", **SORTED, components=V[:, [0, 2]].T),
    *case("values-sorted-alone", "without their vectors", **SORTED, scores=Z @ V[:, [1, 0]]),
    *case("wrong-order", "comes first", components=V[:, [1, 0]].T),
    *case("smallest-kept", "smallest", eigenvalues=RIGHT["eigenvalues"][1:]),
    *case("smallest-kept", "smallest", eigenvectors=V[:, 2]),
    *case("smallest-kept", "smallest", **SORTED, components=V[:, :0:-1].T),
    *case("smallest-kept", "smallest", scores=Z @ V[:, :0:-1]),
    *case(
        "smallest-kept",
        "smallest",
        eigenvalues=RIGHT["eigenvalues"][::-1],
        eigenvectors=V[:, ::-1],
        components=V[:, :0:-1].T,
    ),
    *case("repeated", "more than once", eigenvectors=V[:, [0, 0]]),
    *case("raw-projected", "raw data", scores=X @ V[:, :2]),
    *case("raw-projected", "raw data", components=-V[:, :1].T, scores=X @ -V[:, 0]),
    *each_alone("label-included", "label", work(np.c_[X, GROUPS], k=2), STEPS, label=GROUPS),
    *each_alone("label-included", "label", work(np.c_[GROUPS, X], k=2), STEPS, label=GROUPS),
    *case("feature-left-out", "label=2", covariance=np.cov(X[:, :2].T)),
    *case("reversed", "Subtract the mean from the value", centered=-Z),
    *case("not-divided", "Divide", covariance=Z.T @ Z),
    *case("not-divided", "Divide", mean=X.sum(axis=0)),
    *case("singular-values", "Square", eigenvalues=np.linalg.svd(Z)[1]),
    *case("square-roots", "Square", eigenvalues=RIGHT["eigenvalues"] ** 0.5),
    *case("not-unit-length", "unit length", components=3 * V.T, scores=3 * Z @ V),
    *case("sign", "sign", covariance=RIGHT["covariance"] * [[1, -1, 1], [-1, 1, 1], [1, 1, 1]]),
    *case("decimal-point", "decimal point", mean=RIGHT["mean"] * [1, 10, 1]),
    *case("zero-vector", "zeros", eigenvectors=V * [1, 0, 1]),
]


@pytest.mark.parametrize("rounding", [np.asarray, decimals(2)], ids=["exact", "rounded"])
@pytest.mark.parametrize(("slip", "words", "step", "answers", "options"), CASES)
def test_the_slip_is_named(slip, words, step, answers, options, rounding):
    report = pw.check_work(X, **options, **{name: rounding(a) for name, a in answers.items()})
    assert (report.ok, report.first_wrong, report.slip) == (False, step, slip), report
    assert words in report.message


def test_a_label_of_text_that_was_coded_and_left_in():
    frame = pd.DataFrame(X, columns=list("abc")).assign(kind=np.array(list("zyx"))[GROUPS])
    steps = work(np.c_[X, GROUPS])
    report = pw.check_work(frame, label="kind", eigenvalues=steps["eigenvalues"][:2])
    assert report.slip == "label-included"
    assert "'kind'" in report.message


def test_the_other_divisor_is_not_taken_for_rounding_when_there_are_many_rows():
    iris = load_iris().data
    steps = work(iris, standardize=True, ddofs=(0, 0))
    exact = work(iris, standardize=True, ddofs=(0, 1))
    assert pw.check_work(iris, standardize=True, ddof=0, **steps).ok
    report = pw.check_work(iris, standardize=True, ddof=0, covariance=exact["covariance"].round(2))
    assert report.slip == "other-divisor"


def test_a_last_digit_of_zero_does_not_hide_the_other_divisor():
    iris = load_iris().data
    by_n = [4.20, 0.24, 0.08, 0.02]
    assert pw.check_work(iris, eigenvalues=by_n).convention == "n throughout"
    assert pw.check_work(iris, covariance=np.cov(iris.T), eigenvalues=by_n).slip == "other-divisor"
    assert pw.check_work(iris, ddof=1, eigenvalues=[4.2, 0.24, 0.078, 0.024]).ok


@pytest.mark.parametrize("ddofs", [(1, 1), (0, 0), (0, 1)])
def test_a_slip_is_named_under_each_convention(ddofs):
    steps = work(X, standardize=True, ddofs=ddofs)
    centered, vectors = steps["centered"], steps["eigenvectors"]
    for slip, answer in {
        "smallest-kept": {"scores": centered @ vectors[:, 2]},
        "vectors-as-rows": {"scores": centered @ vectors[0]},
        "raw-projected": {"scores": X @ vectors},
        "rows-as-variables": {"eigenvalues": np.linalg.eigvalsh(np.cov(centered))[-2:]},
    }.items():
        assert pw.check_work(X, standardize=True, **answer).slip == slip


def test_the_entry_is_named_with_both_values():
    frame = pd.DataFrame(A, columns=["height", "weight"])
    report = pw.check_work(frame, mean=[10, 20], covariance=[[26, 18], [28, 36.5]])
    assert report.findings[1].entry == (1, 0)
    assert "Row 2, column 1 (weight with height) is 28, but should be 18." in report.message
    assert "symmetric" in report.message


def test_a_wrong_entry_is_corrected_in_the_students_own_convention_and_sign():
    report = pw.check_work(A, covariance=[[20.8, 14.4], [14.4, 27.2]])
    assert "is 27.2, but should be 29.2" in report.message
    report = pw.check_work(A, components=[[-0.6, -0.7]])
    assert "is −0.7, but should be −0.8" in report.message


def test_later_steps_that_follow_from_a_slip_are_told_from_new_ones():
    steps = going_on(X)
    assert [f.status for f in pw.check_work(X, **steps).findings] == ["wrong"] + ["follows"] * 5
    steps["scores"] = steps["scores"] + np.eye(8, 2)
    assert pw.check_work(X, **steps).findings[-1].status == "wrong"


def test_later_steps_follow_from_a_slip_of_arithmetic():
    centered = Z + 3 * np.eye(8, 3)
    findings = pw.check_work(X, **going_on(centered)).findings
    assert [finding.status for finding in findings] == ["wrong"] + ["follows"] * 5


def test_rounding_too_far_or_too_early_is_not_passed():
    assert pw.check_work(A, standardize=True, ddof=1, eigenvalues=[2, 0]).slip == "rounding"
    data = np.array([[10.031, 20.044], [10.042, 20.031], [10.055, 20.052]])
    report = pw.check_work(data, mean=[10, 20], centered=data - [10, 20])
    assert (report.first_wrong, report.slip) == ("centered", "rounding")


def test_a_number_that_no_slip_gives_has_its_entry_and_no_name():
    report = pw.check_work(A, mean=[12, 20])
    assert (report.slip, report.findings[0].entry) == (None, (0,))
    assert "is 12, but should be 10" in report.message
    assert pw.check_work(X, covariance=np.arange(64).reshape(8, 8)).slip == "shape"


def test_a_slip_that_contradicts_an_accepted_step_is_not_named():
    vectors = going_on(X)["eigenvectors"]
    assert pw.check_work(X, eigenvectors=vectors).slip == "not-centered"
    report = pw.check_work(X, covariance=RIGHT["covariance"], eigenvectors=vectors)
    assert (report.first_wrong, report.slip) == ("eigenvectors", None)
    report = pw.check_work(X, eigenvectors=V, scores=3 * Z @ V)
    assert (report.first_wrong, report.slip) == ("scores", None)


def test_two_slips_that_give_the_same_numbers_get_no_name():
    report = pw.check_work(A, standardize=True, components=[0.71, -0.71])
    assert report.slip is None
    assert "is −0.71, but should be 0.71" in report.message
