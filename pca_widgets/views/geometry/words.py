"""What `GeometryWidget` says of its present state: sentences, formulas and code."""

from pca_widgets.codegen.data import array_literal
from pca_widgets.codegen.pca import numpy_steps
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.table import Table
from pca_widgets.scene.expressions import Numbers, Numeric, State, Text
from pca_widgets.scene.operations import cell, choose, control, join, pick, when, written
from pca_widgets.scene.panels import formula


def pair(name: str) -> tuple[Numeric, Numeric]:
    """The two entries of a measure."""
    return pick(control(name), 0), pick(control(name), 1)


CENTERED, COMPONENTS, VIEW = map(control, ("centered", "components", "view"))
ANGLE, BEST, PICKED = map(control, ("trial_angle", "best", "picked"))
FIRST, SECOND = pair("variances")
KEPT, LOST = pair("split")
TOTAL, TIED = FIRST + SECOND, FIRST.equals(SECOND)
SHARE = KEPT / TOTAL
#: Points on a vertical line have no slope, and so no regression line.
REGRESSION = choose({None: False}, control("slope"), control("regression"))
AXIS_NAMES = when(CENTERED, ["PC1", "PC2"], ["axis 1", "axis 2"])
FIRST_AXIS = pick(AXIS_NAMES, 0)
#: Kept, lost and their total have the same decimals.
FORMAT: Text = when(
    TOTAL <= 1,
    when(TOTAL <= 0.01, ".3g", ".4f"),
    when(TOTAL <= 1000, ".2f", when(TOTAL <= 1e9, ".0f", ".3g")),
)
_COUNT = control("count")


def _degrees(angle: Numbers) -> Text:
    return join(written(angle, ".0f"), "°")


def _percent(share: Numeric) -> Text:
    """As `numbers.percent` writes it: 100% or 0% only when that is so."""
    low = when(share <= 1e-12, "0%", "<0.1%")
    high = when(share <= 1 - 1e-12, ">99.9%", "100%")
    return when(share <= 0.0005, low, when(share <= 0.9995, written(share, ".1%"), high))


READOUT = join(_degrees(ANGLE), " keeps ", _percent(SHARE), ", loses ", _percent(LOST / TOTAL))
SUM = join("Kept + lost = ", written(TOTAL, FORMAT))
PARTS = join("kept ", written(KEPT, FORMAT)), join("lost ", written(LOST, FORMAT))
TITLE = choose(
    {
        "original": join(_COUNT, " points", when(control("trial"), " and a trial axis", "")),
        "rotated": join("The same ", _COUNT, " points, rotated"),
        "collapsed": join("Collapsed onto ", FIRST_AXIS),
    },
    VIEW,
)


_ANGLE, _BEST, _MOST = _degrees(ANGLE), _degrees(BEST), _percent(FIRST / TOTAL)
_FIRST = written(FIRST, FORMAT)


def _of_trial(before: Numbers) -> Text:
    gap = (FIRST - KEPT) / (FIRST - SECOND)  # The squared sine of the angle to PC1.
    here = (
        t"At {_ANGLE} the trial axis keeps {_percent(SHARE)} of the variance: the spread of the "
        t"points' shadows on it. "
    )
    found = "No angle keeps more or loses less, and that is what makes this axis PC1."
    worst = "No angle keeps less: this is PC2, at right angles to PC1."
    answer = join(t"The rest is lost. PC1, at {_BEST}, keeps the most: {_MOST}.")
    other = when(COMPONENTS, answer, "The rest is lost. Turn the axis until it keeps the most.")
    without = join(
        t"PC1 points along {_BEST}, where the points spread most: a variance of {_FIRST}, or "
        t"{_MOST} of the total. PC2, at right angles, has the rest."
    )
    # Within half a degree, which is as near as the slider comes.
    verdict = when(gap <= 8e-5, found, when(1 - gap <= 8e-5, worst, other))
    moved = join(
        t" Your edits have turned PC1 from {_degrees(before)} (the grey line) to {_BEST}. "
        t"Distances are squared, so far points pull hardest."
    )
    news = when(COMPONENTS, choose({None: ""}, before, moved), "")
    return join(when(control("trial"), join(here, verdict), without), news)


