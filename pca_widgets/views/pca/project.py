"""The stage Project: the rows on the new axes, and what those axes mean."""

from dataclasses import replace

from pca_widgets.codegen.pca import INTERPRETATION_LINES
from pca_widgets.scene.controls import Controls, Find, Select, Settings, Toggle
from pca_widgets.scene.expressions import Live
from pca_widgets.scene.operations import control, head, join, later, pick, unsaved, when
from pca_widgets.scene.panels import Box, Chart, Page, formula
from pca_widgets.text.phrases import counted
from pca_widgets.views.pca import clouds, scores
from pca_widgets.views.pca.analysis.associations import associations_page
from pca_widgets.views.pca.analysis.dates import time_page
from pca_widgets.views.pca.analysis.offers import compared_columns, dates_of, survey_view
from pca_widgets.views.pca.analysis.order import Dates
from pca_widgets.views.pca.analysis.rotation_page import rotation_page
from pca_widgets.views.pca.interpretation import MOST_ARROWS, Interpretation
from pca_widgets.views.pca.looks import look_menus
from pca_widgets.views.pca.matrices import Matrices, another
from pca_widgets.views.pca.meaning_tables import MeaningTables
from pca_widgets.views.pca.options import TABLES, OnRequest, Views, beside, detail, one_view
from pca_widgets.views.pca.tabled_fit import K
from pca_widgets.views.pca.tables import Tables

_WEIGHTED = (
    "feature_contributions = components.T**2\n"
    "row_contributions = w[:, None] * scores**2 / (w @ scores**2)"
)


def color_menu(matrices: Matrices) -> Select:
    """The menu of columns that can colour the points."""
    names, sent = matrices.excerpt.color_names, matrices.color_names
    values = unsaved([None, *names], [None, *sent])
    labels = unsaved(["none", *names], ["none", *sent])
    show_all: Settings = [("hidden", [])]
    return Select("color", "Colour", values, labels=labels, sent=[None, *sent], then=show_all)


def _component_menu(matrices: Matrices, side: int, label: str) -> Live[Select]:
    """The menu for x (0) or y (1). Choosing the other's component moves the other to PC1 or PC2."""
    own, other = (f"{'xy'[i]}_component" for i in (side, 1 - side))
    moved = when(control(own).equals(control(other)), another(control(own)), control(other))
    kept, sent = head(list(range(1, matrices.found + 1)), K), [c + 1 for c in matrices.scored]
    menu = Select(own, label, kept, labels=matrices.components, then=[(other, later(moved))])
    return when(K <= 1, None, replace(menu, sent=sent, shown=matrices.plane[side] + 1))


def _menus(matrices: Matrices) -> Controls:
    return [_component_menu(matrices, 0, "Across"), _component_menu(matrices, 1, "Up")]


def _ellipses(matrices: Matrices) -> Live[Toggle] | None:
    groups = matrices.by_color(lambda coloring: coloring.names is not None, False)
    return when(K <= 1, None, when(groups, Toggle("ellipses", "Ellipses")))


def _row_views(matrices: Matrices, tables: Tables, cloud: Live[Chart], code: str) -> Views:
    """The views of the scores."""
    menus = _menus(matrices)
    color, find = color_menu(matrices), Find("Find a row")
    looks = look_menus(matrices.excerpt, matrices.state)
    values = f" in place of {counted(matrices.p, 'value')}: its "
    one = f"1 score{values}place along PC1"
    kept = clouds.kept_text(matrices)
    now = when(K <= 1, one, join(K, f" scores{values}coordinates on the kept axes"))
    ellipses = when(control("dimensions").equals(2), _ellipses(matrices))
    page = Page(
        beside(cloud, detail(tables.weights), tables.scores, weights=[0, 1]),
        tools=[*menus, color, *looks, ellipses, find],
        why="Seen along the new axes, the same cloud shows as much of itself as any view can.",
        sentence=join(t"Each row is now {now}. That keeps {kept} of the variance."),
        formula=formula(r"T = Z \, W^{\top}"),
        code=code,
        hint="Drag a loop around points to select them.",
    )
    grid = scores.pairs(matrices)
    pairs = replace(
        page,
        body=Box("row", [grid]),
        tools=[color, find],
        sentence="The first components in pairs, paler where one is not kept. Groups that overlap "
        "on one pair may come apart on another.",
    )

    dates = dates_of(matrices)
    time = time_page(matrices, dates, [color, find]) if isinstance(dates, Dates) else dates
    undated = unsaved("", ' For scores against time, save the page with view="time".')
    hint = join(page.hint or "", undated) if isinstance(dates, OnRequest) else page.hint
    return {
        "scores": replace(page, moves=True, hint=hint),
        "time": time,
        "pairs": pairs if grid else None,
    }


