"""The state of `GeometryWidget`."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from pca_widgets.controllers.base import Controller
from pca_widgets.controllers.call import Call, Origin, given, keywords
from pca_widgets.controllers.checks import one_of, refuse_others
from pca_widgets.controllers.geometry_points import MAX_POINTS, as_points, carried, edited, matched
from pca_widgets.core.pca.fit import fit_pca
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.inputs import as_table
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.scene.expressions import State
from pca_widgets.scene.panels import Scene
from pca_widgets.text.notes import fitting as notes
from pca_widgets.text.phrases import listed
from pca_widgets.views.geometry.measures import VIEWS, direction, frame_for, measures
from pca_widgets.views.geometry.page import geometry_scene

#: Made up so that PC1, the regression line and the uncentered axis all plainly differ.
_CLOUD = [
    *((2.0, -0.6), (2.3, 0.3), (2.7, -1.3), (3.3, 2.4), (3.7, 1.0), (3.8, 0.1)),
    *((4.1, -1.8), (4.3, 2.0), (4.4, 2.8), (4.6, -0.6), (4.8, 0.3), (5.3, 1.0)),
    *((5.3, 3.0), (5.5, 4.2), (6.2, 2.3), (6.6, 4.4)),
]
_DEFAULTS = {
    "angle": 15,
    "trial": True,
    "components": True,
    "regression": False,
    "centered": True,
    "view": "original",
    "hidden": (),
}


class GeometryController(Controller):
    """The points and the switches. Three more controls follow the points:

    ``_rows`` says which row each point was at the start, from 1, with 0 for one that was added.
    ``_heading`` is where PC1 last pointed, in degrees, so that its sign never jumps. ``_frame`` is
    the middle and half the side of the chart, which holds still while the points move.
    """

    CONTROLS = (*_DEFAULTS, "points", "_rows", "_heading", "_frame")
    ENTRY, STYLES = "geometry.js", ("geometry",)

    def __init__(
        self,
        data: Any = None,
        *,
        features: Any = None,
        label: Any = None,
        standardize: bool = False,
        missing: str = "drop",
        points: Any = None,
        rows: Any = None,
        heading: float | None = None,
        **controls: Any,
    ) -> None:
        refuse_others("GeometryWidget", controls, [*_DEFAULTS, "features", "label", "standardize"])
        self._origin = Origin.of(data)
        options = given(features=features, label=label)
        options |= {"standardize": True} if standardize else {}
        options |= {"missing": missing} if missing != "drop" else {}
        self._arguments = [self._origin.public] * (data is not None) + keywords(options)
        ddof = None
        if isinstance(data, PCAResult):
            data, standardize, ddof = data.table, standardize or data.standardize, data.ddof
        table = _two_columns(
            Table(np.array(_CLOUD), ["x", "y"]) if data is None else data, features, label
        )
        fit = fit_pca(table, standardize=standardize, missing=missing, ddof=ddof)
        self._table, self.standardize = _starting_table(fit), fit.standardize
        x, y = fit.eigenvectors[:, 0]
        self.start = {
            "points": as_points(self._table.values),
            "_rows": tuple(range(1, fit.n_samples + 1)),
            "_heading": float(np.degrees(np.arctan2(y, x))),
            "_frame": frame_for(self._table.values),
        }
        super().__init__(_DEFAULTS | edited(self.start, points, rows, heading), controls)

    @property
    def result(self) -> PCAResult:
        """The PCA of the present points, with the signs of the arrows."""
        rows, table = np.array(self.state["_rows"]), self._table
        labels = carried(table.labels, rows, None)
        names = carried(table.row_names, rows, "added")
        now = Table(np.array(self.state["points"]), table.feature_names, names, labels)
        fit = fit_pca(replace(now, label_name=table.label_name, named=table.named))
        heading = self.controls()["true_heading"]
        agreement = (direction(np.array([heading, heading + 90])) * fit.eigenvectors).sum(axis=0)
        fit = fit.with_signs(np.flatnonzero(agreement < 0).tolist())
        return fit.with_components(1 if self.state["view"] == "collapsed" else 2)

    def apply(self, changes: Mapping[str, Any]) -> None:
        old = self.state
        state = old | {name: _checked(name, value) for name, value in changes.items()}
        if "points" in changes and len(changes.get("_rows", ())) != len(state["points"]):
            state["_rows"] = matched(state["points"], old["points"], old["_rows"])
            *middle, half = state["_frame"]
            points = np.array(state["points"])
            if abs(points - middle).max() > 2 * half or frame_for(points)[2] < half / 4:
                state["_frame"] = frame_for(points)
        if changes.keys() & {"points", "centered"} and "_heading" not in changes:
            state["_heading"] = measures(state)["heading"]
        self.state = state

    def hear_state(self, changes: Mapping[str, Any]) -> bool:
        """The browser follows its own edits, so what it leaves out has stayed as it was."""
        return super().hear_state({n: self.state[n] for n in ("_rows", "_heading")} | {**changes})

    def controls(self) -> State:
        rows = np.array(self.state["_rows"])
        browser = {"picked": None, "keys": False, "playing": False}
        return self.state | measures(self.state) | browser | {"rows": rows, "added": 0 in rows}

    def build(self) -> Scene:
        return geometry_scene(self._table, self.start, MAX_POINTS)

    def call(self) -> Call:
        defaults = _DEFAULTS | {name: self.start[name] for name in ("points", "_rows", "_heading")}
        once = {"points": {"_rows": None}}  # Without them, the rows would have to be guessed.
        return Call("pw.GeometryWidget", self._origin, self._arguments, defaults, once)

    def __repr__(self) -> str:
        return (
            f"GeometryWidget({len(self.state['points']):,} points, angle={self.state['angle']:g})"
        )


def _checked(name: str, value: Any) -> Any:
    if name == "points":
        return as_points(value)
    if name == "angle":
        if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 180:
            return float(value)
        raise ValueError(f"angle must be a number of degrees from 0 to 180; got {value!r}.")
    if name == "hidden":
        if isinstance(value, list | tuple) and all(isinstance(group, str) for group in value):
            return tuple(value)
        raise ValueError(f"hidden must be a list of the label's names; got {value!r}.")
    if name in _DEFAULTS:
        return one_of(name, value, VIEWS if name == "view" else (True, False))
    return value


def _two_columns(data: Any, features: Any, label: Any) -> Table:
    table = as_table(data, features=features, label=label)
    (n, p), names = table.values.shape, table.feature_names
    if p < 2 or (p > 2 and features is not None):
        raise DataError(
            f"GeometryWidget shows two features, but got {p:,}: {listed(names)}. Name two with "
            "features=, or use PCAWidget."
        )
    if n > MAX_POINTS:
        raise DataError(
            f"GeometryWidget takes up to {MAX_POINTS:,} rows, and the data has {n:,}. Pass a "
            "sample of them, or use PCAWidget."
        )
    if p == 2:
        return table
    table = as_table(table, features=names[:2])
    note = notes.first_two_features(p)
    return replace(table, notes=(note, *table.notes))


def _starting_table(fit: PCAResult) -> Table:
    table = replace(fit.table, values=fit.rows(slice(None)))
    if fit.standardize:
        names = [f"{name} (standardized)" for name in table.feature_names]
        return replace(table, values=fit.centered, feature_names=names)
    if 0 < 10 * fit.std.min() < fit.std.max():
        note = notes.unequal_spreads()
        return replace(table, notes=(*table.notes, note))
    return table