def sentence(names: list[str], before: Numbers) -> Text:
    """A few sentences about what was switched on, or else about the trial axis.

    ``before`` is the angle that PC1 had at the start, or None if it has it still.
    """
    tied = "The points spread equally in every direction: any axis keeps half, so none is PC1."
    regression = join(
        t"The regression of {names[1]} on {names[0]}, at {_degrees(control('slope_angle'))}, "
        t"makes the vertical distances small. PC1, at {_BEST}, makes the perpendicular ones "
        t"small, and treats both features alike."
    )
    upright = f"There is no regression line, because {names[0]} does not vary. PC1 is vertical."
    x, y = pair("mean")
    same = "The mean is already at the origin, so centering changes nothing. Drag some points away."
    pulled = join(
        t"Without centering every axis must pass through the origin, so the best one, at {_BEST}, "
        t"is pulled toward the mean. The {_MOST} that it keeps counts distance from the origin, "
        t"not just spread. The true PC1 is at {_degrees(control('true_best'))}."
    )
    compared = choose({None: upright}, control("slope"), regression)
    centered = when(TIED, tied, when(control("regression"), compared, _of_trial(before)))
    original = when(CENTERED, centered, when((x * x + y * y) / TOTAL <= 1e-4, same, pulled))
    rotated = when(
        CENTERED,
        join(
            t"Centered and turned until PC1 is level, the points' coordinates are their scores. No "
            t"distance has changed, but the covariance is now 0, and the variances are the "
            t"eigenvalues, {_FIRST} and {written(SECOND, FORMAT)}."
        ),
        "The points are turned about the origin, not about their mean. Their coordinate on axis 1 "
        "holds their distance from the origin as well as how they differ from one another.",
    )
    whole = when(CENTERED, "variance", "sum of squares")
    collapsed = join(
        t"Dropping {pick(AXIS_NAMES, 1)} leaves one number for each point. That keeps {_MOST} of "
        t"the {whole} and loses {_percent(SECOND / TOTAL)}. The rings show where the points were."
    )
    return choose({"original": original, "rotated": rotated, "collapsed": collapsed}, VIEW)


def hint(table: Table) -> Text:
    """How to edit the points: with the pointer, or with the keys if those were used last."""
    name: Text = join("Point ", PICKED + 1)
    if table.row_names is not None:
        name = pick(["Added point", *map(str, table.row_names)], pick(control("rows"), PICKED))
    x, y = (written(cell(control("points"), PICKED, i), ".5g") for i in (0, 1))
    keys = "Arrows move it, N and P pick another, Enter adds one, Delete removes it."
    how = when(control("keys"), keys, "Drag it, or double-click to remove it.")
    what = when(control("trial"), "a point, or the blue axis", "a point")
    idle = join(t"Drag {what}. Click on empty space to add a point.")
    editing = choose({None: idle}, PICKED, join(t"{name} at ({x}, {y}). {how}"))
    return when(VIEW.equals("original"), editing, "Choose Original to move the points.")


def refusals(most: int) -> list[str]:
    """Why an edit is not made: there would be too few points, or too many."""
    return [
        "PCA needs at least two points that differ.",
        f"There is room for {most:,} points. Remove one first.",
    ]


_PROJECTION = r"\text{kept} = u^{\top} C u \qquad \text{lost} = \lambda_1 + \lambda_2 - \text{kept}"
_SLOPES = r"\text{slope} = C_{12} / C_{11} \qquad C v_1 = \lambda_1 v_1"
_REGRESSING = when(CENTERED, REGRESSION, False)
FORMULA: Text = choose(
    {
        "original": when(_REGRESSING, formula(_SLOPES), formula(_PROJECTION)),
        "rotated": formula(r"Z = X_c V \qquad V^{\top} C V = \Lambda"),
        "collapsed": formula(r"z = X_c v_1 \qquad \text{kept} = \lambda_1"),
    },
    VIEW,
)


_TRIAL = {
    centered: "t = np.radians(angle)\nu = np.array([np.cos(t), np.sin(t)])\n"
    f"kept = np.sum(({data} @ u) ** 2) / (n - 1)"
    for centered, data in [(True, "centered"), (False, "X")]
}
_REGRESSION = "x, y = X.T\nslope, intercept = np.polyfit(x, y, 1)"
_UNCENTERED = "U, s, Vt = np.linalg.svd(X, full_matrices=False)\naxes = Vt.T  # without centering"
_VIEWS = {
    "rotated": {True: "rotated = centered @ V", False: "rotated = X @ axes"},
    "collapsed": {True: "collapsed = centered @ V[:, 0]", False: "collapsed = X @ axes[:, 0]"},
}
CODE = choose(
    {view: choose(lines, CENTERED) for view, lines in _VIEWS.items()},
    VIEW,
    when(_REGRESSING, _REGRESSION, choose(_TRIAL, CENTERED)),
)


def script(result: PCAResult, state: State) -> str:
    """The PCA of the points in NumPy, then the lines for whatever else is shown."""
    steps = numpy_steps(result)
    blocks = [
        "import numpy as np",
        f"{array_literal('X', result.rows(slice(None)))}\nk = {result.n_components}",
        "\n".join(steps[stage] for stage in ("data", "center", "covariance", "eigen", "project")),
    ]
    centered = state["centered"]
    if not centered:
        c, s = (f"np.{f}(np.radians({state['heading']:.0f}))" for f in ("cos", "sin"))
        signs = f"c, s = {c}, {s}\naxes *= np.sign(np.diag([[c, s], [-s, c]] @ axes))  # as drawn"
        blocks.append(f"{_UNCENTERED}\n{signs}")
    blocks.append(
        f"angle = {state['trial_angle']!r}  # of the trial axis\n{_TRIAL[centered]}\n"
        f"lost = np.sum({'centered' if centered else 'X'} ** 2) / (n - 1) - kept"
    )
    if state["regression"] and state["slope"] is not None:
        blocks.append(_REGRESSION)
    if state["view"] in _VIEWS:
        blocks.append(_VIEWS[state["view"]][centered])
    return "\n\n".join(blocks) + "\n"
