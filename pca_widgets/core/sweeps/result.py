"""What a sweep has found so far, and the means to carry it on."""

import logging
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Event
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.pca.result import PCAResult
from pca_widgets.core.sweeps import Job, Point
from pca_widgets.core.sweeps.engine import ModelError, finished_points
from pca_widgets.core.sweeps.study import Study
from pca_widgets.data.table import Table
from pca_widgets.linalg.progress import progress
from pca_widgets.text.notes.fitting import best_is_optimistic, model_failed
from pca_widgets.text.phrases import counted

if TYPE_CHECKING:
    import pandas as pd


ROUNDING = 1e-12
"""Means closer than this differ only by the order of a sum."""

# A warning could be turned into an error, which would lose the finished points.
_LOG = logging.getLogger("pca_widgets")


@dataclass(frozen=True, eq=False, repr=False)
class SweepResult:
    """Cross-validated accuracy for each model and number of components, as made by `sweep`.

    A result never changes: ``refine`` and its kin return a new one, scored on the same folds.

    Attributes
    ----------
    points : tuple of Point
        The finished points, in the order of ``table()``.
    baselines : tuple of Point
        The scores without PCA, for each model and neighbour count.
    pending : tuple of (model, n_components)
        Work that is planned and not done, as after an interrupt.
    failures : tuple of str
        Why a model has no score at some number of components. If no point succeeds, the sweep
        raises a ValueError instead.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> result = pw.sweep(pw.datasets.digits(), components=[5, 15, 25])
    >>> result.best.n_components
    25
    >>> result.refine([10, 20]).components
    (5, 10, 15, 20, 25)
    """

    _study: Study
    points: tuple[Point, ...] = ()
    baselines: tuple[Point, ...] = ()
    pending: tuple[Job, ...] = ()
    failures: tuple[str, ...] = ()

    @property
    def data(self) -> Table:
        """The rows that were scored: those with a label and no missing cell."""
        return self._study.table

    @property
    def pca(self) -> PCAResult:
        """The PCA of all the rows, for variances and reconstructions. No score comes from it."""
        return self._study.pca

    @property
    def standardize(self) -> bool:
        """Whether each fold's features were scaled to unit variance."""
        return self._study.standardize

    @property
    def models(self) -> tuple[str, ...]:
        """The models' names."""
        return tuple(self._study.models)

    @property
    def components(self) -> tuple[int, ...]:
        """The numbers of components with a finished point, ascending."""
        return tuple(sorted({point.n_components for point in self.points if point.n_components}))

    @property
    def planned(self) -> tuple[int, ...]:
        """The numbers of components that are finished or pending, ascending."""
        waiting = (job.n_components for job in self.pending if job.n_components)
        return tuple(sorted({*self.components, *waiting}))

    @property
    def max_components(self) -> int:
        """The largest number of components that every fold can supply."""
        return self._study.most

    @property
    def neighbors(self) -> tuple[int, ...]:
        """The neighbour counts, ascending; none unless a model is ``"knn"``."""
        return self._study.neighbors

    def neighbors_of(self, model: str) -> tuple[int | None, ...]:
        """The ``n_neighbors`` of one model's points.

        Parameters
        ----------
        model : str

        Returns
        -------
        tuple of int
            ``(None,)`` unless the model is ``"knn"``.
        """
        return self._study.neighbors_of(model)

    @property
    def n_folds(self) -> int:
        """The number of splits into training and test rows."""
        return len(self._study.splits)

    @property
    def classes(self) -> NDArray[Any]:
        """The distinct labels in sorted order, of shape (c,)."""
        return self._study.classes.copy()

    @property
    def codes(self) -> NDArray[np.intp]:
        """Each row's class, as a position in ``classes``, of shape (n,)."""
        return self._study.codes.copy()

    @property
    def tested(self) -> NDArray[np.intp]:
        """The test rows of each fold in turn, as positions in ``data``, of shape (t,)."""
        return np.concatenate([test for _, test in self._study.splits])

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each thing to know about the data and the scores."""
        return (*self.data.notes, *self.failures, *[best_is_optimistic()] * (len(self.points) > 1))

    @property
    def scores(self) -> NDArray[np.float64]:
        """Each fold's accuracy, of shape (points, folds), in the order of ``table()``."""
        return np.array([point.scores for point in self.points]).reshape(-1, self.n_folds)

    @property
    def best(self) -> Point:
        """The point with the highest mean accuracy; of equals, the one with fewest components."""
        return self._fewest_reaching(max((point.mean for point in self.points), default=0))

    @property
    def fewest(self) -> Point:
        """The point with the fewest components that is within one standard error of ``best``."""
        best = self.best
        return self._fewest_reaching(best.mean - best.standard_error)

    @property
    def baseline(self) -> Point | None:
        """The score without PCA of ``best``'s model and neighbour count; None until computed."""
        if not self.baselines or not self.points:
            return None
        best = self.best
        return _find(self.baselines, best.model, None, best.n_neighbors)

    def point(
        self, n_components: int | None, *, model: str | None = None, n_neighbors: int | None = None
    ) -> Point:
        """The point at one setting.

        Parameters
        ----------
        n_components : int or None
            None for the baseline.
        model : str, optional
        n_neighbors : int, optional
            Either may be left out where only one was swept.

        Returns
        -------
        Point
        """
        if model is None and len(self.models) == 1:
            model = self.models[0]
        if model not in self.models:
            raise ValueError(f"model={model!r} must be one of {list(self.models)}.")
        if self._study.models[model] is not None:
            n_neighbors = None
        elif n_neighbors is None and len(self.neighbors) == 1:
            n_neighbors = self.neighbors[0]
        elif n_neighbors not in self.neighbors:
            raise ValueError(f"n_neighbors={n_neighbors!r} must be one of {list(self.neighbors)}.")
        if found := _find(self.points + self.baselines, model, n_components, n_neighbors):
            return found
        remedy = "with_baseline()" if n_components is None else f"refine({n_components!r})"
        raise ValueError(f"{model} has no score for n_components={n_components!r}. Call {remedy}.")

    def confusion(self, point: Point | None = None) -> NDArray[np.intp]:
        """The out-of-fold confusion matrix.

        Parameters
        ----------
        point : Point, optional
            By default ``best``.

        Returns
        -------
        array of shape (c, c)
            Rows are true classes and columns predicted ones, both in the order of ``classes``.
        """
        size = len(self._study.classes)
        cells = self._study.codes[self.tested] * size + (point or self.best).predicted
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def table(self, *, folds: bool = False) -> "pd.DataFrame":  # noqa: UP037
        """The scores as a table.

        Parameters
        ----------
        folds : bool, default False
            Whether to add each fold's score, as ``fold_1``, ``fold_2`` and so on.

        Returns
        -------
        pandas.DataFrame
            One row for each point, ascending: ``n_components``, ``mean`` and ``std``. There is a
            ``model`` column where models are compared, and ``n_neighbors`` for knn.
        """
        import pandas as pd

        names = ["model"] * (len(self.models) > 1) + ["n_components"]
        names += ["n_neighbors"] * bool(self.neighbors) + ["mean", "std"]
        columns: dict[str, Any] = {
            name: [getattr(point, name) for point in self.points] for name in names
        }
        if None in columns.get("n_neighbors", ()):
            columns["n_neighbors"] = pd.array(columns["n_neighbors"], dtype="Int64")
        if folds:
            columns |= {f"fold_{i}": scores for i, scores in enumerate(self.scores.T, 1)}
        return pd.DataFrame(columns)

    def refine(self, components: int | Iterable[int]) -> SweepResult:
        """This sweep with more numbers of components. Finished points are not computed again.

        Parameters
        ----------
        components : int or sequence of int

        Returns
        -------
        SweepResult
        """
        return self.plan(components).finish()

    def with_baseline(self) -> SweepResult:
        """This sweep with each model's score on all the features, without PCA.

        Returns
        -------
        SweepResult
        """
        return self.plan(baseline=True).finish()

    def plan(
        self, components: int | Iterable[int] | None = None, *, baseline: bool = False
    ) -> SweepResult:
        """This sweep with more work ``pending``, for ``run`` or ``finish`` to do.

        Parameters
        ----------
        components : int or sequence of int, optional
        baseline : bool, default False
            Whether to plan the scores without PCA too.

        Returns
        -------
        SweepResult
        """
        counts = () if components is None else self._study.checked_components(components)
        asked = {Job(name, k) for name in self.models for k in [*counts, *[None] * baseline]}
        done = {Job(point.model, point.n_components) for point in self.points + self.baselines}
        return replace(self, pending=tuple(sorted({*self.pending, *asked} - done, key=self._order)))

    def run(self, stop: Event | None = None) -> Generator[SweepResult]:
        """Do the pending work step by step. It shows no bar and may run in any thread.

        Parameters
        ----------
        stop : threading.Event, optional
            Setting it, or closing the generator, ends the work once the fits under way are over.

        Returns
        -------
        generator of SweepResult
            A fuller result as each number of components finishes.
        """
        return self._run((stop or Event()).is_set, lambda: None)

    def finish(self, stop: Event | None = None) -> SweepResult:
        """Do the pending work under a progress bar. An interrupt keeps the finished points.

        Parameters
        ----------
        stop : threading.Event, optional
            Setting it ends the work as soon as the fits under way are over.

        Returns
        -------
        SweepResult
        """
        result = self
        try:
            with (
                progress(len(self.pending) * self.n_folds, "Sweep") as step,
                closing(self._run((stop or Event()).is_set, step)) as results,
            ):
                for grown in results:
                    result = grown
        except KeyboardInterrupt:
            if not result.points:
                raise
            _LOG.warning("Interrupted. %s", result._unfinished())
        for failure in result.failures[len(self.failures) :]:
            _LOG.warning(failure)
        return result

    def plot(self, kind: str = "accuracy", *, ax: Any = None, **options: Any) -> Any:
        """Draw the sweep with matplotlib.

        Parameters
        ----------
        kind : {"accuracy", "neighbors", "confusion"}
        ax : matplotlib.axes.Axes, optional
        **options
            ``n_components``, ``model`` and ``n_neighbors`` pick a point, by default ``best``.
            ``title`` replaces the title. ``close_up=True`` narrows the accuracy plot to the scores
            near the best.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from pca_widgets.figures import plot_sweep

        return plot_sweep(self, kind, ax=ax, **options)

    def to_code(self) -> str:
        """A plain scikit-learn script that gives the same scores from the data ``X`` and ``y``.

        Returns
        -------
        str
        """
        points = self.points + self.baselines
        from pca_widgets.codegen.sweep import script

        return script(self._study, [*(Job(p.model, p.n_components) for p in points), *self.pending])

    def __repr__(self) -> str:
        n, p = self.data.values.shape
        size = f"{counted(len(self.points), 'point')}, {counted(self.n_folds, 'fold')}"
        lines = [f"SweepResult: {size}, {counted(n, 'row')} x {counted(p, 'feature')}"]
        if self.points:
            lines += [f"  best: {self.best}"]
            lines += [f"  fewest within one standard error: {self.fewest}"] * (len(self.points) > 1)
            lines += [f"  baseline: {self.baseline or 'none; see with_baseline()'}"]
        lines += [self._unfinished()] * bool(self.pending)
        return "\n".join([*lines, *self.notes])

    def _unfinished(self) -> str:
        return f"{counted(len(self.pending), 'step')} left to do; finish() carries on."

    def _order(self, item: Job | Point) -> tuple[bool, int, int]:
        # Baselines come last, as they can cost the most.
        return item.n_components is None, self.models.index(item.model), item.n_components or 0

    def _run(
        self, stopped: Callable[[], bool], step: Callable[[], object]
    ) -> Generator[SweepResult]:
        result = self
        with closing(finished_points(self._study, self.pending, stopped, step)) as work:
            for job, found in work:
                result = result._with(job, found)
                yield result

    def _with(self, job: Job, found: list[Point] | ModelError) -> SweepResult:
        result = replace(self, pending=tuple(each for each in self.pending if each != job))
        if isinstance(found, ModelError):
            # Some models fail only on few components or on many, which need not cost the rest.
            if not self.points and not any(each.n_components for each in result.pending):
                raise found
            failures = dict.fromkeys([*self.failures, model_failed(str(found))])
            return replace(result, failures=tuple(failures))
        if job.n_components is None:
            return replace(result, baselines=(*self.baselines, *found))
        return replace(result, points=tuple(sorted([*self.points, *found], key=self._order)))

    def _fewest_reaching(self, score: float) -> Point:
        if not self.points:
            raise ValueError("No point of this sweep has finished yet. Call finish().")
        reaching = [point for point in self.points if point.mean >= score - ROUNDING]
        return min(reaching, key=lambda point: (point.n_components, -round(point.mean, 12)))


def _find(points: Iterable[Point], *setting: object) -> Point | None:
    return next((p for p in points if (p.model, p.n_components, p.n_neighbors) == setting), None)
