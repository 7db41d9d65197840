import re

import numpy as np
import pandas as pd
import pytest

from pca_widgets.data.inputs import as_table, column_choices
from pca_widgets.data.matching import match_columns
from pca_widgets.text.notes import Note, of_kind, shareable

MEASURED = {"a": [1.5, 2.5, 0.5, 4.0, 3.5, 2.0], "b": [7, 3, 9, 4, 1, 8]}
NAMES = list("uvwxyz")
KINDS = list("ppqqrr")


@pytest.fixture(params=["frame", "file"])
def load(request, read):
    """The same columns must get the same roles as a frame and as a file."""

    def load_columns(columns, **options):
        frame = pd.DataFrame(columns)
        if request.param == "frame":
            return as_table(frame, **options)
        return read(frame.to_csv(index=False), **options)

    return load_columns


@pytest.mark.parametrize("name", ["class", "Label", "TARGET"])
def test_a_label_by_name_comes_before_text(load, name):
    table = load({"kind": KINDS, **MEASURED, name: [0, 1, 0, 1, 2, 2]})
    assert (table.label_name, table.feature_names) == (name, ["a", "b"])
    assert table.labels.tolist() == [0, 1, 0, 1, 2, 2]
    assert table.extras["kind"].tolist() == KINDS


def test_text_columns(load):
    table = load({"same": ["s"] * 6, "who": NAMES, "kind": KINDS, "other": KINDS, **MEASURED})
    assert (table.label_name, list(table.extras)) == ("kind", ["same", "other"])
    assert table.row_names.tolist() == NAMES
    for name in ("same", "who", "kind", "other"):
        assert any(f"'{name}'" in note for note in table.notes)


@pytest.mark.parametrize(
    "name", ["id", "ID", "Index", "", "Unnamed: 0", "PassengerId", "sample_id", "No."]
)
def test_row_names_by_name(load, name):
    table = load({name: [1, 2, 3, 4, 5, 6], **MEASURED})
    assert table.feature_names == ["a", "b"]
    assert table.row_names.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("name", ["count", "acid", "NO", "heat index", "flowering date"])
def test_unique_integers_are_a_measurement(load, name):
    table = load({name: [1, 2, 3, 4, 5, 7], **MEASURED})
    assert (table.feature_names, table.row_names) == ([name, "a", "b"], None)


def test_reserved_names_are_features_only_on_request(load):
    columns = {"": range(6), "id": range(6), "kind": KINDS, **MEASURED, "target": range(6)}
    for label in ("kind", False):
        assert load(columns, label=label).feature_names == ["a", "b"]
    assert load(columns, features=["target", "id"]).feature_names == ["target", "id"]


def test_long_ids_keep_every_digit(load):
    ids = [2**60 + i for i in range(6)]
    assert list(map(int, load({"id": ids, **MEASURED}).row_names)) == ids


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%b %d, %Y", "%d-%b-%y", "%Y%m%d", "%Y-%m-%d %H:%M:%S"],
)
@pytest.mark.parametrize("days", [[1, 1, 1, 2, 2, 2], [1, 2, 3, 4, 5, 6]])
def test_dates_are_set_aside(load, spelling, days):
    dates = [pd.Timestamp(2024, 3, day).strftime(spelling) for day in days]
    table = load({"date": dates, **MEASURED})
    assert (table.feature_names, list(table.extras)) == (["a", "b"], ["date"])
    assert table.labels is None
    is_series = len(set(days)) == 6 and spelling[2] in "-/." and "%b" not in spelling
    assert (table.row_names is not None) == is_series


def test_a_stray_cell_is_an_error_unless_its_column_is_left_out(load):
    columns = {**MEASURED, "c": ["1", "2", "<0.1", "4", "5", "6"]}
    for options in ({}, {"features": ["a", "c"]}):
        with pytest.raises(ValueError, match=r"Column 'c'.*row 3 has '<0\.1'"):
            load(columns, **options)
    assert load(columns, features=["a", "b"]).extras["c"][2] == "<0.1"
    assert load(columns, label="c").labels[2] == "<0.1"


