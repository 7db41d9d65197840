"""Compare one step of a student's work with the same step of a working."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.check.rounding import Floats, Written, leading_unit
from pca_widgets.core.check.working import Ranks, Working

#: Differences below this fraction of a value come from printing or from a solver, not a person.
_CLOSE = 1e-6


class Grade(IntEnum):
    """How well numbers agree."""

    ROUNDED = 0
    #: Less than one unit off in the second decimal or later, as cutting digits off leaves it.
    LAST_DIGIT = 1
    WRONG = 2


@dataclass(frozen=True, eq=False)
class Match:
    """The outcome of a comparison; vectors and scores are in columns.

    Attributes
    ----------
    grade : Grade
    error : float
        The largest difference, as a fraction of the largest right value.
    expected : array
        The right values, in the student's order, signs and lengths.
    wrong : array of bool
        The entries that rounding does not explain.
    ranks : array of int
        The component that each eigenvalue or column was taken for.
    """

    grade: Grade
    error: float
    expected: Floats
    wrong: NDArray[np.bool_]
    ranks: Ranks = field(default_factory=lambda: np.arange(0))

    @property
    def ok(self) -> bool:
        return self.grade < Grade.WRONG


def shape_fits(step: str, shape: tuple[int, ...], n: int, p: int) -> bool:
    """Say whether a step can have this shape, with vectors in columns."""
    whole = {"mean": (p,), "centered": (n, p), "covariance": (p, p)}
    if step in whole:
        return shape == whole[step]
    rows = {"eigenvalues": (), "scores": (n,)}.get(step, (p,))
    return len(shape) == len(rows) + 1 and shape[:-1] == rows and 1 <= shape[-1] <= p


def compare(step: str, written: Written, working: Working, ranks: Ranks | None = None) -> Match:
    """Compare a step of the right shape. Columns are taken for `ranks`, by default the nearest."""
    if step in ("mean", "centered", "covariance"):
        return _table(step, written, working)
    if ranks is None:
        ranks = nearest_ranks(step, written.values, working)
    matcher = {"eigenvalues": _eigenvalues, "scores": _scores}.get(step, _vectors)
    return replace(matcher(written, working, ranks), ranks=ranks)


def descending_ranks(values: Floats) -> Ranks:
    """Return each value's place among them, the largest first."""
    return np.argsort(np.argsort(-values, kind="stable"))


def nearest_ranks(step: str, values: Floats, working: Working) -> Ranks:
    """Return the component that each value or column most resembles; tied ones go in turn."""
    firsts, sizes = np.unique(working.ties, return_counts=True)
    if step == "eigenvalues":
        nearness = -np.abs(working.eigenvalues[firsts, None] - values)
    else:
        basis = working.scores if step == "scores" else working.axes
        nearness = np.sqrt(np.add.reduceat((basis.T @ values) ** 2, firsts))
        if step == "scores":  # |s − t|² = |s|² − 2 (s·t − |t|² / 2)
            nearness -= (basis[:, firsts] ** 2).sum(axis=0)[:, None] / 2
    groups = nearness.argmax(axis=0)
    earlier = np.tril(groups[:, None] == groups, -1).sum(axis=1)
    return np.asarray(firsts[groups] + earlier % sizes[groups])


def _graded(
    values: Floats, expected: Floats, units: Floats, floor: Floats, last_digit: Floats | float
) -> Match:
    difference = np.abs(values - expected)
    rounded = difference <= units / 2 + floor
    size = max(np.abs(expected).max(), 1e-150)
    fine = np.asarray(last_digit) <= min(0.0101, size / 20)
    wrong = ~(rounded | (fine & (difference < 0.99 * last_digit)))
    grade = Grade.WRONG if wrong.any() else Grade.ROUNDED if rounded.all() else Grade.LAST_DIGIT
    return Match(grade, float(difference.max() / size), expected, wrong)


def _offset_noise(written: Written, working: Working) -> Floats:
    """Bound the error of each column's mean, in the units of the centered data."""
    return np.asarray(written.noise / 4 * np.abs(working.data[0]) / working.scale)


def _table(step: str, written: Written, working: Working) -> Match:
    expected = getattr(working, step)
    size = float(np.abs(expected).max())
    last_digit: Floats | float = 10.0**-written.decimals
    if step == "mean":
        # On a large offset a mean must still be right within the spread: 1000 is not 1013 ± 2.
        size = max(size, working.spread.max())
        entry_units = np.minimum(written.entry_units, np.maximum(working.spread, 0.01))
        units = np.maximum(written.table_unit(size), entry_units)
        floor = _CLOSE * working.spread + written.noise * np.abs(expected)
        # Nothing is rounded on the way to a mean, so its last digit can only have been cut off.
        last_digit = np.where(np.abs(written.values) < np.abs(expected), last_digit, 0.0)
    elif step == "centered":
        units = written.units(size)
        floor = _CLOSE * np.abs(expected).max(axis=0) + _offset_noise(written, working)
    else:
        units, spread = written.units(size), np.sqrt(np.diag(expected))
        floor = (_CLOSE + written.noise) * np.outer(spread, spread)
    return _graded(written.values, expected, units, floor, last_digit)


def _eigenvalues(written: Written, working: Working, ranks: Ranks) -> Match:
    expected, largest = working.eigenvalues[ranks], working.eigenvalues[0]
    floor = _CLOSE * np.abs(expected) + written.noise * largest
    return _graded(written.values, expected, written.units(largest), floor, 10.0**-written.decimals)


