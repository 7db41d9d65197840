"""Rows that are not data, tables that are turned, and the same reading at any size."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pca_widgets as pw
from pca_widgets.data.files import read_upload
from pca_widgets.data.readers import bulk, delimited
from pca_widgets.errors import DataError
from pca_widgets.text.notes import of_kind

HEADER = "plot,a,b,c\n"
ROWS = "u,31,12,58\nv,44,19,61\nw,27,9,40\nx,52,25,77\ny,38,11,66\n"
VALUES = [[31, 12, 58], [44, 19, 61], [27, 9, 40], [52, 25, 77], [38, 11, 66]]
TURNED = "gene,u,v,w,x,y\na,31,44,27,52,38\nb,12,19,9,25,11\nc,58,61,40,77,66\n"


@pytest.mark.filterwarnings("ignore::pca_widgets.MissingValuesWarning")
def test_the_awkward_files_read_as_their_manifest_says(reference):
    manifest = json.loads((reference / "awkward/manifest.json").read_text(encoding="utf-8"))
    for case in manifest["cases"]:
        path, options = reference / "awkward" / case["file"], case.get("options", {})
        if "message_names" in case:
            with pytest.raises(DataError, match=".*".join(case["message_names"])):
                pw.read_table(path, **options)
            continue
        result = pw.fit_pca(pw.read_table(path, **options))
        assert (result.n_samples, result.table.feature_names) == (case["n_rows"], case["features"])
        assert_allclose(result.eigenvalues, case["eigenvalues"], atol=1e-6)
        for name in {"labels", "row_names"} & set(case):
            assert getattr(result, name).tolist() == case[name]


@pytest.mark.parametrize(
    "line",
    ["Transform:,5,2,5", "code,1,2,3", "id,How tall?,How wide?,How dense?", "---,---,---,---"],
)
def test_a_row_under_the_header_is_skipped_with_a_note(read, line):
    table = read(f"{HEADER}{line}\n{ROWS}")
    assert table.values.tolist() == VALUES
    assert line.replace(",", " ") in table.notes[0]


@pytest.mark.parametrize("line", ["# checked", HEADER.strip(), "=========="])
def test_a_line_among_the_data_is_skipped_with_a_note(read, line):
    table = read(HEADER + ROWS.replace("w,", f"{line}\nw,"))
    assert table.values.tolist() == VALUES
    assert line.replace(",", " ") in table.notes[0]


@pytest.mark.parametrize("line", ["z,-,-,-", "-,-,-,-", "z,---,—,–", "z,#NULL!,#N/A,"])
def test_a_row_of_dashes_is_missing(read, line):
    for text, row in ((f"{line}\n{ROWS}", 0), (f"{ROWS}{line}\n", 5)):
        assert np.flatnonzero(np.isnan(read(HEADER + text).values).all(axis=1)).tolist() == [row]


@pytest.mark.parametrize(
    "second",
    [
        f"\n{HEADER}{ROWS}",
        f"\nLater\nplot,2019,2020,2021\n{ROWS}",
        f",,,\nsite,2019,2020,2021\n{ROWS}",
        "\nsite,d,e,f,g\n" + "u,1,31,12,58\n" * 30,
    ],
)
def test_a_second_table_is_refused_and_either_can_be_asked_for(read, second):
    with pytest.raises(DataError, match=r"second table.*line 8.*nrows=5.*skiprows=7"):
        read(HEADER + ROWS + second)
    assert read(HEADER + ROWS + second, nrows=5).values.tolist() == VALUES
    assert read(HEADER + ROWS + second, skiprows=7).values[0, -1] == 58


def test_a_second_header_of_numbers(read):
    for text in (f"{HEADER}{ROWS}plot,2019,2020,2021\n{ROWS}", f",a,b,c\n{ROWS}\n,5,10,20\n{ROWS}"):
        with pytest.raises(DataError, match="second table"):
            read(text)


def test_numbers_that_are_all_padded_with_zeros_are_no_ids(read):
    assert read("a,b\n05,03\n12,15\n10,07\n").values.tolist() == [[5, 3], [12, 15], [10, 7]]


def test_answers_that_happen_to_count_up_are_data(read):
    answers = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (20, 5)))
    assert len(read("1,2,3,4,5\n" + answers.to_csv(index=False, header=False)).values) == 21
    assert len(read(answers.to_csv(index=False)).values) == 20


def test_quotes_never_join_rows(read):
    text = 'a,b,kind\n1,2,pine\n3,5,"\n4,4,"\n7,1,oak\n2,8,"\n'
    assert read(text).labels.tolist() == ["pine"] * 3 + ["oak"] * 2
    with pytest.raises(DataError, match="Line 3 has a quote"):
        read('a,b,kind\n1,2,pine\n3,5,"oak\n4,4,elm"\n7,1,oak\n')
    assert len(read('a,b,kind\n1,2,pine\n3,5,"oak,\nold"\n4,4,elm\n7,1,oak\n').values) == 4


def test_options_for_lines_and_separators(read):
    assert read((HEADER + ROWS).replace(",", "~"), sep="~").values.tolist() == VALUES
    assert read((HEADER + ROWS).replace(",", "\t"), sep="tab").values.tolist() == VALUES
    assert read(f"1,2,3,4\n{HEADER}{ROWS}", skiprows=1).values.tolist() == VALUES
    with pytest.raises(DataError, match=r"skiprows=\[3]"):
        read(ragged := HEADER + ROWS.replace("w,", "t,1\nw,"))
    assert read(ragged, skiprows=[3]).values.tolist() == VALUES


def test_numbers_in_other_spellings(read):
    table = read('a,b\n３．５,"1,163"\n－２,803\n１０,"12,500"\n')
    assert table.values.tolist() == [[3.5, 1163], [-2, 803], [10, 12500]]
    assert read('a,b\n3,"1,163"\n2,803\n').values[0, 1] == 1163


@pytest.mark.parametrize("place", [0, 1, 4])
def test_a_class_row_names_transpose(read, place):
    lines = TURNED.splitlines(keepends=True)
    lines.insert(place, "Group,wet,dry,wet,dry,wet\n")
    with pytest.raises(DataError, match="transpose=True") as refusal:
        read("".join(lines))
    assert "transpose" in refusal.value.options
    table = read("".join(lines), transpose=True)
    assert (table.values.tolist(), table.row_names.tolist()) == (VALUES, [*"uvwxy"])
    assert table.labels.tolist() == ["wet", "dry", "wet", "dry", "wet"]


def test_a_turned_frame():
    frame = pd.read_csv(io.StringIO(TURNED + "class,p,q,p,q,p\n"), index_col=0)
    with pytest.raises(DataError, match="transpose=True"):
        pw.fit_pca(frame)
    table = pw.read_table(frame, transpose=True)
    assert (table.values.tolist(), table.labels.tolist()) == (VALUES, [*"pqpqp"])


def test_a_table_that_looks_turned_gets_a_note(read):
    assert of_kind(read(TURNED).notes, "looks_turned")
    assert not of_kind(
        read(TURNED, transpose=True).notes + read(HEADER + ROWS).notes, "looks_turned"
    )


def test_what_describes_the_variables_is_no_sample(read):
    text = "Geneid,Symbol,Length,s1,s2,s3\n71,a,900,1,2,3\n12,b,800,5,4,9\n"
    table = read(text, transpose=True)
    assert (table.feature_names, table.values.tolist()) == (["71", "12"], [[1, 5], [2, 4], [3, 9]])
    assert read("s1,s2\n1,2\n5,4\n3,9\n", transpose=True).values.tolist() == [[1, 5, 3], [2, 4, 9]]


HABITS = (
    "title", "units", "codes", "total first", "total last", "means", "blank", "comment",
    "footer", "ditto", "gap", "padded", "turned", "second table", "header again", "quoted",
)  # fmt: skip


@st.composite
def untidy_files(draw):
    """A clean table, and its text under a mix of habits."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p = draw(st.sampled_from([6, 15, 90])), draw(st.integers(2, 5))
    values = random.uniform(-20, 400, (n, p)).round(draw(st.sampled_from([0, 1, 2, 3])))
    habits = draw(st.sets(st.sampled_from(HABITS), max_size=5))
    separator, decimal = draw(st.sampled_from([",.", ";,", "\t.", "\t,", " .", ",,", "|."]))
    anywhere = st.integers(2, n - 1)

    def row(name, numbers, kind="-"):
        return [
            name,
            *(f"{v:.10g}".replace(".", decimal).replace("nan", "NA") for v in numbers),
            kind,
        ]

    if "gap" in habits:
        values[draw(anywhere), 0] = np.nan
    rows = [row(f"r{i}", values[i], "pq"[i // 3 % 2]) for i in range(n)]
    names = ["plot", *(f"v{j}" for j in range(p)), "kind"]
    if "turned" in habits:
        habits &= {"turned", "title", "footer", "padded", "quoted"}
        names, *rows, kinds = map(list, zip(names, *rows, strict=True))
        rows.insert(0, kinds)
    if "ditto" in habits:
        rows[1][-1] = rows[4][-1] = "DITTO"
    for habit, line in {"blank": [], "comment": ["# seen"], "header again": names}.items():
        if habit in habits:
            rows.insert(draw(anywhere), line)
    total = row("Total", np.nansum(values, axis=0))
    means = [row("Mean", np.nanmean(values, axis=0).round(2)), row("N", (values == values).sum(0))]
    parts = {
        "title": [["Survey of 2024"], []],
        "": [names],
        "units": [["-", *["cm"] * p, "-"]],
        "codes": [row("Transform:", [5] * p)],
        "total first": [total],
        None: rows,
        "total last": [total],
        "means": means,
        "second table": [[], ["Later"], names, *rows[:2]],
        "footer": [[], ["Source: a survey"]],
    }
    lines = [line for habit, part in parts.items() if not habit or habit in habits for line in part]
    if "padded" in habits and separator != " ":
        lines = [line + [""] * (len(names) - len(line)) for line in lines]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if "quoted" in habits else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(lines)
    content = text.getvalue().replace('"DITTO"', "DITTO").replace("DITTO", '"').encode()
    return content, {"transpose": "turned" in habits}, values, habits


def outcome(content, options):
    try:
        table = read_upload("t.csv", content, **options)
    except DataError as refusal:
        return str(refusal)
    return str((table.values + 0.0).tolist()), table.row_names.tolist(), table.notes


@settings(max_examples=150)
@given(untidy_files())
def test_any_mix_of_habits_gives_the_clean_table_or_a_refusal(case):
    content, options, values, habits = case
    if isinstance(refusal := outcome(content, options), str):
        # A header after a blank line is a second table.
        is_split = "second table" in habits or {"blank", "header again"} <= habits
        assert is_split or "ditto" in habits or "does not settle" in refusal
        return
    table = read_upload("t.csv", content, **options)
    assert_array_equal(table.values, values)
    assert table.row_names.tolist() == [f"r{i}" for i in range(len(values))]


@settings(max_examples=150)
@given(untidy_files())
def test_the_bulk_parser_agrees_with_reading_row_by_row(case):
    content, options, *_ = case
    expected = outcome(content, options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BULK_BYTES", 0)
        patch.setattr(bulk, "_TAIL_BYTES", 0)
        assert outcome(content, options) == expected


def test_a_large_file_of_aligned_columns(read):
    values, text = np.random.default_rng(0).uniform(1, 900, (40_000, 3)).round(3), io.StringIO()
    np.savetxt(text, values, fmt="%9.3f ")
    assert_array_equal(read(text.getvalue()).values, values)


def test_a_transposed_table_may_start_with_numbers_that_name_nothing(read):
    table = read("a,b,c\n1,2,3\n5,1,4\n2,7,1\n9,3,8\n4,4,6\n", transpose=True)
    assert table.values.tolist()[0] == [1, 5, 2, 9, 4]
