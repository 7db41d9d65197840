"""The call that makes a `PCAWidget` again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pca_widgets.controllers.analysis import Analysis
from pca_widgets.controllers.call import Call, Origin, keywords
from pca_widgets.core.pca.options import OPTION_NAMES, FitOptions
from pca_widgets.views.pca.options import DEFAULTS


@dataclass(frozen=True)
class FirstArguments:
    """How the data came: its origin, the ``options`` given with it, and the columns they gave."""

    origin: Origin
    options: Mapping[str, Any]
    columns: tuple[list[str], str | None]

    def options_for(self, features: list[str], label: str | None) -> dict[str, Any]:
        """The options that pick these columns from the same data."""
        options = dict(self.options)
        if (features, label) == self.columns:
            return options | ({"features": features} if "features" in options else {})
        # A column that the user once named as a feature could now be taken for the label.
        if label != self.columns[1] or ("features" in options and "label" not in options):
            options["label"] = False if label is None else label
        return options | {"features": features}


def pca_call(first: FirstArguments, analysis: Analysis, standardize: bool, new_rows: bool) -> Call:
    """The call for this analysis, with the defaults that `PCAWidget` would find for it."""
    features, label = analysis.columns
    options = first.options_for(features, label)
    options |= {
        name: getattr(analysis.options, name)
        for name in OPTION_NAMES
        if name not in ("n_components", "standardize", "ddof")  # Controls give these.
        if getattr(analysis.options, name) != getattr(FitOptions, name)
    }
    if analysis.left_out:
        options["left_out"] = analysis.left_out
    excerpt = analysis.excerpt(standardize)

    def first_pair(scaled: bool) -> dict[str, Any]:
        # Spare a large table a second fit: its scaling changes only with a kernel anyway.
        pair = (analysis.excerpt(scaled) if excerpt.small else excerpt).first_pair
        return dict(zip(("x_feature", "y_feature"), pair, strict=True))

    defaults = {
        "n_components": min(2, excerpt.m),
        "standardize": False,
        "convention": "scikit-learn",
        "color": label,
        **first_pair(False),
        **DEFAULTS,
    }
    # A view or a target would move the stage or the slider, unless those are given too.
    once = {
        "standardize": first_pair(True),
        "view": {"stage": None},
        "variance_target": {"n_components": None},
    }
    arguments = [first.origin.public, *keywords(options), *["new_rows=new_rows"] * new_rows]
    return Call("pw.PCAWidget", first.origin, arguments, defaults, once)
