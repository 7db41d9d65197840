"""What a chart is drawn from. Every field may be an `Expr`; a mark with no data is skipped.

A ``color`` is "#rrggbb" or a role that the painter takes from its theme: "ink", "muted", "faint",
"accent", "second" or "third". A mark with a ``name`` is in the legend.
"""

from dataclasses import KW_ONLY, dataclass

from pca_widgets.scene.expressions import Value


@dataclass(frozen=True)
class Coloring:
    """A colour for each point: ``palette[codes]``.

    Groups have ``names``, one to a colour. A numeric column has its ``values`` instead, and the
    ``ends`` of its ramp; the last colour is then for missing values.
    """

    title: Value
    codes: Value
    palette: Value
    names: Value = None
    values: Value = None
    ends: Value = None


@dataclass(frozen=True)
class Points:
    """Dots. With ``ids`` (ascending) they are rows of the data, and can be picked and lassoed."""

    x: Value
    y: Value
    _: KW_ONLY
    color: Value = "accent"
    coloring: Value = None
    ids: Value = None
    #: "dot", "ring" or "cross".
    symbol: Value = "dot"
    size: Value = None
    name: Value = None
    #: What hovering each point says, where the points are not rows.
    tips: Value = None


@dataclass(frozen=True)
class Line:
    """A path through points, over an optional band from ``low`` to ``high``."""

    x: Value
    y: Value
    _: KW_ONLY
    color: Value = "accent"
    #: "solid", "dashed" or "dotted".
    dash: Value = "solid"
    dots: Value = False
    low: Value = None
    high: Value = None
    name: Value = None


@dataclass(frozen=True)
class Rule:
    """A line across the whole chart, at one ``x`` or one ``y``."""

    _: KW_ONLY
    x: Value = None
    y: Value = None
    color: Value = "muted"
    dash: Value = "dashed"
    name: Value = None


@dataclass(frozen=True)
class Segments:
    """Thin lines between pairs of points. With a ``coloring``, each hides with its group."""

    x0: Value
    y0: Value
    x1: Value
    y1: Value
    _: KW_ONLY
    color: Value = "muted"
    coloring: Value = None
    name: Value = None


@dataclass(frozen=True)
class Arrows:
    """Arrows from ``origin`` to each point, with labels that keep clear of one another.

    Only the ``most`` longest are drawn, and the chart says so. ``strength``, from 0 to 1, fades
    the weak ones.
    """

    x: Value
    y: Value
    labels: Value
    _: KW_ONLY
    origin: Value = (0, 0)
    color: Value = "ink"
    strength: Value = None
    most: Value = 12


@dataclass(frozen=True)
class Bars:
    """Bars at 1, 2, 3, ...; those after the first ``kept`` are greyed."""

    values: Value
    _: KW_ONLY
    kept: Value = None
    horizontal: Value = False
    color: Value = "accent"
    #: A number format, to write each value at its bar where there is room.
    format: Value = None
    name: Value = None
    rest_name: Value = None


@dataclass(frozen=True)
class Ellipses:
    """The ellipse of each 2 x 2 covariance, ``radius`` standard deviations out.

    With a ``coloring`` there is one for each of its groups.
    """

    x: Value
    y: Value
    xx: Value
    xy: Value
    yy: Value
    _: KW_ONLY
    radius: Value = 2
    color: Value = "second"
    coloring: Value = None
    name: Value = None


@dataclass(frozen=True)
class Cells:
    """A matrix as a heat map, cell (0, 0) at x = y = 1, with its values where they fit."""

    values: Value
    _: KW_ONLY
    palette: Value
    ends: Value
    format: Value = ".3g"
    #: The key of the table that has these numbers, whose cell a click traces.
    traces: Value = None
