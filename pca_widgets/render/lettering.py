"""Text in a matplotlib figure: as typed, in a font that has its letters, and not overlapping."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

#: It ships with matplotlib, and has the Greek letters and the subscripts.
_SYMBOLS = "DejaVu Sans"
#: An axis with up to so many names shows them all.
MOST_NAMED = 64
_STEPS = (3, 10, 16, 23, 31, 40, 52, 66, 84)
#: Where some labels find no room, all are set smaller.
_SHRINKING = (1, 0.8)
#: The places to try for a label, in points from the tip and as a turn from the arrow's way.
_FARS, _TURNS = np.reshape(np.meshgrid(_STEPS, np.r_[-8:9] * 0.3), (2, -1))
#: A label goes so many points farther to cover no dot, unless there are too many dots to avoid.
_DETOUR, _MOST_DOTS = 16, 500
#: A label keeps so many points from any other tip, or it would seem to name that one.
_CLEAR = 12


@cache
def _letters(path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(path).get_charmap())


def _families(text: str) -> list[str]:
    """The style's fonts, then installed ones for the letters that those lack."""
    families = [*mpl.rcParams["font.family"], _SYMBOLS]
    if text.isascii():
        return families
    lacking = set(map(ord, text)) - _letters(font_manager.findfont(_SYMBOLS)) - set(range(32))
    installed = font_manager.fontManager.ttflist
    regular = [font for font in installed if font.weight == 400 and font.style == "normal"]
    for font in sorted(regular, key=lambda f: ("CJK" not in f.name, "Sans" not in f.name, f.name)):
        if not lacking:
            break
        if "Last Resort" not in font.name and lacking & _letters(font.fname):
            families.append(font.name)
            lacking -= _letters(font.fname)
    return families


def plain(*texts: str) -> dict[str, Any]:
    """The `Text` properties that keep a user's words from being read as TeX."""
    return {"parse_math": False, "usetex": False, "fontfamily": _families("".join(texts))}


def type_size(axis: Axis, count: int, usual: str | float) -> float:
    """The size of type at which lines of text fit side by side along an axis.

    Parameters
    ----------
    axis : matplotlib.axis.Axis
    count : int
        How many lines there are.
    usual : str or float
        The size where there is room, such as "small".

    Returns
    -------
    float
        In points.
    """
    room = axis.axes.bbox
    # Names under an axis are slanted, and so need more of it.
    pixels = room.width * 0.55 if isinstance(axis, XAxis) else room.height * 0.9
    fitting = pixels * 72 / axis.axes.figure.dpi / count
    return min(font_manager.FontProperties(size=usual).get_size_in_points(), fitting)


def dots_on(ax: Axes) -> NDArray[Any]:
    """Where a chart's dots are, in pixels: (n, 2)."""
    clouds = (one for one in ax.collections if isinstance(one, PathCollection))
    dots = np.vstack([np.empty((0, 2)), *(np.asarray(one.get_offsets()) for one in clouds)])
    return ax.transData.transform(dots)


def on_paper(ax: Axes) -> dict[str, Any]:
    """The `Text` properties for words over a chart.

    An outline would turn them into curves, which are wider than they measure and cannot be edited.
    """
    paper = {"facecolor": ax.get_facecolor(), "linewidth": 0, "alpha": 0.8, "pad": 0}
    return {"bbox": paper, "zorder": 5, "in_layout": False}


def legend_boxes(ax: Axes, renderer: RendererBase) -> list[Bbox]:
    """Where the legend is, in pixels, if there is one."""
    legend = ax.get_legend()
    return [legend.get_window_extent(renderer)] if legend and legend.get_visible() else []


