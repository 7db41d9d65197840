"""The stage Reconstruct: back to the original units, and what is left over."""

from dataclasses import replace

import numpy as np

from pca_widgets.codegen.pca import READING_LINES
from pca_widgets.core.outliers import distances_by_count, limits
from pca_widgets.linalg.eigen import Floats
from pca_widgets.scene.arrays import FLOAT32_DIGITS, slim
from pca_widgets.scene.controls import Find
from pca_widgets.scene.expressions import (
    Value,
    choose,
    constant,
    join,
    pick,
    product,
    span,
    stack,
    transpose,
    when,
)
from pca_widgets.scene.marks import Coloring, Line, Points, Rule, Segments
from pca_widgets.scene.panels import Axis, Box, Chart, Grid, Page, formula
from pca_widgets.text.numbers import number, percent
from pca_widgets.text.phrases import counted
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.choose import component_axis
from pca_widgets.views.pca.matrices import K, Matrices
from pca_widgets.views.pca.options import one_view
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.project import color_menu
from pca_widgets.views.pca.tables import Tables

_MOST_SEGMENTS = 2000


def errors(fit: Matrices) -> Floats:
    """The root mean square of the residual's cells, in original units, for k = 1 to m."""
    result = fit.result
    squares = np.einsum("ij,ij,i->j", result.eigenvectors, result.eigenvectors, result.scale**2)
    lost = np.cumsum((squares * result.eigenvalues)[::-1])[::-1]
    typical: Floats = np.sqrt(np.append(lost[1:], 0) * result.divisor / (fit.n * fit.p))
    return typical


def error_curve(fit: Matrices) -> Chart:
    """The error against k."""
    values = errors(fit)
    marks = [
        Line(np.arange(1, fit.m + 1), values, dots=True),
        Points(K, pick(values, K - 1), color="second", size=5.5),
    ]
    x, y = component_axis(fit.m, "components kept"), Axis("RMS error", (0, values[0] * 1.1 or 1))
    return Chart("Error of a cell, in original units", x, y, marks, sets="n_components")


def compared(fit: Matrices) -> Chart:
    """The rows of the tables and their reconstructions, in the plane of two features."""
    (x, y), complete = fit.pair, fit.sample.complete
    places = np.searchsorted(fit.sample.drawn, fit.sheet)

    all_drawn = np.isin(fit.sheet, fit.sample.drawn).all()

    def of_sheet(coloring: Coloring) -> Coloring:
        return (
            coloring if complete else replace(coloring, codes=coloring.codes[places], values=None)
        )

    def greyed(coloring: Coloring) -> Coloring | None:
        """The groups alone, so that a ring hides with its row."""
        grey = ["muted"] * len(coloring.palette)
        return replace(of_sheet(coloring), palette=grey) if coloring.names else None

    colors, groups = (fit.by_color(make) if all_drawn else None for make in (of_sheet, greyed))
    old = [pick(fit.data, one.place, axis=1) for one in (x, y)]
    new = [pick(fit.reconstruction, one.place, axis=1) for one in (x, y)]
    crosses = clouds.new_columns(fit)
    few, ids = len(fit.sheet) <= _MOST_SEGMENTS, fit.sheet_ids
    marks = [
        Segments(*old, *new, color="faint", coloring=groups) if few else None,
        Points(*old, color="muted", coloring=groups, ids=ids, symbol="ring", name="original"),
        Points(*new, ids=ids, coloring=colors, name="reconstruction"),
        clouds.new_points(fit, *crosses) if crosses else None,
    ]
    title = "Original and reconstruction" + f", {len(fit.sheet):,} sampled rows" * (not complete)
    across = Axis(x.name, span(x.limits, new[0], *crosses[:1]))
    up = Axis(y.name, span(y.limits, new[1], *crosses[1:]))
    # With two features in like units, equal aspect shows each row dropping straight onto PC1.
    square = (
        fit.p == 2
        and not fit.result.standardize
        and fit.result.std.max() < 8 * fit.result.std.min()
    )
    return Chart(title, across, up, marks, equal=square, zoom=True)


