"""Accuracy against the number of components, drawn as the points finish."""

import inspect
import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

from pca_widgets.controllers.call import Call, Origin
from pca_widgets.controllers.sweep_call import SweepBeginning
from pca_widgets.controllers.sweep_work import Work, overhear, someone_is_watching
from pca_widgets.core.sweeps.planning import plan_sweep
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.scene.panels import Scene
from pca_widgets.text.phrases import counted
from pca_widgets.views.sweep.page import around, opening, sweep_scene
from pca_widgets.widgets.base import BadValueError, SceneWidget, one_of, synced, whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SweepWidget(SceneWidget):
    """How many components a classifier needs: `sweep`, drawn as its points finish.

    In a notebook the cell ends at once and the points follow. Anywhere else, as in a script or
    under nbconvert or myst-nb, the sweep is finished first. Either way `result`, `plot` and
    `to_html` wait for the work under way. A finished sweep needs no kernel.

    The work pauses when the widget's last view goes, as when its cell is run again. It carries on
    when the widget is shown again, or its result is asked for.

    Parameters
    ----------
    data : table of shape (n, p), or `SweepResult`
    n_components, n_neighbors : int, optional
        Where the sliders start. By default they end up on ``result.fewest``.
    close_up : bool
    wait : bool, optional
        True finishes the sweep, and each refinement, before going on. False never does.
    **options
        The arguments of `sweep`, such as ``label``, ``components``, ``model`` and ``neighbors``.
        With a `SweepResult` there is only ``model``, the name of the one to show first.

    Attributes
    ----------
    n_components : int
        The Components slider: one of the counts that were swept. `refine` adds more.
    model : str
        The model whose spread, baseline and confusion matrix are shown.
    n_neighbors : int or None
        The Neighbors slider; None unless a model is ``"knn"``.
    close_up : bool
        Narrow the accuracy axis to the scores near the best.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.SweepWidget(pw.datasets.digits(), components=[5, 15, 25])
    >>> widget.refine(range(10, 13))
    >>> widget.n_components = 11
    >>> widget.result.components
    (5, 10, 11, 12, 15, 25)
    """

    n_components = synced()
    model = synced()
    n_neighbors = synced()
    close_up = synced(False)

    def __init__(
        self,
        data: Any,
        *,
        n_components: int | None = None,
        n_neighbors: int | None = None,
        close_up: bool = False,
        wait: bool | None = None,
        **options: Any,
    ) -> None:
        self._wait = one_of("wait", wait, [None, True, False])
        given = {"n_components": n_components, "n_neighbors": n_neighbors, "close_up": close_up}
        if isinstance(data, SweepResult):
            result, given["model"] = data, options.pop("model", None)
            for name in options:
                raise TypeError(f"A SweepResult has its options already. Give {name}= to sweep().")
        else:
            known = inspect.signature(plan_sweep).parameters
            for name in options.keys() - known.keys():
                raise TypeError(
                    f"SweepWidget has no option {name!r}. Those of a sweep are "
                    f"{', '.join(list(known)[1:])}."
                )
            result = plan_sweep(data, **options)
        planned = not isinstance(data, SweepResult)
        origin = Origin.of(data, "data" if planned else "result")
        self._beginning = SweepBeginning(origin, options if planned else None, result)
        self._work = Work(result, self._refresh)
        #: Whether the work was stopped only because no view showed it.
        self._paused = False
        self._stops = result.planned
        self._displays: list[Any] = []
        given = {name: value for name, value in given.items() if value is not None}
        #: The controls that go to the recommended point when the first run ends.
        self._unset = set() if result.points else set(opening(result)) - set(given)
        for name, value in given.items():
            self._checked(name, value)
        if not result.points and self._waits():
            self._work.finish()
        super().__init__(**opening(self._work.result) | given)
        overhear(self.comm, self._stop_at_once)
        if self._work.result.points:
            self._unset.clear()
        else:
            self._work.start()

    @property
    def result(self) -> SweepResult:
        """The sweep, once the work under way is over. It warns if that work was stopped."""
        self._set_in_view(True)
        self._work.wait()
        result = self._work.result
        if self._work.error and not result.points:
            raise self._work.error
        if result.pending:
            logging.getLogger("pca_widgets").warning(
                "This sweep is not complete, with %s left to do. resume() carries on.",
                counted(len(result.pending), "step"),
            )
        return result

    def refine(
        self, components: int | Iterable[int] | None = None, *, baseline: bool = False
    ) -> None:
        """Score more numbers of components and, with ``baseline``, the models without PCA.

        Finished points are not computed again.
        """
        self._work.add(components, baseline=baseline)
        self.resume()

    def stop(self) -> None:
        """Stop the work, and keep the finished points."""
        self._paused = False
        self._work.stop()

    def resume(self) -> None:
        """Carry on with the work that was stopped."""
        if self._waits():
            self._work.finish()
        else:
            self._work.start()

    def close(self) -> None:
        """Stop the work, and remove every view of the widget."""
        super().close()
        if hasattr(self, "_work"):
            self.stop()

    def plot(self) -> Figure:
        """A matplotlib figure of what the widget shows, once the work under way is over."""
        _ = self.result
        return super().plot()

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Wait for the work under way, and write one HTML file that needs no kernel or network."""
        _ = self.result
        return super().to_html(path)

    def to_code(self) -> str:
        """A scikit-learn script that gives the same scores."""
        return self._work.result.to_code()

    def _stop_at_once(self, content: dict[str, Any]) -> None:
        """A cell that waits for the result would otherwise never let Stop be heard."""
        if content.get("action") == "stop":
            self._work.signal_stop()

    def _set_in_view(self, in_view: bool) -> None:
        with self._work.lock:
            if in_view and self._paused:
                self._paused = False
                self._work.start()
            elif not in_view and self._work.activity == "running":
                self._paused = True
                self._work.stop()

    def _make_call(self) -> Call:
        return self._beginning.call(self._work.result, self._stops)

    def _still(self) -> dict[str, str]:
        with self._work.lock:
            return super()._still()

    def _waits(self) -> bool:
        return not someone_is_watching() if self._wait is None else bool(self._wait)

    def _checked(self, name: str, value: Any) -> Any:
        result = self._work.result
        if name == "close_up":
            return one_of(name, value, [False, True])
        if name == "model":
            return one_of(name, value, result.models)
        if name == "n_neighbors":
            return one_of(name, value, result.neighbors or [None])
        count = whole(name, value, 1, result.max_components)
        if count not in self._stops:
            raise BadValueError(
                f"{count} components were not swept. Call refine({count}) first, or take one of "
                f"{', '.join(map(str, self._stops))}."
            )
        return count

    @traitlets.validate("n_components", "model", "n_neighbors", "close_up")
    def _valid(self, proposal: traitlets.Bunch) -> Any:
        return self._checked(proposal.trait.name, proposal.value)

    def _build(self) -> Scene:
        work = self._work
        error = (str(work.error) or type(work.error).__name__) if work.error else None
        return sweep_scene(work.result, self._stops, work.activity, error)

    def _refresh(self) -> None:
        work = self._work
        # A count whose model failed keeps its place, as the slider may be on it.
        self._stops = tuple(sorted({*self._stops, *work.result.planned}))
        if not self._opened or self.comm is None:
            return
        self._send_scene()
        if work.activity != "idle":
            return
        if work.result.points:
            for name in tuple(self._unset):
                setattr(self, name, opening(work.result)[name])
        while self._displays and not work.result.pending:
            data, metadata = self._repr_mimebundle_()
            self._displays.pop().update(data, metadata=metadata, raw=True)

    def _ipython_display_(self) -> None:
        """Show the widget so that its picture, saved for GitHub, can be replaced once complete."""
        from IPython.display import display

        with self._work.lock:
            if self._work.activity == "idle":
                raise NotImplementedError  # IPython then shows it in the usual way.
            data, metadata = self._repr_mimebundle_()
            shown = display(data, metadata=metadata, raw=True, display_id=True)
            self._displays.append(shown)

    # The thread sends scenes, and ipywidgets' own bookkeeping is not safe from two threads.
    def notify_change(self, change: Any) -> None:
        """Send a changed trait to the browser, and tell its observers."""
        with self._work.lock:
            if change["name"] in self._unset and self._opened:
                self._unset.clear()
            super().notify_change(change)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take values from the browser."""
        with self._work.lock:
            super().set_state(sync_data)

    def _obey(self, action: str, content: dict[str, Any], buffers: list[Any]) -> bool:
        with self._work.lock:
            return super()._obey(action, content, buffers)

    def _act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        work = self._work
        if action == "stop":
            return self.stop()
        if action == "refine" or (action == "around" and content.get("text", "").strip()):
            work.add(_typed_counts(content["text"], work.result.max_components))
        elif action == "around":
            here = self._checked("n_components", content.get("n_components", self.n_components))
            if not (counts := around(self._stops, here)):
                raise BadValueError(
                    "The counts on both sides of the slider are in the sweep already. "
                    "Type others beside Add components."
                )
            work.add(counts)
        elif action == "baseline":
            work.add(baseline=True)
        elif action != "resume":
            return super()._act(action, content, buffers)
        return work.start()

    def __repr__(self) -> str:
        return f"SweepWidget({self._work.result!r})"


def _typed_counts(text: str, most: int) -> list[int]:
    """The counts in a text such as "10-24, 30"."""
    counts: list[int] = []
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–—]|\.\.+|to)\s*", "-", text).strip(",; ")):
        if not re.fullmatch(r"[0-9]{1,9}(-[0-9]{1,9})?", part):
            raise BadValueError(f"Type counts or ranges, such as 10-24, 30; got {text!r}.")
        ends = [whole("A count", int(end), 1, most) for end in part.split("-")]
        counts += range(min(ends), max(ends) + 1)
    return counts
