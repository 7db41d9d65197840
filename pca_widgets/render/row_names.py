"""Names beside the dots of rows, which cover nothing; as in ``charts/row-names.js``."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from pca_widgets.render.lettering import dots_on, legend_boxes, on_paper, plain
from pca_widgets.text.names import abridged
from pca_widgets.text.phrases import counted

#: The most names that are tried, from the rim of the cloud inward, and the most that are retried.
_MOST, _FEW = 300, 120
#: The most names whose lines may pass behind other text.
_LAST = 12
#: In points: the gaps between a dot and its name. Past the first there is a line between them.
_GAPS = (1.5, 6, 10, 15, 21, 28, 36, 46, 58, 72, 88, 106)
#: The ways to try, in turns of 22.5° from the right: beside, above and below, then between.
_WAYS = np.exp(1j * np.pi / 8 * np.array([0, 8, 4, 12, 2, 6, 14, 10, 1, 7, 15, 9, 3, 5, 13, 11]))
#: Where a few names find no room, all are set smaller.
_SHRINKING = (1, 0.88)
_DOT, _LINE, _TEXT = 1, 2, 4

type _Place = tuple[complex, bool]
"""A name's middle, and whether a line leads to it."""


class _Room:
    """What covers each square point of the axes. Places are complex numbers, in points."""

    def __init__(self, size: complex, dots: NDArray[Any], radii: NDArray[Any]) -> None:
        self.size, self.dots, self.radii = size, dots, radii
        self.taken = np.zeros((int(size.imag) + 1, int(size.real) + 1), np.uint8)
        reach = int(np.ceil(radii.max(initial=0)))
        for dx, dy in np.ndindex(2 * reach + 1, 2 * reach + 1):
            step = complex(dx - reach, dy - reach)
            self.mark(dots[abs(step) <= radii] + step, _DOT)

    def _cells(self, places: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        x, y = places.real, places.imag
        inside = (x >= 0) & (x <= self.size.real) & (y >= 0) & (y <= self.size.imag)
        return y[inside].astype(int), x[inside].astype(int)

    def mark(self, places: NDArray[Any], what: int) -> None:
        self.taken[self._cells(places)] |= what

    def box(self, middle: complex, half: complex) -> NDArray[np.uint8]:
        low, high = middle - half, middle + half
        rows, columns = (slice(max(0, int(a)), max(0, int(b) + 1)) for a, b in _pairs(low, high))
        return self.taken[rows, columns]

    def claim(self, i: int, half: complex, gaps: tuple[float, ...], avoid: int) -> _Place | None:
        """Take the nearest free place for a dot's name, whose line crosses nothing in ``avoid``."""
        dot, radius = self.dots[i], self.radii[i]
        for gap in gaps:
            ends = dot + _WAYS * (radius + gap + 1)
            slant = 2 * _WAYS.real, 2 * _WAYS.imag
            middles = ends + np.clip(slant[0], -1, 1) * half.real
            middles += 1j * np.clip(slant[1], -1, 1) * half.imag
            for middle, end, way in zip(middles.tolist(), ends, _WAYS, strict=True):
                within = all(a >= 0 for a in _parts(middle - half, self.size - middle - half))
                if not within or self.box(middle, half).any():
                    continue
                led, line = gap != _GAPS[0], _between(dot + way * (radius + 1), end)
                if (
                    (self.taken[self._cells(line)] & avoid).any()
                    if led
                    else self._vague(i, middle, half)
                ):
                    continue
                self.box(middle, half)[:] |= _TEXT
                if led:
                    self.mark(np.r_[line, line + 1], _LINE)
                return middle, led
        return None

    def _vague(self, i: int, middle: complex, half: complex) -> bool:
        """Whether another dot is about as near to a name as its own."""
        away = self.dots - middle
        outside = (
            np.maximum(abs(away.real) - half.real, 0),
            np.maximum(abs(away.imag) - half.imag, 0),
        )
        gaps = np.hypot(*outside) - self.radii
        return bool(np.count_nonzero(gaps < gaps[i] + 4.5) > 1)


def _parts(*numbers: complex) -> Iterator[float]:
    return (part for number in numbers for part in (number.real, number.imag))


def _pairs(low: complex, high: complex) -> list[tuple[float, float]]:
    return [(low.imag, high.imag), (low.real, high.real)]


def _between(start: complex, end: complex) -> NDArray[Any]:
    return np.linspace(start, end, min(int(abs(end - start) * 1.5), 5000) + 2)


class RowNames(Artist):
    """Names for some dots. They are placed at each draw, after the arrows' labels.

    A line in the corner says how many found no room.

    Parameters
    ----------
    ax : matplotlib Axes
    dots : array of shape (n, 2)
        All that are shown.
    radii : array of shape (n,)
        In points.
    named : array of shape (m,)
        The places of the dots that are to be named.
    texts : array of shape (n,)
    inks : array of shape (n, 3)
    """

    zorder = 4.5

    def __init__(
        self,
        ax: Axes,
        dots: NDArray[Any],
        radii: NDArray[Any],
        named: NDArray[np.intp],
        texts: NDArray[Any],
        inks: NDArray[Any],
    ) -> None:
        super().__init__()
        self._ax, self._dots, self._radii, self._count = ax, dots, radii, len(named)
        spreads = np.where(dots.std(axis=0) > 0, dots.std(axis=0), 1)
        far = np.hypot(*((dots[named] - dots.mean(axis=0)) / spreads).T)
        named = named[np.argsort(-far, kind="stable")[:_MOST]]
        self._size = FontProperties(size="small").get_size() * (1 if len(named) <= 25 else 0.9)
        self._labels = {
            i: ax.annotate(
                text, dots[i], (0, 0), textcoords="offset points", ha="center", va="center",
                arrowprops={"arrowstyle": "-", "lw": 0.5, "color": inks[i], "shrinkB": radii[i]},
                color=inks[i], **on_paper(ax), **plain(text),
            )
            for i, text in zip(named.tolist(), abridged(list(texts[named]), 28), strict=True)
        }  # fmt: skip
        self._corner = ax.text(
            0.01, 0.01, "", transform=ax.transAxes, va="bottom", fontsize="x-small", **on_paper(ax)
        )
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        """Move each name to a free place; they are drawn after this."""
        point, frame = float(np.asarray(renderer.points_to_pixels(1.0))), self._ax.bbox

        def place(pixels: Any) -> Any:
            return (np.asarray(pixels) - frame.p0) @ [1, 1j] / point

        def extent(one: Text | Bbox) -> tuple[complex, complex]:
            box = one if isinstance(one, Bbox) else Text.get_window_extent(one, renderer)
            low, high = place(box.get_points())
            return complex(low + high) / 2, complex(high - low) / 2 + (1 + 0.3j)

        room = _Room(place(frame.p1), place(self._ax.transData.transform(self._dots)), self._radii)
        for step in (0, *(2 * _WAYS[:8])):  # Dots of other kinds, such as new rows.
            room.mark(place(dots_on(self._ax)) + step, _DOT)
        self._corner.set_text(f"No room for {counted(self._count, 'name')}")
        for box in legend_boxes(self._ax, renderer):
            room.box(*extent(box))[:] |= _TEXT
        own = {self._corner, *self._labels.values()}
        for text in (one for one in self._ax.texts if one.get_visible() and one not in own):
            if isinstance(text, Annotation):
                text.update_positions(renderer)
                arrow = text.arrow_patch
                if arrow is not None and arrow.get_visible():
                    ends = self._ax.transData.transform(text.xy), _anchor(text)
                    line = _between(*place(ends))
                    room.mark(np.r_[line, line + 1, line + 1j], _LINE)
            if text.get_text():
                room.box(*extent(text))[:] |= _TEXT
        for height in np.arange(0.01, 0.95, 0.02):  # The note takes the lowest line that is free.
            self._corner.set_y(height)
            if not (room.box(*extent(self._corner)) & _TEXT).any():
                break
        room.box(*extent(self._corner))[:] |= _TEXT
        tries = []
        for factor in _SHRINKING[: None if self._count <= _FEW else 1]:
            for label in self._labels.values():
                label.set(visible=True, fontsize=self._size * factor)
            halves = {i: extent(label)[1] for i, label in self._labels.items()}
            tries.append((_arranged(own_room := copy(room), halves), halves, factor, own_room))
            if len(tries[-1][0]) == len(halves):
                break
        places, halves, factor, room = max(tries, key=lambda one: len(one[0]))
        behind = _squeezed_in(room, {i: half for i, half in halves.items() if i not in places})
        places |= behind
        for i, label in self._labels.items():
            label.set(
                visible=i in places, fontsize=self._size * factor, zorder=5 - 0.1 * (i in behind)
            )
            if i in places and label.arrow_patch is not None:
                offset, led = places[i][0] - room.dots[i], places[i][1]
                label.xyann = offset.real, offset.imag
                label.arrow_patch.set_visible(led)
                # Its line leaves from the side that faces the dot, where it was found to be free.
                sides = np.divide([*_parts(-offset)], [*_parts(halves[i])])
                label.arrowprops["relpos"] = np.clip(sides, -1, 1) / 2 + 0.5  # type: ignore[index]
        left = self._count - len(places)
        self._corner.set_text(f"No room for {counted(left, 'name')}" if left else "")


def _anchor(text: Text) -> Any:
    """Where a text stands, in pixels."""
    return text.get_transform().transform(text.get_position())


def _arranged(room: _Room, halves: dict[int, complex]) -> dict[int, _Place]:
    """Names go beside their dots first, and the rest at the ends of lines.

    Those that found no room go before all others in the next round, and the best round is kept.
    """
    before, urgent, rounds = room.taken.copy(), list[int](), []
    # Among few names a long line misleads more than a short one that passes behind a word.
    far = _GAPS[: 7 if len(halves) <= 2 * _LAST else None]
    for _ in range(4 if len(halves) <= _FEW else 1):
        room.taken, places = before.copy(), dict[int, _Place]()
        for rows, gaps, avoid in (
            (urgent, far, _TEXT | _LINE),
            (halves, _GAPS[:1], 0),
            (halves, _GAPS[1:6], _TEXT | _LINE | _DOT),
            (halves, far[1:], _TEXT | _LINE),
            (halves, far[1:], _TEXT),
        ):
            for i in (i for i in rows if i not in places):
                if found := room.claim(i, halves[i], gaps, avoid):
                    places[i] = found
        rounds.append((places, room.taken))
        if len(places) == len(halves):
            break
        urgent = [*(i for i in halves if i not in places and i not in urgent), *urgent]
    best, room.taken = max(rounds, key=lambda one: len(one[0]))
    return best


def _squeezed_in(room: _Room, halves: dict[int, complex]) -> dict[int, _Place]:
    """Places for the last few names, whose lines pass behind other text. More would be a tangle."""
    last = halves if len(halves) <= _LAST else {}
    return {i: found for i, half in last.items() if (found := room.claim(i, half, _GAPS[1:], 0))}
