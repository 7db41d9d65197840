"""Bound how far the rounding of earlier steps can move each entry of a later one."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_widgets.homework.check.rounding import Floats, leading_unit, round_significant
from pca_widgets.homework.check.working import Working

#: Rounding is believed to turn an eigenvector by at most this many radians.
_MOST_TURN = 0.1


@dataclass(frozen=True, eq=False)
class Slack:
    """The largest errors that rounding can leave in a working, to first order.

    Attributes
    ----------
    working, exact : Working
    shown : collection of str
        The steps for which `working` holds the student's numbers. Earlier errors end there.
    digits : int or None
        Other steps may have been rounded to two decimals or to this many significant digits.
        None if they were not rounded.
    """

    working: Working
    exact: Working
    shown: Collection[str]
    digits: int | None

    def _half_unit(self, values: Floats) -> Floats:
        """Return half the unit of the last digit that a person would keep of each value."""
        if self.digits is None:
            return np.zeros_like(values)
        decimals = min(0.01, float(leading_unit(np.abs(values).max())) / 10)
        return np.maximum(decimals, leading_unit(values) * 10.0 ** (1 - self.digits)) / 2

    def _rounding(self, values: Floats, error: Floats | float = 0.0) -> Floats:
        """Bound what rounding adds to values that are off by `error`: nothing to an exact 0.6."""
        half = self._half_unit(values)
        if self.digits is None:
            return half
        return np.minimum(half, np.abs((values + half) % (2 * half) - half) + error)

    def _of_shown(self, step: str) -> Floats:
        """Bound the error of a shown step, which may have been used with more or fewer digits."""
        computed = getattr(self.working, step)
        own = self.working.carried(step, computed)
        more = np.abs([computed, getattr(self.exact, step)] - own).max(axis=0)
        return np.asarray(more + np.minimum(self._rounding(own), 0.005))

    @cached_property
    def data(self) -> tuple[Floats, Floats, Floats]:
        """The errors of the centered data: a shift and a stretch per column, and one per cell."""
        w, none = self.working, np.zeros_like(self.working.mean)
        if "centered" in self.shown:
            return none, none, self._of_shown("centered")
        if "mean" in self.shown:
            shift = self._of_shown("mean")
        else:  # A mean is often cut to one decimal, or to three digits.
            cut = np.abs([w.mean.round(1), round_significant(w.mean, 3)] - w.mean)
            shift = (cut * (cut < w.spread / 4)).max(axis=0) * bool(self.digits)
            shift = np.maximum(shift, np.minimum(self._rounding(w.mean), 0.005))
        stretch = none
        if w.standardize and self.digits:
            # The variance may be rounded, or its root, or both.
            moved, unit = self._rounding(w.scale**2) / (2 * w.scale), 2 * self._half_unit(w.scale)
            ends = np.round((w.scale + np.outer([-1, 1], moved)) / unit) * unit
            stretch = np.maximum(np.abs(ends - w.scale).max(axis=0), moved) / w.scale
        shift = shift / w.scale
        return shift, stretch, self._rounding(w.rows, shift + stretch * np.abs(w.rows))

    def _products(self, axes: Floats) -> Floats:
        """Bound the error of Aᵀ C A that comes from the centered data, for axes A in columns."""
        w, size = self.working, np.abs(axes)
        shift, stretch, cells = self.data
        # Centered columns sum to 0, so a shift enters only as its square.
        moved = (cells + shift) @ size
        half = (np.abs(w.rows @ axes).T @ cells @ size + moved.T @ moved / 2) / w.divisor
        half += np.abs(w.covariance @ axes).T * stretch @ size
        return np.asarray(half + half.T)

    @cached_property
    def covariance(self) -> Floats:
        """Shape (p, p)."""
        w = self.working
        # Each product may be rounded before it is added, unless it has only two decimals.
        long = not np.allclose(w.rows, w.rows.round(1), rtol=1e-9, atol=0)
        products = np.minimum(self._half_unit(w.covariance), 0.005) * long
        return self._products(np.eye(len(w.mean))) + products

    @cached_property
    def _coupling(self) -> Floats:
        """The error of Vᵀ C V: its diagonal moves the eigenvalues, and the rest turns vectors."""
        w, size = self.working, np.abs(self.working.eigenvectors)
        if not self.shown and not self.digits:  # Nothing was rounded: spare a large table the work.
            return np.zeros_like(size)
        if "covariance" in self.shown:
            return np.asarray(size.T @ self._of_shown("covariance") @ size)
        added = self._rounding(w.covariance, self.covariance)
        return np.asarray(self._products(w.eigenvectors) + size.T @ added @ size)

    @cached_property
    def _turns(self) -> Floats:
        """How far the vector of each column can turn towards the vector of each row."""
        moves, gaps = np.diag(self._coupling), self.working.gaps
        gaps = np.maximum(gaps - moves - moves[:, None], gaps / 2)
        return np.minimum(self._coupling / gaps, _MOST_TURN)

    @cached_property
    def eigenvalues(self) -> Floats:
        """Shape (p,), from the largest eigenvalue."""
        w = self.working
        moves = np.diag(self._coupling) + (self._coupling * self._turns).sum(axis=0)
        if len(moves) == 2:  # The quadratic formula rounds a determinant and a square root.
            determinant = 2 * self._half_unit(w.eigenvalues.prod(keepdims=True)) / w.gaps[0, 1]
            moves += np.minimum(determinant + self._half_unit(w.eigenvalues), w.eigenvalues[0] / 50)
        return np.asarray(moves)

    @cached_property
    def vectors(self) -> Floats:
        """For unit vectors in columns, which may come from a rounded ratio and length."""
        return np.asarray(
            np.abs(self.working.eigenvectors) @ self._turns + (0.005 if self.digits else 0.0)
        )

    @cached_property
    def scores(self) -> tuple[Floats, Floats]:
        """The error that a column shares, from the mean, scale and vectors; then each cell's."""
        w, (shift, stretch, cells) = self.working, self.data
        # Whatever form a vector was given in, it may be rounded to two decimals for use.
        entries, turns = 0.01 + stretch[:, None] * np.abs(w.axes), self._turns
        if "vectors" in self.shown:  # Only the vectors that were left out can have turned unseen.
            turns = turns * np.isnan(w.carried("vectors", np.full_like(w.axes, np.nan))[0])
        shared = np.abs(w.scores) @ turns + np.abs(w.projected) @ entries + shift @ np.abs(w.axes)
        return shared, cells @ np.abs(w.axes)

    @cached_property
    def shared_basis(self) -> Floats:
        """Orthonormal columns that span the errors which a column of scores can share."""
        rows = self.working.projected
        columns = np.column_stack([rows, np.full(len(rows), self.data[0].any())])
        basis, sizes, _ = np.linalg.svd(columns, full_matrices=False)
        return basis[:, sizes > sizes[0] * max(columns.shape) * np.finfo(float).eps]
