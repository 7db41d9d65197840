"""The last step before centering: filling the gaps, with the mean or by iterative PCA."""

from dataclasses import dataclass

import numpy as np

from pca_widgets.core.pca.fixed_point import settle
from pca_widgets.core.pca.options import FitOptions
from pca_widgets.core.pca.statistics import inverse
from pca_widgets.core.pca.steps import Step, column_moments
from pca_widgets.data.missing import gap_cells, gap_counts
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.eigen import Floats, descending_eigh
from pca_widgets.linalg.maps import projector
from pca_widgets.text.notes import fitting, preparing


@dataclass(frozen=True, eq=False)
class Fill(Step):
    """A step that changes only the gaps."""


@dataclass(frozen=True, eq=False)
class MeanFill(Fill):
    """Each gap gets its column's ``mean``."""

    mean: Floats
    formula = r"\bar{x}_j"

    @classmethod
    def fit(cls, table: Table, weights: Floats | None) -> Step:
        gaps = gap_counts(table, np.isnan(table.values).sum(axis=0))
        note = fitting.cells_filled(gaps, len(table.values)) if gaps else None
        origin = _origin(table.values)
        return cls(note, origin + column_moments(table.values - origin, weights)[0])

    def apply(self, table: Table) -> Floats:
        return np.where(np.isnan(table.values), self.mean, table.values)


@dataclass(frozen=True, eq=False)
class IterativeFill(Fill):
    """Regularized iterative PCA (Josse and Husson 2012).

    With z = (x - ``mean``) / ``scale``, each gap gets the value that it has in z A Aᵀ. The columns
    of A, the ``axes`` (p, k), are the first eigenvectors, each shortened by its share of noise.
    """

    mean: Floats
    scale: Floats
    axes: Floats
    formula = r"\bar{x}_j + s_j \sum_{c=1}^{k} (1 - \sigma^2 / \lambda_c) t_{ic} w_{cj}"

    @classmethod
    def fit(cls, table: Table, weights: Floats | None, options: FitOptions) -> Step:
        (n, p), k = table.values.shape, options.fill_components or 0
        if k >= (most := min(n - 1, p)):
            raise DataError(
                f"missing='iterative' tells noise from the components that it leaves over, so it "
                f"can use at most {most - 1} of these {most}, not {k}. Give a lower n_components, "
                "or pass missing='mean'."
            )
        gaps = _Gaps(table.values)
        counts = gap_counts(table, np.bincount(gaps.columns, minlength=p))
        origin = _origin(table.values)
        rows = np.subtract(table.values, origin, order="C")
        rows[gaps.cells] = 0
        w = np.ones(n) if weights is None else weights
        start = w @ rows * inverse(n - np.bincount(gaps.columns, w[gaps.rows], p))
        rows -= start
        rows[gaps.cells] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", rows, rows) / n)
        unit = np.where(spread > 0, spread, 1)[gaps.columns]
        mean, scale, axes = np.zeros(p), np.ones(p), np.empty((p, k))

        def refilled(cells: Floats) -> Floats:
            """One round: a PCA with these values in the gaps, and the values that it gives them."""
            nonlocal mean, scale, axes
            rows[gaps.cells] = cells * unit
            mean, scale, axes = _model(rows, weights, k, options.standardize)
            into, back = axes / scale[:, None], axes * scale[:, None]
            scores = (rows @ into - mean @ into).take(gaps.rows, 0)
            filled = np.vecdot(scores, back.take(gaps.columns, 0)) + mean[gaps.columns]
            return np.asarray(filled / unit)

        settled = settle(refilled, np.zeros(len(unit)))
        note = preparing.cells_imputed(counts, k, settled) if counts else None
        return cls(note, origin + start + mean, scale, axes)

    def apply(self, table: Table) -> Floats:
        """The values that rounds of z A Aᵀ would creep towards, in one step.

        They are A t, where the row's t solves (I - MᵀM) t = Aᵀ z, with M the rows of A at its gaps
        and with z 0 there.
        """
        values = np.array(table.values, dtype=np.float64, order="C")
        gaps, k = _Gaps(values), self.axes.shape[1]
        is_first = np.diff(gaps.rows, prepend=-1) > 0
        starts, at_gaps = np.flatnonzero(is_first), self.axes.take(gaps.columns, 0)
        inner = np.empty((len(starts), k, k))
        for c in range(k):
            inner[:, c] = -np.add.reduceat(at_gaps * at_gaps[:, c, None], starts)
        # Data without noise leaves a row with few cells undecided; the margin picks the least t.
        inner += np.eye(k) * (1 + 1e-12)
        values[gaps.cells] = self.mean[gaps.columns]
        known = projector(self.mean, self.axes / self.scale[:, None])(values)[gaps.rows[starts]]
        scores = np.linalg.solve(inner, known[..., None])[np.cumsum(is_first) - 1, :, 0]
        values[gaps.cells] += np.vecdot(at_gaps, scores) * self.scale[gaps.columns]
        return values


class _Gaps:
    """Where a table's gaps are, in the order of its rows."""

    def __init__(self, values: Floats) -> None:
        self.cells = self.rows, self.columns = tuple(gap_cells(values).T.copy())


def _model(
    rows: Floats, weights: Floats | None, k: int, standardize: bool
) -> tuple[Floats, Floats, Floats]:
    """The mean (p,), the scale (p,) and the shrunk axes (p, k) of rows that lie around 0."""
    n, p = rows.shape
    mean = (np.ones(n) if weights is None else weights) @ rows / n
    if p > n:
        rows = rows - mean
    if weights is not None:
        rows = rows * np.sqrt(weights)[:, None]
    # Tall rows are too many to center and scale in each round; their p x p products are not.
    scatter = None if p > n else rows.T @ rows - n * mean[:, None] * mean
    squares = np.einsum("ij,ij->j", rows, rows) if scatter is None else scatter.diagonal()
    scale = np.sqrt(np.where(squares > 0, squares / n, 1)) if standardize else np.ones(p)
    if scatter is None:
        rows /= scale
    gram = rows @ rows.T if scatter is None else scatter / (scale[:, None] * scale)
    values, vectors = descending_eigh(gram)
    values, vectors = np.maximum(values, 0), vectors[:, :k]
    # The residual sum of squares over its degrees of freedom, as missMDA scales it.
    noise = n * p / min(p, n - 1) * values[k:].sum() / ((n - 1 - k) * (p - k))
    first = np.where(values[:k] > 1e-14 * values[0], values[:k], np.inf)
    if scatter is None:
        vectors = rows.T @ vectors / np.sqrt(first)
    return mean, scale, vectors * np.sqrt((values[:k] - min(noise, values[k])) / first)


def _origin(values: Floats) -> Floats:
    """(p,) A value of each column. Measured from it, a constant column is exactly 0."""
    origin: Floats = np.fmax.reduce(values, axis=0).astype(np.float64)
    return origin
