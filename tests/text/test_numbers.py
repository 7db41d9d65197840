import numpy as np
import pytest

from pca_widgets.scene.colors import OTHER, coloring
from pca_widgets.text.numbers import as_typed, number, percent


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (4.228241, ".4g", "4.228"),
        (99166.7, ".4g", "99167"),
        (-0.00004, ".2f", "0.00"),
        (-1.5e-7, ".4g", "−1.5e−7"),
        (0.92461, ".1%", "92.5%"),
        (2.5, ".0f", "3"),
        (-0.125, ".2f", "−0.13"),
        (0.0625, ".1%", "6.3%"),
        (1.0625, ".4g", "1.063"),
        (1234.5, ".4g", "1235"),
        (1.125e10, ".4g", "1.13e10"),
        (1e10, ".4g", "1e10"),
        (99.96, ".3g", "100"),
        (0, ".4g", "0"),
        (np.nan, ".4g", "–"),
    ],
)
def test_number(value, spec, text):
    assert number(value, spec) == text


def test_a_share_reads_all_or_nothing_only_when_it_is():
    assert [percent(x) for x in (1, 0.99999, 1e-5, 0)] == ["100%", ">99.9%", "<0.1%", "0.0%"]


def test_a_column_keeps_the_decimals_it_was_typed_with():
    assert as_typed(np.array([5.1, 4.9, 5.0]), 0.1) == ".1f"
    assert as_typed(np.array([1200.0, 2800]), 1000) == ".0f"
    assert as_typed(np.array([1 / 3, 2.5]), 1) == ".3f"


def test_few_values_are_groups_and_many_numbers_a_ramp():
    groups = coloring("g", np.array(["b", "a", None, "b"], dtype=object))
    assert [groups.names[code] for code in groups.codes] == ["b", "a", "missing", "b"]
    ramp = coloring("x", np.append(np.linspace(2, 5, 30), np.nan))
    assert (ramp.names, ramp.ends) == (None, [2, 5])
    assert (np.diff(ramp.codes.astype(int)) > 0).all()
    assert ramp.palette[ramp.codes[-1]] == OTHER


def test_the_smallest_of_many_groups_share_a_colour():
    labels = np.array([f"g{i}" for i in range(20)] + ["g19"] * 5)
    groups = coloring("g", labels)
    assert (groups.names[groups.codes[-1]], groups.names[-1]) == ("g19", "9 others")
    assert len(set(groups.palette)) == len(groups.names) == 12
