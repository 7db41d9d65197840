"""Turn the lessons into notebooks that read well in plain JupyterLab, which knows no MyST.

``python docs/_ext/lesson_notebooks.py FOLDER`` writes those that FOLDER does not have yet.
"""

import base64
import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import jupytext
import matplotlib.pyplot as plt
import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

LESSONS = Path(__file__).resolve().parents[1] / "lessons"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook(lesson: Path) -> nbformat.NotebookNode:
    """The lesson with its numbers filled in. Its code is run to find them, and left for the reader.

    An answer's code goes into the folded text with what it prints, so that it gives nothing away.
    """
    cells: list[nbformat.NotebookNode] = []
    names: dict[str, Any] = {}
    scope, folded = names, False
    # Windows cannot remove the folder while a sweep's worker processes are in it.
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, contextlib.chdir(folder), np.printoptions():
        for cell in jupytext.reads(lesson.read_text(encoding="utf-8"), "md:myst").cells:
            if cell.cell_type == "code":
                printed = _run(cell.source, scope)
                if folded:
                    cells[-1].source += f"\n\n```python\n{cell.source}\n```"
                    cells[-1].source += f"\n\nThis prints:\n\n```text\n{printed}```"
                else:
                    cells.append(new_code_cell(cell.source))
                continue
            # Every exercise starts a cell, so that a reader can add cells of their own after it.
            for part in re.split(r"(?<=</details>)", cell.source):
                text = _plain(part.strip(), scope, lesson.parent)
                if folded:
                    cells[-1].source += f"\n\n{text}"
                elif text:
                    cells.append(new_markdown_cell(text))
                if part.endswith("</details>"):
                    scope, folded = names, False
                elif "<details>" in part:
                    # The reader does not run an answer, so nothing else may depend on one.
                    scope, folded = dict(names), True
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # Random by default, which would change the file at each build.
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def _run(code: str, scope: dict[str, Any]) -> str:
    plt.switch_backend("agg")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, scope)
    plt.close("all")
    return printed.getvalue()


def _plain(text: str, scope: dict[str, Any], folder: Path) -> str:
    """MyST as ordinary Markdown that needs no other file of the site."""

    def quote(found: re.Match[str]) -> str:
        return re.sub(r"(?m)^", "> ", f"**{found[1]}**\n\n{found[2].strip()}")

    def drawing(found: re.Match[str]) -> str:
        content = base64.b64encode((folder / found[1]).read_bytes()).decode()
        return f"](data:image/svg+xml;base64,{content})"

    text = re.sub(r"\{eval\}`([^`]+)`", lambda found: str(eval(found[1], scope)), text)
    text = re.sub(r"\{(?:func|class|meth)\}`~[\w.]*\.(\w+)`", r"`\1`", text)
    text = re.sub(r"(?ms)^:::\{admonition\} (.+?)\n(?::class: .+?\n)?(.+?)^:::$", quote, text)
    text = re.sub(r"\]\(([\w./-]+\.svg)\)", drawing, text)
    text = re.sub(r"\]\(([\w-]+)\.md\)", r"](\1.ipynb)", text)
    return re.sub(r"\[([^]]+)\]\(\.\./[^)]+\)", r"*\1* (in the documentation)", text)


def write_missing(folder: Path) -> None:
    """Write each lesson's notebook, but never over one that may hold a reader's work."""
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in sorted(LESSONS.glob("*.md")):
        path = folder / f"{lesson.stem}.ipynb"
        if not path.exists():
            print(f"Writing {path}")
            nbformat.write(notebook(lesson), path)


if __name__ == "__main__":
    write_missing(Path(sys.argv[1]))
