"""Workbooks of every kind, SPSS, Stata and ARFF; and what the dialog for an upload is given."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_array_equal

import pca_widgets as pw
from pca_widgets.data import limits
from pca_widgets.data.files import read_upload
from pca_widgets.data.preview import preview_upload
from pca_widgets.errors import DataError
from tests.data.workbooks import xlsx

FRAME = pd.DataFrame({"a": [1.5, 2.5, 4, 3], "b": [7, 3, 9, 2], "kind": [*"pqpq"]})
ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
VALUES = FRAME[["a", "b"]].to_numpy().tolist()
ARFF = "% Ours\n@RELATION r\n@attribute a real\n@attribute b real\n@attribute kind {p,q}\n@data\n"


def write_xls(path):
    book = xlwt.Workbook()
    page = book.add_sheet("Data")
    for (i, j), cell in np.ndenumerate(np.array(ROWS, dtype=object)):
        page.write(i, j, cell)
    book.save(path)


def write_strict(path):
    with zipfile.ZipFile(io.BytesIO(xlsx(Data=ROWS))) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for part in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
                strict = f"purl.oclc.org/ooxml/{part.replace('/2006', '')}"
                text = text.replace(f"schemas.openxmlformats.org/{part}", strict)
            new.writestr(name, text)


WRITERS = {
    "t.xlsx": lambda path: path.write_bytes(xlsx(Data=ROWS)),
    "strict.xlsx": write_strict,
    "t.xls": write_xls,
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "t.zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "new.dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "t.arff": lambda path: path.write_text(ARFF + FRAME.to_csv(index=False, header=False)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_is_read_held_to_the_limits_and_refused_if_cut(tmp_path, monkeypatch, name):
    WRITERS[name](path := tmp_path / name)
    table = pw.read_table(path)
    assert (table.values.tolist(), table.labels.tolist()) == (VALUES, [*"pqpq"])
    content = path.read_bytes()
    with pytest.raises(DataError, match="cannot be read"):
        read_upload(name, content[: len(content) // 2])
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 11)
    with pytest.raises(DataError, match="limit"):
        pw.read_table(path)


def test_a_far_cell_does_not_fill_memory():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(content)
    with pytest.raises(DataError, match="limit"):
        read_upload("t.xlsx", content.getvalue())


def test_which_sheet_is_read():
    other, cover = [["x", "y"], [1, 2], [3, 5]], [["Year", 2024], ["Plots", 4]]
    content = xlsx(hidden=["Old"], Old=other, Cover=cover, Data=ROWS)
    assert read_upload("t.xlsx", content).values.tolist() == VALUES
    assert read_upload("t.xlsx", content, sheet="Old").feature_names == ["x", "y"]
    assert preview_upload("t.xlsx", content).sheets == ("Cover", "Data")
    assert preview_upload("t.xlsx", content).idle == ("sep", "encoding")
    seen = preview_upload("t.xlsx", xlsx(Cover=cover, Data=ROWS, More=other))
    assert (seen.options, seen.sheets) == (("sheet",), ("Cover", "Data", "More"))


def test_thousands_typed_as_text_beside_a_number():
    content = xlsx(Data=[["a", "b"], [1, 900], [2, "1,311"]])
    assert read_upload("t.xlsx", content).values[1, 1] == 1311


def test_errors_in_a_sheet():
    gaps = read_upload("t.xlsx", xlsx(Data=[*ROWS, ["#NULL!", "#N/A", "p"]]))
    assert np.isnan(gaps.values[-1]).all()
    with pytest.raises(DataError, match="#DIV/0!"):
        read_upload("t.xlsx", xlsx(Data=[*ROWS, ["#DIV/0!", 1, "p"]]))


def test_spss_gaps_groups_and_ratings(tmp_path):
    items = {name: [1, 2, 3, 2] for name in ("q1", "q2", "q3")}
    frame = pd.DataFrame({"age": [30, 99, 41, 52], "sex": [2, 1, 1, 2], **items})
    labels = {name: {1: "no", 2: "maybe", 3: "yes"} for name in items}
    labels |= {"sex": {1: "m", 2: "f"}, "age": {99: "refused"}}
    path = tmp_path / "t.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"age": [99]})
    table = pw.read_table(path)
    assert (table.feature_names, table.labels.tolist()) == (["age", *items], [*"fmmf"])
    assert_array_equal(table.values[:, 0], [30, np.nan, 41, 52])


def test_arff_with_sparse_rows_dates_and_numbered_groups():
    text = ARFF.replace("{p,q}", '{0,1}\n@attribute day date "yyyy-MM-dd"')
    text += "{1 7, 3 2024-01-02}\n?,3,1,2024-01-03\n2,4,1,2024-01-04\n"
    table = read_upload("t.arff", text.encode())
    assert_array_equal(table.values, [[0, 7], [np.nan, 3], [2, 4]])
    assert (table.labels.tolist(), list(table.extras)) == ([*"011"], ["day"])


def test_small_files_need_neither_pandas_nor_arrow(tmp_path):
    text = "Köln\nplot;a;b;day\nu;1,5;7;2024-01-02\nv;2,5;3;2024-01-03\nw;4;9;\nSumme;8;19;\n"
    (tmp_path / "t.csv").write_bytes(text.encode("cp1252"))
    (tmp_path / "large.csv").write_text("a,b\n" + "1.5,2\n3,4\n" * 30_000)
    WRITERS["t.xlsx"](tmp_path / "t.xlsx")
    code = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "scipy", "PIL", "openpyxl"]))
import pca_widgets as pw
from pca_widgets.data.preview import preview_upload
print(pw.read_table("t.csv", label=[*"pqp"]).values.shape, pw.read_table("large.csv").values.shape)
print(preview_upload("t.xlsx", open("t.xlsx", "rb").read()).roles)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "(3, 2) (60000, 2)\n('feature', 'feature', 'label')\n", done.stderr


def test_a_preview_shows_rows_as_typed_with_their_roles():
    seen = preview_upload("t.csv", b"id,a,b,kind,who\n007,1.50,2,p,x\n8,3,5,p,x\n9,4,1,q,x\n")
    assert (seen.rows[0], seen.shape, seen.refusal) == (
        ("007", "1.50", "2", "p", "x"),
        (3, 5),
        None,
    )
    assert seen.roles == ("row names", "feature", "feature", "label", "set aside")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("a,b\n1,2\n3,5\n2,-999\n4,4\n5,3\n", {"na_values": [-999]}),
        ("a,b\n1,2\n3,ND\n2,7\n", {"na_values": ["ND"]}),
        ("a;b\n1,234;5\n2,500;7\n", {"decimal": ","}),
        ("a~b\n1~2\n3~5\n", {"sep": "~"}),
        ("a,b\n1,2\n3\n4,4\n5,1\n", {"skiprows": [2]}),
        ("a,b\n1,2\n3,5\n\nc,d\n7,1\n", {"nrows": 2}),
        ("s,u,v,w\nclass,p,q,p\na,1,2,4\nb,7,3,9\n", {"transpose": True}),
    ],
)
def test_a_preview_reports_a_refusal_with_the_options_that_answer_it(text, answer):
    seen = preview_upload("t.csv", text.encode())
    with pytest.raises(DataError) as refusal:
        read_upload("t.csv", text.encode())
    assert seen.refusal == str(refusal.value)
    assert seen.rows
    assert set(answer) <= set(seen.options)
    assert preview_upload("t.csv", text.encode(), **answer).refusal is None


@pytest.mark.parametrize("content", [b"", bytes(range(256)), b"PK\x03\x04", b"\x1f\x8b", b"$FL2"])
def test_a_preview_of_no_table_at_all(content):
    assert preview_upload("t", content).refusal.startswith("t: ")


def test_a_labelled_number_among_measurements_gets_a_note(tmp_path):
    frame = pd.DataFrame({"age": [61, 99, 75, 88], "sleep": [7.5, 6, 8, 5]})
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels={"age": {99: "refused"}})
    assert any("99 'refused'" in note for note in pw.read_table(tmp_path / "a.dta").notes)


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('[{"a": 1, "b": 2}, {"a": 3, "b": 5}]', "JSON"),
        ('\ufeff{\n  "a": [1, 3],\n  "b": [2, 5]\n}', "JSON"),
        ("[[1, 2],\n [3, 5]]", "JSON"),
        ("<table><tr><td>1</td><td>2</td></tr></table>", "HTML or XML"),
        (b"%PDF-1.7\n", "a PDF document"),
        (gzip.compress(b"X\n\x00\x00\x00\x03\x00\x04"), "R's own data"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, content, what):
    with pytest.raises(pw.DataError, match=f"It is {what}, .* as CSV") as refusal:
        read(content)
    assert not refusal.value.options


def test_brackets_in_a_header_do_not_make_it_another_format(read):
    assert read("[Na],{K},<Cl>\n1,2,3\n4,6,5\n").feature_names == ["[Na]", "{K}", "<Cl>"]
