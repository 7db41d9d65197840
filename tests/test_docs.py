"""Every example in the docs runs. A new one is found by itself; one that cannot run is listed.

An example is a fenced block, a line of a console block, or inline code that is a command or a
call through a dot, such as ``pw.sweep(data)``. Building the site runs the cells; here they run only
to give an example the names that it uses.
"""

import ast
import importlib
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import pca_widgets as pw

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / ".config" / "start.md",
    *sorted(
        path
        for path in (ROOT / "docs").rglob("*.md")
        # The changelog quotes calls that no longer work.
        if not {"_build", ".ipynb_checkpoints", "changelog.md"} & set(path.relative_to(ROOT).parts)
    ),
]

#: The examples that do not run here, by how they start, and why.
NOT_RUN = {
    "pip install": "needs the network; tests/package installs the package",
    "%pip install": "needs the network and a kernel",
    "npm install": "needs the network",
    "mkdir -p _static": "one of the steps after `npm install`",
    "cp ": "copies what `npm install` fetched",
    "require.config(": "runs in what `npm install` fetched",
    "python noxfile.py": "starts these tests, the benchmarks or a server",
    "PCA_WIDGETS_STUDENTS=": "the long run of a test that the suite runs in short",
    "jupyter lab": "needs JupyterLab, which tests/browser starts",
    "sphinx-build": "needs Sphinx; tests/browser/test_site.py runs it",
    "---\nfile_format": "the page that `sphinx-build` builds",
    "execute:": "settings for Jupyter Book, which needs an older Sphinx",
    "<iframe": "needs a browser; tests/browser/test_policies.py shows it",
    'k = control("rank")': "part of a view, which tests/views runs",
}
#: The examples that are meant to fail, and what they say.
FAILS = {"X - X.mean(axis=1)": "could not be broadcast"}

FENCE = r"^ *(?P<fence>`{3,})(?P<language>[^\n`]*)\n(?P<block>.*?)^ *(?P=fence)$"
INLINE = r"(?P<role>\{[\w-]+\})?`(?P<inline>[^`]+)`"
COMMAND = re.compile(r"(pca-widgets|python|%?pip|npm|jupyter|sphinx-build) ")
#: A file or a folder that an example reads: one that does not follow a way to write it.
INPUT = re.compile(
    r"""(?<!-o )(?<!--scores )(?<!to_csv\(")(?<![\w./-])"""
    r"""[\w-]+(?:\.(?:csv|tsv|xlsx|parquet|npy|jpg)\b|/(?="))"""
)
MODULES = {"np": "numpy", "pd": "pandas", "dask": "dask"}


class Piece(NamedTuple):
    kind: str  # "cell", "python", "inline", "command", or the language of another block
    code: str


def pieces(text):
    """The cells and the examples of a page, in order."""
    for found in re.finditer(f"{FENCE}|{INLINE}", text, re.MULTILINE | re.DOTALL):
        language, block, inline = found["language"], found["block"], found["inline"]
        if inline:
            inline = inline.replace("\n", " ")
            if COMMAND.match(inline):
                yield Piece("command", inline)
            elif not found["role"] and is_whole_call(inline):
                yield Piece("inline", inline)
        elif language.startswith("{code-cell}"):
            yield Piece("cell", re.sub(r"(?m)^:.*\n", "", block))
        elif language == "console":
            yield from (Piece("command", line) for line in re.findall(r"(?m)^ *\$ (.+)", block))
        elif language == "sh":
            yield from (Piece("command", line) for line in block.splitlines())
        elif language not in ("", "text") and not language.startswith("{"):
            yield Piece(language, block)


def is_whole_call(code):
    try:
        ast.parse(code, mode="eval")
    except SyntaxError:
        return False
    return "..." not in code and bool(re.search(r"(?<![\w.)])[A-Za-z]\w*(\.\w+)+\(", code))


