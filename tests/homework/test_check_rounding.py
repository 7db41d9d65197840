"""Where coarse rounding ends and a wrong answer begins."""

import numpy as np
import pytest

import pca_widgets as pw
from tests.homework.simulated_student import on_paper
from tests.homework.student import measurements, pick, work

D = np.array([[4, 11], [8, 4], [13, 5], [7, 14]])  # Eigenvalues 30.385 and 6.615.


def test_a_whole_number_direction_is_not_excused_by_unseen_rounding():
    # The covariance with n is 0.6 throughout at one decimal, but PC1 is (0.678, 0.735).
    x = [2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2, 1, 1.5, 1.1]
    y = [2.4, 0.7, 2.9, 2.2, 3, 2.7, 1.6, 1.1, 1.6, 0.9]
    report = pw.check_work(np.c_[x, y], eigenvectors=[[1, 1], [1, -1]])
    assert (report.ok, report.convention) == (False, None)


def test_whole_numbers_must_keep_two_digits_and_get_a_remark():
    assert pw.check_work(D, eigenvalues=[30, 7]).slip == "rounding"
    assert pw.check_work(D, mean=[8, 8]).slip == "rounding"
    assert pw.check_work(np.add(D, [10, 0]), mean=[18, 8]).slip == "rounding"
    for report in pw.check_work(D + 10, mean=[18, 18]), pw.check_work(D * 2, eigenvalues=[122, 26]):
        assert report.ok
        assert "rounded to whole numbers" in report.message
    assert "rounded" not in pw.check_work(D, covariance=[[14, -11], [-11, 23]]).message


@pytest.mark.parametrize("standardize", [False, True])
def test_vectors_never_show_a_convention(standardize):
    for seed in range(15):
        data = measurements(seed, 6, 2 + seed % 2)
        steps = work(data, standardize=standardize, ddofs=(0, 0), carry=on_paper(1))
        report = pw.check_work(data, standardize=standardize, **pick(steps, "mean", "eigenvectors"))
        assert "Convention" not in report.message, seed


@pytest.mark.parametrize("seed", range(8))
def test_a_length_rounded_to_one_decimal_passes(seed):
    task = pw.exercise(seed=seed, n_features=2 + seed % 2)
    vectors = (task.directions / np.abs(task.directions).max(axis=0)).round(2)
    unit = (vectors / on_paper(1)(np.linalg.norm(vectors, axis=0))).round(2)
    scores = (task.centered @ unit).round(2)
    assert task.check(eigenvectors=vectors, scores=scores).ok
    report = task.check(eigenvectors=vectors, scores=scores * 1.1)
    assert report.first_wrong == "scores"
    assert report.slip != "other-divisor"


def test_a_length_near_one_must_still_be_divided_by():
    centered = np.array([[12, 3], [-12, -3], [-0.25, 1], [0.25, -1]])
    report = pw.check_work(centered, eigenvectors=[1, 0.25], scores=centered @ [1, 0.25])
    assert report.slip == "not-unit-length"


def test_one_wrong_score_of_a_large_table_is_found_with_few_decompositions(monkeypatch):
    data = np.random.default_rng(0).normal(size=(120, 120))
    scores, calls = work(data)["scores"], []
    scores[3, 4] += 1
    for name in ("lstsq", "svd"):
        solve = getattr(np.linalg, name)
        monkeypatch.setattr(
            np.linalg, name, lambda *a, solve=solve, **k: calls.append(1) or solve(*a, **k)
        )
    assert pw.check_work(data, scores=scores).findings[0].entry == (3, 4)
    assert len(calls) < 10
