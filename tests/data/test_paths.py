"""Paths that lead nowhere get a message, and an output never replaces another kind of file."""

import pytest

import pca_widgets as pw
from pca_widgets.cli import main

TABLE = "x,y\n16,28\n4,12\n14,17\n6,23\n10,20\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(TABLE)
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "link.html").symlink_to("b.csv")
    return tmp_path


@pytest.mark.parametrize("path", ["loop", "~no-such-user/a.csv", "x" * 300])
@pytest.mark.parametrize("place", [[], ["a.csv", "-o"], ["a.csv", "--scores"]])
def test_a_path_that_cannot_be_followed(path, place, capsys):
    assert main([*place, path]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    with pytest.raises(pw.DataError, match=r"cannot be followed|not known"):
        pw.fit_pca(path)


@pytest.mark.parametrize("output", [["-o", "b.csv"], ["-o", "link.html"], ["--scores", "b.csv"]])
def test_a_data_file_is_not_replaced(output, folder, capsys):
    assert main(["a.csv", *output]) == 1
    assert "is left as it is" in capsys.readouterr().err
    with pytest.raises(ValueError, match="not an HTML page"):
        pw.PCAWidget("a.csv").to_html("b.csv")
    assert (folder / "b.csv").read_text() == TABLE


def test_earlier_outputs_are_replaced(folder):
    for k in "21":
        assert main(["a.csv", "-k", k, "-o", "page", "--scores", "scores.csv"]) == 0
    assert (folder / "scores.csv").read_text().startswith("id,PC1\n")
