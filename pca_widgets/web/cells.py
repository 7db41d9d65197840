"""Runs what a reader has typed into a "Your turn" cell."""

import ast
import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from pca_widgets.homework.check.report import Report
from pca_widgets.views.messages import needs_jupyter

_FILE = "your code"
MOST_CHARACTERS = 20_000


class _Printed(io.StringIO):
    """Keeps only the start, so that a loop that prints cannot fill the memory."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        super().__init__()
        self._tell = tell

    def write(self, text: str) -> int:
        if kept := text[: max(0, MOST_CHARACTERS - self.tell())]:
            kept += "\n… The rest is left out." * (self.tell() + len(kept) == MOST_CHARACTERS)
            super().write(kept)
            self._tell(kept)
        return len(text)


def run(code: str, tell: Callable[[str], object] = lambda _: None) -> dict[str, str]:
    """What the code ``printed``, with its last value; a last `Report` as ``html``; any ``error``.

    Each run starts with no variables, so what it shows depends on this code alone. ``tell``
    gets each piece as it is printed, since a run that is stopped returns nothing.
    """
    printed, html, error = _Printed(tell), "", ""
    linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
    with redirect_stdout(printed), redirect_stderr(printed), np.printoptions():
        try:
            value = _last_value(code)
            if isinstance(value, Report):
                html = value._repr_html_()
            elif value is not None:
                print(repr(value))
        except BaseException as fault:  # Even exit() ends only this run.
            error = _explained(fault)
    return {"printed": printed.getvalue(), "html": html, "error": error}


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("input() cannot ask you here. Write the value in the code.")


def _last_value(code: str) -> Any:
    """Run the code, and return its last line's value, as a notebook does."""
    tree, scope = ast.parse(code, _FILE), {"__name__": "__main__", "input": _no_input}
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, _FILE, "exec"), scope)
    tree.body.pop()
    exec(compile(tree, _FILE, "exec"), scope)
    return eval(compile(ast.Expression(last.value), _FILE, "eval"), scope)


def _explained(fault: BaseException) -> str:
    """The error, under the reader's own line that led to it."""
    own = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename == _FILE]
    where = f"Line {own[-1].lineno}: {own[-1].line}\n" if own else ""
    if isinstance(fault, ModuleNotFoundError):
        return where + needs_jupyter(fault)
    return (where + "".join(traceback.format_exception_only(fault)))[:MOST_CHARACTERS].rstrip()
