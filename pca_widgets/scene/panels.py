"""A scene: all that a widget can show, described once for both painters.

Every field may be an `Expr`. ``frontend/scene.d.ts`` gives the same shapes, resolved.
"""

from dataclasses import KW_ONLY, dataclass
from functools import cache

from latex2mathml.converter import convert

from pca_widgets.scene.expressions import Value


@dataclass(frozen=True)
class Axis:
    """An axis from one of ``limits`` to the other. ``names`` label the positions 1, 2, 3, ..."""

    label: Value
    limits: Value
    _: KW_ONLY
    #: "linear", "log", "count" (whole numbers) or "percent" (fractions of 1).
    scale: Value = "linear"
    names: Value = None


@dataclass(frozen=True)
class Start:
    """Where an animation begins: points at ``point * scale + shift``, within other limits."""

    shift: Value
    scale: Value
    x_limits: Value
    y_limits: Value


@dataclass(frozen=True)
class Chart:
    """Marks on two axes. A click sets the slider ``sets`` to the x under the pointer."""

    title: Value
    x: Value
    y: Value
    marks: Value
    _: KW_ONLY
    equal: Value = False
    zoom: Value = False
    legend: Value = True
    sets: Value = None
    start: Value = None


@dataclass(frozen=True)
class Multiples:
    """Small charts in ``rows``, under one title and the legend of the first."""

    title: Value
    rows: Value


@dataclass(frozen=True)
class Grid:
    """A matrix of numbers with its names. ``key`` is how a `Source` refers to it."""

    key: str
    title: Value
    values: Value
    rows: Value
    columns: Value
    _: KW_ONLY
    #: ".2f", ".1%" or ".4g"; or a list, with one for each column.
    format: Value = ".4g"
    #: How many significant digits the values hold, counted from the largest in their column: 6 if
    #: they were rounded to float32 or worked out from such. None if they are exact.
    digits: Value = None
    #: An array with a size for each column, to count the digits from instead: that of the terms
    #: which were rounded, where they cancel or where an exact mean is added to them.
    reach: Value = None
    #: The shape in words, where that of ``values`` is not the whole story.
    shape: Value = None
    #: Shade the cells, most strongly at this magnitude.
    heat: Value = None
    kept_rows: Value = None
    kept_columns: Value = None
    #: The row of the data that each row is, and a word beside its name.
    ids: Value = None
    tags: Value = None
    #: The tags as a CSV file has them: their column's name, and a list of their exact texts.
    label: Value = None
    #: "rows" or "columns": the headers that flip a component's sign.
    flips: Value = None
    #: A `later` `Trace`, resolved with the cell as the controls "i" and "j".
    trace: Value = None
    #: The (row, column) that is first scrolled to, where the corner would show only zeros.
    corner: Value = None
    #: With a kernel, typing in a cell sends the action "edit".
    editable: Value = False


@dataclass(frozen=True)
class Gallery:
    """Pictures of ``shape`` (channels, height, width), one after another in ``values``.

    ``ends`` are the values at the two ends of ``palette``; None gives each picture its own, even
    about zero. Three channels are red, green and blue. Those after the first ``kept`` fade.
    """

    title: Value
    values: Value
    shape: Value
    _: KW_ONLY
    palette: Value
    ends: Value = None
    captions: Value = None
    columns: Value = None
    kept: Value = None
    ids: Value = None


@dataclass(frozen=True)
class Notes:
    """A list of sentences."""

    title: Value
    lines: Value


@dataclass(frozen=True)
class Box:
    """Panels in a "row" or a "column", sharing the space by ``weights``; 0 takes what it needs.

    Tables that are ``together`` scroll as one.
    """

    direction: Value
    panels: Value
    weights: Value = None
    together: Value = False


@dataclass(frozen=True)
class Number:
    """A number or a vector in a trace. A negative ``operand`` is put in parentheses.

    ``digits`` and ``reach``, here one number, are as in a `Grid`.
    """

    value: Value
    format: Value = ".4g"
    operand: Value = False
    digits: Value = None
    reach: Value = None


@dataclass(frozen=True)
class Sum:
    """A sum of ``count`` products in a trace; the vectors in ``factors`` hold its first terms."""

    factors: Value
    count: Value
    format: Value = ".4g"
    digits: Value = None


@dataclass(frozen=True)
class Source:
    """Cells that a traced number came from: each of ``row`` and ``column`` is one, or None for all.

    ``first`` keeps only so many along the axis that is None.
    """

    grid: Value
    row: Value = None
    column: Value = None
    first: Value = None


@dataclass(frozen=True)
class Trace:
    """A number's arithmetic: ``lines`` of texts, `Number` and `Sum`."""

    lines: Value
    sources: Value


@dataclass(frozen=True)
class Page:
    """One stage. While a number is traced, its sources stand in for the body's first panel."""

    body: Value
    _: KW_ONLY
    tools: Value = ()
    sentence: Value = ""
    formula: Value = None
    code: Value = None
    #: Small print after the sentence.
    hint: Value = None


@dataclass(frozen=True)
class Rows:
    """The rows of the data: ascending ``ids``, their ``names``, and a thumbnail on hover.

    ``thumbnail`` is a `later` `Gallery`, resolved with the row's place in ``ids`` as control "i".
    ``coloring`` is a `later` `Coloring` of these rows: those of a hidden group cannot be selected.
    """

    ids: Value
    names: Value = None
    thumbnail: Value = None
    coloring: Value = None


@dataclass(frozen=True)
class Scene:
    """A whole widget. ``wants`` is never drawn: it only makes the kernel send more."""

    title: Value
    page: Value
    _: KW_ONLY
    #: A `Select`, shown as tabs with Back and Next.
    tabs: Value = None
    controls: Value = ()
    #: Controls that stand beside the picked row and the selection.
    on_selection: Value = ()
    #: Which data this is, and what was done to it. It stands above every page.
    about: Value = None
    #: What part of the data is shown, where that is not all.
    part: Value = None
    #: In pixels, where the panels are side by side.
    height: int = 680
    rows: Value = None
    wants: Value = None


@cache
def formula(latex: str) -> str:
    """MathML for one of the views' own formulas. The browser trusts it: never pass user text."""
    return convert(latex, display="block")
