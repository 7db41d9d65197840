"""The kernel's side of a refit: a table, and its fits under each choice of columns and rows."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pca_widgets.core.pca.fit import fit_pca
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.pca.snapshot import Snapshot
from pca_widgets.data.inputs import as_table
from pca_widgets.data.table import Table
from pca_widgets.errors import MissingValuesWarning
from pca_widgets.linalg.eigen import leading_signs
from pca_widgets.text.notes import fitting as notes
from pca_widgets.views.pca.excerpt import Excerpt


def flips_in(result: PCAResult) -> list[int]:
    """The components, from 1, whose signs are not the usual ones."""
    flips: list[int] = (np.flatnonzero(leading_signs(result.eigenvectors.T) < 0) + 1).tolist()
    return flips


@dataclass(frozen=True, eq=False)
class Analysis:
    """``result`` fits columns of the snapshot, less the rows at the positions ``left_out``."""

    snapshot: Snapshot
    result: PCAResult
    missing: str
    left_out: list[int] = field(default_factory=list)
    _samples: dict[bool, Excerpt] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, missing: str, **options: Any) -> Analysis:
        """The first fit of a table."""
        result = _fit(table, missing=missing, **options)
        return cls(Snapshot(table, result), result, missing)

    @property
    def source(self) -> Table:
        """All the rows and columns."""
        return self.snapshot.table

    @property
    def columns(self) -> tuple[list[str], str | None]:
        """The features and the label."""
        return self.result.table.feature_names, _label_of(self.result.table)

    def sample(self, standardize: bool) -> Excerpt:
        """The fit with or without scaling, and with the usual signs."""
        if standardize not in self._samples:
            result = self.result.with_options(standardize=standardize)
            flips = [c - 1 for c in flips_in(result)]
            self._samples[standardize] = Excerpt(result.with_signs(flips) if flips else result)
        return self._samples[standardize]

    def visible(
        self, rows: list[int], standardize: bool, color: str | None, hidden: list[str]
    ) -> list[int]:
        """Those of the rows that are in none of the ``hidden`` groups of the column ``color``."""
        if not (rows and hidden and color):
            return rows
        sample = self.sample(standardize)
        groups = sample.coloring(color)
        codes = [code for code, name in enumerate(groups.names or ()) if name in hidden]
        hidden_rows = sample.ids[np.isin(groups.codes, codes)]
        kept: list[int] = np.setdiff1d(rows, hidden_rows).tolist()
        return kept

    def refit(
        self,
        features: list[str],
        label: str | None,
        left_out: list[int],
        missing: str,
        standardize: bool,
    ) -> Analysis:
        """The analysis of other columns or rows. A column in both roles keeps the newer one."""
        if (features, label) == self.columns and (left_out, missing) == (
            self.left_out,
            self.missing,
        ):
            return self
        if label in features and label != self.columns[1]:
            features = [name for name in features if name != label]
        role = False if label is None or label in features else label
        table = whole = self.snapshot.checked()
        if (features, label) != (whole.feature_names, _label_of(whole)):
            table = whole = as_table(whole, features=features, label=role)
        if left_out:
            positions = (
                np.arange(table.values.shape[0]) if table.positions is None else table.positions
            )
            # Rows that these features lack a value for are no help.
            same = features == self.columns[0]
            usable = np.union1d(self.result.positions, self.left_out) if same else positions
            if np.isin(usable, left_out, invert=True).sum() < 2:
                raise ValueError("That would leave fewer than 2 rows. Leave out fewer.")
            note = notes.rows_left_out(len(left_out))
            table = replace(table.take(~np.isin(positions, left_out)), notes=(*table.notes, note))
        result = _fit(table, whole, missing=missing, standardize=standardize)
        return Analysis(self.snapshot, result, missing, left_out)


def _label_of(table: Table) -> str | None:
    return None if table.labels is None else table.label_name or "label"


def _fit(table: Table, whole: Table | None = None, **options: Any) -> PCAResult:
    """Fit some rows of ``whole``. The widget says on its Data stage which were left out."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MissingValuesWarning)
        return fit_pca(replace(table, whole=whole or table.whole or table), **options)
