"""Charts of the rows in the plane of two components."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from pca_widgets.core.pca.ellipses import FEWEST_ROWS, LEVEL
from pca_widgets.scene.arrays import padded, slim
from pca_widgets.scene.expressions import Value, choose, constant, control, pick, span, when
from pca_widgets.scene.marks import Coloring, Ellipses
from pca_widgets.scene.panels import Axis, Chart, Multiples
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.matrices import K, Matrices

#: The most covariances of groups that are sent.
_MOST_MOMENTS = 60_000
#: Two components are drawn at equal aspect if their spreads are within this factor.
_MOST_UNEQUAL = 8
_NO_ELLIPSES = [None, 0, 0]


def score_axis(fit: Matrices, component: Value) -> Axis:
    """A component's axis, wide enough for its scores."""
    limits = pick(fit.score_limits, fit.slot(component)) * fit.stretch(component)
    return Axis(pick(fit.axis_names, component), limits)


def score_points(
    fit: Matrices, x: Value, y: Value, scale: tuple[Value, Value] = (1, 1)
) -> list[Value]:
    """The rows and any new rows on two components, each divided by its ``scale``."""
    marks: list[Value] = [clouds.rows(fit, fit.score(x) / scale[0], fit.score(y) / scale[1])]
    if fit.new_scores is not None:
        new = slim(fit.new_scores) * fit.signs
        marks.append(
            clouds.new_points(fit, pick(new, x, axis=1) / scale[0], pick(new, y, axis=1) / scale[1])
        )
    return marks


def _ellipses(fit: Matrices, coloring: Coloring, x: Value, y: Value) -> Value:
    """The groups' ellipses, and how far they reach across and up."""
    if coloring.names is None:
        return _NO_ELLIPSES
    groups = len(coloring.names)
    # A table of every pair would be large, so only those asked for join the first ones.
    asked = [
        fit.scored.index(c)
        for side in "xy"
        if (c := fit.state[f"{side}_component"] - 1) in fit.scored
    ]
    budget = _MOST_MOMENTS // len(fit.color_names)
    places = sorted({*range(min(len(fit.scored), int(np.sqrt(budget / groups)))), *asked})
    means, covariances = fit.sample.group_ellipses(
        coloring, [fit.scored[place] for place in places]
    )
    a, b = (choose({fit.scored[place]: i for i, place in enumerate(places)}, c) for c in (x, y))
    sx, sy = fit.stretch(x), fit.stretch(y)
    xx, xy, yy = (pick(pick(covariances, i), j) for i, j in ((a, a), (a, b), (b, b)))
    centers = pick(means, a) * sx, pick(means, b) * sy
    reach, middles = np.sqrt(np.einsum("ccg->cg", covariances)), np.nan_to_num(means)
    ends = padded((middles - reach).min(axis=1), (middles + reach).max(axis=1), 0.02)
    few = f" (from {FEWEST_ROWS} rows)" if np.isnan(means).any() else ""
    mark = Ellipses(
        *centers, xx * (sx * sx), xy * (sx * sy), yy * (sy * sy), radius=1,
        color="muted", coloring=coloring, name=f"{LEVEL:.0%} of new rows{few}",
    )  # fmt: skip
    return [mark, pick(ends, a) * sx, pick(ends, b) * sy]


def _strip(fit: Matrices) -> Chart:
    """One component, with a lane for each group."""
    jitter = constant(fit.sample.jitter) / 400

    def lanes(coloring: Coloring | None) -> list[Value]:
        if coloring is None or coloring.names is None:
            return [jitter + 1, Axis("", (0, 2), names=["all rows"]), 0.3]
        axis = Axis("", (0.4, len(coloring.names) + 0.6), names=coloring.names)
        return [jitter + coloring.codes + 1, axis, 0.5]

    chosen = fit.by_color(lanes, lanes(None))
    marks = [clouds.ORIGIN[0], clouds.rows(fit, fit.score(0), pick(chosen, 0))]
    if fit.new_scores is not None:
        new = fit.new_scores[:, 0] * pick(fit.signs, 0)
        marks.append(clouds.new_points(fit, new, np.zeros(len(fit.new_scores)) + pick(chosen, 2)))
    return Chart(
        "Each row is now one number", score_axis(fit, 0), pick(chosen, 1), marks, zoom=True
    )


def scores(fit: Matrices) -> Value:
    """The scores on the two chosen components; a strip plot if only one is kept."""
    x, y = fit.plane
    by_color = fit.by_color(lambda coloring: _ellipses(fit, coloring, x, y), _NO_ELLIPSES)
    ellipses = when(control("ellipses"), by_color, _NO_ELLIPSES)
    marks = [*clouds.ORIGIN, *score_points(fit, x, y), pick(ellipses, 0)]
    axes = [score_axis(fit, c) for c in (x, y)]
    axes = [
        replace(one, limits=span(one.limits, pick(ellipses, i))) for i, one in enumerate(axes, 1)
    ]
    # At equal aspect distances are true, but a far smaller component would be a flat line.
    across, up = pick(fit.roots, x), pick(fit.roots, y)
    alike = when(across <= up * _MOST_UNEQUAL, up <= across * _MOST_UNEQUAL, False)
    title = when(alike, "Scores", "Scores, each axis on its own scale")
    plane = Chart(
        title,
        axes[0],
        axes[1],
        marks,
        equal=alike,
        zoom=True,
    )
    return when(K <= 1, _strip(fit), plane)


def pairs(fit: Matrices) -> Multiples | None:
    """Every pair of the first few components."""
    count = min(fit.sample.scored, fit.result.rank, 4)
    if count < 3:
        return None
    charts = [
        Chart("", score_axis(fit, x), score_axis(fit, y), score_points(fit, x, y), legend=False)
        for x, y in combinations(range(count), 2)
    ]
    return Multiples(
        f"Every pair of the first {count} components", [charts[:3], charts[3:]][: count - 2]
    )