def _leak(basis: Floats, halves: Floats) -> Floats:
    """Bound how far rounding can move the projection of a column onto an orthonormal basis."""
    return np.asarray(np.linalg.norm(basis, axis=1) * np.linalg.norm(halves))


def _turn(written: Written, working: Working, rank: int) -> float:
    """Bound the angle by which floating-point error can turn a vector."""
    return _CLOSE + min(written.noise * (1 + working.sensitivity(rank) / 10), 0.01)


def _vectors(written: Written, working: Working, ranks: Ranks) -> Match:
    values, decimal = written.values, 10.0**-written.decimals
    lengths = np.linalg.norm(values, axis=0)
    units = np.minimum(np.maximum(decimal, written.entry_units), leading_unit(lengths / 7))
    # A small whole-number direction, such as (1, 1) or (3, 4), is meant exactly.
    units = np.where((values % 1 == 0).all(axis=0) & (lengths > 1) & (lengths < 30), 0.01, units)
    expected, floor = np.empty_like(values), np.empty_like(values)
    spaces = {
        group: np.linalg.qr(working.axes[:, working.ties == group])[0]
        for group in np.flatnonzero(np.bincount(working.ties) > 1)
    }
    for j, rank in enumerate(ranks):
        column, basis = values[:, j], spaces.get(working.ties[rank])
        floor[:, j] = _turn(written, working, rank) * lengths[j]
        if basis is not None:
            floor[:, j] += _leak(basis, units[:, j] / 2)
            inside = basis @ (basis.T @ column)
            expected[:, j] = inside if inside.any() else working.axes[:, rank]
        else:
            expected[:, j] = _multiple(column, working.axes[:, rank], units[:, j], floor[0, j])
    # The zero vector lies along every axis, and a tied space needs independent vectors.
    invalid = lengths == 0
    for group in spaces:
        mine = (working.ties[ranks] == group) & (lengths > 0)
        if len(set(ranks[mine])) > 1:
            invalid |= mine & (np.linalg.svd(values[:, mine] / lengths[mine])[1][-1] < 0.02)
    if invalid.any():
        expected = np.where(invalid, working.axes[:, ranks], expected)
        return Match(Grade.WRONG, 1.0, expected, invalid & (values != expected))
    return _graded(values, expected, units, floor, np.minimum(units, decimal))


def _multiple(column: Floats, axis: Floats, units: Floats, floor: float) -> Floats:
    """Return the multiple of `axis` that `column` is to be compared with."""
    length, allowed = float(np.linalg.norm(column)), units / 2 + floor
    axis = axis / np.linalg.norm(axis) * np.copysign(1.0, column @ axis)
    agrees = np.abs(column - axis) <= allowed
    if agrees.all():
        return np.asarray(axis)
    used = np.abs(axis) > 1e-12
    middles, reaches = column[used] / axis[used], allowed[used] / np.abs(axis[used])
    low, high = (middles - reaches).max(), (middles + reaches).min()
    pivots = middles[np.abs(column[used]) == 1]  # By hand, one entry is set to 1.
    # With few digits, nearly any column is some multiple: (0.6, 0.7) of (0.6, 0.8).
    precise = units.max() <= max(0.0101, length / 70)
    if 0 < low <= high and (precise or (length > 1.1 and pivots.size)):
        return np.asarray(axis * (low + high) / 2)
    # One wrong entry is best shown against the multiple that the other entries have.
    if agrees[used].any() or abs(length - 1) < 0.1:
        return np.asarray(axis)
    if pivots.size:
        return np.asarray(axis * np.abs(pivots).min())
    return np.asarray(
        axis * (abs(np.median(middles)) or length) if len(axis) > 2 else axis * length
    )


def _scores(written: Written, working: Working, ranks: Ranks) -> Match:
    values, scores = written.values, working.scores
    size = np.abs(scores).max()
    units = written.units(size)
    # The sign that clearly fits most entries, so that one large error does not turn the column.
    right = scores[:, ranks]
    same, flipped = (np.sqrt(np.abs(values - sign * right)).sum(axis=0) for sign in (1, -1))
    clear = 2 * np.minimum(same, flipped) < np.maximum(same, flipped)
    expected = (
        np.where(np.where(clear, flipped < same, (values * right).sum(axis=0) < 0), -1, 1) * right
    )
    turns = np.array([_turn(written, working, rank) - _CLOSE for rank in ranks])
    floor = np.zeros_like(values) + _CLOSE * np.abs(right).max(axis=0) + turns * size
    floor += _offset_noise(written, working) @ np.abs(working.axes[:, ranks])
    last_digit = 10.0**-written.decimals
    direct = _graded(values, expected.copy(), units, floor, last_digit)
    if direct.grade == Grade.ROUNDED:  # As on the student's own basis, which may be oblique.
        return direct
    for group in np.unique(working.ties[ranks]):
        tied, mine = scores[:, working.ties == group], working.ties[ranks] == group
        if tied.shape[1] > 1 and np.abs(tied).max() > 1e-7 * size:
            # Any perpendicular axes of a tied space are right: take those nearest the student's.
            turn = np.linalg.lstsq(tied, values[:, mine])[0]
            left, _, right_turn = np.linalg.svd(turn, full_matrices=False)
            expected[:, mine] = tied @ left @ right_turn
            floor[:, mine] += _leak(np.linalg.qr(tied)[0], units[:, mine] / 2)[:, None]
    return _graded(values, expected, units, floor, last_digit)
