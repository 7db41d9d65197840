"""How far each row lies from the rest, within the kept components and outside them."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.pca.fields import Fields
from pca_widgets.core.pca.options import is_whole
from pca_widgets.core.pca.statistics import discarded, hotelling, partial_product, residuals
from pca_widgets.linalg.blocks import floats, read_only
from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.maps import centerer
from pca_widgets.linalg.rows import RowFunction

if TYPE_CHECKING:
    import pandas as pd


LEVEL = 0.95
"""The share of the rows of normal data that lie within each limit."""


@dataclass(frozen=True, eq=False, repr=False)
class Outliers:
    """Two distances for each fitted row, with the limits that 95% of normal rows stay within.

    Attributes
    ----------
    t2 : array of shape (n,)
        Hotelling's T²: the sum of the row's squared scores, each over its eigenvalue.
    residual : array of shape (n,)
        The squared distance from the centered (and scaled) row to the kept subspace.
    t2_limit, residual_limit : float
    n_components : int
    positions : array of shape (n,)
        Each row's position in the user's data.
    row_names : array of shape (n,), or None

    Examples
    --------
    >>> import pca_widgets as pw
    >>> grid = [[x, y, x == y == 2] for x in range(5) for y in range(5)]
    >>> found = pw.fit_pca(grid).outliers(2)
    >>> found.positions[found.flagged]
    array([12])
    """

    t2: Floats
    residual: Floats
    t2_limit: float
    residual_limit: float
    n_components: int
    positions: NDArray[np.intp]
    row_names: NDArray[Any] | None
    _index: Any

    @property
    def flagged(self) -> NDArray[np.bool_]:
        """Whether each row is past either limit; shape (n,)."""
        return (self.t2 > self.t2_limit) | (self.residual > self.residual_limit)

    def frame(self) -> "pd.DataFrame":  # noqa: UP037
        """``t2``, ``residual`` and ``flagged``, indexed as `PCAResult.frame` is.

        Returns
        -------
        DataFrame of shape (n, 3)
        """
        import pandas as pd

        columns = {"t2": self.t2, "residual": self.residual, "flagged": self.flagged}
        index = self.positions if self.row_names is None else self.row_names
        return pd.DataFrame(columns, index=index if self._index is None else self._index)

    def __repr__(self) -> str:
        flagged = f"{self.flagged.sum()} of {len(self.t2)} rows past a limit"
        return f"Outliers({flagged}, n_components={self.n_components})"


def outliers(result: Fields, k: int | None = None) -> Outliers:
    """Measure every fitted row against the first ``k`` components (by default, the kept ones)."""
    k = _checked(result, k)
    # A component with no variance has no distance to add, and T² would divide by its zero.
    used = min(k, result.rank)
    make = partial(
        _distances,
        result.mean,
        result.scale,
        np.ascontiguousarray(result.eigenvectors[:, :used]),
        result.eigenvalues[:used],
        used == result.rank,
    )
    t2, residual = read_only(np.asarray(result._map(make, (2,))).T.copy())
    return Outliers(
        t2,
        residual,
        *limits(result, k),
        k,
        result.positions,
        result.row_names,
        result.table.row_index,
    )


def _distances(
    mean: Floats, scale: Floats, axes: Floats, eigenvalues: Floats, exact: bool
) -> RowFunction:
    """T² and the residual of each row of a block. ``exact`` says that ``axes`` span the rows."""
    center = centerer(mean, scale)

    def measure(block: Any) -> Floats:
        rows = center(block)
        scores = rows @ axes
        t2 = hotelling(scores.T**2, eigenvalues, len(eigenvalues), partial_product)
        return np.column_stack([t2, 0 * t2 if exact else residuals(rows, scores, axes)])

    return measure


def distances_by_count(result: Fields, rows: Any, most: int) -> tuple[Floats, Floats]:
    """T² and the residual of new ``rows`` (r, p) for each k from 1 to ``most``: both (most, r)."""
    centered = (floats(rows) - result.mean) / result.scale
    if result._decomposition.options.missing == "mean":
        centered = np.nan_to_num(centered)
    # A component with no variance is no direction of the data, so it explains nothing.
    values, axes = result.eigenvalues[:most], result.eigenvectors[:, :most]
    scores = centered @ (axes * (values > 0))
    squares, outside = scores.T**2, residuals(centered, scores, axes)
    t2 = [hotelling(squares, values, k, partial_product) for k in range(1, most + 1)]
    later = [discarded(squares, most, k, partial_product) for k in range(1, most + 1)]
    return np.array(t2), np.array(later) + outside


def limits(result: Fields, k: int) -> tuple[float, float]:
    """The limits of T² and of the residual for ``k`` components, from the eigenvalues alone.

    They are for the fitted rows. In normal data, a fitted row's scores, each over the root of its
    eigenvalue, are part of a vector of fixed length that points in a random direction in n - 1
    dimensions. T² adds up the first k of its squares, and the residual weighs the others by their
    eigenvalues.
    """
    from scipy.special import betaincinv

    k = min(_checked(result, k), result.rank)
    n = result.n_samples
    # The margin keeps rounding from flagging rows where all of them lie exactly on the limit.
    length = result.divisor * (n - 1) / n * (1 + 1e-9)
    share = betaincinv(k / 2, (n - 1 - k) / 2, LEVEL) if k < n - 1 else 1.0
    rest = result.eigenvalues[k : result.rank]
    return float(length * share), float(length * _weighted_share(rest, n - 1))


def _weighted_share(weights: Floats, dimensions: int) -> float:
    """The quantile of Σ weights · u², for a random unit vector u, from its first three moments."""
    from scipy.special import gammaincinv, ndtri

    if not len(weights):
        return 0.0
    unit, d = weights[0], float(dimensions)
    mean = weights.sum() / unit / d
    offsets, unweighted = weights / unit - mean, d - len(weights)
    spread = np.sqrt(2 * ((offsets**2).sum() + unweighted * mean**2) / (d * (d + 2)))
    skew = 8 * ((offsets**3).sum() - unweighted * mean**3) / (d * (d + 2) * (d + 4)) / spread**3
    if abs(skew) < 1e-4:
        reach = ndtri(LEVEL)
    else:
        # A gamma distribution with this skew, mirrored if the skew is negative.
        shape = 4 / skew**2
        reach = (gammaincinv(shape, LEVEL if skew > 0 else 1 - LEVEL) - shape) * skew / 2
    return float(unit * min(mean + reach * spread, 1))


def _checked(result: Fields, k: int | None) -> int:
    m = len(result.eigenvalues)
    if k is None:
        return result.n_components
    if not (is_whole(k) and 1 <= k <= m):
        raise ValueError(f"k must be a whole number from 1 to {m}; got {k!r}.")
    return int(k)
