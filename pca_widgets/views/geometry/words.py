"""What `GeometryWidget` says of its present state: sentences, formulas and code."""

from pca_widgets.codegen.data import array_literal
from pca_widgets.codegen.pca import numpy_steps
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.table import Table
from pca_widgets.scene.expressions import (
    Expr,
    State,
    Value,
    choose,
    control,
    join,
    pick,
    when,
    written,
)
from pca_widgets.scene.panels import formula


def pair(name: str) -> tuple[Expr, Expr]:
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
FORMAT = when(
    TOTAL <= 1,
    when(TOTAL <= 0.01, ".3g", ".4f"),
    when(TOTAL <= 1000, ".2f", when(TOTAL <= 1e9, ".0f", ".3g")),
)
_COUNT = control("count")


def _degrees(angle: Value) -> Expr:
    return join(written(angle, ".0f"), "°")


def _percent(share: Value) -> Expr:
    """As `words.percent` writes it: 100% or 0% only when that is so."""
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


def _of_trial(before: Value) -> Expr:
    most = _percent(FIRST / TOTAL)
    gap = (FIRST - KEPT) / (FIRST - SECOND)  # The squared sine of the angle to PC1.
    here = join(
        "At ", _degrees(ANGLE), " the trial axis keeps ", _percent(SHARE),
        " of the variance: the spread of the points' shadows on it. ",
    )  # fmt: skip
    found = "No angle keeps more or loses less, and that is what makes this axis PC1."
    worst = "No angle keeps less: this is PC2, at right angles to PC1."
    other = when(
        COMPONENTS,
        join("The rest is lost. PC1, at ", _degrees(BEST), ", keeps the most: ", most, "."),
        "The rest is lost. Turn the axis until it keeps the most.",
    )
    without = join(
        "PC1 points along ", _degrees(BEST), ", where the points spread most: a variance of ",
        written(FIRST, FORMAT), ", or ", most, " of the total. PC2, at right angles, has the rest.",
    )  # fmt: skip
    # Within half a degree, which is as near as the slider comes.
    verdict = when(gap <= 8e-5, found, when(1 - gap <= 8e-5, worst, other))
    moved = join(
        " Your edits have turned PC1 from ", _degrees(before), " (the grey line) to ",
        _degrees(BEST), ". Distances are squared, so far points pull hardest.",
    )  # fmt: skip
    news = when(COMPONENTS, choose({None: ""}, before, moved), "")
    return join(when(control("trial"), join(here, verdict), without), news)


def sentence(names: list[str], before: Value) -> Expr:
    """A few sentences about what was switched on, or else about the trial axis.

    ``before`` is the angle that PC1 had at the start, or None if it has it still.
    """
    tied = "The points spread equally in every direction: any axis keeps half, so none is PC1."
    regression = join(
        f"The regression of {names[1]} on {names[0]}, at ", _degrees(control("slope_angle")),
        ", makes the vertical distances small. PC1, at ", _degrees(BEST),
        ", makes the perpendicular ones small, and treats both features alike.",
    )  # fmt: skip
    upright = f"There is no regression line, because {names[0]} does not vary. PC1 is vertical."
    x, y = pair("mean")
    uncentered = when(
        (x * x + y * y) / TOTAL <= 1e-4,
        "The mean is already at the origin, so centering changes nothing. Drag some points away.",
        join(
            "Without centering every axis must pass through the origin, so the best one, at ",
            _degrees(BEST), ", is pulled toward the mean. The ", _percent(FIRST / TOTAL),
            " that it keeps counts distance from the origin, not just spread. The true PC1 is at ",
            _degrees(control("true_best")), ".",
        ),
    )  # fmt: skip
    compared = choose({None: upright}, control("slope"), regression)
    original = when(
        CENTERED,
        when(TIED, tied, when(control("regression"), compared, _of_trial(before))),
        uncentered,
    )
    rotated = when(
        CENTERED,
        join(
            "Centered and turned until PC1 is level, the points' coordinates are their scores. No "
            "distance has changed, but the covariance is now 0, and the variances are the "
            "eigenvalues, ", written(FIRST, FORMAT), " and ", written(SECOND, FORMAT), ".",
        ),
        "The points are turned about the origin, not about their mean. Their coordinate on axis 1 "
        "holds their distance from the origin as well as how they differ from one another.",
    )  # fmt: skip
    collapsed = join(
        "Dropping ", pick(AXIS_NAMES, 1), " leaves one number for each point. That keeps ",
        _percent(FIRST / TOTAL), when(CENTERED, " of the variance", " of the sum of squares"),
        " and loses ", _percent(SECOND / TOTAL), ". The rings show where the points were.",
    )  # fmt: skip
    return choose({"original": original, "rotated": rotated, "collapsed": collapsed}, VIEW)


def hint(table: Table) -> Expr:
    """How to edit the points, by the means now in use."""
    name: Value = join("Point ", PICKED + 1)
    if table.row_names is not None:
        name = pick(["Added point", *map(str, table.row_names)], pick(control("rows"), PICKED))
    x, y = (written(pick(pick(control("points"), PICKED), i), ".5g") for i in (0, 1))
    where = join(name, " at (", x, ", ", y, "). ")
    keys = "Arrows move it, N and P pick another, Enter adds one, Delete removes it."
    editing = choose(
        {None: "Drag a point, or the blue axis. Click on empty space to add a point."},
        PICKED,
        join(
            where,
            when(control("keys"), keys, "Drag it, or double-click to remove it."),
        ),
    )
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
FORMULA = choose(
    {
        "original": when(_REGRESSING, formula(_SLOPES), formula(_PROJECTION)),
        "rotated": formula(r"Z = X_c V \qquad V^{\top} C V = \Lambda"),
        "collapsed": formula(r"z = X_c v_1 \qquad \text{kept} = \lambda_1"),
    },
    VIEW,
)


def _trial_lines(data: str) -> str:
    return (
        "t = np.radians(angle)\nu = np.array([np.cos(t), np.sin(t)])\n"
        f"kept = np.sum(({data} @ u) ** 2) / (n - 1)"
    )


_TRIAL = {True: _trial_lines("centered"), False: _trial_lines("X")}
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
