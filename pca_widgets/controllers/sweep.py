"""The state and events of `SweepWidget`."""

import inspect
import logging
import re
from collections.abc import Callable, Mapping
from typing import Any

from pca_widgets.controllers.base import Controller
from pca_widgets.controllers.call import Call, Origin
from pca_widgets.controllers.checks import one_of, refuse_others, whole
from pca_widgets.controllers.sweep_call import FirstSweepArguments
from pca_widgets.controllers.sweep_work import Work
from pca_widgets.core.sweeps.planning import plan_sweep
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.scene.panels import Scene
from pca_widgets.text.phrases import counted
from pca_widgets.views.sweep.page import around, opening, sweep_scene


class SweepController(Controller):
    """The sliders, and the work behind them. ``waits()`` says whether to finish it at once."""

    CONTROLS = ("n_components", "model", "n_neighbors", "close_up")

    def __init__(
        self,
        data: Any,
        options: dict[str, Any],
        controls: dict[str, Any],
        waits: Callable[[], bool],
    ) -> None:
        planned = not isinstance(data, SweepResult)
        if planned:
            refuse_others("SweepWidget", options, list(inspect.signature(plan_sweep).parameters))
        elif (model := options.pop("model", None)) is not None:
            controls["model"] = model
        for name in () if planned else options:
            raise TypeError(f"A SweepResult has its options already. Give {name}= to sweep().")
        result = plan_sweep(data, **options) if planned else data
        origin = Origin.of(data, "data" if planned else "result")
        self._first_arguments = FirstSweepArguments(origin, options if planned else None, result)
        self.work, self._waits, self.stops = Work(result, self._refresh), waits, result.planned
        #: Whether the work was stopped only because no view showed it.
        self._paused = False
        #: The controls that go to the recommended point whenever the first run pauses or ends.
        self._unset: set[str] = set()
        super().__init__(opening(result), controls)
        self.lock = self.work.lock
        if not result.points:
            self._unset = set(self.CONTROLS) - set(controls)
            self.resume()

    @property
    def result(self) -> SweepResult:
        """The sweep, once the work under way is over."""
        self.set_in_view(True)
        self.work.wait()
        result = self.work.result
        if self.work.error and not result.points:
            raise self.work.error
        if result.pending:
            logging.getLogger("pca_widgets").warning(
                "This sweep is not complete, with %s left to do. resume() carries on.",
                counted(len(result.pending), "step"),
            )
        return result

    def stop(self) -> None:
        self._paused = False
        self.work.stop()

    def resume(self) -> None:
        if self._waits():
            self.work.finish()
        else:
            self.work.start()

    def set_in_view(self, in_view: bool) -> None:
        with self.work.lock:
            if in_view and self._paused:
                self._paused = False
                self.work.start()
            elif not in_view and self.work.activity == "running":
                self._paused = True
                self.work.stop()

    def apply(self, changes: Mapping[str, Any]) -> None:
        state = self.state | {name: self._checked(name, value) for name, value in changes.items()}
        if any(state[name] != self.state[name] for name in self._unset):
            self._unset.clear()
        self.state = state

    def _checked(self, name: str, value: Any) -> Any:
        result = self.work.result
        if name == "close_up":
            return one_of(name, value, [False, True])
        if name == "model":
            return one_of(name, value, result.models)
        if name == "n_neighbors":
            return one_of(name, value, result.neighbors or [None])
        count = whole(name, value, 1, result.max_components)
        if count not in self.stops:
            raise ValueError(
                f"{count} components were not swept. Call refine({count}) first, or take one of "
                f"{', '.join(map(str, self.stops))}."
            )
        return count

    def build(self) -> Scene:
        work = self.work
        error = (str(work.error) or type(work.error).__name__) if work.error else None
        return sweep_scene(work.result, self.stops, work.activity, error)

    def call(self) -> Call:
        return self._first_arguments.call(self.work.result, self.stops)

    def _refresh(self) -> None:
        result = self.work.result
        with self.changing():
            # A count whose model failed keeps its place, as the slider may be on it.
            self.stops, self.stale = tuple(sorted({*self.stops, *result.planned})), True
            if self.work.activity == "idle" and result.points:
                self.state |= {name: opening(result)[name] for name in self._unset}
                if not result.pending:
                    self._unset.clear()

    def act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        work = self.work
        if action == "stop":
            return self.stop()
        if action == "refine" or (action == "around" and content.get("text", "").strip()):
            work.add(_typed_counts(content["text"], work.result.max_components))
        elif action == "around":
            here = self._checked(
                "n_components", content.get("n_components", self.state["n_components"])
            )
            if not (counts := around(self.stops, here)):
                raise ValueError(
                    "The counts on both sides of the slider are in the sweep already. "
                    "Type others beside Add components."
                )
            work.add(counts)
        elif action == "baseline":
            work.add(baseline=True)
        elif action != "resume":
            return super().act(action, content, buffers)
        return work.start()

    def __repr__(self) -> str:
        return f"SweepWidget({self.work.result!r})"


def _typed_counts(text: str, most: int) -> list[int]:
    """The counts in a text such as "10-24, 30"."""
    counts: list[int] = []
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–—]|\.\.+|to)\s*", "-", text).strip(",; ")):
        if not re.fullmatch(r"[0-9]{1,9}(-[0-9]{1,9})?", part):
            raise ValueError(f"Type counts or ranges, such as 10-24, 30; got {text!r}.")
        ends = [whole("A count", int(end), 1, most) for end in part.split("-")]
        counts += range(min(ends), max(ends) + 1)
    return counts
