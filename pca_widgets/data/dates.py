"""Columns of dates, however they are spelled."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.linalg.eigen import Floats

_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T][\d:.]+)?)?|Q[1-4])")
_OTHER_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}")
_DATE_FORMS = ("%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y")
_ROWS_SEEN = 100


def may_hold_dates(cells: Any) -> bool:
    """A guess from a column's type and its first cell, which costs no pass over it."""
    if not isinstance(cells, np.ndarray) or not len(cells) or cells.dtype.kind not in "MOU":
        return False
    first = str(cells[0])
    return cells.dtype.kind == "M" or any(one.fullmatch(first) for one in (_ISO_DATE, _OTHER_DATE))


def with_dates_read(cells: NDArray[Any]) -> NDArray[Any]:
    """A column of dates that are spelled as text, as dates; any other column as it is."""
    days = None if cells.dtype.kind == "M" else as_days(cells)
    return cells if days is None else (days * 86400).round().astype("datetime64[s]")


def as_days(cells: NDArray[Any]) -> Floats | None:
    """Each cell in days since 1970, or NaN; None unless the cells are dates that differ."""
    if not may_hold_dates(cells):
        return None
    readings = [cells] if cells.dtype.kind == "M" else _readings(cells.tolist())
    found = [(one - np.datetime64(0, "s")) / np.timedelta64(1, "D") for one in readings]
    found = [days for days in found if np.fmax.reduce(days) > np.fmin.reduce(days)]
    # 01/02 may be either of two days. The right reading is the one that leaps about least.
    return min(found, key=lambda days: np.nansum(np.diff(days) ** 2), default=None)


def _readings(cells: list[Any]) -> list[NDArray[Any]]:
    """The cells as dates, in each way that all of them can be read."""
    texts = ["" if cell is None or cell != cell else str(cell) for cell in cells]
    readings: list[NDArray[Any]] = []
    if all(not text or _ISO_DATE.fullmatch(text) for text in texts):
        texts = [re.sub(r"Q(\d)", lambda q: f"-{int(q[1]) * 3 - 2:02}", text) for text in texts]
        with suppress(ValueError):
            readings.append(np.array(texts, "datetime64[s]"))
        return readings
    texts = [re.sub(r"[-.]", "/", text) for text in texts]
    for form in _DATE_FORMS:
        with suppress(ValueError):
            dates = [datetime.strptime(text, form) if text else None for text in texts]
            readings.append(np.array(dates, "datetime64[s]"))
    return readings


def is_timeline(cells: NDArray[Any]) -> bool:
    """Whether the first cells are dates that rise or fall all the way, as those of a series do."""
    days = as_days(cells[:_ROWS_SEEN])
    steps = np.zeros(1) if days is None else np.diff(days)
    return len(steps) > 1 and bool((steps > 0).all() or (steps < 0).all())


def as_shown(moments: NDArray[np.datetime64]) -> NDArray[np.datetime64]:
    """A copy of dates, in the coarsest unit that holds them, so that a day prints with no time."""
    coarser = (moments.astype(f"datetime64[{unit}]") for unit in ("D", "s"))
    return next((one for one in coarser if np.array_equal(one, moments, True)), moments.copy())
