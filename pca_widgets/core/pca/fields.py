"""The quantities of a fit, each computed on first use and read-only."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pca_widgets.core.pca.oddities import fit_notes
from pca_widgets.core.pca.options import is_whole
from pca_widgets.core.pca.solve import Decomposition
from pca_widgets.data.alignment import aligned_mask
from pca_widgets.data.table import Table
from pca_widgets.linalg import maps
from pca_widgets.linalg.blocks import floats, read_only
from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.memory import check_room
from pca_widgets.linalg.rows import RowFunction


def _kept[T](compute: Callable[[Any], T]) -> cached_property[T]:
    """A cached property whose array, being shared by all who ask, refuses writes."""

    @wraps(compute)
    def frozen(self: Any) -> Any:
        value = compute(self)
        return read_only(value) if isinstance(value, np.ndarray) else value

    return cached_property(frozen)


def _inverse(values: Any) -> Any:
    """1 / values, with 0 for 0: nothing has a share in what has no size."""
    return (values > 0) / (values + (values == 0))


def _positions(index: ArrayLike | slice, size: int, what: str) -> NDArray[np.intp]:
    """A slice, a mask or whole numbers, as positions from 0 to ``size - 1``."""
    if isinstance(index, slice):
        return np.arange(*index.indices(size))
    picked = np.atleast_1d(index)
    if picked.dtype == bool and picked.shape == (size,):
        return np.flatnonzero(picked)
    whole = picked.ndim == 1 and picked.dtype.kind in "iu"
    if picked.size and not (whole and -size <= picked.min() and picked.max() < size):
        raise ValueError(f"Choose {what} by their positions, from 0 to {size - 1}; got {index!r}.")
    return picked.astype(np.intp) % size


@dataclass(frozen=True, eq=False, repr=False)
class Fields:
    """The numbers of a `PCAResult`: n rows, p features, m = min(n, p), k kept components."""

    _decomposition: Decomposition
    n_components: int
    """k, the number of components that are kept."""

    @property
    def table(self) -> Table:
        """The rows that were fitted."""
        return self._decomposition.table

    @property
    def feature_names(self) -> list[str]:
        """The p column names."""
        return list(self.table.feature_names)

    @property
    def row_names(self) -> NDArray[Any] | None:
        """The n row names, if the data had any."""
        return self.table.row_names

    @property
    def labels(self) -> NDArray[Any] | None:
        """The n labels, if the data had any."""
        return self.table.labels

    @_kept
    def notes(self) -> tuple[str, ...]:
        """One sentence for each decision about the data, and each oddity found in it."""
        return (*self.table.notes, *fit_notes(self._decomposition))

    @_kept
    def positions(self) -> NDArray[np.intp]:
        """(n,) Each fitted row's position in the data that was given."""
        return np.arange(self.n_samples) if self.table.positions is None else self.table.positions

    @property
    def n_samples(self) -> int:
        """n, the number of rows that were fitted."""
        return self._decomposition.moments.count

    @property
    def n_features(self) -> int:
        """p, the number of features."""
        return len(self.table.feature_names)

    @property
    def standardize(self) -> bool:
        """Whether the columns were divided by their standard deviations."""
        return self._decomposition.options.standardize

    @property
    def ddof(self) -> int | None:
        """The ``ddof`` option of the fit."""
        return self._decomposition.options.ddof

    @property
    def scale_divisor(self) -> int:
        """The divisor of the variances that standardize the columns: n or n - 1."""
        return self._decomposition.options.divisors(self.n_samples)[0]

    @property
    def divisor(self) -> int:
        """The divisor of the covariance: n or n - 1."""
        return self._decomposition.options.divisors(self.n_samples)[1]

    @property
    def lazy(self) -> bool:
        """Whether the data is in Dask, so that fields with n rows are Dask arrays."""
        return self._decomposition.source.lazy

    @property
    def rank(self) -> int:
        """The number of eigenvalues above zero."""
        return int(np.count_nonzero(self.eigenvalues))

    @_kept
    def mean(self) -> Floats:
        """(p,) The column means."""
        return self._decomposition.moments.mean

    @_kept
    def std(self) -> Floats:
        """(p,) Each column's standard deviation, in its original unit."""
        return self._decomposition.moments.std(
            self.scale_divisor if self.standardize else self.divisor
        )

    @_kept
    def scale(self) -> Floats:
        """(p,) What each centered column is divided by: 1, unless it is standardized."""
        return self._decomposition.moments.scale(self.standardize, self.scale_divisor)

    @_kept
    def centered(self) -> Floats:
        """(n, p) The data less its mean, over its scale."""
        return self._map(partial(maps.centerer, self.mean, self.scale), (self.n_features,))

    @_kept
    def variances(self) -> Floats:
        """(p,) The diagonal of the covariance."""
        return (self._decomposition.moments.std(self.divisor) / self.scale) ** 2

    @_kept
    def covariance(self) -> Floats:
        """(p, p) The covariance of `centered`."""
        return self.covariance_block(slice(None))

    @_kept
    def eigenvalues(self) -> Floats:
        """(m,) The variance along each axis, descending and never negative."""
        return self._decomposition.eigenvalues

    @_kept
    def singular_values(self) -> Floats:
        """(m,) The singular values of `centered`."""
        return np.sqrt(self.eigenvalues * self.divisor)

    @_kept
    def variance_ratio(self) -> Floats:
        """(m,) Each eigenvalue's share of the total variance."""
        return self.eigenvalues / float(self.eigenvalues.sum())

    @_kept
    def eigenvectors(self) -> Floats:
        """(p, m) The axes in columns, each with its largest entry positive."""
        return self._decomposition.axes.T

    @_kept
    def components(self) -> Floats:
        """(k, p) The kept axes in rows: the matrix W."""
        return self._decomposition.axes[: self.n_components]

    @_kept
    def scores(self) -> Floats:
        """(n, k) The rows' coordinates on the kept axes."""
        return self.project(self.n_components)

    @_kept
    def loadings(self) -> Floats:
        """(p, k) Each eigenvector times the root of its eigenvalue."""
        return self.components.T * np.sqrt(self.eigenvalues[: self.n_components])

    @_kept
    def correlations(self) -> Floats:
        """(p, k) The correlation of each feature with each score; 0 for a constant feature."""
        correlations: Floats = self.loadings * _inverse(np.sqrt(self.variances))[:, None]
        return correlations.clip(-1, 1)

    @_kept
    def feature_cos2(self) -> Floats:
        """(p, k) The share of each feature's variance that each component carries."""
        return self.correlations**2

    @_kept
    def feature_contributions(self) -> Floats:
        """(p, k) Each feature's share in each component; a column sums to 1."""
        return self.components.T**2

    @_kept
    def row_cos2(self) -> Floats:
        """(n, k) The share of each row's squared distance from the mean on each component."""
        shares: Floats = self.scores**2 * _inverse(self.squared_norms())[:, None]
        return shares

    @_kept
    def row_contributions(self) -> Floats:
        """(n, k) Each row's share in each component; a column sums to 1, or 0 past the rank."""
        shares: Floats = self.scores**2 * _inverse(self.singular_values[: self.n_components] ** 2)
        return shares

    def rows(self, index: ArrayLike | slice) -> Floats:
        """Some of the fitted rows, in original units.

        Parameters
        ----------
        index : array of int, mask or slice
            Positions among the n fitted rows.

        Returns
        -------
        array of shape (rows, p)
        """
        return floats(self._decomposition.source.take(self._row_positions(index)))

    def columns(self, index: ArrayLike | slice) -> Floats:
        """Some of the features, in original units.

        Parameters
        ----------
        index : array of int, mask or slice
            Positions among the p features.

        Returns
        -------
        array of shape (n, features)
        """
        picked = _positions(index, self.n_features, "features")
        return self._map(partial(maps.picker, picked), (len(picked),))

    def project(self, k: int, rows: ArrayLike | slice | None = None) -> Floats:
        """Scores on the first axes, whether or not they are kept.

        Parameters
        ----------
        k : int
            How many axes.
        rows : array of int, mask or slice, optional
            By default, all n.

        Returns
        -------
        array of shape (rows, k)
        """
        weights = self._weights(k)
        weights[:, self.rank :] = 0  # Past the rank, the rows have nothing but rounding to show.
        return self._map(partial(maps.projector, self.mean, weights), (k,), rows)

    def squared_norms(self, rows: ArrayLike | slice | None = None) -> Floats:
        """The squared length of each row of `centered`.

        Parameters
        ----------
        rows : array of int, mask or slice, optional
            By default, all n.

        Returns
        -------
        array of shape (rows,)
        """
        return self._map(partial(maps.squarer, self.mean, self.scale), (), rows)

    def covariance_block(self, index: ArrayLike | slice) -> Floats:
        """The covariance among some of the features.

        Parameters
        ----------
        index : array of int, mask or slice
            Positions among the p features.

        Returns
        -------
        array of shape (features, features)
        """
        picked = _positions(index, self.n_features, "features")
        check_room(
            2 * len(picked) ** 2,
            f"The covariance of {len(picked):,} features",
            "Ask for a part of it with covariance_block(positions).",
        )
        scatter = self._decomposition.moments.scatter
        if scatter is None:
            # V diag(eigenvalues) V' would lose the columns in small units, so read the rows.
            centered = np.asarray(self.columns(picked)) - self.mean[picked]
            centered -= centered.mean(axis=0)
            block = centered.T @ centered
        else:
            block = scatter[np.ix_(picked, picked)]
        weights = (self.std[picked] > 0) / self.scale[picked]
        block *= np.outer(weights, weights)
        block /= self.divisor
        return block

    def _row_positions(self, rows: Any) -> NDArray[np.intp]:
        rows = aligned_mask(rows, self.table.row_index, self.row_names, "rows")
        return _positions(rows, self.n_samples, "rows")

    def _check_k(self, k: int) -> None:
        if not (is_whole(k) and 0 <= k <= len(self.eigenvalues)):
            raise ValueError(
                f"k must be a whole number from 0 to {len(self.eigenvalues)}, not {k!r}."
            )

    def _weights(self, k: int) -> Floats:
        """What ``rows - mean`` is multiplied by to give the first ``k`` scores: (p, k)."""
        self._check_k(k)
        return np.ascontiguousarray(self.eigenvectors[:, :k] / self.scale[:, None])

    def _map(
        self,
        make: Callable[[], RowFunction],
        tail: tuple[int, ...],
        rows: ArrayLike | slice | None = None,
    ) -> Floats:
        source = self._decomposition.source
        if rows is not None:
            return make()(source.take(self._row_positions(rows)))
        mapped: Floats = source.map(make, tail)
        return mapped
