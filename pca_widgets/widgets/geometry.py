"""PCA in two dimensions, with an axis to turn and points to drag."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import traitlets

from pca_widgets.controllers.call import Call, Origin, given, keywords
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
from pca_widgets.views.geometry.words import script
from pca_widgets.widgets.base import BadValueError, SceneWidget, one_of, refusing, synced

#: Made up so that PC1, the regression line and the uncentered axis all plainly differ.
_CLOUD = [
    *((2.0, -0.6), (2.3, 0.3), (2.7, -1.3), (3.3, 2.4), (3.7, 1.0), (3.8, 0.1)),
    *((4.1, -1.8), (4.3, 2.0), (4.4, 2.8), (4.6, -0.6), (4.8, 0.3), (5.3, 1.0)),
    *((5.3, 3.0), (5.5, 4.2), (6.2, 2.3), (6.6, 4.4)),
]


class GeometryWidget(SceneWidget):
    """PCA of two features, by hand: turn a trial axis, and drag, add or remove points.

    Everything works with no kernel. With the keyboard's focus on the points, the arrows move one
    (further with Shift), N and P pick the next and the previous, Enter adds and Delete removes.

    Parameters
    ----------
    data : table of shape (n, p) or `PCAResult`, optional
        Anything that `fit_pca` takes, with at most 2,000 rows. By default, a cloud of 16 points.
    features : two str or int, optional
        The columns to show. By default the first two; the widget says so if there are more.
    label : str, int or sequence of n values, optional
        What colours the points.
    standardize : bool, default False
        Start from the columns' z-scores. They are not scaled again when a point moves.
    missing : {"drop", "mean", "error"}, default "drop"
    angle, trial, components, regression, centered, view, hidden, points
        Where the controls start. `reset` goes back to the data's own points.
    rows : sequence of int, optional
        For each of ``points``, the row of the data that it began as, from 1; 0 if it was added.
    heading : float, optional
        PC1 takes the sign that points nearer to this angle, in degrees.

    Attributes
    ----------
    points : tuple of n (x, y)
        A two-way trait, as are all that follow. Set it to anything of shape (n, 2).
    angle : float
        Of the trial axis, in degrees from 0 to 180, counterclockwise from the x axis.
    trial, components, regression : bool
        Whether to show the trial axis, the components with their ellipse, and the regression line.
    centered : bool
        If False, the axes pass through the origin instead of the mean.
    view : {"original", "rotated", "collapsed"}
        In the last two, the trial axis lies on PC1 whatever ``angle`` is.
    hidden : tuple of str
        The groups that are greyed out. They still count.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.GeometryWidget([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]])
    >>> widget.result.components[0].round(2)
    array([0.6, 0.8])
    >>> widget.points = [*widget.points, (40, 20)]  # One outlier pulls PC1 around.
    >>> widget.result.components[0].round(2)
    array([0.99, 0.1 ])
    """

    _entry = "geometry.js"
    _styles = ("geometry",)

    points = synced(())
    angle = synced(15)
    trial = synced(True)
    components = synced(True)
    regression = synced(False)
    centered = synced(True)
    view = synced("original")
    hidden = synced(())
    #: Which row each point was at the start, counted from 1; 0 for one that was added.
    _rows = synced(())
    #: Where PC1 last pointed, in degrees, so that its sign never jumps.
    _heading = synced(0.0)
    #: The middle and half the side of the chart, which holds still while the points move.
    _frame = synced(())

    def __init__(
        self,
        data: Any = None,
        *,
        features: Any = None,
        label: Any = None,
        standardize: bool = False,
        missing: str = "drop",
        angle: float = 15,
        trial: bool = True,
        components: bool = True,
        regression: bool = False,
        centered: bool = True,
        view: str = "original",
        hidden: Any = (),
        points: Any = None,
        rows: Any = None,
        heading: float | None = None,
    ) -> None:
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
        self._table, self._standardize = _starting_table(fit), fit.standardize
        x, y = fit.eigenvectors[:, 0]
        self._start = {
            "points": as_points(self._table.values),
            "_rows": tuple(range(1, fit.n_samples + 1)),
            "_heading": float(np.degrees(np.arctan2(y, x))),
            "_frame": frame_for(self._table.values),
        }
        shown = {"trial": trial, "components": components, "regression": regression}
        start = self._start | edited(self._start, points, rows, heading)
        super().__init__(**start, **shown, angle=angle, centered=centered, view=view, hidden=hidden)

    @property
    def result(self) -> PCAResult:
        """The PCA of the present points; like every PCA it is centered, whatever ``centered`` is.

        Its signs are those of the arrows: PC2 is a quarter turn counterclockwise from PC1. It
        keeps one component in the collapsed view, and else both.
        """
        rows, table = np.array(self._rows), self._table
        labels = carried(table.labels, rows, None)
        names = carried(table.row_names, rows, "added")
        now = Table(np.array(self.points), table.feature_names, names, labels)
        fit = fit_pca(replace(now, label_name=table.label_name, named=table.named))
        heading = self._controls()["true_heading"]
        agreement = (direction(np.array([heading, heading + 90])) * fit.eigenvectors).sum(axis=0)
        fit = fit.with_signs(np.flatnonzero(agreement < 0).tolist())
        return fit.with_components(1 if self.view == "collapsed" else 2)

    @property
    def standardize(self) -> bool:
        """Whether the points began as z-scores. It is chosen when the widget is made."""
        return self._standardize

    def reset(self) -> None:
        """Put the points back as they were at the start."""
        with self.hold_sync():
            for name, value in self._start.items():
                setattr(self, name, value)

    def to_code(self) -> str:
        """A NumPy script for the PCA of the present points, and for all else that is shown."""
        return script(self.result, self._controls())

    @traitlets.validate("points")
    def _valid_points(self, proposal: traitlets.Bunch) -> tuple[tuple[float, ...], ...]:
        with refusing():
            return as_points(proposal.value)

    @traitlets.validate("angle")
    def _valid_angle(self, proposal: traitlets.Bunch) -> float:
        angle = proposal.value
        if isinstance(angle, Real) and not isinstance(angle, bool) and 0 <= float(angle) <= 180:
            return float(angle)
        raise BadValueError(f"angle must be a number of degrees from 0 to 180; got {angle!r}.")

    @traitlets.validate("trial", "components", "regression", "centered", "view")
    def _valid_choice(self, proposal: traitlets.Bunch) -> Any:
        name = proposal.trait.name
        return one_of(name, proposal.value, VIEWS if name == "view" else (True, False))

    @traitlets.validate("hidden")
    def _valid_hidden(self, proposal: traitlets.Bunch) -> tuple[str, ...]:
        names = proposal.value
        if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
            return tuple(names)
        raise BadValueError(f"hidden must be a list of the label's names; got {names!r}.")

    def notify_change(self, change: traitlets.Bunch) -> None:
        """Bring the rows, frame and sign up to date before anyone hears of new points."""
        # The browser sends these with its own edits.
        done = change.name in self._property_lock and len(self._rows) == len(self.points)
        if self.comm is None or change.name not in ("points", "centered") or done:
            return super().notify_change(change)  # type: ignore[no-any-return]
        with self.hold_sync():
            if change.name == "points":
                self._rows = matched(change.new, change.old, self._rows)
                *middle, half = self._frame
                points = np.array(change.new)
                if abs(points - middle).max() > 2 * half or frame_for(points)[2] < half / 4:
                    self._frame = frame_for(points)
            self._heading = self._controls()["heading"]
            return super().notify_change(change)  # type: ignore[no-any-return]

    def _controls(self) -> State:
        traits = super()._controls()
        rows = np.array(self._rows)
        browser = {"picked": None, "keys": False, "playing": False}
        return {**traits, **measures(traits), **browser, "rows": rows, "added": 0 in rows}

    def _build(self) -> Scene:
        return geometry_scene(self._table, self._start, MAX_POINTS)

    def _make_call(self) -> Call:
        names = ("angle", "trial", "components", "regression", "centered", "view", "hidden")
        defaults = {name: self.trait_defaults(name) for name in names}
        defaults |= {name: self._start[name] for name in ("points", "_rows", "_heading")}
        once = {"points": {"_rows": None}}  # Without them, the rows would have to be guessed.
        return Call("pw.GeometryWidget", self._origin, self._arguments, defaults, once)

    def __repr__(self) -> str:
        return f"GeometryWidget({len(self.points):,} points, angle={self.angle:g})"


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
