"""The stage Choose: how many components to keep."""

from dataclasses import replace

import numpy as np

from pca_widgets.core.pca.options import RULES
from pca_widgets.core.pca.rules import count_for_fraction, count_over, threshold
from pca_widgets.linalg.eigen import Floats
from pca_widgets.scene.controls import Button, Select, Toggle
from pca_widgets.scene.expressions import (
    Value,
    among,
    choose,
    control,
    given,
    join,
    later,
    pick,
    product,
    transpose,
    when,
)
from pca_widgets.scene.marks import Bars, Line, Points, Rule, Segments
from pca_widgets.scene.panels import (
    Axis,
    Box,
    Chart,
    Grid,
    Number,
    Page,
    Source,
    Sum,
    Trace,
    formula,
)
from pca_widgets.text.numbers import decimals_short_of, percent
from pca_widgets.text.phrases import counted, joined
from pca_widgets.views.pca.matrices import K, Matrices
from pca_widgets.views.pca.options import one_view
from pca_widgets.views.pca.tables import I, J

_RULE_STYLES = {
    "kaiser": ("Kaiser", "second", "solid"),
    "broken-stick": ("Broken stick", "third", "dashed"),
    "parallel": ("Parallel analysis", "ink", "dotted"),
}
TARGET = control("variance_target")


def component_axis(count: int, label: str = "component") -> Axis:
    """An axis for the components 1 to ``count``."""
    return Axis(label, (0.4, count + 0.6), scale="count")


def bars_of(fit: Matrices) -> dict[str, Floats]:
    """What each rule asks of the eigenvalues. Parallel analysis of large data waits to be asked."""
    bars = {rule: threshold(fit.result, rule) for rule in RULES if rule != "parallel"}
    if fit.sample.small or fit.state["parallel"]:
        bars["parallel"] = fit.sample.noise * fit.result.eigenvalues.sum()
    return bars


def _intervals(fit: Matrices) -> tuple[Floats, Floats] | None:
    if not fit.state["intervals"]:
        return None
    found = fit.sample.bootstrap
    ratio = fit.result.eigenvalues[0] / fit.sample.result.eigenvalues[0]
    return found.eigenvalues_low * ratio, found.eigenvalues_high * ratio


def scree(fit: Matrices, bars: dict[str, Floats] | None = None) -> Chart:
    """The eigenvalues as bars, with the rules' lines if they are given."""
    values, at = fit.result.eigenvalues, np.arange(1, fit.m + 1)
    names = {} if bars else {"name": "kept", "rest_name": "discarded"}
    marks: list[Value] = [
        Bars(values, kept=K, format=None if bars or fit.state["intervals"] else ".3g", **names)
    ]
    top, shown = values[0], fit.m
    if ends := _intervals(fit):
        whiskers = Segments(at, ends[0], at, ends[1], color="ink", name="95% interval")
        marks.append(when(control("intervals"), whiskers))
        top = max(top, ends[1].max())
    if bars:
        counts = {rule: max(1, count_over(values, bar)) for rule, bar in bars.items()}
        top, shown = (
            max(top, *(bar[0] for bar in bars.values())),
            min(fit.m, max(24, 2 * max(counts.values()))),
        )
        for rule, bar in bars.items():
            name, color, dash = _RULE_STYLES[rule]
            marks.append(Line(at, bar, color=color, dash=dash, name=f"{name}: {counts[rule]}"))
    y = Axis("eigenvalue", (0, top * 1.16))
    title = "Variance along each axis" + f", the first {shown} of {fit.m:,}" * (shown < fit.m)
    return Chart(title, component_axis(shown), y, marks, sets="n_components")


def _kept_of(fit: Matrices, chosen: Value, **style: Value) -> Value:
    """How much of some rows' squared distance from the mean the first components keep."""
    count, rows = fit.sample.scored, len(fit.sample.drawn)
    mask = among(fit.ids, chosen)
    each = product(mask, transpose(fit.squares), rows)
    total = product(each, np.ones((count, 1)), count)
    if fit.remainder is not None:
        total = total + product(mask, fit.remainder[:, None], rows)
    running = product(each, np.triu(np.ones((count, count), np.uint8)), count)
    return when(given(chosen), Line(np.arange(1, count + 1), running / pick(total, 0), **style))


def cumulative(fit: Matrices) -> Chart:
    """The share of the variance that k components keep."""
    target = choose({one: f"{one * 100:g}% target" for one in fit.targets}, TARGET)
    marks = [
        Rule(y=TARGET, name=target),
        Line(np.arange(1, fit.m + 1), fit.cumulative, dots=True),
        _kept_of(fit, control("row"), color="ink", dash="dotted", name="picked row"),
        _kept_of(fit, control("selection"), color="third", dash="dashed", name="selection"),
        Points(K, pick(fit.cumulative, K - 1), color="second", size=5.5),
    ]
    x, y = (
        component_axis(fit.m, "components kept"),
        Axis("variance kept", (0, 1.04), scale="percent"),
    )
    return Chart("Cumulative share", x, y, marks, sets="n_components")


