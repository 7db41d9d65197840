"""What `GeometryWidget` shows.

The points change in the browser, so nothing here is tabulated. The scene is written in terms of
`geometry_measures.measures`, which both painters read as if they were controls.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pca_widgets.data.table import Table
from pca_widgets.scene.colors import OTHER, coloring
from pca_widgets.scene.controls import Button, Select, Slider, Toggle
from pca_widgets.scene.expressions import Value, control, join, later, pick, stack, told, when
from pca_widgets.scene.marks import Arrows, Bars, Ellipses, Line, Points, Rule, Segments
from pca_widgets.scene.panels import Axis, Box, Chart, Grid, Page, Scene
from pca_widgets.views.geometry import words
from pca_widgets.views.geometry.measures import ANGLES, VIEWS, direction
from pca_widgets.views.geometry.words import (
    ANGLE,
    BEST,
    CENTERED,
    COMPONENTS,
    FIRST_AXIS,
    PICKED,
    SHARE,
    TIED,
    TOTAL,
    pair,
)

#: Blue is what is kept and orange what is lost, in every panel.
_KEPT, _LOST, _AXES, _REGRESSION = "accent", "second", "third", "#b85fc4"

X, Y, HALF, FALL = map(control, ("x", "y", "half", "fall"))
PX, PY = pair("pivot")
MX, MY = pair("mean")
STILL = control("turn").equals(0)


@dataclass(frozen=True, kw_only=True)
class GeometryScene(Scene):
    """A scene with what the browser needs to edit the points."""

    #: `later` (trait, value) pairs that put the points back.
    start: Value
    #: The buttons and the line of help under the points.
    edits: Value
    hint: Value
    #: The x and the y of the trial axis's two handles, while it is shown.
    handles: Value
    #: What is said of an edit that cannot be made, and the most points that there may be.
    refusals: Value
    most: int


def _rod(x: Value, y: Value, along: Value, length: Value) -> tuple[Value, Value]:
    """The x and the y of the ends of a line that reaches ``length`` to both sides of a point."""
    dx, dy = pick(along, 0) * length, pick(along, 1) * length
    return stack(x - dx, x + dx), stack(y - dy, y + dy)


def _thinned(color: str, rgb: str) -> Value:
    """The colour of lines that are one to a point: ever more transparent where there are many."""
    count = control("count")
    return when(count <= 50, color, when(count <= 400, f"{rgb}60", f"{rgb}20"))


def _across(along: Value, color: str) -> Segments:
    """A thin line through the pivot, right across the chart."""
    x, y = _rod(PX, PY, along, HALF * 6)
    return Segments(pick(x, 0), pick(y, 0), pick(x, 1), pick(y, 1), color=color)


def _trial() -> tuple[list[Any], tuple[Value, Value], tuple[Value, Value]]:
    """The trial axis's marks, its handles, and where the points stand as they fall onto it."""
    along = control("trial_axis")
    c, s = pair("trial_axis")
    score, level = X * c + Y * s, MX * c + MY * s
    foot_x, foot_y = PX + score * c, PY + score * s
    x, y = PX + X + (score * c - X) * FALL, PY + Y + (score * s - Y) * FALL
    # The handles stand to both sides of the points, also where the pivot is far from them.
    handles = _rod(PX + level * c, PY + level * s, along, HALF * 0.9)
    marks = [
        _across(along, _KEPT),
        Line(*handles, color=_KEPT),
        Points(foot_x, foot_y, color=_KEPT, size=control("dot") * 0.65, name="kept"),
        Segments(PX + X, PY + Y, foot_x, foot_y, color=_thinned(_LOST, "#dd7418")),
        Segments(PX, PY, PX, PY, color=_LOST, name="lost"),  # For the legend, at full strength.
        when(STILL, Points(*handles, color=_KEPT, size=5)),
        when(STILL, Points(*handles, color=_KEPT, size=9, symbol="ring")),
    ]
    return marks, handles, (x, y)