class Distances:
    """Hotelling's T² and the residual of the drawn rows, for each k that is sent."""

    def __init__(self, fit: Matrices) -> None:
        self.fit, sample = fit, fit.sample
        count, gain = sample.scored, fit.factor**2
        values = sample.result.eigenvalues[:count] * (sample.result.divisor / fit.result.divisor)
        weights = np.divide(1, values, out=np.zeros(count), where=values > 0)
        t2 = product(weights, fit.squares, K)
        residual = product(np.full(count, gain), fit.squares, count, K)
        if fit.remainder is not None:
            residual = residual + constant(fit.remainder) * gain
        sent: dict[int, Value] = dict.fromkeys(range(1, count + 1), (t2, residual))
        k = fit.state["n_components"]
        if k > count and fit.state["view"] == "outliers":
            found = fit.result.outliers(k)
            sent[k] = slim(found.t2[sample.drawn]), slim(found.residual[sample.drawn])
        self.t2, self.residual = (pick(choose(sent, K), i) for i in (0, 1))
        self.new: list[Value] = []
        if fit.new_rows is not None:
            both = distances_by_count(fit.result, fit.new_rows.values, max(sent))
            self.new = [pick(slim(one), K - 1) for one in both]
        self.limits = choose({one: list(limits(fit.result, one)) for one in sent}, K)

    def chart(self) -> Chart:
        """One distance against the other, with their limits."""
        t2_limit, residual_limit = pick(self.limits, 0), pick(self.limits, 1)
        marks = [
            Rule(
                x=t2_limit, color="second", name="95% limits" + " of fitted rows" * bool(self.new)
            ),
            Rule(y=residual_limit, color="second"),
            clouds.rows(self.fit, self.t2, self.residual),
            clouds.new_points(self.fit, *self.new) if self.new else None,
        ]
        x = Axis(
            "Hotelling's T²: far out within the kept axes",
            _from_zero(self.t2, t2_limit, *self.new[:1]),
        )
        y = Axis(
            "residual: squared distance to them",
            _from_zero(self.residual, residual_limit, *self.new[1:]),
        )
        return Chart(join("Outliers at k = ", K), x, y, marks, zoom=True)

    def table(self, tables: Tables) -> Grid:
        """The two distances of the rows in the tables."""
        fit = self.fit
        places = np.searchsorted(fit.sample.drawn, fit.sheet[np.isin(fit.sheet, fit.sample.drawn)])
        values = transpose(stack(pick(self.t2, places), pick(self.residual, places)))
        rows = fit.sample.drawn[places]
        return Grid(
            "distances", "Distances", values, fit.sample.row_names(rows), ["T²", "residual"],
            ids=fit.sample.ids[places], shape=f"{tables.height} × 2", format=".3g",
            digits=fit.digits if fit.sample.complete else FLOAT32_DIGITS,
        )  # fmt: skip


def _from_zero(*values: Value) -> Value:
    top = pick(span(*values), 1)
    return stack(-0.03, 1.07) * when(top <= 0, 1, top)


def reconstruct_stage(fit: Matrices, tables: Tables, pictures: Pictures | None, code: str) -> Value:
    """Original beside reconstruction, the error, and the rows that fit worst."""
    sentences = [
        f"{counted(k, 'component')} rebuild{'s' * (k == 1)} the data exactly."
        if k >= fit.result.rank
        else f"From {counted(k, 'component')}, a cell is typically off by {number(error, '.3g')}. "
        f"The residual is the {percent(1 - share)} of the variance that was discarded."
        for k, (error, share) in enumerate(zip(errors(fit), fit.cumulative, strict=True), 1)
    ]
    curve = error_curve(fit)
    numbers = Box("column", [tables.data, tables.reconstruction, tables.residual], together=True)
    latex = (
        r"\hat{X} = (T \, W) \, s + \bar{x}"
        if fit.result.standardize
        else r"\hat{X} = T \, W + \bar{x}"
    )
    page = Page(
        Box("row", [Box("column", [compared(fit), curve], [7, 4]), numbers]),
        tools=clouds.feature_menus(fit),
        sentence=pick(sentences, K - 1),
        formula=formula(latex),
        code=code,
    )
    beside = Box("column", [curve, tables.reconstruction])
    gallery = pictures and replace(
        page, body=Box("row", [pictures.rebuilt(), beside], [5, 3]), tools=[]
    )
    distances = Distances(fit)
    outliers = Page(
        Box("row", [distances.chart(), distances.table(tables)], [3, 2]),
        tools=[color_menu(fit), Find("Find a row")],
        sentence="A row to the right is extreme along the kept axes. A row near the top does not "
        "fit them, and its reconstruction is poor. In normal data, one row in twenty is past each "
        "limit.",
        formula=formula(
            r"T^2 = \sum_{j \le k} \frac{t_j^2}{\lambda_j} \qquad "
            r"\text{residual} = \sum_{j > k} t_j^2"
        ),
        code=READING_LINES["outliers"],
    )
    return one_view({"pictures": gallery, "compare": page, "outliers": outliers})
