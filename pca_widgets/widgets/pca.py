"""PCA in seven stages."""

import difflib
from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from pca_widgets.controllers.analysis import Analysis, flips_in
from pca_widgets.controllers.call import Call, Origin, given
from pca_widgets.controllers.opening import preview, read_options
from pca_widgets.controllers.pca_call import Beginning, pca_call
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.pca.snapshot import Snapshot
from pca_widgets.data.files import read_upload
from pca_widgets.data.inputs import as_table
from pca_widgets.data.matching import match_columns
from pca_widgets.data.table import Table
from pca_widgets.scene.panels import Scene
from pca_widgets.views.pca.options import CONVENTIONS, VIEWS, on_screen
from pca_widgets.views.pca.stages import pca_scene
from pca_widgets.widgets.base import BadValueError, refusing
from pca_widgets.widgets.pca_traits import PCATraits

_MOST_NEW_CELLS = 1_000_000


class PCAWidget(PCATraits):
    """Step through the PCA of a table: data, center, covariance, eigen, choose, project, rebuild.

    Every control is a two-way trait, and may be given as a keyword; :doc:`/reference/widgets`
    lists them.

    Parameters
    ----------
    data : table of shape (n, p), `PCAResult`, or a fitted PCA
        Anything that `fit_pca` takes, or its result.
    model : `PCA` or scikit-learn's ``PCA``, optional
        A model that was fitted on ``data``; its signs and its count are kept. The two may come in
        either order.
    label, features, standardize, ddof, missing
        As in `fit_pca`.
    n_components : int, float or str, optional
        Where the slider starts: a count, a fraction of the variance or a rule. By default, 2.
    image_shape : (height, width), optional
        Says that each row is a picture.
    color_options : list of str, optional
        Other columns that a saved page or notebook should carry, to offer in the Colour menu.
    new_rows : table, optional
        Rows to draw over the fitted ones, matched by column name. It is a trait too.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.PCAWidget(pw.datasets.iris(), stage="choose")
    >>> widget.variance_target = 0.99
    >>> widget.n_components
    3
    >>> widget.result.scores.shape
    (150, 3)
    """

    _styles = ("open-file",)

    new_rows = traitlets.Any()
    _new_rows: Table | None = None

    def __init__(
        self,
        data: Any,
        model: Any = None,
        *,
        label: Any = None,
        features: Any = None,
        n_components: int | float | str | None = None,
        standardize: bool | None = None,
        ddof: int | None = None,
        missing: str = "drop",
        image_shape: tuple[int, int] | None = None,
        **traits: Any,
    ) -> None:
        self._check_keywords(traits)
        columns = {"label": label, "features": features, "image_shape": image_shape}
        self._analysis = _analyse(data, model, columns, missing, standardize, ddof)
        self._history: list[list[int]] = []
        self._adopting = False
        self._kept: tuple[Any, PCAResult] | None = None
        origin = Origin.of(model if hasattr(data, "get_params") else data)
        if isinstance(data, PCAResult):  # Unlike the result, its table can take other columns.
            origin = Origin("result.table", "result.table")
        self._beginning = Beginning(origin, given(**columns), self._analysis.columns)
        result = self._analysis.result
        left_out = np.flatnonzero(self._mask("left_out", traits.pop("left_out", []))).tolist()
        with refusing():
            self._analysis = self._analysis.refit(
                *self._analysis.columns, left_out, missing, result.standardize
            )
        m = len(self._analysis.result.eigenvalues)
        if n_components is None:
            chosen = result.n_components if result.n_components < m else min(2, m)
            n_components = traits.get("variance_target", chosen)
        if traits.get("view") is not None:
            traits.setdefault("stage", _stage_of(traits["view"], "data"))
        convention = next(name for name, own in CONVENTIONS.items() if own == result.ddof)
        start = {
            "standardize": result.standardize,
            "convention": convention,
            "flipped": [c for c in flips_in(result) if c <= m],
            "left_out": left_out,
            "missing": missing,
        }
        super().__init__(
            **start
            | self._for_columns(result.standardize, {})
            | {"n_components": n_components}
            | traits
        )
        self._deselect_hidden()

    @classmethod
    def _check_keywords(cls, traits: dict[str, Any]) -> None:
        known = [*cls.class_trait_names(control=True), "new_rows", "layout"]
        for name in set(traits) - set(known):
            others = [*known, "ddof", "missing", "image_shape"]
            hint = "".join(
                f" Did you mean {one!r}?" for one in difflib.get_close_matches(name, others, 1)
            )
            raise TypeError(f"PCAWidget has no option {name!r}.{hint}")

    @property
    def result(self) -> PCAResult:
        """The analysis as it now stands: rows, columns, scaling, convention, signs and count."""
        key = (self._sample, self.convention, self.flipped, self.n_components)
        if self._kept is None or self._kept[0] != key:
            result = self._sample.result.with_options(ddof=CONVENTIONS[self.convention])
            if self.flipped:
                result = result.with_signs([c - 1 for c in self.flipped])
            self._kept = key, result.with_components(self.n_components)
        return self._kept[1]

    def to_code(self, style: str = "numpy") -> str:
        """A script in ``"numpy"`` or ``"sklearn"`` style that repeats the present analysis."""
        return self.result.to_code(style)

    def _build(self) -> Scene:
        try:
            new, remark = self._new_table(self._new_rows), None
        except ValueError as error:  # The features have changed since they were given.
            new, remark = None, f"The new rows are not drawn. {error}"
        scene = pca_scene(self._analysis.sample, self._controls(), new)
        return replace(scene, part=remark) if remark else scene

    def _make_call(self) -> Call:
        has_new_rows = self.new_rows is not None
        return pca_call(self._beginning, self._analysis, self.standardize, has_new_rows)

    def _new_table(self, rows: Any) -> Table | None:
        table = None if rows is None else match_columns(rows, self._analysis.result.table)
        if table is not None and np.prod(table.values.shape) > _MOST_NEW_CELLS:
            raise BadValueError(
                f"new_rows may have at most {_MOST_NEW_CELLS:,} cells. Pass fewer rows."
            )
        return table

    @traitlets.validate("new_rows")
    def _valid_new_rows(self, proposal: traitlets.Bunch) -> Any:
        with refusing():
            # Its columns are named now, so that a later choice of features finds the right ones.
            self._new_rows = self._new_table(proposal.value)
        return proposal.value

    @traitlets.observe("new_rows")
    def _show_new_rows(self, _: traitlets.Bunch) -> None:
        if self.new_rows is None:
            self._new_rows = None
        if self._opened:
            self._send_scene()

    @traitlets.observe("color", "color_options")
    def _forget_columns(self, change: traitlets.Bunch) -> None:
        """Take a column that is no longer in use out of the state that a notebook saves."""
        if self._opened and not self._adopting:
            dropped = change.name == "color_options" or change.old in self._sample.table.extras
            if dropped:
                self._send_scene()

    @traitlets.observe("x_component", "y_component")
    def _give_way(self, change: traitlets.Bunch) -> None:
        if self.x_component == self.y_component:
            other = "y_component" if change.name == "x_component" else "x_component"
            setattr(self, other, 2 if change.new == 1 else 1)

    @traitlets.observe("variance_target")
    def _meet_target(self, change: traitlets.Bunch) -> None:
        # The browser moves the slider itself.
        if self._opened and "n_components" not in self._property_lock:
            self.n_components = change.new

    @traitlets.observe("view")
    def _go_to_view(self, change: traitlets.Bunch) -> None:
        if self._opened and change.new is not None:
            self.stage = _stage_of(change.new, self.stage)

    @traitlets.observe("color")
    def _show_every_group(self, _: traitlets.Bunch) -> None:
        # A group of another column is another group, even under the same name.
        if self._opened and "hidden" not in self._property_lock:
            self.hidden = []

    @traitlets.observe("hidden", "selection")
    def _deselect_hidden(self, _: traitlets.Bunch | None = None) -> None:
        if self._opened and self.hidden and not self._adopting:
            self.selection = self._visible(self.selection)

    def _visible(self, rows: list[int]) -> list[int]:
        return self._analysis.visible(rows, self.standardize, self.color, self.hidden)

    @traitlets.observe("features", "label", "left_out", "missing")
    def _follow_refit(self, change: traitlets.Bunch) -> None:
        if not self._opened or self._adopting:
            return
        before, analysis = self._analysis, self._refit()
        flips = []
        if change.name == "left_out":
            self._history.append(change.old)
        if analysis.columns[0] == before.columns[0]:
            steady = analysis.sample(self.standardize).result.aligned_to(self.result)
            flips = flips_in(steady)
        if analysis is not before:
            self._adopt(analysis, flipped=flips)

    def _for_columns(self, standardize: bool, old: dict[str, Any]) -> dict[str, Any]:
        """The traits that name columns; ``old`` values stay where they still apply."""
        sample, (features, label) = self._analysis.sample(standardize), self._analysis.columns
        pair = [old.get("x_feature"), old.get("y_feature")]
        # With one feature there was no pair to choose, and so none to keep.
        kept = set(pair) <= set(sample.block_names) and len(old["features"]) > 1
        x, y = pair if kept else sample.first_pair
        same = bool(old) and old["color"] in [None, *sample.color_names] and old["label"] == label
        color = old["color"] if same else label
        return {
            "features": list(features),
            "label": label,
            "x_feature": x,
            "y_feature": y,
            "color": color,
            "hidden": old["hidden"] if same else [],
            "color_options": [n for n in old.get("color_options", ()) if n in sample.color_names],
        }

    def _adopt(self, analysis: Analysis, **changes: Any) -> None:
        """Show another analysis, keeping each control that still makes sense."""
        features, label = self._analysis.columns
        old = {**self._controls(), "features": features, "label": label}
        self._analysis, self._adopting = analysis, True
        m, positions = self._sample.m, analysis.result.positions
        changes = self._for_columns(self.standardize, old) | {
            "left_out": analysis.left_out,
            "n_components": min(self.n_components, m),
            "x_component": self.x_component if self.x_component <= m else 1,
            "y_component": self.y_component if self.y_component <= m else 2,
            "row": self.row if self.row is not None and self.row in positions else None,
            "selection": np.intersect1d(np.array(self.selection, int), positions).tolist(),
        } | changes  # fmt: skip
        try:
            with self.hold_sync():
                # All at once, since each is checked against the others.
                with self.cross_validation_lock:
                    for name, value in changes.items():
                        setattr(self, name, value)
                self._send_scene()
        finally:
            self._adopting = False

    def _current(self) -> Scene:
        return self._shown if self._adopting else super()._current()

    def _act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        if action == "leave out":
            rows = self._visible(content.get("selection", self.selection))
            self.left_out = [*self.left_out, *rows]
        elif action == "undo":
            self.left_out = self._history[-1] if self._history else []
            del self._history[-2:]
        elif action == "preview":
            shown = preview(content["name"], bytes(buffers[0]), content["form"])
            self.send({"action": "unsaved", "values": {"_preview": shown}})
        elif action == "open":
            file = content["name"], bytes(buffers[0])
            options = read_options(*file, content.get("form", {}))
            table = read_upload(*file, **options)
            analysis = Analysis.of(table, self.missing, standardize=self.standardize)
            self._history.clear()
            self._beginning = Beginning(Origin.of_upload(file[0], options), {}, analysis.columns)
            self._adopt(
                analysis,
                flipped=[],
                row=None,
                selection=[],
                hidden=[],
                color=analysis.columns[1],
                color_options=[],
                intervals=False,
                parallel=False,
            )
        else:
            super()._act(action, content, buffers)

    def _in_words_of_screen(self, message: str) -> str:
        return on_screen(message)

    def __repr__(self) -> str:
        return f"PCAWidget({self.result!r}, stage={self.stage!r})"


