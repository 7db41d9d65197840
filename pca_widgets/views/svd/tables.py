"""The SVD of a small matrix, written out."""

from dataclasses import replace

import numpy as np

from pca_widgets.core.svd import SVDResult
from pca_widgets.scene.expressions import control, join, later, pick, product, transpose, when
from pca_widgets.scene.panels import Box, Chart, Grid, Number, Source, Sum, Trace
from pca_widgets.text.numbers import as_typed, fixed, number, numbered

K = control("rank")
#: In pixels: a table's row, all of it but its rows, and a chart. A table of more rows scrolls.
_ROW, _HEAD, _CHART, _MOST_ROWS = 21, 60, 190, 10
#: The room for tables side by side in a notebook of ordinary width, and for a table's names.
_WIDTH, _NAMES = 790, 34


def written_out(result: SVDResult, spectrum: Chart) -> Box:
    """The matrix, its factors, its approximation and the residual, as tables.

    Parameters
    ----------
    result : SVDResult
    spectrum : Chart
        Shown too, if there is room.

    Returns
    -------
    Box
        Rows of panels, whose weights are the heights in pixels that they need.
    """
    height, width = result.matrix.values.shape
    m = min(height, width)
    a, (u, values, vt) = result.matrix.values, result.factors(m)
    rows, columns = numbered("", height), numbered("", width)
    us, vs = numbered("u", m), numbered("v", m)
    reach = float(np.abs(a).max())
    spec = fixed(reach)
    sigma = np.diag(values)
    left = Grid("U", "= U", u, rows, us, format=".3f", kept_columns=K)
    middle = Grid("S", "Σ", sigma, us, vs, format=".4g", kept_rows=K, kept_columns=K)
    right = Grid("V", "Vᵀ", vt, vs, columns, format=".3f", kept_rows=K)
    matrix = Grid(
        "A", "A", a, rows, columns, format=as_typed(a.ravel(), reach), heat=reach, editable=True
    )
    i, j = control("i"), control("j")
    cell = join("[", i + 1, ", ", j + 1, "] = ")
    approximation = product(u * values, vt, K)
    entry = Number(pick(pick(approximation, i), j))
    terms = Sum([pick(u, i), values, pick(transpose(vt), j)], K)
    sources = [
        Source(left, row=i, first=K),
        *(when(t >= K, None, Source(middle, t, t)) for t in range(m)),
        Source(right, column=j, first=K),
    ]
    trace = Trace(
        [["Each layer that is kept adds u × σ × v:"], ["Entry ", cell, terms, " = ", entry]],
        sources,
    )
    near = Grid(
        "Ak", join("Rank-", K, " approximation"), approximation, rows, columns,
        format=spec, heat=reach, trace=later(trace),
    )  # fmt: skip
    norms = [f"norm {number(error)}" for error in result.errors]
    residual = Grid(
        "R", "Residual", a - approximation, rows, columns,
        format=spec, heat=reach, shape=pick(norms, K),
    )  # fmt: skip
    # Room goes by the shape alone. If an edit moved the tables, the next one would be lost.
    widths = {
        "A": _NAMES + 42 * width, "U": _NAMES + 54 * m, "S": _NAMES + 48 * m,
        "V": _NAMES + 54 * width, "Ak": max(250, _NAMES + 50 * width),
        "R": max(210, _NAMES + 50 * width),
    }  # fmt: skip

    def needs(band: list[Grid | Chart]) -> list[int]:
        return [widths[panel.key] if isinstance(panel, Grid) else 250 for panel in band]

    # As many stand side by side as can show all their columns.
    layouts: list[list[list[Grid | Chart]]] = [
        [[matrix, left, middle, right], [near, residual, spectrum]],
        [[replace(left, title="U"), middle, right], [matrix, near, residual]],
        [[matrix, left], [middle, right], [near, residual]],
    ]
    fitting = (one for one in layouts if all(sum(needs(band)) <= _WIDTH for band in one))
    bands = next(fitting, layouts[-1])
    heights = [max(map(_height, band)) for band in bands]
    return Box("column", [Box("row", band, needs(band)) for band in bands], heights)


def _height(panel: Grid | Chart) -> int:
    return _HEAD + _ROW * min(len(panel.rows), _MOST_ROWS) if isinstance(panel, Grid) else _CHART
