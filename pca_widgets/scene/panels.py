"""A scene: all that a widget can show, described once for both painters.

``frontend/scene.d.ts`` gives the same shapes, resolved.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cache
from string.templatelib import Template

from latex2mathml.converter import convert

from pca_widgets.scene.controls import Controls, Select
from pca_widgets.scene.expressions import Flag, Live, Node, Numbers, Text, Texts, Vector
from pca_widgets.scene.marks import Coloring, Marks
from pca_widgets.scene.operations import pieces_of

type Panels = Sequence[Live[Panel] | None]


class Panel(Node):
    """A rectangle of a page."""


class Axis(Node):
    """An axis from one of ``limits`` to the other. ``names`` label the positions 1, 2, 3, ..."""

    label: Text
    limits: Vector
    _: KW_ONLY
    #: "linear", "log", "count" (whole numbers) or "percent" (fractions of 1).
    scale: Text = "linear"
    names: Texts | None = None


class Start(Node):
    """Where an animation begins: points at ``point * scale + shift``, within other limits."""

    shift: Vector
    scale: Vector
    x_limits: Vector
    y_limits: Vector


class Chart(Panel):
    """Marks on two axes. A click sets the slider ``sets`` to the x under the pointer."""

    title: Text
    x: Live[Axis]
    y: Live[Axis]
    marks: Marks
    _: KW_ONLY
    equal: Flag = False
    zoom: Flag = False
    legend: Flag = True
    sets: Text | None = None
    start: Start | None = None


class Multiples(Panel):
    """Small charts in ``rows``, under one title and the legend of the first."""

    title: Text
    rows: Sequence[Sequence[Chart]]


class Grid(Panel):
    """A matrix of numbers with its names. ``key`` is how a `SourceCells` refers to it."""

    key: str
    title: Text
    values: Numbers
    rows: Texts
    columns: Texts
    _: KW_ONLY
    #: ".2f", ".1%" or ".4g"; or a list, with one for each column.
    format: Text | Texts = ".4g"
    #: How many significant digits the values hold, counted from the largest in their column: 6 if
    #: they were rounded to float32 or worked out from such. None if they are exact.
    digits: Numbers | None = None
    #: For each column, the size to count ``digits`` from instead. A residual needs it: it is the
    #: small difference of large rounded terms, so its own size would promise too many digits.
    reach: Numbers | None = None
    #: What to print as its shape, such as "500 of 60,000 × 4". By default, that of ``values``.
    shape: Text | None = None
    #: Shade the cells, most strongly at this magnitude.
    heat: Numbers | None = None
    kept_rows: Numbers | None = None
    kept_columns: Numbers | None = None
    #: The row of the data that each row is, and a word beside its name.
    ids: Numbers | None = None
    tags: Texts | None = None
    #: The tags as a CSV file has them: their column's name, and a list of their exact texts.
    label: tuple[str, Sequence[str]] | None = None
    #: "rows" or "columns": the headers that flip a component's sign.
    flips: Text | None = None
    #: A `later` `Trace`, resolved with the cell as the controls "i" and "j".
    trace: Live[Trace] | None = None
    #: The (row, column) that is first scrolled to, where the corner would show only zeros.
    corner: Vector | None = None
    #: With a kernel, typing in a cell sends the action "edit".
    editable: Flag = False


class Gallery(Panel):
    """Pictures of ``shape`` (channels, height, width), one after another in ``values``.

    ``ends`` are the values at the two ends of ``palette``; None gives each picture its own, even
    about zero. Three channels are red, green and blue.
    """

    title: Text
    values: Numbers
    shape: Vector
    _: KW_ONLY
    palette: Texts
    ends: Vector | None = None
    captions: Texts | None = None
    columns: Numbers | None = None
    ids: Numbers | None = None


class Notes(Panel):
    """A list of sentences."""

    title: Text
    lines: Texts


class Box(Panel):
    """Panels in a "row" or a "column", sharing the space by ``weights``; 0 takes what it needs.

    Tables that are ``together`` scroll as one.
    """

    direction: Text
    panels: Panels
    weights: Sequence[float] | None = None
    together: Flag = False


class Number(Node):
    """A number or a vector in a trace. A negative ``operand`` is put in parentheses.

    ``digits`` and ``reach``, here one number, are as in a `Grid`.
    """

    value: Numbers
    format: Text = ".4g"
    operand: Flag = False
    digits: Numbers | None = None
    reach: Numbers | None = None


class Sum(Node):
    """A sum of ``count`` products in a trace; the vectors in ``factors`` hold its first terms."""

    factors: Sequence[Numbers]
    count: Numbers
    format: Text = ".4g"
    digits: Numbers | None = None


class SourceCells(Node):
    """Cells that a traced number came from: each of ``row`` and ``column`` is one, or None for all.

    ``first`` keeps only so many along the axis that is None.
    """

    grid: Grid
    row: Numbers | None = None
    column: Numbers | None = None
    first: Numbers | None = None


class Trace(Node):
    """A number's arithmetic: ``lines`` of texts, `Number` and `Sum`."""

    lines: Sequence[Live[Sequence[Text | Number | Sum]]]
    sources: Sequence[Live[SourceCells]]

    @staticmethod
    def of(*lines: Template, sources: Sequence[Live[SourceCells]] = ()) -> Trace:
        """A trace whose lines are t-strings, with a text, `Number` or `Sum` in each field."""
        return Trace([pieces_of(line) for line in lines], sources)


class Page(Node):
    """One stage. While a number is traced, its sources replace the body's first panel."""

    body: Box
    _: KW_ONLY
    tools: Controls = ()
    sentence: Text = ""
    formula: Text | None = None
    code: Text | None = None
    #: Small print after the sentence.
    hint: Text | None = None


class Rows(Node):
    """The rows of the data: ascending ``ids``, their ``names``, and a thumbnail on hover.

    ``thumbnail`` is a `later` `Gallery`, resolved with the row's place in ``ids`` as control "i".
    ``coloring`` is a `later` `Coloring` of these rows: those of a hidden group cannot be selected.
    """

    ids: Numbers
    names: Texts | None = None
    thumbnail: Live[Gallery] | None = None
    coloring: Live[Coloring] | None = None


class Scene(Node):
    """A whole widget.

    ``wants`` is never drawn. When it cannot be resolved, the kernel builds a new scene.
    """

    title: str
    page: Live[Page]
    _: KW_ONLY
    #: A `Select`, shown as tabs with Back and Next.
    tabs: Select | None = None
    controls: Controls = ()
    #: Controls that stand beside the picked row and the selection.
    on_selection: Controls = ()
    #: Which data this is, and what was done to it. It stands above every page.
    about: Text | None = None
    #: What part of the data is shown, where that is not all.
    part: Text | None = None
    #: In pixels, where the panels are side by side.
    height: int = 680
    rows: Rows | None = None
    wants: object = None


@cache
def formula(latex: str) -> str:
    """MathML for one of the views' own formulas. The browser trusts it: never pass user text."""
    return convert(latex, display="block")
