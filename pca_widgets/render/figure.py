"""A resolved scene as a matplotlib figure, in the user's style."""

import io
import math
import warnings
from dataclasses import replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.axis import XAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pca_widgets.render.dots import Dots
from pca_widgets.render.lettering import MOST_NAMED, TipLabels, plain, type_size
from pca_widgets.render.looks import Heading, size_with_looks
from pca_widgets.render.marks import colormap, draw_mark
from pca_widgets.render.row_names import RowNames
from pca_widgets.scene.expressions import Resolved, State
from pca_widgets.scene.panels import Box, Chart, Gallery, Multiples
from pca_widgets.scene.tables import Grid
from pca_widgets.text.names import abridged
from pca_widgets.text.numbers import number


def draw_panel(panel: Resolved, ax: Axes, state: State) -> Axes:
    """Draw one panel on ``ax``. ``state`` gives the picked row, the selection and hidden groups."""
    if isinstance(panel, Chart):
        _chart(panel, ax, state)
    else:
        (_gallery if isinstance(panel, Gallery) else _grid)(panel, ax)
    if panel.title:
        ax.set_title(panel.title, wrap=False, **plain(panel.title))
    return ax


def figure_size(panel: Resolved) -> tuple[float, float]:
    """The style's size for a figure, made taller where a panel has many names down its side.

    Parameters
    ----------
    panel : Chart, Gallery or Grid
        Resolved.

    Returns
    -------
    width, height : float
        In inches.
    """
    width, height = mpl.rcParams["figure.figsize"]
    if isinstance(panel, Chart):
        width, height = size_with_looks(panel, width, height)
    up: Any = panel.y if isinstance(panel, Chart) else None  # Resolved, so no expression.
    count = len(up.names or ()) if up else 0
    return width, max(height, 0.15 * count + 1 if count <= MOST_NAMED else 0)


def draw_page(page: Resolved, figure: Figure, state: State, caption: str = "") -> Figure:
    """Draw a page's pictures; its tables too, if it opens with them."""
    tables = any(isinstance(leaf, Grid) for leaf in _leaves(page.body.panels[0]))
    body = _only(page.body, (Chart, Gallery, Grid) if tables else (Chart, Gallery))
    columns, rows = _extent(body)
    figure.set_size_inches(min(11, 3.4 + 3.4 * columns), min(9, 2.6 + 1.9 * rows))
    figure.set_layout_engine("constrained")
    _lay_out(body, figure, figure.add_gridspec()[0], state)
    if caption:
        figure.supxlabel(caption, size="small", wrap=True, **plain(caption))
    return figure


