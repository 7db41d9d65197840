"""The stage Reconstruct: back to the original units, and what is left over."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from pca_widgets.codegen.pca import INTERPRETATION_LINES
from pca_widgets.core.outliers import distances_by_count
from pca_widgets.core.pca.derived import rms_errors
from pca_widgets.core.pca.limits import limits, new_row_limits
from pca_widgets.core.pca.statistics import discarded, hotelling
from pca_widgets.scene.arrays import slim
from pca_widgets.scene.controls import Find
from pca_widgets.scene.expressions import Live, Numbers, Numeric, Text
from pca_widgets.scene.marks import Line, Rule
from pca_widgets.scene.operations import (
    choose,
    control,
    join,
    pick,
    product,
    span,
    stack,
    when,
)
from pca_widgets.scene.panels import Axis, Box, Chart, Page, Panels, formula
from pca_widgets.scene.tables import Grid
from pca_widgets.text.numbers import number, percent
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.analysis.causes import causes, new_distances
from pca_widgets.views.pca.analysis.curves import curves_of
from pca_widgets.views.pca.choose import find_all
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.meaning_tables import distances_table
from pca_widgets.views.pca.options import DETAILS, beside, detail, one_view
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.project import color_menu
from pca_widgets.views.pca.tabled_fit import K
from pca_widgets.views.pca.tables import Tables
from pca_widgets.views.pieces import count_axis, dot_at

_MOST_LIMITS = 6


def error_curve(matrices: Matrices) -> Chart:
    """The error against k."""
    values = rms_errors(matrices.result)
    marks = [Line(np.arange(1, matrices.found + 1), values, dots=True), dot_at(K, values)]
    x, y = (
        count_axis("components kept", matrices.found),
        Axis("RMS error", (0, values[0] * 1.1 or 1)),
    )
    return Chart("Error of a cell, in original units", x, y, marks, sets="n_components")


class Distances:
    """Hotelling's T² and the residual of the drawn rows, for each k that is sent."""

    def __init__(self, matrices: Matrices) -> None:
        self.matrices, excerpt = matrices, matrices.excerpt
        count, gain = excerpt.scored, matrices.factor**2
        # The squares are in the excerpt's convention, and ``gain`` turns them into this one.
        t2 = hotelling(
            matrices.squares, matrices.result.explained_variance[:count] / gain, K, product
        )
        residual = discarded(matrices.squares, count, K, product)
        if matrices.remainder is not None:
            residual = residual + matrices.remainder
        both: list[Numbers] = [t2, residual * gain]
        sent: dict[int, list[Numbers]] = dict.fromkeys(range(1, count + 1), both)
        k = matrices.state["n_components"]
        if k > count and matrices.state["view"] == "outliers":
            found = matrices.result.outliers(k)
            sent[k] = [slim(found.t2[excerpt.drawn]), slim(found.residual[excerpt.drawn])]
        self.t2, self.residual = (pick(choose(sent, K), i) for i in (0, 1))
        self.new: list[Numeric] = []
        if matrices.new_rows is not None:
            new = distances_by_count(matrices.result, matrices.new_rows.values, max(sent))
            self.new = [pick(slim(one), K - 1) for one in new]
        # The site's Python has no SciPy, so there the distances are drawn without their limits.
        self.limited = find_spec("scipy") is not None and not excerpt.is_partial
        ends: dict[int, Any] = {
            one: list(limits(matrices.result, one)) if self.limited else [0, 0] for one in sent
        }
        self.limits: Numeric = choose(ends, K)
        #: The wider limits that hold for new rows. They take a pass each, so few are sent.
        self.new_limits: Numeric | None = None
        self.widest = self.limits
        if self.new and self.limited:
            some = [one for one in sent if one == k or (excerpt.small and one <= _MOST_LIMITS)]
            some = [one for one in some if one + 3 <= matrices.result.effective_samples]
            ends = {one: list(new_row_limits(matrices.result, one)) for one in some}
            self.new_limits, self.widest = choose(ends, K, None), choose(ends, K, self.limits)

    def chart(self) -> Chart:
        """One distance against the other, with their limits."""
        t2_limit, residual_limit = pick(self.limits, 0), pick(self.limits, 1)
        name = "95% limits" + " of fitted rows" * bool(self.new)
        marks = [
            Rule(x=t2_limit, color="second", name=name) if self.limited else None,
            Rule(y=residual_limit, color="second") if self.limited else None,
            clouds.rows(self.matrices, self.t2, self.residual),
            clouds.new_points(self.matrices, *self.new) if self.new else None,
        ]
        wider = [pick(self.widest, i) for i in (0, 1)]
        if self.new_limits is not None:
            style = Rule(color="ink", dash="dotted")
            marks[2:2] = [
                replace(style, x=pick(self.new_limits, 0), name="95% limits of new rows"),
                replace(style, y=pick(self.new_limits, 1)),
            ]
        across = _from_zero(self.t2, t2_limit, wider[0], *self.new[:1])
        up = _from_zero(self.residual, residual_limit, wider[1], *self.new[1:])
        x = Axis("Hotelling's T²: far out within the kept axes", across)
        y = Axis("residual: squared distance to them", up)
        return Chart(join("Outliers at k = ", K), x, y, marks, zoom=True)