def _meaning_views(matrices: Matrices, meaning: MeaningTables) -> Views:
    """The views of what the components are made of."""
    interpretation = Interpretation(matrices, meter=clouds.kept_meter(matrices))
    x, menus, has_rows = matrices.plane[0], _menus(matrices), matrices.result.has_rows
    offered = {name: title for name, title in TABLES.items() if has_rows or "row" not in name}
    menu = Select("table", "Table", list(offered), labels=list(offered.values()))
    in_plane = meaning.plane(interpretation.correlations, interpretation.cos2)
    chosen = meaning.intervals(x), meaning.chosen
    plane = detail(when(K <= 1, None, in_plane)), *chosen
    why = "A component is a mix of the features, and its mix tells what it means."
    strongest = " Only the arrows that reach farthest along either axis are drawn."
    strongest *= len(matrices.names) > MOST_ARROWS
    lone = "One component has no plane, so these are its loadings. Keep two to see the "
    circle = Page(
        beside(interpretation.circle(), *plane),
        why=why,
        tools=[*menus, menu],
        sentence=when(
            K <= 1,
            f"{lone}circle.",
            "Each arrow ends at a feature's correlations with the two components. One that reaches "
            f"the circle lies wholly in this plane; its squared length is its cos².{strongest}",
        ),
        formula=formula(r"r_{ij} = \frac{v_{ij} \sqrt{\lambda_j}}{\sqrt{C_{ii}}}"),
        code=INTERPRETATION_LINES["correlations"],
    )
    features = replace(interpretation.feature_bars(x), meter=clouds.kept_meter(matrices))
    bars = Box("row", [features, interpretation.row_bars(x) if has_rows else None])
    name = pick(matrices.components, x)
    contributions = Page(
        Box("row", [bars, Box("column", chosen)], [7, 3]),
        why=why,
        tools=[_component_menu(matrices, 0, "Component"), menu],
        sentence=join(t"The features that do most to make {name}. Together they add up to 100%."),
        formula=formula(r"v_{ij}^2"),
        code=INTERPRETATION_LINES["contributions"].splitlines()[0],
    )
    if not has_rows:
        return {"circle": circle, "contributions": contributions}
    w = ("", "") if matrices.result.weights is None else ("w_i", "w_r")
    contributions = replace(
        contributions,
        sentence=join(
            t"The features and the rows that do most to make {name}. Each set of contributions "
            t"adds up to 100%. A row far past the line pulls the axis towards itself."
        ),
        formula=formula(
            r"\text{feature: } v_{ij}^2 \qquad \text{row: } "
            rf"\frac{{{w[0]} t_{{ij}}^2}}{{\sum_r {w[1]} t_{{rj}}^2}}"
        ),
        code=INTERPRETATION_LINES["contributions"]
        if matrices.result.weights is None
        else _WEIGHTED,
    )
    looks = look_menus(matrices.excerpt, matrices.state)
    dashed = " Dashed arrows and group centres were not fitted."
    strongest += dashed * bool(matrices.result.options.supplementary)
    biplot = Page(
        beside(interpretation.biplot(), *plane),
        why=why,
        tools=[*menus, color_menu(matrices), *looks, _ellipses(matrices), menu],
        sentence=when(
            K <= 1,
            f"{lone}biplot.",
            "Arrows at a small angle are features that rise together; a right angle means "
            "unrelated. A row far out along an arrow is high in that feature. Trust an arrow as "
            f"far as its cos² is near 1: faint ones point out of this plane.{strongest}",
        ),
        formula=formula(r"\text{loading}_{ij} = v_{ij} \sqrt{\lambda_j}"),
        code=INTERPRETATION_LINES["loadings"],
    )
    return {"biplot": biplot, "circle": circle, "contributions": contributions}


def project_stage(matrices: Matrices, tables: Tables, cloud: Live[Chart], code: str) -> Live[Page]:
    """The scores, and the views that explain them."""
    meaning, has_rows = MeaningTables(tables), matrices.result.has_rows
    columns = compared_columns(matrices)
    return one_view(
        {
            **(_row_views(matrices, tables, cloud, code) if has_rows else {}),
            **_meaning_views(matrices, meaning),
            "rotation": survey_view(matrices, "project", "rotation")
            or rotation_page(matrices, meaning),
            "associations": columns
            if isinstance(columns, OnRequest)
            else associations_page(matrices, columns),
        }
    )
