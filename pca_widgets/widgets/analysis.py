"""The kernel's side of a refit: a table, and its fits under each choice of columns and rows."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pca_widgets.core.eigen import leading_signs
from pca_widgets.core.pca import fit_pca
from pca_widgets.core.result import PCAResult
from pca_widgets.data.errors import MissingValuesWarning
from pca_widgets.data.inputs import as_table
from pca_widgets.data.table import Table
from pca_widgets.text.notes import fitting as notes
from pca_widgets.views.pca.sample import Sample


def flips_in(result: PCAResult) -> list[int]:
    """The components, from 1, whose signs are not the usual ones."""
    flips: list[int] = (np.flatnonzero(leading_signs(result.eigenvectors.T) < 0) + 1).tolist()
    return flips


@dataclass(frozen=True, eq=False)
class Analysis:
    """``result`` is a fit of ``source``, less the rows at the positions ``left_out``."""

    source: Table
    result: PCAResult
    missing: str
    left_out: list[int] = field(default_factory=list)
    _samples: dict[bool, Sample] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, missing: str, **options: Any) -> Analysis:
        """Fit a table. The widget says on its Data stage which rows were left out."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", MissingValuesWarning)
            result = fit_pca(table, missing=missing, **options)
        # The fit's own table is safe from later edits of the user's array, but it may lack rows.
        return cls(result.table if result.table.notes == table.notes else table, result, missing)

    @property
    def columns(self) -> tuple[list[str], str | None]:
        """The features and the label."""
        table = self.result.table
        return table.feature_names, None if table.labels is None else table.label_name or "label"

    def sample(self, standardize: bool) -> Sample:
        """The fit with or without scaling, and with the usual signs."""
        if standardize not in self._samples:
            result = self.result.with_options(standardize=standardize)
            flips = [c - 1 for c in flips_in(result)]
            self._samples[standardize] = Sample(result.with_signs(flips) if flips else result)
        return self._samples[standardize]

    def refit(
        self, features: list[str], label: str | None, left_out: list[int], standardize: bool
    ) -> Analysis:
        """The analysis of other columns or rows. A column in both roles keeps the newer one."""
        if (features, label) == self.columns and left_out == self.left_out:
            return self
        if label in features and label != self.columns[1]:
            features = [name for name in features if name != label]
        table = source = self.source
        if (features, label) != self.columns:
            role = False if label is None or label in features else label
            table = source = as_table(source, features=features, label=role)
        if left_out:
            positions = (
                np.arange(table.values.shape[0]) if table.positions is None else table.positions
            )
            if np.isin(positions, left_out, invert=True).sum() < 2:
                raise ValueError("That would leave fewer than 2 rows. Leave out fewer.")
            note = notes.rows_left_out(len(left_out))
            table = replace(table.take(~np.isin(positions, left_out)), notes=(*table.notes, note))
        fitted = Analysis.of(table, self.missing, standardize=standardize)
        return Analysis(source, fitted.result, self.missing, left_out)
