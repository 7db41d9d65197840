"""The shapes, sizes and names of the dots of rows, and their keys, with matplotlib."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from numpy.typing import NDArray

from pca_widgets.render.row_names import RowNames
from pca_widgets.scene.expressions import Resolved
from pca_widgets.scene.marks import Arrows

#: The scales give each shape the circle's area, so that no group looks larger than another.
_SCALES = {"o": 1, "^": 1.25, "s": 0.89, "D": 0.89, "v": 1.25, "*": 1.6, ">": 1.25, "<": 1.25}
MARKERS = [MarkerStyle(shape).scaled(scale) for shape, scale in _SCALES.items()]
#: In inches: about what an axis with its words takes, and a legend.
_EDGE, _KEYS = 0.7, 1.2


class Heading(Line2D):
    """The empty handle of a legend's entry that names the column of the entries under it."""

    def __init__(self) -> None:
        super().__init__([], [], linestyle="")

    @staticmethod
    def dress(text: Text) -> None:
        """Set the entry's text in bold, and over to the handles' side."""
        ems = mpl.rcParams["legend.handlelength"] + mpl.rcParams["legend.handletextpad"] - 0.5
        inches, figure = -ems * float(text.get_fontsize()) / 72, text.get_figure(root=True)
        assert figure is not None
        shift = ScaledTranslation(inches, 0, figure.dpi_scale_trans)
        text.set(fontweight="bold", transform=text.get_transform() + shift)
        text.set(text=f"\n{text.get_text()}", linespacing=0.8)  # Some room above it.


def size_with_looks(chart: Resolved, width: float, height: float) -> tuple[float, float]:
    """A figure's inches: in the shape of the cloud, with room for names and keys."""
    for mark in (one for one in chart.marks if getattr(one, "looks", None)):
        grown = np.clip(np.sqrt(len(mark.x) * mark.looks.every / 28), 1, 1.35)
        area = 0.9 * (width - _EDGE) * (height - _EDGE) * grown**2
        shape = np.ptp(chart.x.limits) / np.ptp(chart.y.limits) if chart.equal else width / height
        shape = np.clip(shape, 1.2, 1.6)  # Words need more room across than up.
        keyed = bool(mark.looks.shapes or mark.looks.sizes)
        beside, below = (
            keyed or bool(mark.coloring),
            keyed and bool(getattr(mark.coloring, "ends", 0)),
        )
        across, up = np.sqrt([area * shape, area / shape]) + _EDGE
        return across + _KEYS * beside, up + _EDGE * below
    is_labelled = any(isinstance(one, Arrows) for one in chart.marks)
    is_grouped = any(getattr(getattr(one, "coloring", None), "names", None) for one in chart.marks)
    return width + _KEYS * (is_labelled and is_grouped), height


def level_of(levels: Resolved, otherwise: Any) -> Any:
    """Each row's shape or size, where a column gives it one."""
    return otherwise if levels is None else np.asarray(levels.values)[levels.codes]


def keys(looks: Resolved, title: str | None, width: float, ink: Any) -> list[tuple[Any, str]]:
    """The legend's entries for shapes and sizes. Dots are coloured by ``title``, and this wide."""

    def dot(shape: int, size: float) -> Line2D:
        return Line2D([], [], ls="", marker=MARKERS[shape], ms=size, color=ink, mew=0)

    entries: list[tuple[Any, str]] = []
    if (shapes := looks.shapes) and shapes.title != title:
        entries += [(Heading(), shapes.title), *((dot(at, 7), text) for text, at in shapes.key)]
    if sizes := looks.sizes:
        entries += [(Heading(), sizes.title), *((dot(0, at * width), t) for t, at in sizes.key)]
    return entries


def _among_named(mark: Resolved, shown: NDArray[np.intp]) -> NDArray[np.bool]:
    return np.isin(shown if mark.ids is None else mark.ids[shown], mark.looks.named)


def outlines(mark: Resolved, shown: NDArray[np.intp], radius: float, ink: Any) -> dict[str, Any]:
    """The ``shown`` dots' rims. The paper's colour parts large dots, and ink marks a named few."""
    looks = mark.looks
    if looks is None:
        return {"linewidths": 0}
    named = _among_named(mark, shown)
    paper = to_rgb(mpl.rcParams["figure.facecolor"])
    return {
        "edgecolors": np.where(named[:, None], ink, paper),
        "linewidths": np.where(named, 0.9, 0.4 * (radius >= 3)),
    }


def draw_names(
    ax: Axes, mark: Resolved, shown: NDArray[np.intp], radii: NDArray[Any], inks: NDArray[Any]
) -> None:
    """Name those of the ``shown`` dots that are asked for. ``radii`` and ``inks`` are of these."""
    looks = mark.looks
    if looks.texts is None or not (looks.every or looks.named is not None):
        return
    named = np.flatnonzero(_among_named(mark, shown) | looks.every)
    if len(named):
        # A pale colour that suits a dot is hard to read as text.
        own = 0 if mark.coloring and mark.coloring.ends else 0.62
        inks = own * inks[:, :3] + np.multiply(1 - own, to_rgb(mpl.rcParams["text.color"]))
        dots, texts = np.column_stack([mark.x, mark.y])[shown], np.array(looks.texts, object)[shown]
        ax.add_artist(RowNames(ax, dots, radii, named, texts, inks))
