import numpy as np
import pandas as pd
import pytest

import pca_widgets as pw
from tests.core.oracle import A

FRAME = pd.DataFrame(A, columns=["a", "b"])


def test_ordinary_data_has_no_note():
    assert pw.fit_pca(FRAME).notes == ()


def test_constant_columns_are_named():
    assert pw.fit_pca(FRAME.assign(c=0.5)).notes[0] == (
        "Column 'c' is constant, so it adds no variance."
    )
    assert pw.fit_pca(FRAME.assign(c=0.5, d=0.0), standardize=True).notes[0] == (
        "2 columns are constant ('c' and 'd'), so they add no variance and cannot be standardized."
    )


def test_a_dominant_column_is_named_until_the_data_is_standardized():
    result = pw.fit_pca(pw.datasets.diet())
    assert "'calories' holds over 99.9% of the variance" in result.notes[-1]
    assert not any("dominates" in note for note in result.with_options(standardize=True).notes)
    assert pw.fit_pca(FRAME[["a"]]).notes == ()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (FRAME.assign(c=FRAME.a - FRAME.b), "rank 2, because some columns are combinations"),
        (FRAME.assign(c=0.5), "rank 2, because constant columns"),
        (np.diag([1, 2, 3, 4])[:3], "rank 2, because 3 centered rows"),
    ],
)
def test_deficient_rank_is_explained(data, words):
    assert any(words in note for note in pw.fit_pca(data).notes)


def test_each_run_of_ties_is_named():
    arms = np.diag([5.5, 3.5, 3.5, 3.5, 2.5, 1.5, 1.5])
    (note,) = pw.fit_pca(np.vstack([arms, -arms])).notes
    assert note.startswith("PC2 to PC4 have equal eigenvalues (as do PC6 and PC7), so their axes")


def test_a_column_that_takes_over_pc1_among_many_small_ones():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3000, 601)) * [*[1] * 600, 25]
    (note,) = pw.fit_pca(pw.Table(rows, [*map(str, range(600)), "sugar"])).notes
    assert (note.kind, note.parameters["name"]) == ("dominant_column", "sugar")
    assert note.parameters["share"] < 0.6
    assert not pw.fit_pca(rows[:, :3]).notes
