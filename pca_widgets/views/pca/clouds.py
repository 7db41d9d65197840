"""The rows as a cloud in the plane of two features."""

from typing import Any

import numpy as np

from pca_widgets.linalg.arrays import dense
from pca_widgets.scene.controls import Select
from pca_widgets.scene.expressions import Value, head, join, pick, span
from pca_widgets.scene.marks import Arrows, Ellipses, Points, Rule
from pca_widgets.scene.panels import Axis, Chart, Start
from pca_widgets.views.pca.matrices import Feature, Matrices

#: Ellipses and arrows reach this many standard deviations from the mean.
REACH = 2
ORIGIN = [Rule(x=0, color="faint", dash="solid"), Rule(y=0, color="faint", dash="solid")]


def feature_menus(fit: Matrices) -> list[Select]:
    """The menus that choose the two features."""
    return [
        Select(f"{side}_feature", label, fit.block_names, sent=fit.cloud_names)
        for side, label in (("x", "Across"), ("y", "Up"))
    ]


def rows(fit: Matrices, x: Value, y: Value) -> Points:
    """The drawn rows, in their colours."""
    return Points(x, y, coloring=fit.coloring, ids=fit.ids)


def new_points(fit: Matrices, x: Value, y: Value) -> Points:
    """The new rows, as crosses."""
    assert fit.new_rows is not None
    names = fit.new_rows.row_names
    tips = (
        [f"new row {i}" for i in range(fit.new_rows.values.shape[0])]
        if names is None
        else [str(n) for n in names]
    )
    return Points(x, y, color="ink", symbol="cross", size=4.5, name="new rows", tips=tips)


def new_columns(fit: Matrices) -> list[Value]:
    """The new rows' values of the two features; an empty list if there are no new rows."""
    if fit.new_rows is None:
        return []
    new = np.asarray(dense(fit.new_rows.values), dtype=float)[:, fit.sample.features]
    return [pick(new, one.place, axis=1) for one in fit.pair]


def raw_cloud(fit: Matrices) -> Chart:
    """The data as it came, with its mean."""
    x, y = fit.pair
    marks = [Rule(x=x.mean, name="mean"), Rule(y=y.mean), rows(fit, x.values, y.values)]
    limits = [x.limits, y.limits]
    if columns := new_columns(fit):
        marks.append(new_points(fit, *columns))
        limits = [span(old, column) for old, column in zip(limits, columns, strict=True)]
    return Chart(
        "Each row is a point", Axis(x.name, limits[0]), Axis(y.name, limits[1]), marks, zoom=True
    )


def _centered_axis(fit: Matrices, feature: Feature, *new: Value) -> Axis:
    reach = pick(np.sqrt(np.diag(fit.covariance)) * REACH * 1.12, feature.in_block)
    limits = span((feature.limits - feature.mean) / feature.scale, reach, -1 * reach, *new)
    how = "standardized" if fit.result.standardize else "centered"
    return Axis(join(feature.name, f", {how}"), limits)


def _centered(fit: Matrices, title: Value, marks: list[Value], **more: Any) -> Chart:
    x, y = fit.pair
    new = [(v - one.mean) / one.scale for v, one in zip(new_columns(fit), (x, y), strict=False)]
    crosses = new_points(fit, *new) if new else None
    marks = [*ORIGIN, rows(fit, x.centered, y.centered), crosses, *marks]
    across, up = _centered_axis(fit, x, *new[:1]), _centered_axis(fit, y, *new[1:])
    return Chart(title, across, up, marks, zoom=True, **more)


def moving_cloud(fit: Matrices) -> Chart:
    """The cloud on its way to the origin."""
    x, y = fit.pair
    both = [span(one.limits, one.limits - one.mean) for one in (x, y)]
    start = Start([x.mean, y.mean], [x.scale, y.scale], *both)
    title = "To the origin, and rescaled" if fit.result.standardize else "To the origin"
    return _centered(fit, title, [], start=start)


def _ellipse(fit: Matrices, **style: Any) -> Ellipses:
    a, b = (one.in_block for one in fit.pair)
    xx, xy, yy = (pick(pick(fit.sent_covariance, i), j) for i, j in ((a, a), (a, b), (b, b)))
    return Ellipses(0, 0, xx, xy, yy, radius=REACH, **style)


def ellipse_cloud(fit: Matrices) -> Chart:
    """The centered cloud in its covariance ellipse."""
    name = f"{REACH} standard deviations"
    return _centered(fit, "The covariance ellipse", [_ellipse(fit, color="ink", name=name)])


def axes_cloud(fit: Matrices) -> Chart:
    """The first eigenvectors as arrows, each as long as the spread along it."""
    count = min(fit.result.rank, fit.depth, 3)
    tips = [head(pick(fit.vectors, one.place) * (fit.roots * REACH), count) for one in fit.pair]
    arrows = Arrows(tips[0], tips[1], fit.components[:count])
    return _centered(fit, "The eigenvectors", [_ellipse(fit, color="faint"), arrows], equal=True)
