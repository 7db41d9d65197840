import datetime
import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_widgets as pw
from pca_widgets.data import files, limits
from pca_widgets.data.missing import resolve_missing
from tests.data.workbooks import xlsx

FRAME = pd.DataFrame(
    {"x": [1.5, 2.25, 0.5], "y": [1200, 950, 31000], "class": ["a", "b", "a"]},
    index=["Ann", "Bob", "Cy"],
)
VALUES = [[1.5, 1200], [2.25, 950], [0.5, 31000]]
# Only what no program could know.
OPTIONS = {
    "wine.data": {"label": 0},
    "seeds_dataset.txt": {"label": "T"},
    "dataMatrix.tsv": {"transpose": True},
    "penguins.csv": {
        "features": ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    },
}


def saved(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


FORMATS = {
    "t.csv": FRAME.to_csv().encode(),
    "t.csv.gz": gzip.compress(FRAME.to_csv().encode()),
    "T.XLSX": saved(FRAME.to_excel),
    "t.parquet": saved(FRAME.to_parquet),
}


def test_the_reference_files_read_as_their_manifest_says(reference):
    manifest = json.loads((reference / "tables/manifest.json").read_text(encoding="utf-8"))
    assert len(manifest["files"]) == 10
    for entry in manifest["files"]:
        table = pw.read_table(
            reference / "tables" / entry["file"], **OPTIONS.get(entry["file"], {})
        )
        names = [
            f"x{n}" if isinstance(n, int) else n
            for n in (entry["label_column"], *entry["features"])
        ]
        assert [table.label_name, *table.feature_names] == names
        assert len(table.values) == entry["n_rows"]
        assert (table.row_names is None) == (entry["id_column"] is None)
        complete = resolve_missing(table, "drop").values
        assert len(complete) == entry["n_complete"]
        shares = np.linalg.eigvalsh(np.corrcoef(complete.T))[::-1] / complete.shape[1]
        assert_allclose(shares[:3], entry["explained_variance_ratio"], rtol=1e-10)


def test_the_reference_files_keep_their_names(reference):
    assert pw.read_table(reference / "tables/ch4_dat2.csv").row_names[0] == "SK증권"
    assert pw.read_table(reference / "tables/ex6.6.csv").row_names[0] == "北京"


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_table(read, name):
    for table in (read(FORMATS[name], name), files.read_upload(name, FORMATS[name])):
        assert table.values.tolist() == VALUES
        assert table.feature_names == ["x", "y"]
        assert table.row_names.tolist() == ["Ann", "Bob", "Cy"]
        assert table.labels.tolist() == ["a", "b", "a"]


@pytest.mark.parametrize("method", ["to_csv", "to_excel", "to_parquet"])
def test_every_format_can_be_transposed(read, method):
    table = read(saved(getattr(FRAME[["x", "y"]].T, method)), transpose=True)
    assert table.values.tolist() == VALUES
    assert (table.feature_names, table.row_names.tolist()) == (["x", "y"], ["Ann", "Bob", "Cy"])


def test_npy(read):
    content = saved(lambda file: np.save(file, np.array(VALUES)))
    assert read(content, "t.npy").values.tolist() == VALUES
    assert read(content, "t.npy", transpose=True).values.T.tolist() == VALUES


def test_a_pickle_is_never_loaded(read):
    with pytest.raises(ValueError, match="Python objects"):
        read(saved(lambda file: np.save(file, np.array([[{}]]))), "t.npy")


@pytest.mark.parametrize("name", ["t.csv.gz", "T.XLSX", "t.parquet"])
def test_a_file_that_is_cut_short(read, name):
    with pytest.raises(ValueError, match=f"{name}: It cannot be read"):
        read(FORMATS[name][:-20], name)


def test_a_sheet_with_a_title_a_margin_dates_and_numbers_typed_as_text(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [
        [None, "Survey"],
        [],
        [None, "name", 2019, 2020, "seen"],
        [None, "Ann", 1.234, "1 200", day],
        [],
        [None, "Bob", "2,5", 950, day],
        [None, "Cy", "n/a", 31000],
        [None, "Total", 3.734, 33150],
    ]
    table = read(xlsx(data=rows), "t.xlsx")
    assert_allclose(table.values, [[1.234, 1200], [2.5, 950], [np.nan, 31000]])
    assert table.feature_names == ["2019", "2020"]
    assert table.extras["seen"][0] == np.datetime64("2024-01-31")


def test_sheets(read):
    content = xlsx(Notes=[["Made by us"]], Data=[["a", "b"], [1, 2], [3, 5]])
    for sheet in (None, 1, -1, "Data", "data"):
        table = read(content, "t.xlsx", sheet=sheet)
        assert table.values.tolist() == [[1, 2], [3, 5]]
        assert "'Data' was read" in table.notes[0]
    with pytest.raises(ValueError, match="sheet= picks another: 'Data'"):
        read(content, "t.xlsx", sheet=0)
    with pytest.raises(ValueError, match=r"no sheet 2.*'Notes' and 'Data'"):
        read(content, "t.xlsx", sheet=2)


def test_what_is_no_table_file(read, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no file .*absent\.csv"):
        pw.read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="folder"):
        pw.read_table(tmp_path)
    with pytest.raises(ValueError, match="SVDWidget"):
        read(b"\x89PNG", "photo.png")
    with pytest.raises(ValueError, match="cannot be read"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1", "t.xls")
    with pytest.raises(ValueError, match="archive"):
        read(saved(lambda file: np.savez(file, a=[1])), "t.npz")


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";;"},
        {"skiprows": -1},
        {"nrows": 0},
        {"na_values": [None]},
        {"decimal": ";"},
        {"thousands": "ab"},
        {"decimal": ",", "thousands": ","},
        {"header": 0},
    ],
)
def test_bad_options(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(FORMATS["t.csv"], **options)


def test_a_file_past_the_limit_is_not_opened(tmp_path, monkeypatch):
    assert limits.MAX_FILE_BYTES > 2**30
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    (tmp_path / "big.csv").write_bytes(FORMATS["t.csv"])
    with pytest.raises(ValueError, match=r"big\.csv is larger than the limit"):
        pw.read_table(tmp_path / "big.csv")


@pytest.mark.parametrize("members", [1, 40])
def test_gzip_is_held_to_its_unpacked_size(read, monkeypatch, members):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    assert len(read(gzip.compress(b"1,2\n" * 20_000)).values) == 20_000
    with pytest.raises(ValueError, match="unpacked content is larger"):
        read(gzip.compress(b"1,2\n" * (40_000 // members)) * members)


def test_xlsx_is_held_to_its_unpacked_size(read, monkeypatch):
    with zipfile.ZipFile(io.BytesIO(FORMATS["T.XLSX"])) as archive:
        size = sum(member.file_size for member in archive.infolist())
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", size - 1)
    with pytest.raises(ValueError, match="unpacked content is larger"):
        read(FORMATS["T.XLSX"])


@pytest.mark.parametrize("name", ["T.XLSX", "t.parquet"])
def test_cell_limit(read, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_FILE_CELLS", 11)
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 11)
    with pytest.raises(ValueError, match="cells, and the limit"):
        read(FORMATS[name], name)


def test_npy_is_held_to_the_shape_that_it_claims(read):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**10, 10**10)}
    with pytest.raises(ValueError, match="larger than the limit"):
        read(saved(lambda file: np.lib.format.write_array_header_1_0(file, header)), "t.npy")


def test_column_limit(read):
    with pytest.raises(ValueError, match="1,000,001 columns"):
        read("1," * 1_000_000 + "1\n")
