"""Around the panels of `SweepWidget`: its controls, its progress and its words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from pca_widgets.core.sweeps import Point
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.scene.controls import (
    Button,
    Control,
    Controls,
    Entry,
    Progress,
    Select,
    Slider,
    Toggle,
)
from pca_widgets.scene.expressions import Text
from pca_widgets.scene.operations import choose, join, told
from pca_widgets.scene.panels import Page, Scene
from pca_widgets.text.notes.fitting import best_is_optimistic
from pca_widgets.text.numbers import percent
from pca_widgets.text.phrases import counted
from pca_widgets.views.sweep.charts import MODEL, NEIGHBORS, K, SweepView, controls_at

type Activity = Literal["idle", "running", "stopping"]
_MOST_BETWEEN = 8


def opening(result: SweepResult) -> dict[str, Any]:
    """Where the controls stand until they are moved: on the point that the sweep recommends."""
    return controls_at(result, result.fewest if result.points else None)


def around(stops: Sequence[int], count: int) -> list[int]:
    """New counts, evenly spread between the stops on either side of this one."""
    place = stops.index(count)
    low, high = stops[max(place - 1, 0)], stops[min(place + 1, len(stops) - 1)]
    step = max(1, (high - low) // _MOST_BETWEEN)
    return [k for k in range(low + step, high, step) if k != count]


def _slider(name: str, label: str, stops: Sequence[int], readout: Text) -> Slider:
    if len(stops) == stops[-1] - stops[0] + 1:
        return Slider(name, label, stops[0], stops[-1], readout=readout)
    return Slider(name, label, 0, len(stops) - 1, values=list(stops), readout=readout)


def _controls(view: SweepView) -> Controls:
    result = view.result
    score = view.of_point(lambda point: f"{percent(point.mean)} right", "no score yet")
    slider = _slider("n_components", "Components", view.stops, join(K, ", ", score))
    controls = [slider, Toggle("close_up", "Close-up")]
    if len(result.models) > 1:
        few = sum(len(name) + 3 for name in result.models) < 36
        controls.append(Select("model", "Model", list(result.models), buttons=few))
    if len(result.neighbors) > 1:
        voters = {model: "" for model in result.models if result.neighbors_of(model)[0]}
        readout = join(NEIGHBORS, choose(voters, MODEL, ", for knn only"))
        controls.append(_slider("n_neighbors", "Neighbors", result.neighbors, readout))
    return controls


def _tools(view: SweepView, activity: Activity) -> Controls:
    result = view.result
    tools: list[Control] = []
    if len(view.stops) < result.max_components:
        tools.append(Entry("Add components", "refine", hint="10-24, 30"))
        refine = Button("Refine here", action="around", sends=["n_components"], kernel=True)
        tools.append(replace(refine, takes_text=True))
    if not result.baselines and not result.pending:
        tools.append(Button("Score without PCA", action="baseline", kernel=True))
    if result.pending:
        done = len({(p.model, p.n_components) for p in result.points + result.baselines})
        total = done + len(result.pending)
        state = {"idle": "Stopped at", "running": "Scored", "stopping": "Stopping at"}[activity]
        label, action = ("Stop", "stop") if activity == "running" else ("Continue", "resume")
        tools.append(Progress(f"{state} {done} of {total}", done, total))
        tools.append(Button(label, action=action, kernel=True))
    return tools


def _sentence(view: SweepView) -> str:
    result = view.result
    if not result.points:
        return "No point has finished yet."

    def setting(point: Point) -> str:
        several = len(view.curves) > 1
        return point.setting if several else counted(point.n_components or 0, "component")

    best, fewest, baseline = result.best, result.fewest, result.baseline
    opens = "best so far" if result.pending else "best" if result.points[1:] else "score"
    against = f", against {percent(baseline.mean)} without PCA" if baseline else ""
    lines = [
        f"The {opens} is {percent(best.mean)} ± {percent(best.std)} ({setting(best)}){against}."
    ]
    if len(result.points) == 1:
        return lines[0]
    kept = percent(view.kept[(fewest.n_components or 0) - 1])
    if fewest is best:
        lines.append(f"Its components keep {kept} of the variance.")
        if best.n_components != result.components[0]:
            lines.append("No smaller count that was tried is within one standard error (SE).")
    else:
        lines.append(
            f"The fewest within one standard error (SE) score {percent(fewest.mean)} "
            f"({setting(fewest)}) and keep {kept} of the variance."
        )
    return " ".join([*lines, best_is_optimistic()])


def sweep_scene(
    result: SweepResult, stops: Iterable[int], activity: Activity, error: str | None
) -> Scene:
    """The scene of `SweepWidget`. ``error`` is what ended the work, if something did."""
    view = SweepView(result, stops)
    page = Page(
        view.body(),
        tools=_tools(view, activity),
        sentence=f"The sweep stopped: {error}" if error else _sentence(view),
        hint=join(*(f"{failure} " for failure in result.failures), told(result.data.notes)),
    )
    return Scene("Accuracy against components", page, controls=_controls(view), height=720)
