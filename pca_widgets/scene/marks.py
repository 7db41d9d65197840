"""What a chart is drawn from. A mark with no data is skipped.

A ``color`` is "#rrggbb" or a role that the painter takes from its theme: "ink", "muted", "faint",
"accent", "second", "third", "above" or "below". A mark with a ``name`` is in the legend.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from numpy.typing import NDArray

from pca_widgets.scene.expressions import Flag, Live, Node, Numbers, Text, Texts, Vector
from pca_widgets.scene.looks import Looks

type Marks = Sequence[Live[Mark] | None]


class Mark(Node):
    """Something that is drawn in a chart."""

    _: KW_ONLY
    name: Text | None = None
    opacity: Numbers = 1


class Coloring(Node):
    """A colour for each point: ``palette[codes]``.

    Groups have ``names``, one to a colour. A numeric column has its ``values`` instead, and the
    ``ends`` of its ramp; the last colour is then for missing values.
    """

    title: str
    #: An array; an expression only where the points change in the browser.
    codes: Any
    palette: Sequence[str]
    names: Sequence[str] | None = None
    values: NDArray[Any] | None = None
    ends: Sequence[float | str] | None = None


class Points(Mark):
    """Dots. With ``ids`` (ascending) they are rows of the data, and can be picked and lassoed.

    Rows that lie on one spot are drawn as one larger dot, with their number.
    """

    x: Numbers
    y: Numbers
    _: KW_ONLY
    color: Text = "accent"
    coloring: Live[Coloring] | None = None
    ids: Numbers | None = None
    #: "dot", "ring", "cross" or "plus".
    symbol: Text = "dot"
    size: Numbers | None = None
    #: What hovering each point says, where the points are not rows.
    tips: Texts | None = None
    #: From -1 (far) to 1 (near). Nearer points are larger and stronger, and lie on top.
    depth: Numbers | None = None
    looks: Live[Looks] | None = None


class Line(Mark):
    """A path through points, over an optional band from ``low`` to ``high``."""

    x: Numbers
    y: Numbers
    _: KW_ONLY
    color: Text = "accent"
    #: "solid", "dashed" or "dotted".
    dash: Text = "solid"
    dots: Flag = False
    low: Numbers | None = None
    high: Numbers | None = None


class Curves(Mark):
    """Each row of ``values`` as a thin line over ``x``. With ``ids`` they are rows of the data."""

    x: Numbers
    values: Numbers
    _: KW_ONLY
    color: Text = "accent"
    coloring: Live[Coloring] | None = None
    ids: Numbers | None = None


class Rule(Mark):
    """A line across the whole chart, at one ``x`` or one ``y``."""

    x: Numbers | None = None
    y: Numbers | None = None
    color: Text = "muted"
    dash: Text = "dashed"


class Segments(Mark):
    """Thin lines between pairs of points. With a ``coloring``, each hides with its group."""

    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    _: KW_ONLY
    color: Text = "muted"
    coloring: Live[Coloring] | None = None


class Arrows(Mark):
    """Arrows from ``origin`` to each point, with labels that keep clear of one another.

    Only ``most`` are drawn, those that reach farthest along either axis, and the chart says so.
    ``strength``, from 0 to 1, fades the weak ones.
    Arrows that move are ``steady``: each label stays at its tip, or is left out
    where it would cover another, and ``strength`` is simply how opaque they are.
    """

    x: Numbers
    y: Numbers
    labels: Texts
    _: KW_ONLY
    origin: Vector = (0, 0)
    color: Text = "ink"
    strength: Numbers | None = None
    most: Numbers = 12
    #: The last so many are dashed, and drawn whatever their length. Of those, the last ``bare``
    #: have only their labels, to name points.
    dashed: int = 0
    bare: int = 0
    steady: Flag = False
    #: More names of a table's rows or columns whose traces light these arrows.
    lit_by: Sequence[str] = ()


class Patches(Mark):
    """Parallelograms, each with a corner at (x, y) and the sides (ux, uy) and (vx, vy).

    With ``signs``, the positive ones are red and the negative ones blue, as in a heat map.
    """

    x: Numbers
    y: Numbers
    ux: Numbers
    uy: Numbers
    vx: Numbers
    vy: Numbers
    _: KW_ONLY
    color: Text = "accent"
    signs: Numbers | None = None
    #: How opaque the inside is.
    fill: Numbers = 0.2
    #: Written at the chart's upper or lower edge, clear of the data, with a line to the first one.
    label: Text | None = None


class Bars(Mark):
    """Bars at 1, 2, 3, ...; those after the first ``kept`` are greyed."""

    values: Vector
    _: KW_ONLY
    kept: Numbers | None = None
    horizontal: Flag = False
    color: Text = "accent"
    #: A number format, to write each value at its bar where there is room.
    format: Text | None = None
    rest_name: Text | None = None


class Ellipses(Mark):
    """The ellipse of each 2 x 2 covariance, ``radius`` standard deviations out.

    With a ``coloring`` there is one for each of its groups.
    """

    x: Numbers
    y: Numbers
    xx: Numbers
    xy: Numbers
    yy: Numbers
    _: KW_ONLY
    radius: Numbers = 2
    color: Text = "second"
    coloring: Live[Coloring] | None = None


class Cells(Mark):
    """A matrix as a heat map, cell (0, 0) at x = y = 1, with its values where they fit."""

    values: Numbers
    _: KW_ONLY
    palette: Texts
    ends: Vector
    format: Text = ".3g"
    #: The key of the table that has these numbers, whose cell a click traces.
    traces: Text | None = None
