"""The outcome of checking a student's work, as a checklist in HTML or in text."""

import textwrap
from dataclasses import dataclass, field
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pca_widgets.homework.check.rounding import Floats
from pca_widgets.homework.check.working import STEPS
from pca_widgets.text.typeset import card

_SYMBOLS = {"right": "✓", "wrong": "✗", "follows": "→"}
#: Each is legible on white and on black; the symbols say the same without colour.
_COLOURS = {"right": "#1f9160", "wrong": "#dc5234", "follows": "#808891"}
#: A wrong step is shown with its marks if it has at most this many rows and columns.
_MOST_SHOWN = 12


def _number(value: float, decimals: int) -> str:
    """Write a value to `decimals` places, or to three digits if it would vanish."""
    places = decimals if abs(value) >= 0.1 or abs(value) < 1e-12 else decimals + 1
    text = np.format_float_positional(value, precision=places, trim="-")
    if 1e-12 <= abs(value) < 10.0**-decimals or abs(value) >= 1e15:
        text = f"{value:.3g}"
    return "0" if text == "-0" else text.replace("-", "−")


@dataclass(frozen=True, eq=False)
class Marks:
    """A step's numbers beside the right ones, with the entries that differ."""

    yours: Floats
    right: Floats
    wrong: NDArray[np.bool_]
    decimals: int

    def pair(self, entry: tuple[int, ...]) -> tuple[str, str]:
        """Write an entry and its right value, with enough digits to tell them apart."""
        for decimals in range(self.decimals, 16):
            yours, right = (_number(side[entry], decimals) for side in (self.yours, self.right))
            if yours != right or not self.wrong[entry]:
                break
        return yours, right

    def to_html(self) -> str:
        """Return the numbers as a matrix with the wrong ones corrected, if it is small."""
        if max(self.yours.shape) > _MOST_SHOWN:
            return ""
        cells = []
        for entry in np.ndindex(self.yours.shape):
            yours, right = self.pair(entry)
            if self.wrong[entry]:
                yours = f"<s>{yours}</s> <b>{right}</b>"
            tint = f";background:{_COLOURS['wrong']}26" if self.wrong[entry] else ""
            cells.append(f'<span style="padding:1px 8px{tint}">{yours}</span>')
        return (
            '<div style="overflow-x:auto;margin-top:6px"><div style="display:inline-grid;gap:2px;'
            f"grid-template-columns:repeat({self.yours.shape[-1]},auto);text-align:right;"
            "white-space:nowrap;font-variant-numeric:tabular-nums;padding:2px 4px;"
            f'border-inline:2px solid #8888;border-radius:6px">{"".join(cells)}</div></div>'
        )


@dataclass(frozen=True)
class Finding:
    """What was found in one step.

    Attributes
    ----------
    step : str
        The keyword of `check_work`.
    status : {"right", "wrong", "follows"}
        "follows" is wrong only because of an earlier step.
    message : str
    slip : str or None
        A short name for the slip, such as ``"not-centered"``. None unless exactly one known slip
        gives the student's numbers.
    entry : tuple of int, or None
        The index of the first wrong entry, from 0. Messages count from 1.
    remarks : tuple of str
        What the message adds about a step that is right.
    """

    step: str
    status: Literal["right", "wrong", "follows"]
    message: str
    slip: str | None = None
    entry: tuple[int, ...] | None = None
    marks: Marks | None = field(default=None, repr=False, compare=False)
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Report:
    """What `check_work` found. It is true if the work is right.

    Attributes
    ----------
    findings : tuple of Finding
        One for each step given, in the order of the working.
    convention : str or None
        ``"n − 1 throughout"``, ``"n throughout"`` or ``"scaling with n and covariance with
        n − 1"``; None if the right steps do not tell which.
    notes : tuple of str
        On the convention, and on how the data was read.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> report = pw.check_work([[1, 2], [3, 8]], mean=[2, 4])
    >>> report.ok, report.first_wrong, report.findings[0].entry
    (False, 'mean', (1,))
    """

    findings: tuple[Finding, ...]
    convention: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def _first(self) -> Finding | None:
        return next((finding for finding in self.findings if finding.status != "right"), None)

    @property
    def ok(self) -> bool:
        """Whether every step given is right."""
        return self._first is None

    @property
    def missing(self) -> tuple[str, ...]:
        """The steps not given, in order. ``components`` counts as ``eigenvectors``."""
        given = {"eigenvectors" if f.step == "components" else f.step for f in self.findings}
        return tuple(step for step in STEPS if step != "components" and step not in given)

    @property
    def complete(self) -> bool:
        """Whether every step is given and right."""
        return self.ok and not self.missing

    @property
    def first_wrong(self) -> str | None:
        """The keyword of the first wrong step, or None."""
        return self._first.step if self._first else None

    @property
    def slip(self) -> str | None:
        """The short name of the slip in the first wrong step; None if no one slip explains it."""
        return self._first.slip if self._first else None

    @property
    def message(self) -> str:
        """The first wrong step, its entry and the likely slip; or the remarks on right work."""
        if self._first:
            return f"{self._headline} {self._first.message}"
        remarks = [
            " ".join([f"{finding.step.capitalize()}:", *finding.remarks])
            for finding in self.findings
            if finding.remarks
        ]
        return " ".join([self._headline, *self.notes, *remarks])

    @property
    def _headline(self) -> str:
        if self._first:
            return f"The first wrong step is {self._first.step}."
        return "Every step is right." if self.complete else "Every step that you gave is right."

    @property
    def _footer(self) -> tuple[str, ...]:
        missing = [f"Not given: {', '.join(self.missing)}."] if self.missing else []
        return (*missing, *self.notes)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = [self._headline]
        for finding in self.findings:
            lead = f"  {_SYMBOLS[finding.status]} {finding.step:<14}"
            indent = " " * len(lead)
            lines += textwrap.wrap(
                finding.message, 88, initial_indent=lead, subsequent_indent=indent
            )
        return "\n".join([*lines, *(textwrap.fill(note, 88) for note in self._footer)])

    def _repr_html_(self) -> str:
        rows = [
            '<div role="listitem" style="display:flex;flex-wrap:wrap;gap:0 8px;padding:6px 0;'
            'border-top:1px solid #8884"><div style="flex:0 0 9.5em;font-weight:600">'
            f'<span role="img" aria-label="{finding.status}" style="display:inline-block;'
            f'width:1.4em;color:{_COLOURS[finding.status]}">{_SYMBOLS[finding.status]}</span>'
            f'{finding.step}</div><div style="flex:1 1 16em;min-width:0">'
            f"{escape(finding.message)}{finding.marks.to_html() if finding.marks else ''}"
            "</div></div>"
            for finding in self.findings
        ]
        notes = [f'<div style="opacity:.8;padding-top:4px">{escape(n)}</div>' for n in self._footer]
        body = f'<div role="list">{"".join(rows)}</div>{"".join(notes)}'
        return card(self._headline, body, _COLOURS["right" if self.ok else "wrong"])
