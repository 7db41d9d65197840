"""The state and events of `PCAWidget`."""

import math
import sys
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from pca_widgets.controllers.analysis import FIT_CONTROLS, OPTION_CONTROLS, Analysis, flips_in
from pca_widgets.controllers.base import Controller
from pca_widgets.controllers.call import Call, Origin, given
from pca_widgets.controllers.checks import refuse_others, several
from pca_widgets.controllers.opening import opened, preview, read_options
from pca_widgets.controllers.pca_call import FirstArguments, pca_call
from pca_widgets.controllers.pca_checks import check_without_rows, checked
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.matching import match_columns
from pca_widgets.data.table import Table
from pca_widgets.scene.panels import Scene
from pca_widgets.views.pca.analysis.matrix import matrix_scene
from pca_widgets.views.pca.analysis.offers import opened_columns
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.looks import LOOKS, check_palette, looks_kept
from pca_widgets.views.pca.options import (
    CONVENTIONS,
    DEFAULTS,
    MATRIX_STAGES,
    STAGES,
    VIEWS,
    on_screen,
)
from pca_widgets.views.pca.stages import pca_scene

_MOST_NEW_CELLS = 1_000_000
#: The controls that stay as they are when a file of rows is opened.
_STAY = ("stage", "view", "convention", "ellipses", "table", "variance_target", "new_rows")


