"""Draws each kind of mark with matplotlib. A function returns its legend entries."""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgb, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pca_widgets.render.dots import Dots, mixed
from pca_widgets.render.lettering import MOST_NAMED, TipLabels, plain, type_size
from pca_widgets.render.looks import MARKERS, Heading, draw_names, keys, level_of, outlines
from pca_widgets.render.stacks import draw_stacks
from pca_widgets.scene import marks
from pca_widgets.scene.colors import DIVERGING, GROUPS
from pca_widgets.scene.expressions import Resolved, State
from pca_widgets.scene.looks import Looks
from pca_widgets.text.names import abridged, short
from pca_widgets.text.numbers import number

type Entries = list[tuple[Any, Any]]
#: More points than this are drawn as one picture, even in a vector file.
_MOST_SHAPES = 5000


def color(name: str) -> Any:
    """A role's colour in the user's style. A style's own colour cycle also colours the groups."""
    ink, paper = to_rgb(mpl.rcParams["text.color"]), to_rgb(mpl.rcParams["figure.facecolor"])
    if name in (shares := {"ink": 1, "muted": 0.6, "faint": 0.28}):
        return tuple(np.add(paper, np.subtract(ink, paper) * shares[name]))
    cycle = mpl.rcParams["axes.prop_cycle"]
    if name in GROUPS[: len(cycle)] and cycle != mpl.rcParamsDefault["axes.prop_cycle"]:
        return f"C{GROUPS.index(name)}"
    signs = {"above": DIVERGING[-1], "below": DIVERGING[0]}
    return {"accent": "C0", "second": "C1", "third": "C2", **signs}.get(name, name)


def colormap(stops: list[str]) -> LinearSegmentedColormap:
    """A ramp through the stops."""
    return LinearSegmentedColormap.from_list("ramp", stops)


def _hidden(coloring: Resolved, state: State) -> list[int]:
    """The codes of the groups that are hidden."""
    names = (coloring and coloring.names) or []
    return [code for code, name in enumerate(names) if name in state.get("hidden", ())]


def _points(ax: Axes, mark: Resolved, state: State) -> Entries:
    x, y = np.atleast_1d(mark.x, mark.y)
    coloring, looks = mark.coloring, mark.looks or Looks()
    alike = not (looks.shapes or looks.sizes)
    many = len(x) > _MOST_SHAPES and alike and not mark.size
    codes = np.zeros(len(x), int) if coloring is None else coloring.codes
    colors = to_rgba_array([color(c) for c in (coloring.palette if coloring else [mark.color])])
    names = (coloring and coloring.names) or []
    radius = mark.size or np.clip(7 - 1.55 * np.log10(len(x)), 0.7, 4.5)
    alpha = np.full(len(x), 0.8)
    # Rows that are picked out by their names need no fading of the rest.
    if (
        mark.ids is not None
        and len(state.get("selection", ()))
        and state.get("names") != "selected"
    ):
        alpha = np.where(np.isin(mark.ids, state["selection"]), 1, 0.15)
    hidden = _hidden(coloring, state)
    shown = ~np.isin(codes, hidden)
    order = np.arange(len(x)) if coloring is None else mixed(len(x))
    order = order[shown[order]]
    sizes = (1.5 * radius * level_of(looks.sizes, np.ones(len(x)))) ** 2
    near = np.zeros(len(x)) if mark.depth is None else np.atleast_1d(mark.depth).clip(-1, 1)
    order = order[np.argsort(near[order], kind="stable")]
    order = order[np.argsort(alpha[order], kind="stable")]  # Selected rows lie on top.
    alpha = np.minimum(1, alpha * (1 + 0.35 * near)) * mark.opacity
    sizes *= (1 + 0.35 * near) ** 2
    inks = np.column_stack([colors[codes[order], :3], alpha[order]])
    if many:
        ax.add_artist(Dots(np.column_stack([x[order], y[order]]), inks))
    elif len(order):
        style: dict[str, Any] = {
            "dot": {"c": inks, **outlines(mark, order, radius, color("ink"))},
            "ring": {"facecolors": "none", "edgecolors": inks, "linewidths": 0.8},
            "cross": {"c": inks, "linewidths": 1.5, "marker": "x"},
            "plus": {"c": inks, "linewidths": 1.5, "marker": "+"},
        }[mark.symbol]
        dots = ax.scatter(x[order], y[order], sizes[order], zorder=2, **style)
        dots.set_rasterized(len(x) > _MOST_SHAPES)
        if names or looks.shapes:
            # All groups share one collection, or the last group would be painted over the others.
            paths = [one.get_path().transformed(one.get_transform()) for one in MARKERS]
            dots.set_paths([paths[at % len(paths)] for at in level_of(looks.shapes, codes)[order]])
    if mark.ids is not None and mark.symbol == "dot" and alike:
        draw_stacks(ax, x[order], y[order], inks, 0.75 * radius)
    if mark.looks:
        draw_names(ax, mark, order, np.sqrt(sizes[order]) * 0.55, inks)
    if mark.ids is not None and state.get("row") is not None:
        at = (mark.ids == state["row"]) & shown
        ax.scatter(x[at], y[at], 140, facecolors="none", edgecolors=[color("ink")], zorder=3)

    def sample(ink: Any, shape: Any) -> Line2D:
        fill = "none" if mark.symbol == "ring" else ink
        shape = {"cross": "x", "plus": "+"}.get(mark.symbol, shape)
        return Line2D([], [], linestyle="", marker=shape, color=ink, markerfacecolor=fill)

    more = keys(looks, coloring.title if names else None, 1.5 * radius, color("muted"))
    if mark.name or coloring is None:
        return [(sample(color("muted" if coloring else mark.color), "o"), mark.name), *more]
    if not names:
        # The side is the legend's, if there is one.
        place = {"location": "bottom", "shrink": 0.5, "pad": 0.02} if more else {}
        bar = _color_bar(ax, coloring.palette[:-1], coloring.ends, **place)
        bar.set_label(short(coloring.title), **plain(coloring.title))
    shaped = not many and (not looks.shapes or looks.shapes.title == coloring.title)
    groups = [
        (sample(colors[code], MARKERS[code % len(MARKERS) * shaped]), name)
        for code, name in enumerate(names)
        if code not in hidden
    ]
    return [*[(Heading(), coloring.title)] * bool(mark.looks and groups), *groups, *more]