def test_one_word_may_fill_most_of_a_measured_column(load):
    with pytest.raises(ValueError, match="'ND'"):
        load({"a": range(9), "lead": ["ND"] * 6 + ["0.1", "0.4", "0.2"]})


def test_codes_that_are_sometimes_all_digits_are_text(load):
    tickets = [f"PC {i}" if i % 3 == 0 else str(1000 + i) for i in range(60)]
    assert load({"a": range(60), "ticket": tickets}).feature_names == ["a"]


def test_true_and_false_are_numbers(load):
    table = load({**MEASURED, "smokes": [True, False] * 3})
    assert table.values[:, 2].tolist() == [1, 0] * 3
    assert any("1 and 0" in note for note in table.notes)


def test_labels_that_differ_in_case_are_pointed_out(load):
    table = load({**MEASURED, "class": ["AA", "Aa", "b", " b", "AA", "Aa"]})
    assert set(table.labels) == {"AA", "Aa", "b"}
    assert any("differ only in case" in note for note in table.notes)


@pytest.mark.parametrize("position", [0, 2])
def test_an_unnamed_class_is_pointed_out(position):
    values = np.insert(np.random.default_rng(0).normal(size=(30, 2)), position, [1, 2, 3] * 10, 1)
    table = as_table(values)
    assert table.label_hint == f"x{position}"
    assert f"label={position}" in table.notes[-1]
    chosen = as_table(table, label=table.label_hint)
    assert (chosen.labels.tolist(), chosen.notes) == ([1, 2, 3] * 10, ())


def test_ratings_are_no_class():
    assert as_table(np.random.default_rng(0).integers(1, 6, (60, 5))).label_hint is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "knd"}, "'knd'.*Did you mean 'kind'"),
        ({"label": 3}, "no such column"),
        ({"label": [1, 2]}, "each of the 6 rows"),
        ({"features": ["kind"]}, "'kind' is not numeric"),
        ({"features": ["a", "A"]}, "twice"),
        ({"features": []}, "empty"),
        ({"features": ["a", "b"], "label": "a"}, "both the label and a feature"),
    ],
)
def test_bad_choices(load, options, message):
    with pytest.raises(ValueError, match=message):
        load({"kind": KINDS, **MEASURED}, **options)


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical])
def test_labels_as_a_sequence(load, kind):
    assert load(MEASURED, label=kind(KINDS)).labels.tolist() == KINDS


def test_index_option(read):
    text = "who,a,b\nu,1,2\nv,3,5\n"
    assert read(text, index="a").row_names.tolist() == [1, 3]
    assert read(text, index=False).row_names is None


def test_picking_again_from_all_columns(load):
    table = load({"who": NAMES, "kind": KINDS, **MEASURED, "c": [2] * 6}, features=["b"])
    choices = (["a", "b", "c"], ["kind", "a", "b", "c"])
    assert column_choices(table) == choices
    again = as_table(table, label="b", features=["c", "a"])
    assert again.values.T.tolist() == [[2] * 6, MEASURED["a"]]
    assert (again.labels.tolist(), again.row_names.tolist()) == (MEASURED["b"], NAMES)
    assert column_choices(again) == choices
    assert not any("is the label" in note for note in again.notes)
    assert as_table(again, label=False).labels is None
    assert as_table(again, features=["a", "b"]).labels is None
    assert as_table(again, features=["a"]).label_name == "b"


@pytest.mark.parametrize("name", ["subject", "Participant", "code", "Sample No."])
def test_a_running_number_is_an_id(load, name):
    table = load({**MEASURED, name: [101, 102, 103, 105, 106, 107]})
    assert (table.feature_names, table.row_names[3]) == (["a", "b"], 105)


def test_counts_under_such_a_name_are_a_feature(load):
    assert load({**MEASURED, "number": [3, 9, 4, 4, 1, 7]}).feature_names[-1] == "number"