class PCAController(Controller):
    """A change of controls first gives the analysis, and the other controls then follow it."""

    CONTROLS = (
        *(*FIT_CONTROLS, *DEFAULTS),
        *("n_components", "convention", "x_feature", "y_feature", "color"),
    )
    PYTHON_ONLY, STYLES = ("new_rows", "metadata"), ("open-file", "story")

    def __init__(
        self, data: Any, model: Any = None, origin: Origin | None = None, /, **keywords: Any
    ) -> None:
        known = [*self.CONTROLS, *self.PYTHON_ONLY, "ddof", "image_shape"]
        refuse_others("PCAWidget", keywords, known)
        if model is not None and hasattr(data, "get_params"):
            data, model = model, data
        columns, options = (
            given(**{name: keywords.pop(name, None) for name in names})
            for names in (
                ("label", "features", "image_shape", "metadata"),
                (*OPTION_CONTROLS, "ddof"),
            )
        )
        k = keywords.get("n_components", 2)
        first = (
            data if isinstance(data, Analysis) else Analysis.of(data, model, columns, options, k)
        )
        # The call names a result's table, since features= cannot be given with a result itself.
        finished = isinstance(data, PCAResult) and f"result.{'original' if data.steps else 'table'}"
        origin = origin or Origin.of(data, finished or "data")
        self._first_arguments = FirstArguments(origin, columns)
        left_out = first.rows("left_out", keywords.pop("left_out", [])).tolist()
        self.analysis = first.refit(*first.columns, left_out, first.options)
        self._history: list[list[int]] = []
        self._new_rows: Table | None = None
        self._result: tuple[Any, PCAResult] | None = None
        k, m = first.result.n_components, self.analysis.result.n_axes
        state = _first_state(self.analysis) | {
            "n_components": k if k < m else min(2, m),
            "convention": next(c for c, ddof in CONVENTIONS.items() if ddof == first.options.ddof),
            "flipped": [c for c in flips_in(first.result) if c <= m],
        }
        super().__init__(state, keywords)

    @property
    def excerpt(self) -> Excerpt:
        return self.analysis.excerpt(self.state["standardize"])

    @property
    def result(self) -> PCAResult:
        """The analysis as it now stands. It is kept, with the fields that it has worked out."""
        convention, flipped, k = (self.state[n] for n in ("convention", "flipped", "n_components"))
        key = (self.excerpt, convention, flipped, k)
        if self._result is None or self._result[0] != key:
            result = self.excerpt.result.with_options(ddof=CONVENTIONS[convention])
            result = result.with_signs([c - 1 for c in flipped]) if flipped else result
            self._result = key, result.with_components(k)
        return self._result[1]

    def apply(self, changes: Mapping[str, Any]) -> None:
        old = self.state
        analysis, state = self._refitted(changes)
        excerpt = analysis.excerpt(state["standardize"])
        if excerpt is not self.excerpt:
            state |= _columns_kept(old, excerpt, same_label=state["label"] == old["label"])
        for name in changes.keys() - {*FIT_CONTROLS, *self.PYTHON_ONLY}:
            state[name] = checked(name, changes[name], analysis, excerpt)
        state |= _following(old, state, changes, excerpt)
        deeper = analysis.excerpt(state["standardize"], min(_components_in_use(state), excerpt.m))
        self.stale |= deeper is not excerpt
        excerpt = deeper
        if changes.get("palette") is not None and state["palette"] != old["palette"]:
            check_palette(state, excerpt)
        if not excerpt.result.has_rows:
            check_without_rows(state)
        if state["parallel"]:
            _ = excerpt.parallel_shares
        if state["intervals"]:
            _ = excerpt.bootstrap  # It may be refused, and the old state must then stand.
        if "new_rows" in changes:
            # Its columns are named now, so that a later choice of features finds the right ones.
            self._new_rows = _matched(changes["new_rows"], analysis)
            state["new_rows"] = changes["new_rows"]
        if state["left_out"] != old["left_out"]:
            self._history.append(old["left_out"])
        # A column that is no longer in use must leave the state that a notebook saves.
        in_use = [{one["color"], *one["color_options"]} for one in (old, state)]
        dropped = (in_use[0] - in_use[1]) & excerpt.table.extras.keys()
        added = state["color_options"] != old["color_options"] or "new_rows" in changes
        self.stale |= analysis is not self.analysis or bool(dropped) or added
        self.stale |= any(state[name] != old[name] for name in LOOKS)
        self.stale |= old["rotation"] is None and state["rotation"] is not None
        self.stale |= _also_shown(state, excerpt) != _also_shown(old, excerpt)
        self.analysis, self.state = analysis, state

    def _refitted(self, changes: Mapping[str, Any]) -> tuple[Analysis, dict[str, Any]]:
        """The analysis that the changes ask for, and the state with what still applies to it."""
        before = self.analysis
        source, asked = before.changed(self.state, changes)
        options = replace(before.options, **{name: asked[name] for name in OPTION_CONTROLS})
        state = self.state | {name: getattr(options, name) for name in OPTION_CONTROLS}
        if not (asked["label"] is None or isinstance(asked["label"], str)):
            raise ValueError(
                f"label must be a column's name or None; got {type(asked['label']).__name__}."
            )
        if "left_out" in changes:
            state["left_out"] = before.rows("left_out", changes["left_out"]).tolist()
        features = several("features", asked["features"])
        analysis = source.refit(features, asked["label"], state["left_out"], options)
        if analysis is before:
            return analysis, state
        features, result = analysis.columns[0], analysis.excerpt(options.standardize).result
        m, positions = result.n_axes, result.positions
        same_features = features == before.columns[0]
        return analysis, state | {
            **analysis.choices,
            "standardize": options.standardize,
            "flipped": flips_in(result.aligned_to(self.result)) if same_features else [],
            "n_components": min(state["n_components"], m),
            "x_component": state["x_component"] if state["x_component"] <= m else 1,
            "y_component": state["y_component"] if state["y_component"] <= m else 2,
            "row": state["row"] if state["row"] is not None and state["row"] in positions else None,
            "selection": np.intersect1d(np.array(state["selection"], int), positions).tolist(),
        }

    def act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        if action == "leave out":
            rows = content.get("selection", self.state["selection"])
            rows = _visible(rows, self.state, self.excerpt)
            self.apply({"left_out": [*self.state["left_out"], *rows]})
        elif action == "reach target":
            self.apply({"variance_target": self.state["variance_target"]})
        elif action == "find all":
            self.analysis.excerpt(self.state["standardize"], self.excerpt.m)
            self.stale = True
        elif action == "undo":
            self.apply({"left_out": self._history[-1] if self._history else []})
            del self._history[-2:]
        elif action == "preview":
            shown = preview(content["name"], bytes(buffers[0]), content["form"])
            self.send({"action": "unsaved", "values": {"_preview": shown}})
        elif action == "open":
            self._open(content["name"], bytes(buffers[0]), content.get("form", {}))
        else:
            super().act(action, content, buffers)

    def _open(self, name: str, content: bytes, form: Mapping[str, Any]) -> None:
        data, origin = opened(name, content, read_options(name, content, form))
        options = self.analysis.options.for_another_table(self.state["standardize"])
        self.analysis = analysis = Analysis.of_upload(data, options)
        self._first_arguments = FirstArguments(origin, {})
        self._history.clear()
        k = min(self.state["n_components"], self.excerpt.m)
        stay = ["details", *(_STAY if analysis.result.has_rows else ())]
        self.state |= _first_state(analysis) | {n: self.state[n] for n in stay}
        self.state["n_components"], self.stale = k, True

    def build(self) -> Scene:
        if not self.excerpt.result.has_rows:
            return matrix_scene(self.analysis.excerpt, self.controls())
        try:
            rows = self._new_rows
            new, remark = None if rows is None else self.excerpt.result.prepare(rows), None
        except ValueError as error:  # The features have changed since they were given.
            new, remark = None, f"The new rows are not drawn. {error}"
        scene = pca_scene(self.analysis.excerpt, self.controls(), new, self.lean)
        return replace(scene, part=remark) if remark else scene

    def call(self) -> Call:
        standardize, has_new_rows = self.state["standardize"], self._new_rows is not None
        return pca_call(self._first_arguments, self.analysis, standardize, has_new_rows)

    def on_screen(self, refusal: str) -> str:
        return on_screen(refusal)

    def __repr__(self) -> str:
        return f"PCAWidget({self.result!r}, stage={self.state['stage']!r})"