def _stage_of(view: str, present: str) -> str:
    """The stage that has this view; ``present`` if it does, or if none does."""
    stages = [stage for stage, views in VIEWS.items() if view in views]
    return present if present in stages or not stages else stages[0]


def _analyse(
    data: Any,
    model: Any,
    columns: dict[str, Any],
    missing: str,
    standardize: bool | None,
    ddof: int | None,
) -> Analysis:
    """The first analysis, from data, a finished result, or data with a fitted model."""
    if model is not None and hasattr(data, "get_params"):
        data, model = model, data
    if model is None and not isinstance(data, PCAResult):
        if hasattr(data, "get_params"):
            raise TypeError("A model keeps no data. Pass both: PCAWidget(data, model).")
        scaled = False if standardize is None else standardize
        return Analysis.of(as_table(data, **columns), missing, standardize=scaled, ddof=ddof)
    if model is not None:
        if not hasattr(model, "get_params"):
            raise TypeError(
                f"model must be a PCA, not {type(model).__name__}. Give each option by its name."
            )
        from pca_widgets.core.pca.estimator import result_from

        result = result_from(model, as_table(data, **columns))
    elif names := list(given(**columns)):
        raise TypeError(f"{names[0]} cannot change a finished result. Pass the data instead.")
    else:
        result = data
    if standardize is not None or ddof is not None:
        scaled = result.standardize if standardize is None else standardize
        result = result.with_options(standardize=scaled, ddof=result.ddof if ddof is None else ddof)
    return Analysis(Snapshot(result.table, result), result, missing)
