"""Which of these views a fit's data and options call for, and which columns they may show.

A view that is not in a scene is `OnRequest`: a kernel builds it when it is chosen. That keeps the
work out of a widget's opening, and the columns that nobody has looked at out of a saved page.
"""

import numpy as np

from pca_widgets.core.pca.associations import described_columns
from pca_widgets.data.dates import may_hold_dates
from pca_widgets.scene.expressions import State
from pca_widgets.views.pca.analysis.order import Dates, row_dates
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import DETAILS, OnRequest

_FEWEST_ITEMS, _MOST_LEVELS = 6, 11


def is_open(state: State, stage: str, view: str) -> bool:
    """Whether this view is the one on screen."""
    return (state["stage"], state["view"]) == (stage, view)


def _is_survey(matrices: Matrices) -> bool:
    """Whether the features are all answers on one short scale of whole numbers."""
    if matrices.p < _FEWEST_ITEMS or matrices.image_shape:
        return False
    rows = matrices.sheet_rows[:50]
    # Filled gaps are not whole.
    return bool(np.ptp(rows) < _MOST_LEVELS + 1 and (rows == rows.round()).mean() > 0.8)


def survey_view(matrices: Matrices, stage: str, view: str) -> OnRequest | None:
    """None if the scene is to carry the rotation or the adequacy; else how it is offered."""
    state = matrices.state
    if state["rotation"] or is_open(state, stage, view) or not matrices.result.has_rows:
        return None
    return OnRequest(listed=True if _is_survey(matrices) else DETAILS)


def date_columns(excerpt: Excerpt) -> list[str]:
    """The columns beside the features that seem to hold dates."""
    return [name for name, cells in excerpt.table.extras.items() if may_hold_dates(cells)]


def opened_columns(state: State, excerpt: Excerpt) -> list[str]:
    """The columns beside the features that only the view on screen lets into a scene."""
    if is_open(state, "project", "associations"):
        return described_columns(excerpt.result)
    return date_columns(excerpt) if is_open(state, "project", "time") else []


def _shown_columns(matrices: Matrices, view: str) -> set[str]:
    """The columns that a view may use. Opening one view lets no column into another."""
    state, chosen = matrices.state, {*matrices.color_names, *matrices.result.options.supplementary}
    opened = opened_columns(state, matrices.excerpt) if is_open(state, "project", view) else []
    return chosen | {*opened}


def compared_columns(matrices: Matrices) -> list[str] | OnRequest:
    """The columns in the heat map of associations, or how it is offered."""
    every, shown = described_columns(matrices.result), _shown_columns(matrices, "associations")
    called_for = bool(matrices.table.metadata or matrices.result.options.supplementary)
    if not every:
        return []
    if called_for or is_open(matrices.state, "project", "associations"):
        return [name for name in every if name in shown] or OnRequest(listed=called_for)
    return OnRequest(listed=DETAILS)


def dates_of(matrices: Matrices) -> Dates | OnRequest | None:
    """The rows' dates, or how the view of them is offered; None if there are none."""
    excerpt, every = matrices.excerpt, date_columns(matrices.excerpt)
    shown = _shown_columns(matrices, "time")
    names = [name for name in every if name in shown]
    dates = excerpt.kept_as(("dates", *names), lambda: row_dates(excerpt.result, names))
    return dates or (OnRequest(listed=True) if len(names) < len(every) else None)