def make_input(path, code=""):
    """Write a small file of the path's kind, with any features that the code asks for."""
    asked = re.search(r"features=(\[.*?\])", code)
    columns = ["a", "b", "c", "d", *(ast.literal_eval(asked[1]) if asked else [])]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, len(columns))), columns=columns)
    people = table.assign(body_shape=["slim", "broad"] * 15)
    match path.suffix:
        case ".csv":
            people.to_csv(path, index=False)
        case ".tsv":
            table.rename(index="gene{}".format).to_csv(path, sep="\t")
        case ".xlsx":
            people.to_excel(path, index=False)
        case ".parquet":
            people.to_parquet(path)
        case ".npy":
            np.save(path, table)
        case ".jpg":
            Image.fromarray(pw.datasets.photo(width=64)).save(path)
        case "":
            path.mkdir()
            for part in range(3):
                people[part::3].to_parquet(path / f"{part}.parquet", index=False)


def usual_names():
    """What the prose means by a name that its page does not set."""
    importlib.import_module("dask.dataframe")
    make_input(Path("rows.npy"))
    wine = pw.datasets.wine()
    return {name: importlib.import_module(module) for name, module in MODULES.items()} | {
        "pw": pw,
        "datasets": pw.datasets,
        "data": pd.DataFrame(wine.values, columns=wine.feature_names).assign(site=wine.labels),
        "result": pw.fit_pca(wine, standardize=True, n_components=3),
        "widget": pw.PCAWidget(wine),
        "kind": "scree",
        "name": "scores",
        "k": 2,
    }


def run(piece, names):
    for name in INPUT.findall(piece.code):
        if piece.kind != "cell" and not Path(name).exists():
            make_input(Path(name), piece.code)
    match piece.kind:
        case "cell" | "python":
            exec(piece.code, names)
        case "inline":
            reads = piece.code.startswith("np.load")
            value = eval(piece.code, names | {"path": "rows.npy" if reads else "saved.html"})
            # Where the docs show how to make or open a table, they mean it for a fit.
            if piece.code.split(".")[0] in MODULES and getattr(value, "ndim", 0) == 2:
                assert np.isfinite(np.asarray(pw.fit_pca(value).scores)).all()
        case "command" if piece.code.startswith("pca-widgets "):
            start = "import sys, pca_widgets.cli; sys.exit(pca_widgets.cli.main())"
            arguments = shlex.split(piece.code, comments=True)[1:]
            done = subprocess.run([sys.executable, "-c", start, *arguments], capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
        case _:
            pytest.fail(f"Teach `run` this example, or add it to NOT_RUN:\n{piece.code}")


def to_run(page):
    """A page's examples, with the cells that come before the last one in Python."""
    found = list(pieces(page.read_text(encoding="utf-8")))
    found = [one for one in found if one.kind == "cell" or not one.code.startswith((*NOT_RUN,))]
    last = max((i for i, one in enumerate(found) if one.kind in ("python", "inline")), default=0)
    return [one for i, one in enumerate(found) if one.kind != "cell" or i < last]


@pytest.mark.filterwarnings("ignore:Port 8787 is already in use")  # By another test's cluster.
@pytest.mark.parametrize(
    "page", list(filter(to_run, PAGES)), ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_a_pages_examples_run(page, subtests, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = usual_names()
    with np.printoptions():
        for piece in to_run(page):
            with subtests.test(piece.code.splitlines()[0]):
                if piece.code in FAILS:
                    with pytest.raises(ValueError, match=FAILS[piece.code]):
                        run(piece, names)
                else:
                    run(piece, names)
    plt.close("all")


def test_whatever_is_excused_is_still_in_the_docs():
    codes = [one.code for page in PAGES for one in pieces(page.read_text(encoding="utf-8"))]
    for start in NOT_RUN | FAILS:
        assert any(code.startswith(start) for code in codes), start


def test_each_form_of_example_is_found_and_a_mention_is_not():
    text = (
        "Use `pw.sweep(x)` or `pca-widgets a.csv`; not `sweep()`, `a.b(...)` or {eval}`a.b()`.\n"
        "```console\n$ pip list\nits output\n```\n"
        "````markdown\n```python\ninner\n```\n````\n"
        "```python\nouter\n```\n"
    )
    assert list(pieces(text)) == [
        ("inline", "pw.sweep(x)"),
        ("command", "pca-widgets a.csv"),
        ("command", "pip list"),
        ("markdown", "```python\ninner\n```\n"),
        ("python", "outer\n"),
    ]
