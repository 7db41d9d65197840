"""What the components mean: the biplot, the circle, contributions, and their tables."""

from functools import cached_property

import numpy as np

from pca_widgets.linalg.eigen import Floats
from pca_widgets.scene.expressions import (
    Value,
    choose,
    control,
    head,
    join,
    pick,
    span,
    stack,
    transpose,
    when,
)
from pca_widgets.scene.marks import Arrows, Bars, Ellipses, Rule
from pca_widgets.scene.panels import Axis, Chart, Grid
from pca_widgets.text.numbers import number
from pca_widgets.views.pca import clouds, scores
from pca_widgets.views.pca.matrices import K, Matrices
from pca_widgets.views.pca.options import TABLES
from pca_widgets.views.pca.tables import Tables

MOST_ARROWS = 15
#: The most bars in a widget's panel.
MOST_BARS = 15
#: In a biplot, an arrow is at most this long, beside rows of unit variance.
_LONGEST_ARROW = 2.5


def _divided(values: Floats) -> Floats:
    """1 / values, with 0 for 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)


class Interpretation:
    """The features' and the rows' part in each component."""

    def __init__(self, fit: Matrices, most_bars: int = MOST_BARS) -> None:
        self.fit, self.most_bars = fit, most_bars
        self.spreads = np.sqrt(fit.result.variances[fit.sample.features])
        self.loadings = fit.vectors * fit.roots
        self.correlations = transpose(transpose(self.loadings) * _divided(self.spreads))

    def loading(self, component: Value) -> Value:
        """Each feature's loading on one component."""
        return pick(self.fit.axes, component) * pick(self.fit.roots, component)

    @cached_property
    def _in_plane(self) -> tuple[Value, Value, Value]:
        """Each feature's correlation with the two components, and its cos² in their plane."""
        x, y = (self.loading(c) * _divided(self.spreads) for c in self.fit.plane)
        return x, y, when(K <= 1, x * x, x * x + y * y)

    def _two(self, chart: Chart) -> Value:
        """``chart``, or with one component its loadings, since there is no plane."""
        return when(K <= 1, self.loading_bars(0), chart)

    def biplot(self) -> Value:
        """Rows and features together, scaled so that angles approximate correlations."""
        fit = self.fit
        gain = float(f"{_LONGEST_ARROW / self.spreads.max():.2g}")
        roots = [pick(np.where(fit.roots > 0, fit.roots, 1), c) for c in fit.plane]
        tips = [self.loading(c) * gain for c in fit.plane]
        axes = [
            Axis(
                join(pick(fit.axis_names, c), ", score ÷ √λ"),
                span(scores.score_axis(fit, c).limits / root, tip * 1.25),
            )
            for c, root, tip in zip(fit.plane, roots, tips, strict=True)
        ]
        arrows = Arrows(tips[0], tips[1], fit.names, strength=self._in_plane[2], most=MOST_ARROWS)
        marks = [
            *clouds.ORIGIN,
            *scores.score_points(fit, *fit.plane, (roots[0], roots[1])),
            arrows,
        ]
        title = f"Covariance biplot, loadings × {number(gain)}"
        return self._two(Chart(title, axes[0], axes[1], marks, equal=True, zoom=True))

    def circle(self) -> Value:
        """Each feature's correlations with the two components, in the unit circle."""
        fit, (x, y, cos2) = self.fit, self._in_plane
        axes = [
            Axis(join("correlation with ", pick(fit.axis_names, c)), (-1.15, 1.15))
            for c in fit.plane
        ]
        rim = Ellipses(0, 0, 1, 0, 1, radius=1, color="faint")
        marks = [
            *clouds.ORIGIN,
            rim,
            Arrows(x, y, fit.names, color="accent", strength=cos2, most=MOST_ARROWS),
        ]
        return self._two(
            Chart("Correlation circle", axes[0], axes[1], marks, equal=True, zoom=True)
        )

    @cached_property
    def _strongest(self) -> tuple[Value, Floats]:
        """For each component the features with most weight, and their weights."""
        axes = self.fit.result.eigenvectors[:, : self.fit.depth].T
        order = _largest(np.abs(axes), self.most_bars)
        used, places = np.unique(order, return_inverse=True)
        names = [self.fit.result.table.feature_names[j] for j in used]
        return (names, places.reshape(order.shape)), np.take_along_axis(axes, order, 1)

    def _part(self, count: int) -> str:
        """What a chart's title says of the bars that it leaves out."""
        return f": top {self.most_bars} of {count:,}" if count > self.most_bars else ""

    def _feature_axis(self, component: Value) -> Axis:
        (names, places), weights = self._strongest
        return Axis("", (0.4, weights.shape[1] + 0.6), names=pick(names, pick(places, component)))

    def loading_bars(self, component: Value) -> Chart:
        """The strongest loadings of one component."""
        fit = self.fit
        values = pick(self._strongest[1], component) * pick(fit.signs * fit.roots, component)
        x = Axis("loading", span(values * 1.25, values * -0.1, pick(fit.roots, component) * 0.2))
        marks = [Bars(values, horizontal=True), clouds.ORIGIN[0]]
        return Chart(
            join("Loadings of ", pick(fit.components, component), self._part(fit.p)),
            x,
            self._feature_axis(component),
            marks,
        )

    def feature_bars(self, component: Value) -> Chart:
        """The features that contribute most to one component."""
        shares = pick(self._strongest[1] ** 2, component)
        return self._shares(
            "Features", component, shares, self._feature_axis(component), self.fit.p
        )

    def row_bars(self, component: Value) -> Chart:
        """The drawn rows that contribute most to one component."""
        fit, slot = self.fit, self.fit.slot(component)
        order = _largest(np.abs(fit.score_rows), self.most_bars)
        sums = fit.sample.result.singular_values[fit.scored] ** 2
        shares = np.take_along_axis(fit.score_rows, order, 1) ** 2 * _divided(sums)[:, None]
        used, places = np.unique(order, return_inverse=True)
        names = pick(
            fit.sample.row_names(fit.sample.drawn[used]), pick(places.reshape(order.shape), slot)
        )
        axis = Axis("", (0.4, order.shape[1] + 0.6), names=names)
        return self._shares("Rows", component, pick(shares, slot), axis, fit.n)

    def _shares(self, what: str, component: Value, shares: Value, y: Axis, count: int) -> Chart:
        even = Rule(x=1 / count, name="an even share", color="ink")
        x = Axis("contribution", span(0, shares * 1.3, 1.3 / count), scale="percent")
        title = join(f"{what} in ", pick(self.fit.components, component), self._part(count))
        return Chart(title, x, y, [even, Bars(shares, horizontal=True, format=".1%")])

    def plane_table(self) -> Grid:
        """How well the plane shows each feature."""
        fit = self.fit
        columns = [*(join("r with ", pick(fit.components, c)) for c in fit.plane), "cos²"]
        values = transpose(stack(*self._in_plane))
        return Grid(
            "plane",
            "In this plane",
            values,
            fit.names,
            columns,
            format=".3f",
            shape="",
            heat=1,
            digits=fit.digits,
        )

    def table(self, tables: Tables) -> Value:
        """The table that the trait ``table`` names."""
        fit = self.fit
        squares = fit.all_scores * fit.all_scores
        lengths = (((fit.sheet_rows - fit.result.mean) / fit.result.scale) ** 2).sum(axis=1)
        by_feature = {
            "loadings": (
                self.loadings,
                ".4g" if not fit.result.standardize else ".3f",
                fit.roots[0],
            ),
            "correlations": (self.correlations, ".3f", 1),
            "feature_cos2": (self.correlations * self.correlations, ".3f", 1),
            "feature_contributions": (fit.vectors * fit.vectors, ".1%", 1),
        }
        by_row = {
            "row_cos2": (transpose(transpose(squares) * _divided(lengths)), ".3f"),
            "row_contributions": (
                squares * _divided(fit.roots**2 * fit.result.divisor),
                ".2%" if fit.n < 2000 else ".4%",
            ),
        }
        grids = {
            name: Grid(
                name, TABLES[name], head(values, fit.k, axis=1), fit.names, fit.kept_names,
                format=spec, heat=heat, flips="columns", digits=fit.digits,
                shape=join(f"{tables.width} × ", K),
            )
            for name, (values, spec, heat) in by_feature.items()
        } | {
            name: tables.by_row(
                name, TABLES[name], head(values, fit.k, axis=1), fit.kept_names,
                format=spec, digits=fit.digits, shape=join(f"{tables.height} × ", K),
            )
            for name, (values, spec) in by_row.items()
        }  # fmt: skip
        return choose(grids, control("table"))

    def intervals(self, component: Value) -> Value:
        """The bootstrap intervals of one component's loadings, where they were asked for."""
        fit = self.fit
        if not fit.state["intervals"]:
            return None
        found, sign = fit.sample.bootstrap, pick(fit.signs, component)
        ratio = fit.roots[0] / np.sqrt(fit.sample.result.eigenvalues[0])
        low, high = (
            pick(end[fit.sample.features].T * ratio, component) * sign
            for end in (found.loadings_low, found.loadings_high)
        )
        ends = when(
            sign <= 0,
            stack(self.loading(component), high, low),
            stack(self.loading(component), low, high),
        )
        title = join("95% intervals of ", pick(fit.components, component))
        grid = Grid(
            "intervals",
            title,
            transpose(ends),
            fit.names,
            ["loading", "low", "high"],
            format=".3g",
            shape="",
        )
        return when(control("intervals"), when(component <= found.loadings_low.shape[1] - 1, grid))


def _largest(sizes: Floats, most: int) -> np.ndarray:
    """The places of each row's largest entries, in descending order."""
    count = min(most, sizes.shape[1])
    top = np.sort(np.argpartition(sizes, -count, axis=1)[:, -count:], axis=1)
    order = np.argsort(-np.take_along_axis(sizes, top, 1), axis=1, kind="stable")
    return np.take_along_axis(top, order, 1)
