"""A saved page or notebook holds the fitted features, the row names and the columns in use."""

import base64
import json
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import pca_widgets as pw
from pca_widgets.cli import main

RNG = np.random.default_rng(0)
SALARY = RNG.uniform(2e4, 9e4, 40).round()
LINES = [
    f"{i},{a:.2f},{b:.2f},{'AB'[i % 2]},{['lupus', 'gout'][i % 3 == 0]},p{i}@example.org,"
    f"1971-03-{i % 28 + 1:02},{SALARY[i]:.0f}"
    for i, (a, b) in enumerate(RNG.normal(size=(40, 2)))
]
TEXT = "\n".join(["Confidential ward list", "", "id,a,b,arm,diagnosis,email,born,salary", *LINES])
SECRETS = ["Confidential", "diagnosis", "lupus", "email", "example.org", "1971-", "salary"]
CHOSEN = {"features": ["a", "b"], "label": "arm"}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "patients.csv").write_text(TEXT)
    return tmp_path / "patients.csv"


def found_in(text):
    """The secrets in a page or a notebook, or in any buffer that it holds."""
    content = b"".join(
        [text.encode(), *map(base64.b64decode, re.findall(r'"data": "(.*?)"', text))]
    )
    salaries = any(SALARY.astype(kind).tobytes() in content for kind in ("f4", "f8"))
    return [word for word in SECRETS if word.encode() in content] + ["salaries"] * salaries


def saved(widget, path):
    return widget.to_html(path.with_suffix(".html")).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["PCAWidget", "GeometryWidget", "SweepWidget"])
def test_a_page_holds_nothing_that_was_not_picked(kind, path):
    widget = getattr(pw, kind)(path, **CHOSEN)
    assert widget.result is not None
    assert found_in(saved(widget, path)) == []


def test_nor_does_the_page_of_an_svd_or_of_the_command(path):
    assert found_in(saved(pw.SVDWidget(pw.read_table(path, **CHOSEN)), path)) == []
    page = path.with_name("page.html")
    assert main([str(path), "--features", "a", "b", "--label", "arm", "-o", str(page)]) == 0
    assert found_in(page.read_text(encoding="utf-8")) == []


def test_a_column_is_carried_while_it_is_in_use_or_named(path):
    widget = pw.PCAWidget(path, **CHOSEN, color="salary", color_options=["diagnosis"])
    assert found_in(saved(widget, path)) == ["diagnosis", "lupus", "salary", "salaries"]
    widget.color, widget.color_options = "arm", []
    assert found_in(saved(widget, path)) == []
    with pytest.raises(ValueError, match="Each of color_options must be one of 'arm'"):
        widget.color_options = ["ward"]


def test_a_kernel_tells_the_rest_in_a_message(path, monkeypatch):
    widget, heard = pw.PCAWidget(path, **CHOSEN), []
    monkeypatch.setattr(widget, "send", heard.append)
    widget._hear(None, {"action": "hello"}, [])
    assert {"Confidential", "diagnosis"} <= set(found_in(json.dumps(heard)))


def test_a_notebook_keeps_nothing_that_was_dropped(path):
    cells = [
        f"import pca_widgets as pw\nw = pw.PCAWidget({path.name!r}, **{CHOSEN!r})\nw",
        *(f"w.color = {name!r}" for name in ("email", "born", "salary", "diagnosis", "arm")),
        "w.features = ['a', 'b', 'salary']",
        "w.features = ['a', 'b']",
        "big = pw.PCAWidget([[i, i % 7] for i in range(12_000)], selection=range(11_000))",
        "big.selection = [3]",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    (state,) = notebook.metadata.widgets.values()
    assert found_in(json.dumps([state, notebook.cells[0].outputs])) == []
    *_, big = (one for one in state["state"].values() if "selection" in one["state"])
    assert big["state"]["selection"] == [3]
    assert ["selection"] not in [buffer["path"] for buffer in big["buffers"]]