def _from_zero(*values: Numbers) -> Numeric:
    top = pick(span(*values), 1)
    return stack(-0.03, 1.07) * when(top <= 0, 1, top)


def _about_error(matrices: Matrices) -> Text:
    """How far off the reconstruction is."""
    k = matrices.at_hand
    count = when(k <= 1, "1 component", join(k, " components"))
    error = pick([number(one, ".3g") for one in rms_errors(matrices.result)], k - 1)
    lost = pick([percent(1 - share) for share in matrices.cumulative], k - 1)
    return when(
        k >= matrices.excerpt.rank,
        join(count, when(k <= 1, " rebuilds", " rebuild"), " the data exactly."),
        join(
            t"From {count}, a cell is typically off by {error}. "
            t"The residual is the {lost} of the variance that was discarded."
        ),
    )


def reconstruct_stage(
    matrices: Matrices, tables: Tables, pictures: Pictures | None, cloud: Live[Chart], code: str
) -> Live[Page]:
    """Original beside reconstruction, the error, and the rows that fit worst."""
    curve = error_curve(matrices)
    tabled: Panels = [detail(tables.data), tables.reconstruction, detail(tables.residual)]
    numbers = Box("column", tabled, together=True)
    rebuilt = r"(T \, W) \, s" if matrices.result.standardize else r"T \, W"
    page = Page(
        beside(cloud, when(DETAILS, None, curve), numbers, weights=[2, 3]),
        why="Going back from the scores shows what the dropped axes held, row by row.",
        tools=clouds.feature_menus(matrices),
        sentence=_about_error(matrices),
        formula=formula(rf"\hat{{X}} = {rebuilt} + \bar{{x}}"),
        code=code,
    )
    body = beside(pictures.rebuilt(), curve, tables.reconstruction) if pictures else None
    gallery = replace(page, body=body, tools=[]) if body else None
    distances = Distances(matrices)
    table = distances_table(tables, distances.t2, distances.residual)
    judged: Numeric = choose({None: distances.widest}, control("row"), distances.limits)
    behind = causes(matrices, judged, distances.new)
    # Until a fitted row is picked, the new ones are what the user came to see.
    listed: Live[Grid] = table
    if distances.new:
        listed = choose({None: new_distances(tables, *distances.new)}, control("row"), table)
    outliers = Page(
        beside(distances.chart(), behind, listed),
        why="A row that is extreme, or that the kept axes cannot rebuild, deserves a second look.",
        tools=[color_menu(matrices), Find("Find a row"), find_all(matrices)],
        sentence="A row to the right is extreme along the kept axes. A row near the top does not "
        "fit them, and its reconstruction is poor. "
        + (
            "In normal data, one row in twenty is past each limit."
            if distances.limited
            else "The 95% limits need every component."
            if matrices.excerpt.is_partial
            else "The 95% limits need SciPy, so they need Jupyter."
        ),
        formula=formula(
            r"T^2 = \sum_{j \le k} \frac{t_j^2}{\lambda_j} \qquad "
            r"\text{residual} = \sum_{j > k} t_j^2"
        ),
        code=INTERPRETATION_LINES["outliers"],
        hint="Click a row to see the features behind it.",
    )
    hint = when(matrices.excerpt.rank <= K, "Lower Components to see what is lost.")
    compare = replace(page, moves=True, hint=hint)
    shapes = None
    if curves := curves_of(matrices):
        both = Box("column", [curves.reconstruction(), curves.residuals()])
        shapes = replace(
            page,
            body=beside(both, when(DETAILS, None, curve), numbers, weights=[2, 3]),
            tools=[Find("Find a row")],
            hint="Click a residual to see its row.",
        )
    return one_view(
        {"pictures": gallery, "curves": shapes, "compare": compare, "outliers": outliers}
    )