def _shares(fit: Matrices) -> Grid:
    values, total = fit.result.eigenvalues, fit.result.eigenvalues.sum()
    numbers = np.column_stack([values, fit.result.variance_ratio, fit.cumulative])
    spec = f".{max(2, decimals_short_of(fit.cumulative, fit.targets).max())}%"
    grid = Grid(
        "shares", "Shares of the variance", numbers, fit.components,
        ["eigenvalue", "share", "cumulative"], format=[".4g", spec, spec], shape="", kept_rows=K,
    )  # fmt: skip
    whole = ["The total variance is ", Sum([values], fit.m), " = ", Number(total)]
    share = [
        pick(fit.components, I),
        ": ",
        Number(pick(values, I)),
        " / ",
        Number(total),
        " = ",
        Number(pick(numbers[:, 1], I), spec),
    ]
    running = [
        "Up to ",
        pick(fit.components, I),
        ": (",
        Sum([values], I + 1),
        ") / ",
        Number(total),
        " = ",
        Number(pick(fit.cumulative, I), spec),
    ]
    traces = when(
        J.equals(2),
        Trace([whole, running], [Source(grid, column=0, first=I + 1)]),
        Trace([whole, share], [Source(grid, column=0)]),
    )
    if ends := _intervals(fit):
        grid = replace(
            grid, values=np.column_stack([numbers, *ends]),
            columns=[*grid.columns, "λ low", "λ high"], format=[*grid.format, ".4g", ".4g"],
        )  # fmt: skip
    return replace(grid, trace=later(traces))


def _sentences(fit: Matrices) -> list[str]:
    shares, lines = fit.result.variance_ratio, []
    for k in range(1, fit.m + 1):
        if k >= fit.result.rank:
            rest = (
                "Nothing is lost."
                if k == fit.result.rank
                else f"The first {fit.result.rank} already do."
            )
        else:
            rest = f"The next would add {percent(shares[k])}."
        keep = "keeps" if k == 1 else "keep"
        lines.append(
            f"{counted(k, 'component')} of {fit.m:,} {keep} "
            f"{fit.kept[k - 1]} of the variance. {rest}"
        )
    return lines


def choose_stage(fit: Matrices, code: str) -> Value:
    """The scree plot, the cumulative curve and the rules."""
    values, targets = fit.result.eigenvalues, fit.targets
    counts = {one: count_for_fraction(values, one) for one in targets}
    labels = [f"{one * 100:g}%" for one in targets]
    needed, goal = choose(counts, TARGET), choose(dict(zip(targets, labels, strict=True)), TARGET)
    target = [
        Select(
            "variance_target",
            "Variance target",
            targets,
            labels=labels,
            then=[("n_components", later(needed))],
        ),
        Button(join("Keep ", needed), sets=[("n_components", needed)], pressed=K.equals(needed)),
    ]
    intervals = Toggle("intervals", "Bootstrap", kernel=True)
    shares = _shares(fit)
    page = Page(
        Box("row", [scree(fit), Box("column", [cumulative(fit), shares], [1, 0])])
        if fit.m <= 6
        else Box("row", [Box("column", [scree(fit), cumulative(fit)]), shares], [5, 3]),
        tools=[*target, intervals],
        sentence=join(pick(_sentences(fit), K - 1), " Reaching ", goal, " takes ", needed, "."),
        formula=formula(
            r"\text{kept} = \frac{\lambda_1 + \cdots + \lambda_k}{\lambda_1 + \cdots + \lambda_m}"
        ),
        code=code,
    )
    bars = bars_of(fit)
    kept = {_RULE_STYLES[rule][0]: max(1, count_over(values, bar)) for rule, bar in bars.items()}
    buttons = [
        Button(f"{name}: {k}", sets=[("n_components", k)], pressed=K.equals(k))
        for name, k in kept.items()
    ]
    ask = Button("Run parallel analysis", sets=[("parallel", True)], kernel=True)
    answers = sorted(set(kept.values()))
    verdict = (
        f"agree on {answers[0]}"
        if len(answers) == 1
        else f"disagree: {joined([str(k) for k in kept.values()])}"
    )
    empty = [_RULE_STYLES[rule][0] for rule, bar in bars.items() if not count_over(values, bar)]
    none = f" Not even PC1 passes {joined(empty)}, but one is always kept." * bool(empty)
    chart = scree(fit, bars)
    line = Rule(x=needed + 0.5, name=join(goal, " target: ", needed))
    rules = replace(
        page,
        body=Box("row", [replace(chart, marks=[*chart.marks, line]), shares], [5, 3]),
        tools=[*target, *buttons, None if "parallel" in bars else ask],
        sentence=f"A rule stops at the first bar under its line, and here they {verdict}.{none} "
        "Kaiser's line is the mean eigenvalue. The broken stick is the variance cut up at random. "
        "Parallel analysis is what unrelated features would give.",
    )
    return one_view({"variance": page, "rules": rules})