@pytest.mark.parametrize("copies", [1, 4000])
def test_ids_and_labels_stay_as_typed(load, copies):
    ids = ["007", "07", "7", "1E1", "12345678901234567890", "12345678901234567891"] * copies
    versions = ["1.1", "1.10", "1.2"] * 2 * copies
    measured = {name: values * copies for name, values in MEASURED.items()}
    table = load({"id": ids, **measured, "version": versions}, label="version")
    assert (table.row_names.tolist(), table.labels.tolist()) == (ids, versions)


def test_leading_zeros_make_a_first_column_an_id(load):
    ids = ["007", "012", "003", "140", "051", "009"]
    assert load({"tree": ids, **MEASURED}).row_names.tolist() == ids


def test_na_among_regions_is_a_region(load):
    assert load({**MEASURED, "r": ["NA", "EU", "AS"] * 2}).labels[0] == "NA"
    for others in (["M", "F"], ["MALE", "FEMALE"], ["AA", "AG"]):
        assert load({**MEASURED, "r": ["NA", *others] * 2}).labels[0] is None


@pytest.mark.parametrize("name", ["id", "", "remark"])
def test_a_half_empty_column_names_no_rows(load, name):
    assert load({name: ["u", None, "v", None, "w", None], **MEASURED}).row_names is None


@pytest.mark.parametrize("stray", ["Wet", "wet.", "ｗｅｔ", "WET "])
def test_a_stray_spelling_joins_its_group(load, stray):
    table = load({**MEASURED, "class": [stray, "dry", "wet", "dry", "wet", "wet"]})
    assert table.labels.tolist() == ["wet", "dry", "wet", "dry", "wet", "wet"]
    assert of_kind(table.notes, "labels_joined")[0].shareable


def test_a_rare_genotype_is_a_group():
    labels = ["AA"] * 30 + ["Aa"] * 5 + ["aa"]
    assert as_table(np.eye(36), label=labels).labels.tolist() == labels


def test_only_notes_about_the_fitted_columns_are_shareable(read):
    text = "Secret title\nwho,a,b,pay,kind\nu,1,2,5%,p\nv,3,5,7%,p\nw,4,1,9%,q\n"
    table = read(text)
    assert all(isinstance(note, Note) for note in table.notes)
    assert "'pay'" in " ".join(shareable(table.notes))
    for fewer in (as_table(table, features=["a", "b"]), read(text, features=["a", "b"])):
        assert not re.search("Secret|who|pay", " ".join(shareable(fewer.notes)))


@pytest.mark.parametrize("heading", ["contact", "id"])
def test_addresses_name_the_rows_only_on_request(read, heading):
    text = f"{heading},x,y\n" + "".join(f"p{i}@example.org,{i},{i * i}\n" for i in range(6))
    assert read(text).row_names is None
    assert read(text, index=heading).row_names[0] == "p0@example.org"


def test_new_rows_are_named_only_if_the_fitted_ones_are(read):
    text = "name,x,y\nfirst,1,2\nsecond,3,1\nthird,5,9\n"
    new = {"name": ["fourth", "fifth"], "x": [1, 2], "y": [4, 4]}
    assert match_columns(new, read(text)).row_names.tolist() == ["fourth", "fifth"]
    assert match_columns(new, read(text, index=False)).row_names is None


def test_a_first_row_of_classes_looks_turned(read):
    table = read(",A,B,C,D\nclass,0,0,1,1\ng1,5,6,9,8\ng2,3,1,2,2\ng3,7,7,1,2\n")
    assert of_kind(table.notes, "looks_turned")


def test_a_table_beside_another_is_refused_but_a_spacer_is_not(read):
    both = "a,b,,c,d\n1,2,,5,1\n3,1,,2,2\n4,7,,8,3\n"
    assert read(both).feature_names == ["a", "b", "c", "d"]
    with pytest.raises(ValueError, match=r"second table .* 'c'"):
        read(both + "2,9,,,\n6,6,,,\n")
    assert read(both + "2,9,,,\n6,6,,,\n", features=["a", "b"]).values.shape == (5, 2)
