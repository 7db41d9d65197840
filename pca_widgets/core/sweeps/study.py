"""What stays fixed through a sweep and its refinements: rows, folds, models and each fold's PCA."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.pca.fit import fit_pca
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.sweeps.axes import Axes, can_merge, fold_axes, merged_axes
from pca_widgets.core.sweeps.counts import checked_counts
from pca_widgets.core.sweeps.splits import Split
from pca_widgets.data.table import Table
from pca_widgets.linalg.arrays import dense, is_sparse
from pca_widgets.linalg.eigen import Floats
from pca_widgets.text.phrases import counted

SPARE_CELLS = 4_000_000
"""Axes beyond those asked for are kept up to this many numbers, so that refining fits no PCA."""
SCORE_CELLS = 100_000_000
"""The most scores held during a run; folds past that are projected again for each point."""
DENSE_CELLS = 10_000_000
"""A sparse table up to this size reaches a baseline's model dense, as the components do."""


class Part(NamedTuple):
    """One fold as a model sees it; ``codes`` are the classes of the training rows."""

    train: Any
    codes: NDArray[np.intp]
    test: Any


@dataclass(frozen=True, eq=False)
class Study:
    """The checked arguments of a sweep. A model of None is ``"knn"``."""

    table: Table
    classes: NDArray[Any]
    codes: NDArray[np.intp]
    cv: Any
    splits: list[Split]
    models: dict[str, Any]
    neighbors: tuple[int, ...]
    standardize: bool
    _axes: dict[int, Axes] = field(default_factory=dict)

    @cached_property
    def pca(self) -> PCAResult:
        return fit_pca(self.table, standardize=self.standardize)

    @cached_property
    def most(self) -> int:
        """The largest number of components that every fold has."""
        return min(len(self.table.feature_names), *(len(train) for train, _ in self.splits))

    @property
    def stays_sparse(self) -> bool:
        """Whether a baseline's model is given sparse rows."""
        n, p = self.table.values.shape
        return bool(is_sparse(self.table.values) and n * p > DENSE_CELLS)

    def neighbors_of(self, model: str) -> tuple[int | None, ...]:
        return self.neighbors if self.models[model] is None else (None,)

    def checked_components(self, components: Any) -> tuple[int, ...]:
        if self.most == len(self.table.feature_names):
            limit = f"the data has {counted(self.most, 'feature')}"
        else:
            limit = f"a fold trains on {counted(self.most, 'row')}"
        return checked_counts("components", components, self.most, limit)

    def parts(self, width: int) -> Callable[[int, int | None], Part]:
        """A function from a fold and a number of components up to ``width`` to that part.

        None stands for the features themselves. Each fold is projected once, and then sliced.
        """
        held: dict[int, tuple[Floats, Floats]] = {}

        def part(fold: int, count: int | None) -> Part:
            train, test = self.splits[fold]
            if count is None:
                return self._without_pca(train, test)
            if (sides := held.get(fold)) is None:
                scores = self._scores(fold, width)
                sides = scores[train], scores[test]
                if scores.size * (len(held) + 1) <= SCORE_CELLS:
                    held[fold] = sides
            return Part(sides[0][:, :count], self.codes[train], sides[1][:, :count])

        return part

    def _scores(self, fold: int, width: int) -> Floats:
        """Every row's scores (n, width) on the axes of this fold's training rows."""
        if fold not in self._axes or self._axes[fold].weights.shape[1] < width:
            kept = max(width, SPARE_CELLS // (len(self.table.feature_names) * len(self.splits)))
            if can_merge(self.table, self.splits):
                every = merged_axes(self.table, self.splits, self.standardize, kept)
                self._axes.update(enumerate(every))
            else:
                self._axes[fold] = fold_axes(self.table, self.splits[fold], self.standardize, kept)
        return self._axes[fold].scores(self.table.values, width)

    def _without_pca(self, train: NDArray[np.intp], test: NDArray[np.intp]) -> Part:
        from sklearn.preprocessing import StandardScaler

        sides = [self.table.values[rows].astype(np.float64) for rows in (train, test)]
        if not self.stays_sparse:
            sides = [dense(side) for side in sides]
        if self.standardize:
            scaler = StandardScaler(with_mean=not self.stays_sparse).fit(sides[0])
            sides = [scaler.transform(side) for side in sides]
        return Part(sides[0], self.codes[train], sides[1])