def _regression() -> list[Any]:
    """The least-squares line of y on x, and the vertical distances that it makes small."""
    slope = control("slope")
    length = HALF / when(slope * slope <= 1, 1, slope * when(slope <= 0, -1, 1)) * 0.9
    fitted = PY + MY + (X - MX) * slope
    line = _rod(PX + MX, PY + MY, stack(1, slope), length)
    return [
        Segments(PX + X, PY + Y, PX + X, fitted, color=_thinned(_REGRESSION, _REGRESSION)),
        Line(*line, color=_REGRESSION, dash="dashed", name="regression"),
    ]


def _axes() -> tuple[list[Any], Arrows]:
    """The ellipse and the line of the true PC1; and the arrows, which lie over the points."""
    c, s = pair("axis")
    # The ellipse about the origin would be far larger than the chart.
    first, second = (spread * when(CENTERED, 2, 1.4) for spread in pair("spreads"))
    xx, xy, yy = (pick(pick(control("matrix"), i), j) for i, j in ((0, 0), (0, 1), (1, 1)))
    ellipse = Ellipses(PX, PY, xx, xy, yy, color=_AXES, name="2 SD ellipse")
    true = Line(*_rod(PX + MX, PY + MY, control("true_axis"), HALF * 0.8), color=_AXES)
    lines = when(
        CENTERED,
        when(STILL, when(control("regression"), replace(true, dash="dotted"))),
        replace(true, dash="dotted", name="PC1 with centering"),
    )
    arrows = Arrows(
        stack(first * c, 0 - second * s),
        stack(first * s, second * c),
        words.AXIS_NAMES,
        origin=[PX, PY],
        color=_AXES,
    )
    return [when(CENTERED, ellipse), lines], arrows


def _dots(table: Table, x: Value, y: Value) -> list[Any]:
    """The points, coloured by the label. A group that is hidden stays in grey: it still counts."""
    dots = Points(x, y, color=when(FALL <= 0.99, "ink", _KEPT), size=control("dot"))
    if table.labels is None:
        return [dots]
    name = table.label_name or "label"
    given = coloring(name, table.labels, table.categories.get(name, ()))
    more = given
    if given.names:
        more = replace(given, palette=[*given.palette, OTHER], names=[*given.names, "added"])
    codes = pick(np.array([len(more.palette) - 1, *given.codes]), control("rows"))
    more, given = (replace(one, codes=codes, values=None) for one in (more, given))
    return [
        replace(dots, color="faint", size=control("dot") * 0.6),
        replace(dots, color="ink", coloring=when(control("added"), more, given)),
    ]


def _cloud(table: Table, names: Value, before: Value) -> tuple[Chart, Value]:
    """The large chart, and the handles in it."""
    trial, handles, (x, y) = _trial()
    axes, arrows = _axes()
    marks = [
        Rule(x=0, color="faint", dash="solid"),
        Rule(y=0, color="faint", dash="solid"),
        when(COMPONENTS, when(CENTERED, when(STILL, before))),
        *(when(control("trial"), mark) for mark in trial),
        *(when(COMPONENTS, when(FALL <= 0, mark)) for mark in axes),
        *(when(words.REGRESSION, when(STILL, mark)) for mark in _regression()),
        when(FALL <= 0, None, Points(PX + X, PY + Y, color="muted", symbol="ring", size=3)),
        *_dots(table, x, y),
        when(COMPONENTS, when(FALL <= 0, arrows)),
        when(CENTERED, None, Points(PX + MX, PY + MY, color=_AXES, symbol="cross", name="mean")),
        Points(pick(x, PICKED), pick(y, PICKED), color="ink", symbol="ring", size=9),
    ]
    sides = zip(pair("pivot"), pair("middle"), pair("reach"), strict=True)
    across, up = (
        Axis(pick(names, i), [pivot + middle - reach, pivot + middle + reach])
        for i, (pivot, middle, reach) in enumerate(sides)
    )
    chart = Chart(words.TITLE, across, up, marks, equal=True)
    return chart, when(control("trial"), when(STILL, list(handles)))


