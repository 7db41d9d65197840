"""Colours that stay apart for colour-blind readers, on light and dark pages."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.scene.marks import Coloring

#: Okabe and Ito's colours, then some of Paul Tol's. Groups also differ in shape.
GROUPS = [
    *("#0f7fc4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#999933", "#aa4499", "#7766dd", "#a0522d", "#44bbaa", "#ee8899"),
]
OTHER = "#8c8c8c"
#: Stops along viridis, without the ends that vanish on a black or a white page.
SEQUENTIAL = ["#5b3a94", "#3b62a0", "#26828e", "#1f9e89", "#4ac16d", "#a0da39", "#e8d020"]
DIVERGING = ["#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"]
BLUES = ["#f7f7f7", "#92c5de", "#08519c"]
GREYS = ["#000000", "#ffffff"]
_STEPS = 48


def ramp(stops: list[str], steps: int) -> list[str]:
    """Evenly spaced colours through the stops."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    at = np.linspace(0, len(stops) - 1, steps)
    mixed = np.transpose([np.interp(at, range(len(stops)), channel) for channel in channels])
    return [f"#{row.tobytes().hex()}" for row in mixed.round().astype(np.uint8)]


_BY_VALUE = (*ramp(SEQUENTIAL, _STEPS), OTHER)


def _groups(column: NDArray[Any], order: Sequence[Any]) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's group, -1 if it is missing, and the groups.

    They come in the given ``order``; without one, numbers are sorted and text is as it comes.
    """
    if column.dtype.kind in "fiubM" and not order:
        values = np.unique(column[column == column])
        return np.where(column == column, np.searchsorted(values, column), -1), list(values)
    cells = column.tolist()
    seen = dict.fromkeys(cell for cell in dict.fromkeys(cells) if cell is not None and cell == cell)
    present = list(dict.fromkeys([*(group for group in order if group in seen), *seen]))
    places = {cell: place for place, cell in enumerate(present)}
    return np.fromiter(map(places.get, cells, repeat(-1)), np.intp), present


def coloring(title: str, column: NDArray[Any], order: Sequence[Any] = ()) -> Coloring:
    """Colour by a column: a ramp for dates and for numbers with many values, else groups."""
    # Try the first rows first: if they have many values, the rest need no sorting.
    parts = (column[:5000], column) if column.dtype.kind in "fiuM" else ()
    if any(len(np.unique(part)) > len(GROUPS) for part in parts):
        return _by_value(title, column)
    codes, values = _groups(column, order)
    names = [f"{v:.7g}" if isinstance(v, float | np.floating) else str(v) for v in values]
    palette = GROUPS[: len(names)]
    rest = ["missing"] if (codes < 0).any() else []
    if len(names) > len(GROUPS):
        sizes = np.bincount(codes[codes >= 0])
        largest = np.sort(np.argsort(-sizes, kind="stable")[: len(GROUPS) - 1])
        places = np.full(len(names) + 1, -1)
        places[largest] = range(len(largest))
        rest = [f"{len(names) - len(largest):,} others"]
        codes, names, palette = places[codes], [names[i] for i in largest], palette[:-1]
    codes = np.where(codes < 0, len(names), codes).astype(np.uint8)
    return Coloring(title, codes, palette + [OTHER] * len(rest), names + rest)


def _by_value(title: str, column: NDArray[Any]) -> Coloring:
    known = column == column
    dates = column.dtype.kind == "M"
    values = (column.astype("datetime64[s]").astype(np.int64) if dates else column).astype(float)
    known &= np.isfinite(values)
    low, high = values[known].min(), values[known].max()
    steps = np.where(known, (values - low) / ((high - low) or 1) * (_STEPS - 1), _STEPS)
    ends = [str(np.datetime64(int(t), "s"))[:10] if dates else float(t) for t in (low, high)]
    shown = None if dates else values.astype(np.float32)
    return Coloring(title, steps.round().astype(np.uint8), _BY_VALUE, values=shown, ends=ends)
