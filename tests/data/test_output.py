import csv
import io

import pandas as pd
import pytest

from pca_widgets.data.output import PAGE, csv_text, write_text


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = write_text(tmp_path / "a.html", "서울", PAGE)
    with pytest.raises(UnicodeError):
        write_text(path, "\ud800", PAGE)
    assert path.read_text(encoding="utf-8") == "서울"
    assert list(tmp_path.iterdir()) == [path]


def test_places_that_cannot_be_written(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "a.txt"):
        with pytest.raises(ValueError, match="folder"):
            write_text(path, "", PAGE)


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "\r=1"])
def test_formulas_stay_text_and_numbers_stay_numbers(text):
    frame = pd.DataFrame({text: [text], "c": pd.Categorical([text]), "n": [-1.5]})
    frame.index = pd.Index([text], name=text)
    rows = list(csv.reader(io.StringIO(csv_text(frame), newline="")))
    safe = f"'{text}"
    assert rows == [[safe, safe, "c", "n"], [safe, safe, safe, "-1.5"]]
    assert frame.iloc[0, 0] == frame.index.name == text
