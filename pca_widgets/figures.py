"""What a result's ``plot`` draws: one panel of its widget, through matplotlib."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pca_widgets.core.pca.options import is_whole
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.svd import SVDResult
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.data.picking import picked_rows
from pca_widgets.render.figure import draw_panel, figure_size
from pca_widgets.scene.expressions import Live, State, resolve
from pca_widgets.scene.panels import Panel
from pca_widgets.views.pca import choose, decompose, reconstruct, scores
from pca_widgets.views.pca.analysis import panels
from pca_widgets.views.pca.analysis.associations import FEWEST_COMPONENTS
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.interpretation import Interpretation
from pca_widgets.views.pca.looks import LOOKS, check_palette, checked_look
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import DEFAULTS, within_range
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.story.story import story
from pca_widgets.views.pca.tables import Tables
from pca_widgets.views.svd.page import SVDView, first_rank
from pca_widgets.views.sweep.charts import SweepView, controls_at

#: The most bars in a figure.
_BARS = 60
_PLANES = ("biplot", "circle")
_ONE = ("component",)
_POINTS = ("color", "selection", *LOOKS)
_PLANE = ("components", "ellipses", "new_rows")
_SOLID = ("dimensions", "azimuth", "elevation")


def _scree(matrices: Matrices) -> Panel:
    return choose.scree(
        matrices, choose.thresholds(matrices) if matrices.state["parallel"] else None
    )


def _scores(matrices: Matrices) -> Live[Panel]:
    return story(matrices) if matrices.state["dimensions"] == 3 else scores.scores(matrices)


def _reconstruction(matrices: Matrices) -> Live[Panel]:
    return (
        Pictures(matrices, Tables(matrices)).mosaic() if matrices.image_shape else story(matrices)
    )


#: Each kind's panel, and the options that it takes.
_PCA: dict[str, tuple[Callable[[Matrices], Live[Panel]], tuple[str, ...]]] = {
    "scree": (_scree, ("rules", "intervals")),
    "cumulative": (choose.cumulative, ("variance_target",)),
    "scores": (_scores, (*_POINTS, *_SOLID, *_PLANE)),
    "biplot": (lambda one: Interpretation(one).biplot(), (*_POINTS, *_PLANE)),
    "circle": (lambda one: Interpretation(one).circle(), ("components",)),
    "covariance": (decompose.heat_map, ()),
    "loadings": (lambda one: Interpretation(one, _BARS).loading_bars(one.asked[0]), _ONE),
    "contributions": (lambda one: Interpretation(one, _BARS).feature_bars(one.asked[0]), _ONE),
    "outliers": (lambda one: reconstruct.Distances(one).chart(), (*_POINTS, "new_rows")),
    "reconstruction": (_reconstruction, ("features", "color", *_SOLID)),
    "error": (reconstruct.error_curve, ()),
}
#: The same for the kinds that only some data calls for. Their panels are given the options.
_ANALYSIS: dict[str, tuple[Callable[[Matrices, State], Live[Panel]], tuple[str, ...]]] = {
    "rotation": (panels.rotation, ("rotation", "components")),
    "associations": (panels.associations, ("columns",)),
    "curves": (panels.curves, ("show", "component", "row", "color", "selection")),
    "time": (panels.time, ("component", "color", "selection")),
    "causes": (panels.causes, ("row", "new_rows")),
}
#: The kinds that a fit of a matrix alone has.
_NO_ROWS = ("scree", "cumulative", "circle", "covariance", "loadings", "contributions", "rotation")
#: With every component kept, these would show nothing, or too much.
_OF_FEW = ("outliers", "reconstruction", "error", "causes", "rotation", "curves", "time")
_SVD = ("spectrum", "error", "original", "approximation", "residual", "layer", "geometry")
_PICK = ("n_components", "model", "n_neighbors")
_SWEEP = {"accuracy": (*_PICK, "close_up"), "neighbors": _PICK, "confusion": _PICK}


def draw(panel: Live[Panel], state: State, ax: Axes | None, title: str | None = None) -> Axes:
    """Resolve a panel and draw it on ``ax``, or on a new figure."""
    resolved = resolve(panel, state)
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=figure_size(resolved), layout="constrained").add_subplot()
    return draw_panel(resolved if title is None else replace(resolved, title=title), ax, state)


def check_kind(
    kind: str, allowed: Mapping[str, tuple[str, ...]], options: Mapping[str, Any]
) -> None:
    """Refuse a kind that there is not, or an option that it does not take."""
    if kind not in allowed:
        raise ValueError(f"kind must be one of {', '.join(map(repr, allowed))}; got {kind!r}.")
    takes = ("ax", "title", *allowed[kind])
    for name in set(options) - set(takes):
        raise TypeError(f"The {kind} plot has no option {name!r}. It takes {', '.join(takes)}.")


def plot_pca(result: PCAResult, kind: str, *, ax: Axes | None = None, **options: Any) -> Axes:
    """See `PCAResult.plot`."""
    kinds = {name: ("n_components", *own) for name, (_, own) in (_PCA | _ANALYSIS).items()}
    check_kind(kind, kinds, options)
    if kind not in _NO_ROWS:
        result.check_rows()
    k, m = result.n_components, result.n_axes
    if "n_components" in options:
        k = result.with_components(options["n_components"]).n_components
    elif k == m and kind in _OF_FEW:
        k = min(2, max(1, result.rank - (kind != "rotation")))
    elif k == m and kind == "associations":
        k = min(k, FEWEST_COMPONENTS)
    elif k == m and str(options.get("names")) == "outliers":
        k = min(2, k)  # Those of the plane that is drawn.
    pair = options.get("components", (options.get("component", 1), min(2, m)))
    if np.shape(pair) != (2,) or not all(is_whole(c) and 1 <= c <= m for c in pair):
        raise ValueError(
            f"Components are numbered from 1 to {m}, as in components=(1, 2); got {pair!r}."
        )
    # The limits for outliers depend on every eigenvalue.
    excerpt = Excerpt(result, m if kind == "outliers" else max(k, *pair))
    if "components" in options and pair[0] == pair[1]:
        raise ValueError(f"components must be two different ones; got {pair!r}.")
    if kind != "rotation" and ({"components", "component"} & {*options} or kind in _PLANES):
        k = max(k, *pair)
    color = options.get("color", excerpt.color_names[0] if excerpt.colors_by_label else None)
    if not (color is None or (isinstance(color, str) and color in excerpt.color_names)):
        raise ValueError(f"color must be None or the name of a column; got {color!r}.")
    features = options.get("features", excerpt.first_pair)
    dimensions = options.get("dimensions", 2)
    if dimensions not in (2, 3)[: 1 + excerpt.solid]:
        raise ValueError(
            f"dimensions must be 2, or 3 for at least 3 rows and 3 features; got {dimensions!r}."
        )
    if len(features) not in (2, dimensions) or not set(features) <= set(excerpt.block_names):
        count = "two" if dimensions == 2 else "two or three"
        raise ValueError(f"features must be the names of {count} features; got {features!r}.")
    state = DEFAULTS | {name: value for name, value in options.items() if name in DEFAULTS}
    state.update(n_components=k, view=kind, color=color, parallel=bool(options.get("rules")))
    state.update(x_component=pair[0], y_component=pair[1])
    state.update(x_feature=features[0], y_feature=features[1])
    state |= {name: within_range(name, state[name]) for name in ("azimuth", "elevation")}
    state.update(z_feature=features[2] if len(features) == 3 else None)
    state.update(stage="project" if kind == "scores" else "reconstruct")
    state.update(standardize=result.standardize)
    state.update({name: checked_look(name, state[name], excerpt) for name in LOOKS})
    state.update(selection=picked_rows(result.table, "selection", state["selection"]))
    check_palette(state, excerpt)
    if state["names"] == "selected" and "selection" not in options:
        raise ValueError("names='selected' needs the rows to name, as in selection=[0, 7].")
    if kind == "curves" and state["row"] is not None:
        state["row"] = excerpt.position_of(state["row"])
    elif kind == "causes":
        state["row"] = None  # It may be one of the new rows, which its panel looks up.
    new = options.get("new_rows")
    new = None if new is None else result.prepare(new)
    matrices = Matrices(excerpt, excerpt.result, state, new)
    live = _PCA[kind][0](matrices) if kind in _PCA else _ANALYSIS[kind][0](matrices, options)
    panel = resolve(live, state)
    title = options.get("title", panel.title + _part_shown(kind, excerpt))
    ax = draw(panel, state, ax, title)
    if kind == "scree":
        _add_shares(ax, result.total_variance)
    return ax


def _add_shares(ax: Axes, total: float) -> None:
    """A second scale for eigenvalues, since papers quote each as a share of their ``total``."""
    functions = (lambda value: np.divide(value, total)), (lambda share: np.multiply(share, total))
    shares = ax.secondary_yaxis("right", functions, ylabel="share of the variance")
    shares.yaxis.set_major_formatter(PercentFormatter(1))


def _part_shown(kind: str, excerpt: Excerpt) -> str:
    """Lines for a title, on the rows and features of large data that a figure is drawn from."""
    lines = ""
    if excerpt.sampled and kind in ("scores", "biplot", "outliers", "time"):
        lines += f"\na sample of {len(excerpt.drawn):,} of {excerpt.n:,} rows"
    if len(excerpt.features) < excerpt.p and kind in (*_PLANES, "rotation"):
        lines += f"\nfrom the {len(excerpt.features)} leading of {excerpt.p:,} features"
    return lines


def plot_svd(result: SVDResult, kind: str, *, ax: Axes | None = None, **options: Any) -> Axes:
    """See `SVDResult.plot`."""
    check_kind(kind, dict.fromkeys(_SVD, ("rank",)), options)
    rank, m = options.get("rank", first_rank(result)), result.n_terms
    if not (is_whole(rank) and 1 <= rank <= m):
        raise ValueError(f"rank must be a whole number from 1 to {m}; got {rank!r}.")
    view = SVDView(result, rank, whole=True)
    return draw(getattr(view, kind)(), {"rank": rank}, ax, options.get("title"))


def plot_sweep(result: SweepResult, kind: str, *, ax: Axes | None = None, **options: Any) -> Axes:
    """See `SweepResult.plot`."""
    check_kind(kind, _SWEEP, options)
    title, close_up = options.pop("title", None), bool(options.pop("close_up", False))
    asked = {name: value for name, value in options.items() if value is not None}
    among = [p for p in result.points if all(getattr(p, name) == asked[name] for name in asked)]
    if asked and not among:
        raise ValueError(f"No point has {asked}. The sweep's table() lists those that it has.")
    if kind == "neighbors":
        among = [p for p in among if p.n_neighbors]
    if kind == "neighbors" and (len(result.neighbors) < 2 or not among):
        raise ValueError('The neighbors plot needs a sweep of model="knn" with several neighbors=.')
    point = replace(result, points=tuple(among)).best
    view = SweepView(result, sliders="n_components" in asked)
    state = controls_at(result, point) | {"close_up": close_up}
    return draw(getattr(view, kind)(), state, ax, title)
