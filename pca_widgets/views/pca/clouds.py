"""The rows as a cloud in the plane of two features."""

from dataclasses import replace

import numpy as np

from pca_widgets.core.pca.statistics import loadings
from pca_widgets.linalg.arrays import dense
from pca_widgets.scene.controls import Select
from pca_widgets.scene.expressions import Numbers, Numeric
from pca_widgets.scene.marks import Arrows, Ellipses, Mark, Points, Rule
from pca_widgets.scene.operations import head, join, pick, span
from pca_widgets.scene.panels import Axis, Chart, Start
from pca_widgets.views.pca.matrices import Feature, Matrices
from pca_widgets.views.pieces import ORIGIN, block_of

#: Ellipses and arrows reach this many standard deviations from the mean.
REACH = 2


def feature_menus(matrices: Matrices) -> list[Select]:
    """The menus that choose the two features."""
    return [
        Select(f"{side}_feature", label, matrices.block_names, sent=matrices.cloud_names)
        for side, label in (("x", "Across"), ("y", "Up"))
    ]


def rows(matrices: Matrices, x: Numbers, y: Numbers) -> Points:
    """The drawn rows, in their colours."""
    return Points(x, y, coloring=matrices.coloring, ids=matrices.ids)


def new_points(matrices: Matrices, x: Numbers, y: Numbers) -> Points:
    """The new rows, as crosses."""
    assert matrices.new_rows is not None
    names, count = matrices.new_rows.row_names, matrices.new_rows.values.shape[0]
    tips = [f"new row {i}" if names is None else str(names[i]) for i in range(count)]
    return Points(x, y, color="ink", symbol="cross", size=4.5, name="new rows", tips=tips)


def new_columns(matrices: Matrices) -> list[Numeric]:
    """The new rows' values of the two features; an empty list if there are no new rows."""
    if matrices.new_rows is None:
        return []
    new = np.asarray(dense(matrices.new_rows.values), dtype=float)[:, matrices.excerpt.features]
    return [pick(new, one.place, axis=1) for one in matrices.pair]


def raw_cloud(matrices: Matrices) -> Chart:
    """The data as it came, with its mean."""
    x, y = matrices.pair
    marks = [Rule(x=x.mean, name="mean"), Rule(y=y.mean), rows(matrices, x.values, y.values)]
    if new := new_columns(matrices):
        marks.append(new_points(matrices, *new))
    across, up = Axis(x.name, span(x.limits, *new[:1])), Axis(y.name, span(y.limits, *new[1:]))
    return Chart("Each row is a point", across, up, marks, zoom=True)


def _centered_axis(matrices: Matrices, feature: Feature, *new: Numbers) -> Axis:
    reach = pick(np.sqrt(np.diag(matrices.covariance)) * REACH * 1.12, feature.in_block)
    limits = span((feature.limits - feature.mean) / feature.scale, reach, -1 * reach, *new)
    how = "standardized" if matrices.result.standardize else "centered"
    return Axis(join(feature.name, f", {how}"), limits)


def _centered(matrices: Matrices, title: str, *marks: Mark) -> Chart:
    x, y = matrices.pair
    new = [
        (v - one.mean) / one.scale for v, one in zip(new_columns(matrices), (x, y), strict=False)
    ]
    crosses = new_points(matrices, *new) if new else None
    drawn = [*ORIGIN, rows(matrices, x.centered, y.centered), crosses, *marks]
    across, up = _centered_axis(matrices, x, *new[:1]), _centered_axis(matrices, y, *new[1:])
    return Chart(title, across, up, drawn, zoom=True)


def moving_cloud(matrices: Matrices) -> Chart:
    """The cloud on its way to the origin."""
    x, y = matrices.pair
    both = [span(one.limits, one.limits - one.mean) for one in (x, y)]
    start = Start([x.mean, y.mean], [x.scale, y.scale], *both)
    title = "To the origin, and rescaled" if matrices.result.standardize else "To the origin"
    return replace(_centered(matrices, title), start=start)


def _ellipse(matrices: Matrices, color: str, name: str | None = None) -> Ellipses:
    block = block_of(matrices.sent_covariance, *(one.in_block for one in matrices.pair))
    return Ellipses(0, 0, *block, radius=REACH, color=color, name=name)


def ellipse_cloud(matrices: Matrices) -> Chart:
    """The centered cloud in its covariance ellipse."""
    ellipse = _ellipse(matrices, "ink", f"{REACH} standard deviations")
    return _centered(matrices, "The covariance ellipse", ellipse)


def axes_cloud(matrices: Matrices) -> Chart:
    """The first eigenvectors as arrows, each as long as the spread along it."""
    count, reach = min(matrices.result.rank, matrices.depth, 3), matrices.roots * REACH
    x, y = (loadings(pick(matrices.vectors, one.place), reach) for one in matrices.pair)
    arrows = Arrows(head(x, count), head(y, count), matrices.components[:count])
    chart = _centered(matrices, "The eigenvectors", _ellipse(matrices, "faint"), arrows)
    return replace(chart, equal=True)