def _color_bar(ax: Axes, stops: list[str], ends: Any, **place: Any) -> Any:
    dates = isinstance(ends[0], str)
    ramp = ScalarMappable(Normalize(*((0, 1) if dates else ends)), colormap(stops))
    place.setdefault("shrink", 0.85)
    bar = ax.figure.colorbar(ramp, ax=ax, **place)
    if dates:
        bar.set_ticks([0, 1], labels=ends)
    return bar


def _line(ax: Axes, mark: Resolved, _: State) -> Entries:
    ink, count = color(mark.color), len(mark.y)
    if mark.low is not None and mark.high is not None:
        ax.fill_between(mark.x, mark.low, mark.high, color=ink, alpha=0.18, linewidth=0)
    marker = "o" if mark.dots and count <= 50 else ""
    (line,) = ax.plot(mark.x[:count], mark.y, color=ink, ls=mark.dash, marker=marker, ms=4)
    return [(line, mark.name)]


def _curves(ax: Axes, mark: Resolved, state: State) -> Entries:
    coloring, rows = mark.coloring, len(mark.values)
    codes = np.zeros(rows, int) if coloring is None else coloring.codes
    colors = to_rgba_array([color(c) for c in (coloring.palette if coloring else [mark.color])])
    inks, widths = colors[codes], np.full(rows, 0.6 if rows > 12 else 1.2)
    inks[:, 3] = 0.6 if rows > 12 else 0.9
    if mark.ids is not None and len(state.get("selection", ())):
        inks[:, 3] = np.where(np.isin(mark.ids, state["selection"]), 1, 0.1)
    inks[:, 3] *= mark.opacity
    hidden = _hidden(coloring, state)
    shown = ~np.isin(codes, hidden)
    paths = list(np.stack(np.broadcast_arrays(mark.x, mark.values), axis=2)[shown])
    ax.add_collection(LineCollection(paths, colors=inks[shown], linewidths=widths), autolim=False)
    if mark.ids is not None:
        for row in mark.values[(mark.ids == state.get("row")) & shown]:
            ax.plot(mark.x, row, color=color("second"), linewidth=2)
    if coloring and not coloring.names:
        bar = _color_bar(ax, coloring.palette[:-1], coloring.ends)
        bar.set_label(short(coloring.title), **plain(coloring.title))
    names = enumerate((coloring.names or []) if coloring else [mark.name])
    return [
        (Line2D([], [], color=colors[code]), name) for code, name in names if code not in hidden
    ]


