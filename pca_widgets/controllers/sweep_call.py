"""The call that makes a `SweepWidget` again."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pca_widgets.controllers.call import Call, Origin, keywords, literal
from pca_widgets.core.sweeps.planning import plan_sweep
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.views.sweep.page import opening


def _has_baseline(result: SweepResult) -> bool:
    return bool(result.baselines) or any(job.n_components is None for job in result.pending)


@dataclass(frozen=True)
class FirstSweepArguments:
    """How a sweep began. ``options`` is None where the user passed a `SweepResult`."""

    origin: Origin
    options: Mapping[str, Any] | None
    plan: SweepResult

    def call(self, result: SweepResult, counts: tuple[int, ...]) -> Call:
        """The call that scores these counts, and the baseline if ``result`` has it."""
        more_counts = counts != self.plan.planned
        baseline = _has_baseline(result) and not _has_baseline(self.plan)
        # Where the sliders would go by themselves is known only once every point is scored.
        defaults = opening(result) | (
            {"n_components": None, "n_neighbors": None} if result.pending else {}
        )
        compared = len(result.models) > 1
        if result.pending and compared:
            defaults["model"] = None
        arguments = [self.origin.public]
        if self.options is None:
            if more_counts or self.plan.pending:
                arguments[0] += f".refine({literal(counts)})"
            arguments[0] += ".with_baseline()" * baseline
        else:
            options = self._options(result)
            if more_counts or "components" in options:
                options["components"] = counts
                # Whether a baseline comes unasked can depend on the counts.
                baseline |= _has_baseline(result) and counts[-1] != self.plan.planned[-1]
            arguments += keywords(options | ({"baseline": True} if baseline else {}))
            if compared:  # Beside the data, model= would name what to sweep, not what to show.
                arguments = [f"pw.sweep({', '.join(arguments)})"]
        return Call("pw.SweepWidget", self.origin, arguments, defaults)

    def _options(self, result: SweepResult) -> dict[str, Any]:
        """The options that were given, as plain values, less those that equal their default."""
        plain = {"features": result.data.feature_names, "neighbors": result.neighbors}
        if len(result.neighbors) < 2:
            del plain["neighbors"]
        parameters = inspect.signature(plan_sweep).parameters
        return {
            name: plain.get(name, value)
            for name, value in (self.options or {}).items()
            if type(value) is not type(default := parameters[name].default) or value != default
        }
