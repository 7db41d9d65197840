"""Text in a matplotlib figure: as typed, in a font that has its letters, and not overlapping."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

#: It ships with matplotlib, and has the Greek letters and the subscripts.
_SYMBOLS = "DejaVu Sans"
#: An axis with up to so many names shows them all.
MOST_NAMED = 64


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


def short(text: str, most: int = 28) -> str:
    """``text``, cut to so many letters in the middle: long names often differ only at the end."""
    tail = (most - 1) // 2
    return text if len(text) <= most else f"{text[: most - 1 - tail]}…{text[len(text) - tail :]}"


def _shared_start(names: list[str]) -> int:
    """The length of the start that all share, less up to three letters of an unfinished word."""
    first, count = names[0], 0
    while all(count < len(name) - 1 and name[count] == first[count] for name in names):
        count += 1
    return next((at for at in range(count, max(0, count - 4), -1) if first[at - 1] in " _"), count)


def _cores(names: list[str]) -> list[str]:
    """Names less the start and the end that they share."""
    for _ in ("start", "end"):
        count = _shared_start(names)
        names = [(f"…{name[count:]}" if count > 1 else name)[::-1] for name in names]
    return names


def abridged(names: Sequence[str], most: int) -> list[str]:
    """Shorten names so that they differ wherever the whole ones do, as ``names.js`` does.

    Parameters
    ----------
    names : sequence of str
    most : int
        The most letters in a name.

    Returns
    -------
    list of str

    Examples
    --------
    >>> abridged(["How good is the price of it all?", "How good is the speed of it all?"], 12)
    ['…price…', '…speed…']
    """
    cut = {name: short(name, most) for name in names}

    def alike(length: int = most) -> list[list[str]]:
        groups: dict[str, list[str]] = {}
        for name, text in cut.items():
            groups.setdefault(text if text == name else short(text, length), []).append(name)
        return [group for group in groups.values() if len(group) > 1]

    # The first pass compares only 24 letters at the ends: a difference mid-name is easy to miss.
    for length in (min(most, 24), most, most):
        for group in alike(length):
            cut.update(zip(group, (short(core, most) for core in _cores(group)), strict=True))
    # Where no excerpt tells them apart, a number does.
    for i, name in enumerate([name for group in alike() for name in group], 1):
        cut[name] = short(cut[name], max(1, most - len(f"#{i}"))) + f"#{i}"
    return [cut[name] for name in names]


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


class TipLabels(Artist):
    """Labels at the tips of arrows. They are placed at each draw, when their size is known.

    A line in the corner has ``note``, and says how many labels found no room.
    """

    zorder = 4

    def __init__(
        self,
        ax: Axes,
        origin: Iterable[float],
        tips: NDArray[Any],
        labels: list[str],
        color: Any,
        note: str,
    ) -> None:
        super().__init__()
        self._ax, self._origin, self._tips = ax, tuple(origin), tips
        halo = [patheffects.withStroke(linewidth=2.5, foreground=ax.get_facecolor())]
        leader = {"arrowstyle": "-", "linewidth": 0.4, "color": color, "shrinkA": 0, "shrinkB": 0}
        self._labels = [
            ax.annotate(
                label, tip, (0, 0), textcoords="offset points", arrowprops=leader,
                ha="center", va="center", color=color, fontsize="small", path_effects=halo,
                zorder=5, in_layout=False, **plain(label),
            )
            for label, tip in zip(labels, tips, strict=True)
        ]  # fmt: skip
        self._note = note
        self._corner = ax.text(
            0.99, 0.01, note, transform=ax.transAxes, ha="right", va="bottom", fontsize="x-small",
            path_effects=halo, zorder=5, in_layout=False,
        )  # fmt: skip

    def draw(self, renderer: RendererBase) -> None:
        """Move each label to the free place nearest its tip; they are drawn after this."""
        room, pixels = self._ax.bbox, self._ax.transData.transform
        point = float(np.asarray(renderer.points_to_pixels(1.0)))
        taken: list[Bbox] = []
        for label, tip in zip(self._labels, pixels(self._tips), strict=True):
            label.set_visible(True)
            size = np.add(Text.get_window_extent(label, renderer).size, 1.5 * point)
            away = tip - pixels(self._origin)
            away /= np.hypot(*away) or 1
            ideal = tip + (np.clip(2 * away[0], -1, 1), away[1]) * (size / 2 + point)
            ideal[0] = np.clip(ideal[0], room.x0 + size[0] / 2, room.x1 - size[0] / 2)
            steps = sorted(range(-30, 31), key=lambda step: (abs(step), -step * away[1]))
            for step in steps:
                center = ideal + np.array([0, step * size[1] / 2])
                box = Bbox([center - size / 2, center + size / 2])
                if room.y0 <= box.y0 and box.y1 <= room.y1 and not box.count_overlaps(taken):
                    taken.append(box)
                    label.xyann = tuple((center - tip) / point)
                    if label.arrow_patch is not None:
                        label.arrow_patch.set_visible(abs(step) > 1)
                    break
            else:
                label.set_visible(False)
        unnamed = len(self._labels) - len(taken)
        notes = [self._note, f"{unnamed} not named here" * bool(unnamed)]
        self._corner.set_text("; ".join(filter(None, notes)))