def _rule(ax: Axes, mark: Resolved, _: State) -> Entries:
    if mark.x is None and mark.y is None:
        return []
    style = {"color": color(mark.color), "linestyle": mark.dash, "linewidth": 1, "zorder": 1.5}
    line = ax.axhline(mark.y, **style) if mark.x is None else ax.axvline(mark.x, **style)
    return [(line, mark.name)]


def _segments(ax: Axes, mark: Resolved, state: State) -> Entries:
    ends = np.stack(np.atleast_1d(mark.x0, mark.y0, mark.x1, mark.y1), axis=1).reshape(-1, 2, 2)
    if mark.coloring:
        ends = ends[~np.isin(mark.coloring.codes, _hidden(mark.coloring, state))]
    lines = LineCollection(list(ends), colors=[color(mark.color)], linewidths=0.9)
    lines.set_alpha(mark.opacity)
    ax.add_collection(lines, autolim=False)
    return [(lines, mark.name)]


def _arrows(ax: Axes, mark: Resolved, _: State) -> Entries:
    lengths = np.hypot(mark.x, mark.y)
    strength = np.broadcast_to(1 if mark.strength is None else mark.strength, lengths.shape)
    lengths = lengths * (strength > 0) if mark.steady else lengths
    solid = len(lengths) - mark.dashed
    ranked = np.argsort(-lengths[:solid], kind="stable")
    if not mark.steady:
        # The longest may all lie along one axis, and then nothing would explain the other.
        reaches = np.abs([mark.x, mark.y])[:, ranked]
        ranks = np.argsort(np.argsort(-reaches, kind="stable")).min(axis=0)
        ranked = ranked[np.sort(np.argsort(ranks, kind="stable")[: mark.most])]
    ranked = ranked[: mark.most]
    drawn = [i for i in (*ranked, *range(solid, len(lengths))) if lengths[i] > 0]
    tips = np.column_stack([mark.x, mark.y])[drawn] + mark.origin
    ink = color(mark.color)
    for i, tip in zip(drawn, tips, strict=True):
        alpha = min(1, strength[i] if mark.steady else 0.3 + 0.7 * strength[i])
        style = {"arrowstyle": "-|>", "color": ink, "alpha": alpha, "shrinkA": 0, "shrinkB": 0}
        if i >= solid:
            style |= {"color": color("above"), "linestyle": "dashed"}
        if i < len(lengths) - mark.bare:
            ax.annotate("", tip, tuple(mark.origin), arrowprops=style, in_layout=False)
    if drawn:
        names = abridged([mark.labels[i] for i in drawn], 28)
        some = f"The {mark.most} leading of {solid:,} arrows" * (solid > mark.most)
        shafts = sum(i < len(lengths) - mark.bare for i in drawn)
        ax.add_artist(TipLabels(ax, mark.origin, tips, shafts, names, ink, some))
    return []


def _patches(ax: Axes, mark: Resolved, _: State) -> Entries:
    corner, u, v = (
        np.column_stack(pair) for pair in ((mark.x, mark.y), (mark.ux, mark.uy), (mark.vx, mark.vy))
    )
    signs = () if mark.signs is None else np.atleast_1d(mark.signs)
    inks = [color("below" if sign < 0 else "above") for sign in signs] or [color(mark.color)]
    shapes = np.stack([corner, corner + u, corner + u + v, corner + v], axis=1)
    fill, edge = (to_rgba_array(inks, mark.opacity * min(1, mark.fill * f)) for f in (1, 4))
    patches = PolyCollection(list(shapes), facecolors=fill, edgecolors=edge, linewidths=0.8)
    ax.add_collection(patches, autolim=False)
    if mark.label:
        side = corner[0] + u[0] / 2 + v[0]
        height, align = (0.99, "top") if v[0, 1] >= 0 else (0.01, "bottom")
        ax.annotate(
            mark.label,
            tuple(side),
            (side[0], height),
            textcoords=ax.get_xaxis_transform(),
            arrowprops={"arrowstyle": "-", "color": inks[0], "linestyle": "dotted"},
            ha="center",
            va=align,
            color=inks[0],
            size="small",
            **plain(mark.label),
        )
    return []


