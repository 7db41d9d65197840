"""A table, and its fits under each choice of columns, rows and options."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.controllers.call import given
from pca_widgets.core.pca.fit import opening_fit
from pca_widgets.core.pca.options import OPTION_NAMES, SCALING_OPTIONS, FitOptions
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.pca.snapshot import Snapshot
from pca_widgets.data.beside import with_weights
from pca_widgets.data.inputs import as_table
from pca_widgets.data.metadata import described_table, without_metadata
from pca_widgets.data.picking import picked_rows
from pca_widgets.data.roles import is_key
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.eigen import leading_signs
from pca_widgets.text.notes import fitting as notes
from pca_widgets.views.pca.excerpt import Excerpt

#: The options of a fit that are controls as they stand. The slider and Convention set the others.
OPTION_CONTROLS = tuple(name for name in OPTION_NAMES if name not in ("n_components", "ddof"))
FIT_CONTROLS = (*OPTION_CONTROLS, "features", "label", "left_out")


def flips_in(result: PCAResult) -> list[int]:
    """The components, from 1, whose signs are not the usual ones."""
    axes = result._decomposition.first_axes(result._decomposition.n_found)
    flips: list[int] = (np.flatnonzero(leading_signs(axes) < 0) + 1).tolist()
    return flips


@dataclass(frozen=True, eq=False)
class Analysis:
    """``result`` fits columns of the snapshot, less the rows at the positions ``left_out``."""

    snapshot: Snapshot
    result: PCAResult
    left_out: list[int] = field(default_factory=list)
    #: What came apart from the data: the ``metadata``, and the column that ``weights`` became.
    attached: Mapping[str, Any] = field(default_factory=dict)
    _excerpts: dict[bool, Excerpt] = field(default_factory=dict)

    @classmethod
    def of_table(cls, table: Table, options: FitOptions, **attached: Any) -> Analysis:
        """The first fit of a table."""
        result = opening_fit(replace(table, whole=table.whole or table), options)
        return cls(Snapshot(table, result), result, attached=given(**attached))

    @classmethod
    def of_upload(cls, data: Table | PCAResult, options: FitOptions) -> Analysis:
        """The first fit of a file that was opened with no call, where nobody could choose options.

        Gaps in most rows are filled, as a refusal would leave no Gaps menu to answer it with.
        """
        if isinstance(data, PCAResult):
            return cls.of(data, None, {}, {})
        try:
            return cls.of_table(data, options)
        except DataError as refusal:
            if "missing" not in refusal.options:
                raise
        return cls.of_table(data, replace(options, missing="mean"))

    @classmethod
    def of(
        cls, data: Any, model: Any, columns: dict[str, Any], options: dict[str, Any], k: Any = 2
    ) -> Analysis:
        """The first analysis, from data, a finished result, or data with a fitted model.

        ``k`` is where the slider starts.
        """
        if hasattr(data, "get_params"):
            raise TypeError("A model keeps no data. Pass both: PCAWidget(data, model).")
        if model is None and not isinstance(data, PCAResult):
            table, options, attached = _weighted(described_table(data, **columns), options)
            asked = FitOptions(**_filling(options, k))
            return cls.of_table(table, asked, metadata=columns.get("metadata"), **attached)
        if model is None:
            for name in columns:
                raise TypeError(f"{name} cannot change a finished result. Pass the data instead.")
        elif not hasattr(model, "get_params"):
            raise TypeError(
                f"model must be a PCA, not {type(model).__name__}. Give each option by its name."
            )
        else:
            from pca_widgets.core.pca.estimator import result_from

            data = result_from(model, described_table(data, **columns))
        own, (table, options, attached) = data.options, _weighted(data.original, options)
        attached |= given(metadata=columns.get("metadata"))
        if options.get("missing", own.missing) != own.missing:
            options = {"fill_components": None} | _filling(options, k)
        scaling = {name: options[name] for name in options.keys() & SCALING_OPTIONS}
        if (asked := replace(own, **options)) == replace(own, **scaling):
            return cls(Snapshot(table, data), data.with_options(**scaling), attached=attached)
        data.check_rows()
        result = opening_fit(table, replace(asked, n_components=None)).aligned_to(data)
        result = result.with_components(min(data.n_components, result.n_axes))
        return cls(Snapshot(table, result), result, attached=attached)

    @property
    def options(self) -> FitOptions:
        return self.result.options

    @property
    def columns(self) -> tuple[list[str], str | None]:
        """The features, before ``top`` picks among them, and the label."""
        return columns_of(self.result._preparation.before or self.result.table)

    @property
    def choices(self) -> dict[str, Any]:
        """The controls that say what was fitted, and how."""
        features, label = self.columns
        choices = {name: copy(getattr(self.options, name)) for name in OPTION_CONTROLS}
        choices |= {"features": list(features), "label": label, "left_out": self.left_out}
        return choices | {"metadata": self.attached.get("metadata")}

    def changed(
        self, state: Mapping[str, Any], changes: Mapping[str, Any]
    ) -> tuple[Analysis, dict[str, Any]]:
        """The analysis to refit, and the controls to refit it by, once these have ``changes``."""
        source, asked = self, {**state, **changes}
        if "missing" in changes and "fill_components" not in changes:
            same = asked["missing"] == state["missing"]
            asked["fill_components"] = state["fill_components"] if same else None
        if asked["missing"] == "iterative" and asked["fill_components"] is None:
            most = min(self.result.n_axes, self.result.n_samples - 1) - 1
            asked["fill_components"] = max(1, min(state["n_components"], most))
        if "metadata" in changes or not (asked["weights"] is None or is_key(asked["weights"])):
            source = self._attaching(asked, changes)
        return source, asked

    def _attaching(self, asked: dict[str, Any], changes: Mapping[str, Any]) -> Analysis:
        """The first analysis with another sheet or other weights. ``asked`` is mended to suit."""
        self.result.check_rows()
        table, attached = self.snapshot.checked(), dict(self.attached)
        if "metadata" in changes:
            attached["metadata"] = changes["metadata"]
            table = described_table(without_metadata(table), changes["metadata"])
            gone = {*self.snapshot.table.metadata} - {*table.metadata}
            if "label" not in changes and asked["label"] in {None, *gone}:
                asked["label"] = columns_of(table)[1]
            if "supplementary" not in changes:
                asked["supplementary"] = [n for n in asked["supplementary"] if n not in gone]
            if "weights" not in changes and asked["weights"] in gone:
                asked["weights"] = None
        if not (asked["weights"] is None or is_key(asked["weights"])):
            extras = {n: one for n, one in table.extras.items() if n != attached.get("weights")}
            table, asked["weights"] = with_weights(replace(table, extras=extras), asked["weights"])
            attached["weights"] = asked["weights"]
        roles = {name: asked[name] for name in ("supplementary", "weights")}
        return self.of_table(table, replace(self.options, n_components=None, **roles), **attached)

    def excerpt(self, standardize: bool, count: int = 0) -> Excerpt:
        """The fit with or without scaling, with the usual signs and at least ``count`` axes."""
        if standardize in self._excerpts:
            if count > (excerpt := self._excerpts[standardize]).found:
                self._excerpts[standardize] = Excerpt(excerpt.result, count)
        else:
            result = self.result.with_options(standardize=standardize)
            flips = [c - 1 for c in flips_in(result)]
            self._excerpts[standardize] = Excerpt(
                result.with_signs(flips) if flips else result, count
            )
        return self._excerpts[standardize]

    def refit(
        self, features: list[str], label: str | None, left_out: list[int], options: FitOptions
    ) -> Analysis:
        """The analysis of other columns or rows. A column in both roles keeps the newer one."""
        same_options = options == replace(self.options, standardize=options.standardize)
        if (features, label) == self.columns and left_out == self.left_out and same_options:
            return self
        self.result.check_rows()
        if label in features and label != self.columns[1]:
            features = [name for name in features if name != label]
        table = whole = self.snapshot.checked()
        if (
            features == self.columns[0]
            and options.unfitted_columns != self.options.unfitted_columns
        ):
            # A feature that was set aside by an option comes back once it no longer is.
            back = {*features, *self.options.unfitted_columns} - {label}
            in_order = [name for name in whole.feature_names if name in back]
            features = list(dict.fromkeys([*in_order, *features]))
        if (features, label) != columns_of(whole):
            role = False if label is None or label in features else label
            table = whole = as_table(whole, features=features, label=role)
        if left_out:
            # Only rows without gaps count towards the two that a fit needs.
            same = features == self.columns[0]
            usable = np.union1d(self.result.positions, self.left_out) if same else self._positions
            if np.isin(usable, left_out, invert=True).sum() < 2:
                raise ValueError("That would leave fewer than 2 rows. Leave out fewer.")
            note = notes.rows_left_out(len(left_out))
            table = table.take(~np.isin(self._positions, left_out))
            table = replace(table, notes=(*table.notes, note))
        result = opening_fit(replace(table, whole=whole), replace(options, n_components=None))
        return Analysis(self.snapshot, result, left_out, self.attached)

    @property
    def _positions(self) -> NDArray[np.intp]:
        """Where each row of the snapshot stands in the user's data."""
        table = self.snapshot.table
        return np.arange(table.values.shape[0]) if table.positions is None else table.positions

    def rows(self, name: str, value: Any) -> NDArray[np.intp]:
        """The ascending positions of the rows that the user picks."""
        return picked_rows(self.snapshot.table, name, value)


def _weighted(
    table: Table, options: dict[str, Any]
) -> tuple[Table, dict[str, Any], dict[str, Any]]:
    """The table, the options and what is attached, once a sequence of weights is a column."""
    joined, name = with_weights(table, options.get("weights"))
    new = {} if joined is table else {"weights": name}
    return joined, options | new, new


def _filling(options: dict[str, Any], k: Any) -> dict[str, Any]:
    """The options, where ``missing="iterative"`` fills from the slider's ``k`` unless they say."""
    if options.get("missing") != "iterative" or "fill_components" in options:
        return options
    first = FitOptions(missing="iterative", n_components=k)
    return options | {"fill_components": first.fill_components}


def columns_of(table: Table) -> tuple[list[str], str | None]:
    """A table's features and its label."""
    return table.feature_names, None if table.labels is None else table.label_name or "label"
