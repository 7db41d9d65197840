"""Sweeps: a classifier's accuracy against the number of components, one `Point` at a time."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pca_widgets.text.phrases import counted


class Job(NamedTuple):
    """The work behind a point, or behind all the neighbour counts at one number of components."""

    model: str
    n_components: int | None


@dataclass(frozen=True, eq=False, repr=False)
class Point:
    """How one model scored on the first ``n_components`` components.

    Attributes
    ----------
    model : str
    n_components : int or None
        None for a baseline, which uses every feature and no PCA.
    n_neighbors : int or None
        None unless the model is ``"knn"``.
    scores : array of shape (folds,)
        The accuracy on each fold's test rows.
    predicted : array of shape (t,)
        For each of ``SweepResult.tested``, the position in ``SweepResult.classes`` of its guess.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> point = pw.sweep(pw.datasets.iris(), components=2).best
    >>> point.n_components, point.n_neighbors, point.scores.shape
    (2, 5, (5,))
    """

    model: str
    n_components: int | None
    n_neighbors: int | None
    scores: NDArray[np.float64]
    predicted: NDArray[Any]

    def __post_init__(self) -> None:
        # Results that grow from one another share their points.
        self.scores.flags.writeable = self.predicted.flags.writeable = False

    @property
    def mean(self) -> float:
        """The mean accuracy over the folds."""
        return float(self.scores.mean())

    @property
    def std(self) -> float:
        """The spread over the folds, with divisor ``folds`` as in scikit-learn's reports."""
        return float(self.scores.std())

    @property
    def standard_error(self) -> float:
        """The standard error of the mean; 0 where there is one fold."""
        return self.std / math.sqrt(max(len(self.scores) - 1, 1))

    @property
    def setting(self) -> str:
        """The model and its input in words, such as "knn, 22 components, 5 neighbors"."""
        size = counted(self.n_components, "component") if self.n_components else "no PCA"
        votes = f", {counted(self.n_neighbors, 'neighbor')}" if self.n_neighbors else ""
        return f"{self.model}, {size}{votes}"

    def __repr__(self) -> str:
        return f"{self.mean:.4f} ± {self.std:.4f} ({self.setting})"