def _bars(ax: Axes, mark: Resolved, _: State) -> Entries:
    values = np.asarray(mark.values)
    kept = len(values) if mark.kept is None else mark.kept
    at, inks = np.arange(1, len(values) + 1), [color(mark.color), color("faint")]
    if len(values) > 100:
        for part, ink in zip((slice(kept), slice(kept, None)), inks, strict=True):
            if len(at[part]):
                ax.stairs(values[part], [*at[part] - 0.5, at[part][-1] + 0.5], fill=True, color=ink)
    else:
        draw = ax.barh if mark.horizontal else ax.bar
        bars = draw(at, values, 0.74, color=[inks[int(i > kept)] for i in at])
        if mark.format and len(values) <= (MOST_NAMED if mark.horizontal else 10):
            texts = [number(value, mark.format) for value in values]
            size = type_size(ax.yaxis, len(values) if mark.horizontal else 1, "small")
            ax.bar_label(bars, texts, padding=2, fontsize=size, **plain())
    rest = mark.rest_name if kept < len(values) else None
    return [(Patch(color=inks[0]), mark.name), (Patch(color=inks[1]), rest)]


def _ellipses(ax: Axes, mark: Resolved, state: State) -> Entries:
    turn = np.linspace(0, 2 * np.pi, 97)
    u, v = mark.radius * np.cos(turn), mark.radius * np.sin(turn)
    each = zip(*np.atleast_1d(mark.x, mark.y, mark.xx, mark.xy, mark.yy), strict=True)
    for group, (x, y, xx, xy, yy) in enumerate(each):
        if group in _hidden(mark.coloring, state):
            continue
        # The unit circle times the covariance's Cholesky factor [[a, 0], [b, c]].
        a = np.sqrt(xx)
        b = xy / a if a else 0
        c = np.sqrt(max(yy - b * b, 0))
        ink = color(mark.coloring.palette[group] if mark.coloring else mark.color)
        outline = x + a * u, y + b * u + c * v
        ax.plot(*outline, color=ink, linewidth=1.2, alpha=mark.opacity)
        if mark.coloring and np.size(mark.xx) <= 4:
            ax.fill(*outline, color=ink, linewidth=0, alpha=0.08 * mark.opacity)
    return [(Line2D([], [], color=color(mark.color)), mark.name)]


def _cells(ax: Axes, mark: Resolved, _: State) -> Entries:
    rows, columns = mark.values.shape
    ramp, norm = colormap(mark.palette), Normalize(*mark.ends)
    extent = (0.5, columns + 0.5, rows + 0.5, 0.5)
    ax.imshow(mark.values, ramp, norm, aspect="auto", extent=extent)
    ax.grid(False)
    _color_bar(ax, mark.palette, mark.ends)
    if columns <= (12 if mark.format == ".0f" else 8):
        for (i, j), value in np.ndenumerate(mark.values):
            ink = "white" if ramp(norm(value))[1] < 0.49 else "black"
            text = number(value, mark.format)
            ax.text(j + 1, i + 1, text, ha="center", va="center", c=ink, size="small", **plain())
    return []


#: Each kind's function, and the fields without which it has nothing to draw.
_KINDS: dict[type, tuple[Callable[[Axes, Resolved, State], Entries], str]] = {
    marks.Points: (_points, "x y"),
    marks.Line: (_line, "x y"),
    marks.Curves: (_curves, "x values"),
    marks.Rule: (_rule, ""),
    marks.Segments: (_segments, "x0 y0 x1 y1"),
    marks.Arrows: (_arrows, "x y"),
    marks.Patches: (_patches, "x y ux uy vx vy"),
    marks.Bars: (_bars, "values"),
    marks.Ellipses: (_ellipses, "x y xx xy yy"),
    marks.Cells: (_cells, "values"),
}


def draw_mark(ax: Axes, mark: Resolved, state: State) -> Entries:
    """Draw one resolved mark, and return the (handle, name) pairs for the legend."""
    if mark is None or not mark.opacity:
        return []
    draw, needed = _KINDS[type(mark)]
    if any(getattr(mark, field) is None for field in needed.split()):
        return []
    return [(handle, name) for handle, name in draw(ax, mark, state) if name]
