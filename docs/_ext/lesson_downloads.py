"""Offer each lesson as a notebook, by a link under its title."""

from pathlib import Path

import nbformat
from docutils import nodes
from lesson_notebooks import LESSONS, notebook
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

_SETUP = """\
*To run this notebook you need Python 3.15 or later, and the package `pca_widgets`. It is not on
PyPI: get a copy of its repository, and run `%pip install path/to/that/folder` in a new cell. Then
restart the kernel and reload this page.*"""


def _offer(app: Sphinx, doctree: nodes.document) -> None:
    source = Path(doctree["source"]).resolve()
    if source.parent != LESSONS:
        return
    path = Path(app.doctreedir, "notebooks", source.stem + ".ipynb")
    path.parent.mkdir(exist_ok=True)
    lesson = notebook(source)
    title, rest = lesson.cells[0].source.split("\n", 1)
    lesson.cells[0].source = f"{title}\n\n{_SETUP}\n{rest}"
    nbformat.write(lesson, path)
    # Sphinx reads a target with one leading slash as relative to the source folder.
    link = addnodes.download_reference(
        "", "", nodes.Text("Download this lesson as a notebook"), reftarget=f"/{path.as_posix()}"
    )
    next(doctree.findall(nodes.section)).insert(1, nodes.paragraph("", "", link))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", _offer, priority=400)  # Before Sphinx collects the downloads.
    return {"parallel_read_safe": True}
