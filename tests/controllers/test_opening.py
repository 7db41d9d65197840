"""What is typed in the dialog that opens a file becomes the options of `read_table`."""

import pytest

from pca_widgets.controllers.opening import preview, read_options

LINES = [f"p{i},{i % 4},{i * i},{i or '<2'},{'ab'[i % 2]},{'xyz'[i % 3]}" for i in range(12)]
FILE = "plots.csv", "\n".join(["plot,depth,mass,odd,soil,site", *LINES]).encode()


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("header", "no", False),
        ("transpose", "yes", True),
        ("skiprows", "2", 2),
        ("skiprows", "0, 2", [0, 2]),
        ("skiprows", "[1]", [1]),
        ("na_values", "-999; n.d.", ["-999", "n.d."]),
        ("na_values", "[-9, 99]", ["-9", "99"]),
        ("na_values", "None", []),
        ("sep", "tab", "tab"),
    ],
)
def test_a_typed_field(name, text, value):
    assert read_options(*FILE, {"fields": {name: text, "nrows": " "}}) == {name: value}


def test_a_field_that_makes_no_sense_is_named():
    shown = preview(*FILE, {"fields": {"nrows": "all"}})
    assert shown["options"] == ("nrows",)
    assert "nrows must be a number" in shown["refusal"]


@pytest.mark.parametrize(
    ("changed", "roles"),
    [
        ({}, "row names, feature, feature, set aside, label, set aside"),
        ({"site": "label"}, "row names, feature, feature, set aside, set aside, label"),
        ({"depth": "label"}, "row names, label, feature, set aside, set aside, set aside"),
        ({"soil": "set aside"}, "row names, feature, feature, set aside, set aside, set aside"),
        ({"mass": "row names"}, "set aside, feature, row names, set aside, label, set aside"),
        ({"gone": "label"}, "row names, feature, feature, set aside, label, set aside"),
    ],
)
def test_a_role_that_is_changed_leaves_the_others(changed, roles):
    assert "'<2'" in preview(*FILE, {})["refusal"]
    shown = preview(*FILE, {"roles": {"odd": "set aside", **changed}})
    assert (shown["refusal"], ", ".join(shown["roles"])) == (None, roles)