def _first_state(analysis: Analysis) -> dict[str, Any]:
    """The controls as they start, but for the slider and the convention."""
    x, y = analysis.excerpt(analysis.options.standardize).first_pair
    state = deepcopy(DEFAULTS) | analysis.choices
    state["stage"] = (STAGES if analysis.result.has_rows else MATRIX_STAGES)[0]
    return state | {"x_feature": x, "y_feature": y, "color": state["label"], "new_rows": None}


def _also_shown(state: Mapping[str, Any], excerpt: Excerpt) -> set[tuple[str, str]]:
    """The columns that a scene holds only for as long as a view is open, each with that view."""
    chosen = {state["color"], *state["color_options"], *state["supplementary"]}
    opened = {*opened_columns(state, excerpt)} & excerpt.table.extras.keys()
    return {(name, state["view"]) for name in opened - chosen}


def _components_in_use(state: Mapping[str, Any]) -> int:
    """The last component that a control asks for. The bootstrap and parallel analysis need all."""
    if state["intervals"] or state["parallel"]:
        return sys.maxsize
    named = [state[name] for name in ("n_components", "x_component", "y_component")]
    return int(max(named + state["flipped"]))


def _columns_kept(old: Mapping[str, Any], excerpt: Excerpt, same_label: bool) -> dict[str, Any]:
    """The controls that name columns, as they were where those columns still apply."""
    pair, names = [old["x_feature"], old["y_feature"]], excerpt.color_names
    # With one feature there was no pair to choose, and so none to keep.
    kept = set(pair) <= set(excerpt.block_names) and len(old["features"]) > 1
    x, y = pair if kept else excerpt.first_pair
    label = names[0] if excerpt.colors_by_label else None
    return {
        "x_feature": x,
        "y_feature": y,
        "z_feature": old["z_feature"] if old["z_feature"] in excerpt.block_names else None,
        "dimensions": old["dimensions"] if excerpt.solid else 2,
        "color": old["color"] if same_label and old["color"] in [None, *names] else label,
        "color_options": [name for name in old["color_options"] if name in names],
        **looks_kept(old, excerpt),
    }


def _following(
    old: Mapping[str, Any], state: dict[str, Any], changes: Mapping[str, Any], excerpt: Excerpt
) -> dict[str, Any]:
    """The controls that move with those that were set, unless they were set too."""
    moved: dict[str, Any] = {}
    if "variance_target" in changes:
        moved["n_components"] = excerpt.result.with_components(
            state["variance_target"]
        ).n_components
    stages = [stage for stage, views in VIEWS.items() if changes.get("view") in views]
    if stages and state["stage"] not in stages:
        moved["stage"] = stages[0]
    if changes.get("moment") is not None:
        moved["stage"] = STAGES[math.ceil(state["moment"])]
    elif moved.get("stage", state["stage"]) != old["stage"]:
        moved["moment"] = None
    # A group of another column is another group, even under the same name.
    if (state["color"], state["label"]) != (old["color"], old["label"]):
        moved["hidden"] = []
    moved = {name: value for name, value in moved.items() if name not in changes}
    if state["x_component"] == state["y_component"]:
        other = "y_component" if "x_component" in changes else "x_component"
        moved[other] = 2 if state[other] == 1 else 1
    if changes.keys() & {"hidden", "selection", "color"}:
        moved["selection"] = _visible(state["selection"], state | moved, excerpt)
    return moved


def _visible(rows: list[int], state: Mapping[str, Any], excerpt: Excerpt) -> list[int]:
    """Those of the rows that are in no hidden group."""
    if not (rows and state["hidden"] and state["color"]):
        return rows
    groups = excerpt.coloring(state["color"])
    codes = [code for code, name in enumerate(groups.names or ()) if name in state["hidden"]]
    kept: list[int] = np.setdiff1d(rows, excerpt.ids[np.isin(groups.codes, codes)]).tolist()
    return kept


def _matched(rows: Any, analysis: Analysis) -> Table | None:
    table = None if rows is None else match_columns(rows, analysis.result.original)
    if table is not None and np.prod(table.values.shape) > _MOST_NEW_CELLS:
        raise ValueError(f"new_rows may have at most {_MOST_NEW_CELLS:,} cells. Pass fewer rows.")
    return table
