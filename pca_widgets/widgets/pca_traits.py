"""The controls of `PCAWidget`, and what each will accept."""

import base64
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import traitlets
from numpy.typing import NDArray

from pca_widgets.controllers.analysis import Analysis
from pca_widgets.data.alignment import aligned_mask
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.options import CONVENTIONS, DEFAULTS, MISSING, STAGES, TABLES, VIEWS
from pca_widgets.widgets.base import (
    BadValueError,
    SceneWidget,
    command,
    one_of,
    refusing,
    synced,
    whole,
)

#: A longer selection travels as bytes, as in ``store.js``.
_LONGEST_LIST = 10_000
_CHOICES: dict[str, list[Any]] = {
    "stage": list(STAGES),
    "view": [None, *dict.fromkeys(view for views in VIEWS.values() for view in views)],
    "convention": list(CONVENTIONS),
    "table": list(TABLES),
    **{name: [False, True] for name in ("standardize", "ellipses", "intervals", "parallel")},
}


def _to_browser(positions: list[int], _: object) -> list[int] | dict[str, str]:
    if len(positions) <= _LONGEST_LIST:
        return positions
    # Not a buffer, which nbclient would save over the shorter list that follows it.
    return {"int32": base64.b64encode(np.array(positions, "<i4").tobytes()).decode()}


def _from_browser(sent: Any, _: object) -> list[int]:
    if isinstance(sent, list):
        return sent
    positions: list[int] = np.frombuffer(base64.b64decode(sent["int32"]), "<i4").tolist()
    return positions


def _several(name: str, value: Any) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise BadValueError(f"{name} must be a list; got {value!r}.")
    return list(value)


