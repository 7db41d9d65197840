"""What a result's ``plot`` draws: one panel of its widget, through matplotlib."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pca_widgets.core.pca.options import is_whole
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.svd import SVDResult
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.data.matching import match_columns
from pca_widgets.render.figure import draw_panel, figure_size
from pca_widgets.scene.expressions import State, Value, resolve
from pca_widgets.views.pca import choose, decompose, reconstruct, scores
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.interpretation import Interpretation
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import DEFAULTS
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.tables import Tables
from pca_widgets.views.svd.page import SVDView, first_rank
from pca_widgets.views.sweep.charts import SweepView, controls_at

_MOST_BARS = 60
_POINTS = ("color", "selection")
#: Each kind's panel, and the options that it takes.
_PCA: dict[str, tuple[Callable[[Matrices], Value], tuple[str, ...]]] = {
    "scree": (
        lambda fit: choose.scree(fit, choose.bars_of(fit) if fit.state["parallel"] else None),
        ("rules", "intervals"),
    ),
    "cumulative": (choose.cumulative, ("variance_target",)),
    "scores": (scores.scores, (*_POINTS, "components", "ellipses", "new_rows")),
    "biplot": (lambda fit: Interpretation(fit).biplot(), (*_POINTS, "components", "new_rows")),
    "circle": (lambda fit: Interpretation(fit).circle(), ("components",)),
    "covariance": (decompose.heat_map, ()),
    "loadings": (
        lambda fit: Interpretation(fit, _MOST_BARS).loading_bars(fit.state["x_component"] - 1),
        ("component",),
    ),
    "contributions": (
        lambda fit: Interpretation(fit, _MOST_BARS).feature_bars(fit.state["x_component"] - 1),
        ("component",),
    ),
    "outliers": (lambda fit: reconstruct.Distances(fit).chart(), (*_POINTS, "new_rows")),
    "reconstruction": (
        lambda fit: (
            Pictures(fit, Tables(fit)).mosaic()
            if fit.sample.table.image_shape
            else reconstruct.compared(fit)
        ),
        ("features", "color"),
    ),
    "error": (reconstruct.error_curve, ()),
}
_SVD = ("spectrum", "error", "original", "approximation", "residual", "layer")
_PICK = ("n_components", "model", "n_neighbors")
_SWEEP = {"accuracy": (*_PICK, "close_up"), "neighbors": _PICK, "confusion": _PICK}


def draw(panel: Value, state: State, ax: Axes | None, title: str | None = None) -> Axes:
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
    check_kind(kind, {name: ("n_components", *own) for name, (_, own) in _PCA.items()}, options)
    sample = Excerpt(result)
    k = result.n_components
    if "n_components" in options:
        k = result.with_components(options["n_components"]).n_components
    elif k == sample.m and kind in ("outliers", "reconstruction", "error"):
        k = min(2, max(1, result.rank - 1))  # With every component there would be nothing to see.
    pair = options.get("components", (options.get("component", 1), min(2, sample.m)))
    if np.shape(pair) != (2,) or not all(is_whole(c) and 1 <= c <= sample.m for c in pair):
        raise ValueError(
            f"Components are numbered from 1 to {sample.m}, as in components=(1, 2); got {pair!r}."
        )
    if "components" in options and pair[0] == pair[1]:
        raise ValueError(f"components must be two different ones; got {pair!r}.")
    if "components" in options or "component" in options or kind in ("biplot", "circle"):
        k = max(k, *pair)
    color = options.get("color", sample.color_names[0] if sample.colors_by_label else None)
    if not (color is None or (isinstance(color, str) and color in sample.color_names)):
        raise ValueError(f"color must be None or the name of a column; got {color!r}.")
    features = options.get("features", sample.first_pair)
    if len(features) != 2 or not set(features) <= set(sample.block_names):
        raise ValueError(f"features must be the names of two features; got {features!r}.")
    state = DEFAULTS | {name: value for name, value in options.items() if name in DEFAULTS} | {
        "n_components": k, "view": kind, "color": color, "parallel": bool(options.get("rules")),
        "x_component": pair[0], "y_component": pair[1],
        "x_feature": features[0], "y_feature": features[1],
    }  # fmt: skip
    new = options.get("new_rows")
    fit = Matrices(sample, result, state, None if new is None else match_columns(new, result.table))
    panel = resolve(_PCA[kind][0](fit), state)
    title = options.get("title", panel.title + _part_shown(kind, sample))
    return draw(panel, state, ax, title)


def _part_shown(kind: str, sample: Excerpt) -> str:
    """Lines for a title, on the rows and features of large data that a figure is drawn from."""
    lines = ""
    if sample.sampled and kind in ("scores", "biplot", "outliers"):
        lines += f"\na sample of {len(sample.drawn):,} of {sample.n:,} rows"
    if len(sample.features) < sample.p and kind in ("biplot", "circle"):
        lines += f"\nfrom the {len(sample.features)} leading of {sample.p:,} features"
    return lines


def plot_svd(result: SVDResult, kind: str, *, ax: Axes | None = None, **options: Any) -> Axes:
    """See `SVDResult.plot`."""
    check_kind(kind, dict.fromkeys(_SVD, ("rank",)), options)
    rank, m = options.get("rank", first_rank(result)), result.singular_values.shape[-1]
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
    return draw(
        getattr(view, kind)(), controls_at(result, point) | {"close_up": close_up}, ax, title
    )