class TipLabels(Artist):
    """Labels at the tips of arrows. They are placed at each draw, when their size is known.

    A line in the corner has ``note``, and says how many labels found no room. Only the first
    ``shafts`` tips have an arrow; the others are points.
    """

    zorder = 4

    def __init__(
        self,
        ax: Axes,
        origin: Iterable[float],
        tips: NDArray[Any],
        shafts: int,
        labels: list[str],
        color: Any,
        note: str,
    ) -> None:
        super().__init__()
        self._ax, self._origin, self._tips = ax, tuple(origin), tips
        self._shafts, self._size = shafts, font_manager.FontProperties(size="small").get_size()
        leader = {"arrowstyle": "-", "ls": ":", "color": color, "shrinkA": 0, "shrinkB": 0}
        self._labels = [
            ax.annotate(
                label, tip, (0, 0), textcoords="offset points", arrowprops=leader,
                ha="center", va="center", color=color, **on_paper(ax), **plain(label),
            )
            for label, tip in zip(labels, tips, strict=True)
        ]  # fmt: skip
        self._note = note
        self._corner = ax.text(
            0.99, 0.01, note, transform=ax.transAxes, ha="right", va="bottom", fontsize="x-small",
            **on_paper(ax),
        )  # fmt: skip

    def draw(self, renderer: RendererBase) -> None:
        """Move each label to a free place near its tip; they are drawn after this."""
        point = float(np.asarray(renderer.points_to_pixels(1.0)))
        kept = legend_boxes(self._ax, renderer)
        self._write_note(len(self._labels), renderer)  # At its longest, to keep room for it.
        kept.append(self._corner.get_window_extent(renderer))
        failures = {}
        for factor in _SHRINKING:
            failures[factor] = self._arrange(factor, kept, point, renderer)
            if not failures[factor]:
                break
        if (best := min(failures, key=failures.__getitem__)) != factor:
            self._arrange(best, kept, point, renderer)
        self._write_note(failures[best], renderer)

    def _write_note(self, unnamed: int, renderer: RendererBase) -> None:
        notes = list(filter(None, [self._note, f"{unnamed} not named here" * bool(unnamed)]))
        self._corner.set_text("; ".join(notes))
        if self._corner.get_window_extent(renderer).width > 0.98 * self._ax.bbox.width:
            self._corner.set_text(";\n".join(notes))

    def _arrange(
        self, factor: float, kept: list[Bbox], point: float, renderer: RendererBase
    ) -> int:
        """Place the labels at this share of their size, and count those that find no room."""
        sizes = []
        for label in self._labels:
            label.set(visible=True, fontsize=self._size * factor)
            sizes.append(np.add(Text.get_window_extent(label, renderer).size, 1.5 * point))
        order = list(range(len(sizes)))
        # Labels that found no room go first in the next round.
        for _ in range(4):
            taken = [(box, Path([box.p0, box.p0])) for box in kept]
            failed = [i for i in order if not self._place(i, sizes[i] / 2, point, taken)]
            if not failed:
                break
            order.sort(key=failed.__contains__, reverse=True)
        for i in failed:
            self._labels[i].set_visible(False)
        return len(failed)

    def _place(
        self, i: int, half: NDArray[Any], point: float, taken: list[tuple[Bbox, Path]]
    ) -> bool:
        """Put a label where it covers no arrow, label or leader, and its leader crosses none."""
        room, pixels, label = self._ax.bbox, self._ax.transData.transform, self._labels[i]
        origin, tips = pixels(self._origin), pixels(self._tips)
        if (2 * half + 4 * point > room.size).any():
            return False
        shafts = [Path([origin, tip]) for tip in tips[: self._shafts]]
        angle = np.arctan2(*(tips[i] - origin)[::-1])
        ways = np.column_stack([np.cos(angle + _TURNS), np.sin(angle + _TURNS)])
        centers = tips[i] + ways * _FARS[:, None] * point + np.clip(ways * (2, 1), -1, 1) * half
        centers = np.clip(centers, room.min + half + 2 * point, room.max - half - 2 * point)
        dots = dots_on(self._ax)
        away = np.abs(centers[:, None] - (dots if len(dots) <= _MOST_DOTS else dots[:0]))
        covers = (away < half + 2 * point).all(axis=2).any(axis=1)
        centers = centers[np.argsort(_FARS + 10 * np.abs(_TURNS) + _DETOUR * covers)]
        for other, _ in taken:
            centers = centers[((centers + half < other.min) | (centers - half > other.max)).any(1)]
        for center in centers:
            box = Bbox([center - half, center + half])
            if any(shaft.intersects_bbox(box, filled=False) for shaft in shafts):
                continue
            gaps = np.hypot(*np.maximum(np.abs(tips - center) - half, 0).T) / point
            leader = Path([tips[i], center])
            if np.delete(gaps, i).min(initial=np.inf) < _CLEAR or any(
                line.intersects_bbox(box, filled=False)
                or leader.intersects_bbox(other, filled=False)
                or leader.intersects_path(line, filled=False)
                for other, line in taken
            ):
                continue
            # It starts just off the tip, which another arrow may share.
            taken.append((box, Path([tips[i] + (center - tips[i]) / 10_000, center])))
            label.xyann = tuple((center - tips[i]) / point)
            if label.arrow_patch is not None:
                label.arrow_patch.set_visible(gaps[i] >= 6)
            return True
        return False