class PCATraits(SceneWidget):
    """The traits and their checks. A value that is refused changes nothing."""

    _analysis: Analysis

    stage = synced(DEFAULTS["stage"])
    view = command(DEFAULTS["view"])
    n_components = synced(1)
    standardize = synced(False)
    convention = synced("scikit-learn")
    flipped = synced([])
    features = synced([])
    label = synced()
    missing = synced("drop")
    left_out = synced([], to_json=_to_browser, from_json=_from_browser)
    x_feature = synced()
    y_feature = synced()
    x_component = synced(DEFAULTS["x_component"])
    y_component = synced(DEFAULTS["y_component"])
    color = synced()
    color_options = synced([])
    hidden = synced([])
    ellipses = synced(DEFAULTS["ellipses"])
    table = synced(DEFAULTS["table"])
    variance_target = command(DEFAULTS["variance_target"])
    intervals = synced(DEFAULTS["intervals"])
    parallel = synced(DEFAULTS["parallel"])
    row = synced()
    selection = synced([], to_json=_to_browser, from_json=_from_browser, echo_update=False)

    @property
    def _sample(self) -> Excerpt:
        return self._analysis.sample(one_of("standardize", self.standardize, [False, True]))

    @traitlets.validate(*_CHOICES)
    def _valid_choice(self, proposal: traitlets.Bunch) -> Any:
        name = proposal.trait.name
        value = one_of(name, proposal.value, _CHOICES[name])
        with refusing():  # What may fail is tried now, while the old value can still be kept.
            if name == "standardize":
                self._analysis.sample(value)
            if name == "intervals" and value:
                _ = self._sample.bootstrap
        return value

    @traitlets.validate("n_components")
    def _valid_count(self, proposal: traitlets.Bunch) -> int:
        if proposal.value is None:
            return whole("n_components", None, 1, self._sample.m)
        with refusing():
            return self._sample.result.with_components(proposal.value).n_components

    @traitlets.validate("variance_target")
    def _valid_target(self, proposal: traitlets.Bunch) -> float:
        value = proposal.value
        if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= 1:
            return float(value)
        raise BadValueError(f"variance_target must be a fraction such as 0.95; got {value!r}.")

    @traitlets.validate("x_component", "y_component")
    def _valid_component(self, proposal: traitlets.Bunch) -> int:
        return whole(proposal.trait.name, proposal.value, 1, max(self._sample.m, 2))

    @traitlets.validate("flipped")
    def _valid_flips(self, proposal: traitlets.Bunch) -> list[int]:
        numbers = _several("flipped", proposal.value)
        return sorted({whole("Each of flipped", one, 1, self._sample.m) for one in numbers})

    @traitlets.validate("x_feature", "y_feature")
    def _valid_feature(self, proposal: traitlets.Bunch) -> Any:
        return one_of(proposal.trait.name, proposal.value, self._sample.block_names)

    @traitlets.validate("color")
    def _valid_color(self, proposal: traitlets.Bunch) -> Any:
        return one_of("color", proposal.value, [None, *self._sample.color_names])

    @traitlets.validate("color_options")
    def _valid_color_options(self, proposal: traitlets.Bunch) -> list[str]:
        names = _several("color_options", proposal.value)
        return [one_of("Each of color_options", name, self._sample.color_names) for name in names]

    @traitlets.validate("hidden")
    def _valid_hidden(self, proposal: traitlets.Bunch) -> list[str]:
        return [str(name) for name in _several("hidden", proposal.value)]

    @traitlets.validate("row")
    def _valid_row(self, proposal: traitlets.Bunch) -> int | None:
        row, result = proposal.value, self._analysis.result
        if row is None:
            return None
        if isinstance(row, str) and result.row_names is not None:
            found = result.positions[result.row_names.astype(str) == row]
        else:
            found = result.positions[result.positions == whole("row", row, 0, self._count - 1)]
        if not len(found):
            raise BadValueError(
                f"row must be the name or position of a row in the fit; got {row!r}."
            )
        return int(found[0])

    @traitlets.validate("selection")
    def _valid_selection(self, proposal: traitlets.Bunch) -> list[int]:
        chosen = self._mask("selection", proposal.value)
        fitted = self._analysis.result.positions
        selection: list[int] = fitted[chosen[fitted]].tolist() if chosen.any() else []
        return selection

    @traitlets.validate("features", "label", "left_out", "missing")
    def _valid_refit(self, proposal: traitlets.Bunch) -> Any:
        name, value = proposal.trait.name, proposal.value
        if name == "features":
            value = _several(name, value)
        elif name == "left_out":
            value = np.flatnonzero(self._mask(name, value)).tolist()
        elif name == "missing":
            value = one_of(name, value, MISSING)
        elif not (value is None or isinstance(value, str)):
            raise BadValueError(f"label must be a column's name or None; got {value!r}.")
        with refusing():
            self._refit(**{name: value})
        return value

    def _refit(self, **changes: Any) -> Analysis:
        """The analysis that the traits ask for. It is kept, so a check costs no second fit."""
        asked = {
            name: getattr(self, name) for name in ("features", "label", "left_out", "missing")
        } | changes
        tried = getattr(self, "_tried", None)
        if tried is None or tried[:2] != (self._analysis, asked):
            tried = (
                self._analysis,
                asked,
                self._analysis.refit(**asked, standardize=self.standardize),
            )
            self._tried = tried
        analysis: Analysis = tried[2]
        return analysis

    @property
    def _count(self) -> int:
        """How many rows the user's data has, as far as is known."""
        source = self._analysis.source
        return int(source.values.shape[0] if source.positions is None else source.positions[-1] + 1)

    def _mask(self, name: str, value: Any) -> NDArray[np.bool_]:
        """Positions, or a mask of the user's rows, as a mask."""
        source = self._analysis.source
        with refusing():
            rows = aligned_mask(value, source.row_index, source.row_names, name)
        if (
            rows is not value
            and source.positions is not None
            and len(rows) == len(source.positions)
        ):
            rows = source.positions[rows]
        value = rows
        given = np.asarray(value if hasattr(value, "__array__") else _several(name, value))
        # A finished result does not know of rows that it dropped from the end.
        unsure = self._analysis.source.positions is not None and given.size > self._count
        if given.dtype == bool and (given.shape == (self._count,) or (unsure and given.ndim == 1)):
            return given
        mask = np.zeros(self._count, bool)
        if given.size:
            if (
                given.ndim != 1
                or given.dtype.kind not in "iu"
                or given.min() < 0
                or given.max() >= len(mask)
            ):
                raise BadValueError(
                    f"{name} must hold row positions from 0 to {len(mask) - 1}, or one true or "
                    f"false for each row; got {np.array2string(given, threshold=8)}."
                )
            mask[given] = True
        return mask