def png(page: Resolved, state: State, caption: str = "") -> bytes:
    """The page's pictures, for viewers that run no widgets."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        # This picture is only a fallback, so its missing letters should not trouble the user.
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        draw_page(page, Figure(), state, caption).savefig(file, format="png", dpi=80)
    return file.getvalue()


def _leaves(panel: Resolved) -> list[Any]:
    if not isinstance(panel, Box):
        return [panel]
    return [leaf for one in panel.panels for leaf in _leaves(one)]


def _only(panel: Resolved, kinds: tuple[type, ...]) -> Any:
    if isinstance(panel, Multiples):
        rows = [list(row) for row in panel.rows]
        rows[0][-1] = replace(rows[0][-1], legend=True)
        return Box("column", [Box("row", row) for row in rows])
    if not isinstance(panel, Box):
        return panel if isinstance(panel, kinds) else None
    weights: Resolved = panel.weights or [1] * len(panel.panels)
    pairs = [(_only(one, kinds), w or 1) for one, w in zip(panel.panels, weights, strict=True)]
    kept = [pair for pair in pairs if pair[0] is not None]
    return Box(panel.direction, *zip(*kept, strict=True)) if kept else None


def _extent(panel: Resolved) -> tuple[int, int]:
    """How many panels wide and tall."""
    if not isinstance(panel, Box):
        return 1, 1
    widths, heights = zip(*map(_extent, panel.panels), strict=True)
    return (sum(widths), max(heights)) if panel.direction == "row" else (max(widths), sum(heights))


def _lay_out(panel: Resolved, figure: Figure, place: SubplotSpec, state: State) -> None:
    if not isinstance(panel, Box):
        draw_panel(panel, figure.add_subplot(place), state)
        return
    count = len(panel.panels)
    if panel.direction == "row":
        places = place.subgridspec(1, count, width_ratios=panel.weights)
    else:
        places = place.subgridspec(count, 1, height_ratios=panel.weights)
    for i, one in enumerate(panel.panels):
        _lay_out(one, figure, places[i], state)


class _Refit(Artist):
    """Takes an axes back to the limits of its data, once the layout is settled.

    To keep the aspect, matplotlib widens an axis at each pass of the layout, and so both.
    """

    zorder = -1

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self._ax = ax
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        self._ax.autoscale_view()


def _chart(chart: Resolved, ax: Axes, state: State) -> None:
    entries = [entry for mark in chart.marks for entry in draw_mark(ax, mark, state)]
    x, y = sorted(chart.x.limits), sorted(chart.y.limits)
    ax.set(xscale="log" if chart.x.scale == "log" else "linear")
    ax.set(yscale="log" if chart.y.scale == "log" else "linear")
    if chart.turns:
        ax.set_axis_off()
    if chart.equal >= 0.5:
        # Give the limits as data: matplotlib may then widen one axis to fill the space.
        ax.ignore_existing_data_limits = True
        ax.update_datalim(np.transpose([x, y]))
        ax.margins(0)
        ax.set_aspect("equal", adjustable="datalim")
        ax.figure.add_artist(_Refit(ax))
    else:
        ax.set(xlim=x, ylim=y[::-1] if chart.y.names else y)
    labels = abridged([chart.x.label, chart.y.label], 60)
    _axis(replace(chart.x, label=labels[0]), ax.xaxis)
    _axis(replace(chart.y, label=labels[1]), ax.yaxis)
    if meter := chart.meter:
        text = f"{meter.label}: {meter.text}"
        ax.annotate(
            text,
            (0.99, 0.01),
            xycoords=ax.transAxes,
            ha="right",
            va="bottom",
            size="small",
            **plain(text),
        )
    if entries and chart.legend:
        handles, names = zip(*entries, strict=True)
        # Finding the emptiest corner among very many points takes seconds, and names may fill it.
        filling = Dots | TipLabels | RowNames
        crowded = len(names) > 6 or any(isinstance(one, filling) for one in ax.artists)
        place: dict[str, Any] = {}
        if crowded or any(isinstance(one, Heading) for one in handles):
            place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        legend = ax.legend(handles, ["."] * len(names), fontsize="small", **place)
        for entry, name, one in zip(legend.get_texts(), abridged(names, 36), handles, strict=True):
            entry.set(text=name, **plain(name))
            if isinstance(one, Heading):
                one.dress(entry)


def _axis(axis: Resolved, drawn: MatplotlibAxis) -> None:
    count = len(axis.names or ())
    step = 1 if count <= MOST_NAMED else math.ceil(count / 24)
    label = "; ".join(filter(None, [axis.label, f"1 name in {step} is shown" * (step > 1)]))
    drawn.set_label_text(label, **plain(label))
    if axis.names:
        names = abridged(axis.names, 22)[::step]
        usual = mpl.rcParams["xtick.labelsize" if isinstance(drawn, XAxis) else "ytick.labelsize"]
        style: dict[str, Any] = plain(*names) | {"fontsize": type_size(drawn, len(names), usual)}
        if isinstance(drawn, XAxis) and sum(map(len, names)) > 40:
            style |= {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        drawn.set_ticks(range(1, len(axis.names) + 1, step), names, **style)
    elif axis.scale == "count":
        drawn.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    elif axis.scale == "date":
        locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
        drawn.set_major_locator(locator)
        drawn.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif axis.scale == "percent":
        drawn.set_major_formatter(PercentFormatter(1))


def _gallery(gallery: Resolved, ax: Axes) -> None:
    channels, height, width = gallery.shape
    tiles = np.reshape(gallery.values, (-1, channels, height, width)).astype(float)
    columns = gallery.columns or math.ceil(math.sqrt(len(tiles) * 1.6 * height / width))
    columns = min(columns, len(tiles))
    across, down = width * 1.06, height * (1.3 if gallery.captions else 1.06)
    captions = abridged(gallery.captions or [], 14)
    for i, tile in enumerate(tiles):
        low, high = gallery.ends or np.array([-1, 1]) * (np.abs(tile).max() or 1)
        levels = np.clip((tile - low) / ((high - low) or 1), 0, 1)
        image = colormap(gallery.palette)(levels[0]) if channels == 1 else np.dstack(list(levels))
        left, top = i % columns * across, i // columns * down
        ax.imshow(image, extent=(left, left + width, top + height, top))
        if gallery.captions:
            text = captions[i]
            at = (left + width / 2, top + height * 1.03)
            ax.text(*at, text, ha="center", va="top", size="x-small", **plain(text))
    rows = math.ceil(len(tiles) / columns)
    ax.set(xlim=(0, columns * across - width * 0.06), ylim=(rows * down - height * 0.06, 0))
    ax.set_axis_off()


def _grid(grid: Resolved, ax: Axes) -> None:
    corner = grid.values[:15, :15]
    rows, columns = corner.shape
    if corner.size < grid.values.size:
        ax.set_xlabel("the first {} × {} of {} × {}".format(*corner.shape, *grid.values.shape))
    for (i, j), value in np.ndenumerate(corner):
        spec = grid.format if isinstance(grid.format, str) else grid.format[j]
        kept = i < (grid.kept_rows or rows) and j < (grid.kept_columns or columns)
        size = min(10, 34 / columns, 120 / rows)
        text, alpha = number(value, spec), 1 if kept else 0.35
        if grid.digits and abs(value) >= 10**grid.digits:
            text = f"{value:.{grid.digits - 1}e}"
        ax.text(j, i, text, ha="center", va="center", size=size, alpha=alpha, **plain())
    ax.set(xlim=(-0.6, columns - 0.4), ylim=(rows - 0.4, -0.6), xticks=[], yticks=[])
