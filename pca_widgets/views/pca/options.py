"""The names that `PCAWidget`'s controls can take."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

from pca_widgets.scene.controls import Button, Select
from pca_widgets.scene.expressions import Expr, Flag, Live
from pca_widgets.scene.operations import choose, control, when
from pca_widgets.scene.panels import Box, Page, Panel
from pca_widgets.text.flags import with_controls
from pca_widgets.views.opening import with_dialog_fields

#: Each stage's views.
VIEWS = {
    "data": ("pictures", "curves", "before-and-after", "cloud"),
    "center": ("pictures", "curves", "cloud"),
    "covariance": ("ellipse", "heat-map", "adequacy"),
    "eigen": ("pictures", "curves", "axes", "svd"),
    "choose": ("axes", "variance", "rules"),
    "project": (
        *("scores", "time", "pairs", "biplot", "circle", "contributions"),
        *("rotation", "associations"),
    ),
    "reconstruct": ("pictures", "curves", "compare", "outliers"),
}
STAGES = tuple(VIEWS)
#: The stages of a fit that has a matrix and no rows.
MATRIX_STAGES = STAGES[STAGES.index("covariance") :]
#: Data that has one of these views opens on it.
_BEFORE_CLOUD = ("pictures", "curves", "before-and-after")
#: Each stage's view of the one cloud that moves through them all.
CLOUDS = {stage: next(v for v in views if v not in _BEFORE_CLOUD) for stage, views in VIEWS.items()}
DETAILS = control("details")
DETAILS_BUTTON = Button("Details", sets=[("details", when(DETAILS, False, True))], pressed=DETAILS)
#: Each convention's ``ddof``.
CONVENTIONS = {"scikit-learn": None, "R": 1, "FactoMineR": 0}
#: The fields of a result that the Project stage can show as a table.
TABLES = {
    "loadings": "Loadings",
    "correlations": "Correlations",
    "feature_cos2": "cos² of features",
    "feature_contributions": "Contributions of features",
    "row_cos2": "cos² of rows",
    "row_contributions": "Contributions of rows",
}
MISSING = ["drop", "mean", "iterative", "error"]
#: The control that does what an option does.
_CONTROLS = {
    "features=": "the Features list",
    "missing='mean'": "the Gaps menu",
    "standardize=True": "the Standardize box",
}
TARGETS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 0.999, 1.0)
DEFAULTS: dict[str, Any] = {
    "stage": "data",
    "view": None,
    "moment": None,
    "details": False,
    "dimensions": 2,
    "z_feature": None,
    "azimuth": 30,
    "elevation": 20,
    "flipped": [],
    "x_component": 1,
    "y_component": 2,
    "color_options": [],
    "hidden": [],
    "ellipses": False,
    "names": None,
    "shape": None,
    "palette": None,
    "size": None,
    "table": "loadings",
    "rotation": None,
    "turn": 100,
    "curves": None,
    "variance_target": 0.95,
    "intervals": False,
    "parallel": False,
    "row": None,
    "selection": [],
}
_RANGES = {"moment": (0, len(STAGES) - 1), "azimuth": (-360, 360), "elevation": (-90, 90)}


def within_range(name: str, value: Any) -> float:
    """A moment of the story, or an angle of the camera."""
    low, high = _RANGES[name]
    if isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high:
        return float(value)
    raise ValueError(f"{name} must be a number from {low} to {high}; got {value!r}.")


def on_screen(message: str) -> str:
    """A message that names the widget's controls in place of the options of a call."""
    message = with_controls(message, _CONTROLS)
    # A visitor to the site has no call to pass the options of a file to.
    return with_dialog_fields(message) if sys.platform == "emscripten" else message


def beside(
    picture: Live[Panel], *tables: Live[Panel] | None, weights: Live[Sequence[float]] | None = None
) -> Box:
    """A picture that takes most of a page, and a column of tables. Wrap the lesser in `detail`."""
    column = Box("column", tables, weights)
    return Box("row", [picture, column], when(DETAILS, [1, 1], [8, 5]))


def detail[T](part: T) -> Expr[T | None]:
    """A table or a control that is shown only with the details."""
    return when(DETAILS, part)


class OnRequest(NamedTuple):
    """A view that a kernel builds once it is chosen.

    It has a button if ``listed`` is True, or is `DETAILS` and they are shown.
    """

    listed: Flag


type Views = Mapping[str, Page | OnRequest | None]


def one_view(pages: Views) -> Expr[Page]:
    """The page that the trait ``view`` names, or else the first. Any that is None is left out.

    The cloud has another name in each stage. Each of them finds it, so that it stays in view.
    """
    offered = {name: page for name, page in pages.items() if isinstance(page, Page)}
    asked = {name: page.listed for name, page in pages.items() if isinstance(page, OnRequest)}

    def buttons(*conditions: Flag) -> tuple[list[str], list[str]]:
        listed = [name for name, flag in asked.items() if any(flag is one for one in conditions)]
        names = [name for name in pages if name in offered or name in listed]
        return names, [name.replace("-", " ").capitalize().replace("Svd", "SVD") for name in names]

    values, labels = (
        plain if plain == full else when(DETAILS, full, plain)
        for plain, full in zip(buttons(True), buttons(True, DETAILS), strict=True)
    )
    if len(offered) > 1:
        sent = list(offered) if asked else None
        for name, page in offered.items():
            switch = Select(
                "view", "View", values, labels=labels, buttons=True, shown=name, sent=sent
            )
            offered[name] = replace(page, tools=[switch, *page.tools])
    moving = [page for page in offered.values() if page.moves]
    cloud = {name: page for page in moving[:1] for name in CLOUDS.values()}
    every: dict[str, Any] = cloud | offered | dict.fromkeys(asked, choose({}, control("view")))
    return choose(every, control("view"), next(iter(offered.values())))