def _bar() -> Chart:
    """Kept and lost as two parts of one bar, whose length never changes."""
    kept, lost = words.PARTS
    marks = [
        Bars([0], color=_KEPT, name=kept),  # Only so that the legend reads from left to right.
        Bars([1], horizontal=True, color=_LOST, name=lost),
        Bars(stack(SHARE), horizontal=True, color=_KEPT),
    ]
    x, y = Axis("", (0, 1), scale="percent"), Axis("", (0.6, 1.4), names=[""])
    return Chart(words.SUM, x, y, marks)


def _curve() -> Chart:
    """The shares that are kept and lost at each angle. Shares keep the axis still under a drag."""
    curve = control("curve")
    peak = Rule(x=when(TIED, None, BEST), color=_AXES, name=FIRST_AXIS)
    marks = [
        Line(ANGLES, curve, color=_KEPT, name="kept"),
        Line(ANGLES, 1 - curve, color=_LOST, dash="dotted", name="lost"),
        when(COMPONENTS, peak),
        when(words.REGRESSION, Rule(x=control("slope_angle"), color=_REGRESSION)),
        Rule(x=ANGLE, color="ink", dash="solid"),
        Points(ANGLE, 1 - SHARE, color=_LOST, size=3.5),
        Points(ANGLE, SHARE, color=_KEPT, size=5.5),
    ]
    x = Axis("angle of the trial axis (°)", (0, 180))
    y = Axis(when(CENTERED, "share of the variance", "share of the total"), (0, 1), scale="percent")
    return Chart(when(CENTERED, "Variance against angle", "Squares against angle"), x, y, marks,
                 sets="angle")  # fmt: skip


def geometry_scene(table: Table, start: dict[str, Any], most: int) -> GeometryScene:
    """The scene for the points of ``table``. Setting the traits in ``start`` brings them back."""
    names = when(control("turn") <= 0.5, table.feature_names, words.AXIS_NAMES)
    c, s = first = direction(start["_heading"])
    # The sine of the angle by which edits have turned PC1. It means nothing for all new data.
    sine = pick(control("axis"), 1) * c - pick(control("axis"), 0) * s
    same_data = pick(control("_frame"), 2).equals(start["_frame"][2])
    turned = when(same_data, when(sine * sine <= 1e-3, False, True), False)
    # It has no name, because a legend that grew under a drag would shrink the chart.
    before = when(turned, _across(first, "muted"))
    cloud, handles = _cloud(table, names, before)
    kept = when(FALL <= 0, None, 1)
    matrix = Grid(
        "C", when(CENTERED, "Covariance", "XᵀX / (n − 1)"), control("matrix"), names, names,
        format=words.FORMAT, shape="", heat=when(FALL <= 0, TOTAL),
        kept_rows=kept, kept_columns=kept,
    )  # fmt: skip
    page = Page(
        Box("row", [cloud, Box("column", [_bar(), _curve(), matrix], [1, 3, 0])], [3, 2]),
        tools=[
            Toggle("trial", "Trial axis"),
            Toggle("components", "Components"),
            Toggle("regression", "Regression line"),
            Toggle("centered", "Centering"),
            Select("view", "View", VIEWS, labels=[view.title() for view in VIEWS], buttons=True),
            Button(when(control("playing"), "Stop", "Play"), action="play"),
        ],
        sentence=words.sentence(table.feature_names, when(turned, start["_heading"] % 180)),
        formula=words.FORMULA,
        code=words.CODE,
    )
    return GeometryScene(
        "The geometry of PCA",
        page,
        controls=[
            Slider("angle", "Angle", 0, 180, readout=words.READOUT),
            Button(join("Turn to ", when(CENTERED, "PC1", "axis 1")), action="best"),
        ],
        height=740,
        part=told([note for note in table.notes if note not in table.role_notes]),
        start=later(list(start.items())),
        edits=[
            Button("Add outlier", action="outlier"),
            Button("Remove point", action="remove"),
            Button("Reset points", action="reset"),
        ],
        hint=words.hint(table),
        handles=handles,
        refusals=words.refusals(most),
        most=most,
    )
