"""Small tables whose PCA can be worked on paper."""

import operator
import random
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.homework.check.checker import check_work
from pca_widgets.homework.check.report import Report
from pca_widgets.homework.problem import Integers, Problem
from pca_widgets.homework.solution import WorkedSolution, question, worked_steps
from pca_widgets.text import typeset

#: Perpendicular axes with small whole-number entries, in rows.
_AXES: dict[int, list[list[tuple[int, ...]]]] = {
    2: [
        [(3, 4), (-4, 3)],
        [(3, 4), (-4, 3)],  # Listed twice to be drawn more often: its length, 5, is a whole number.
        [(1, 1), (-1, 1)],
        [(1, 2), (-2, 1)],
        [(1, 3), (-3, 1)],
    ],
    3: [
        [(1, 2, 2), (2, 1, -2), (2, -2, 1)],
        [(1, 1, 1), (1, -1, 0), (1, 1, -2)],
        [(1, 1, 0), (1, -1, 0), (0, 0, 1)],
        [(1, 2, 0), (2, -1, 0), (0, 0, 1)],
    ],
}
#: By the number of features. With three, the student solves a cubic, so its roots are kept small.
_LARGEST_EIGENVALUE = {2: 50, 3: 15}
#: The largest centered value, by the number of rows.
_LARGEST_DEVIATION = {4: 9, 5: 9, 6: 5}


@dataclass(frozen=True, eq=False, repr=False)
class Exercise(Problem):
    """A table to work by hand, with its answers. It shows as the question; see `exercise`.

    The answers divide the covariance by n − 1, and have the signs that `fit_pca` gives.

    Attributes
    ----------
    seed : int
    data : array of shape (n, p)
        Whole numbers, ready for `fit_pca`, a widget or NumPy.
    directions : array of shape (p, p)
        The eigenvectors in columns, as whole numbers.
    mean, centered, covariance, eigenvalues, eigenvectors, components, scores : array
        The answers, in the shapes that `check_work` takes. Vectors have unit length.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> task = pw.exercise(seed=1)
    >>> task.check(mean=task.data.mean(axis=0)).ok
    True
    """

    def check(self, *, ddof: int | None = 1, **steps: Any) -> Report:
        """Check any of your steps, given as to `check_work`.

        Parameters
        ----------
        ddof : {1, 0, None}, default 1
            The question asks for the divisor n − 1. None accepts n as well.
        **steps
            Any of ``mean``, ``centered``, ``covariance``, ``eigenvalues``, ``eigenvectors``,
            ``components`` and ``scores``.

        Returns
        -------
        Report
        """
        return check_work(self.data, ddof=ddof, **steps)

    def solution(self) -> WorkedSolution:
        """Work the exercise step by step.

        Returns
        -------
        WorkedSolution
            It shows as mathematics in a notebook and as text elsewhere, and has ``to_latex()``.
        """
        return WorkedSolution(worked_steps(self))

    def to_latex(self, *, solution: bool = True) -> str:
        """Write the exercise as LaTeX.

        Parameters
        ----------
        solution : bool, default True
            Whether the worked solution follows the question.

        Returns
        -------
        str
            For the body of a document that loads ``amsmath``.
        """
        return typeset.to_latex([question(self), *(worked_steps(self) if solution else [])])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.data, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return typeset.to_text([question(self)])

    def _repr_html_(self) -> str:
        return typeset.to_html([question(self)])


def exercise(*, seed: int | None = None, n_features: int = 2) -> Exercise:
    """Make a small table whose mean, covariance and eigenvalues are whole numbers.

    Its eigenvalues are distinct, and each eigenvector is a multiple of small whole numbers.

    Parameters
    ----------
    seed : int, optional
        The same seed gives the same exercise. By default one is drawn, and shown in the title.
    n_features : {2, 3}, default 2

    Returns
    -------
    Exercise

    Examples
    --------
    >>> import pca_widgets as pw
    >>> task = pw.exercise(seed=1, n_features=3)
    >>> task.check(eigenvalues=pw.fit_pca(task.data).eigenvalues).ok
    True
    """
    if not isinstance(n_features, int | np.integer) or n_features not in _AXES:
        raise ValueError(f"n_features must be 2 or 3 to be worked on paper, not {n_features!r}.")
    if seed is None:
        seed = random.SystemRandom().randrange(100_000)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0, or None, not {seed!r}.")
    # A seed must keep its table, and NumPy's generators may change their numbers between versions.
    rng = random.Random(operator.index(seed))
    axes = np.array(rng.choice(_AXES[n_features]))
    axes = axes[rng.sample(range(n_features), n_features)]
    axes = axes[:, rng.sample(range(n_features), n_features)]
    axes *= [rng.choice([-1, 1]) for _ in range(n_features)]
    axes *= np.sign(axes[range(n_features), np.abs(axes).argmax(axis=1)])[:, None]
    centered = None
    while centered is None:
        centered = _rows_with(rng, _tidy_covariance(rng, axes))
    # Means that leave every value positive, so that forgetting to center always shows.
    data = centered - centered.min(axis=0) + [rng.randint(1, 9) for _ in range(n_features)]
    data.flags.writeable = axes.flags.writeable = False
    return Exercise(int(seed), data, axes.T)


def _tidy_covariance(rng: random.Random, axes: Integers) -> Integers:
    """Draw a matrix of whole numbers with these eigenvectors and falling whole eigenvalues."""
    projections = np.array([np.outer(axis, axis) / (axis @ axis) for axis in axes])
    choices = range(1, _LARGEST_EIGENVALUE[len(axes)] + 1)
    while True:
        eigenvalues = sorted(rng.sample(choices, len(axes)), reverse=True)
        covariance = np.tensordot(eigenvalues, projections, 1)
        if np.abs(covariance - covariance.round()).max() < 1e-9:
            return np.asarray(covariance.round(), dtype=np.int64)


@cache
def _columns(n: int) -> tuple[Integers, Integers]:
    """Return every column of n small whole numbers that sum to 0, and its sum of squares."""
    reach = _LARGEST_DEVIATION[n]
    free = np.indices([2 * reach + 1] * (n - 1), dtype=np.int64).reshape(n - 1, -1).T - reach
    columns = np.column_stack([free, -free.sum(axis=1)])
    columns = columns[np.abs(columns[:, -1]) <= reach]
    return columns, (columns**2).sum(axis=1)


def _rows_with(rng: random.Random, covariance: Integers) -> Integers | None:
    """Try to draw distinct centered rows with this covariance, one column after another."""
    n = rng.choice(list(_LARGEST_DEVIATION))
    columns, squares = _columns(n)
    rows = np.empty((n, 0), dtype=np.int64)
    for j, sums in enumerate(covariance * (n - 1)):
        fit = columns[squares == sums[j]]
        fit = fit[(fit @ rows == sums[:j]).all(axis=1)]
        if not len(fit):
            return None
        rows = np.column_stack([rows, fit[rng.randrange(len(fit))]])
    return rows if len(np.unique(rows, axis=0)) == n else None
