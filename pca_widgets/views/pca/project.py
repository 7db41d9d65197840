"""The stage Project: the rows on the new axes, and what those axes mean."""

from dataclasses import replace

from pca_widgets.codegen.pca import READING_LINES
from pca_widgets.scene.controls import Find, Select, Toggle
from pca_widgets.scene.expressions import Value, control, head, join, later, pick, unsaved, when
from pca_widgets.scene.panels import Box, Page, formula
from pca_widgets.text.phrases import counted
from pca_widgets.views.pca import scores
from pca_widgets.views.pca.interpretation import MOST_ARROWS, Interpretation
from pca_widgets.views.pca.matrices import K, Matrices, another
from pca_widgets.views.pca.options import TABLES, one_view
from pca_widgets.views.pca.tables import Tables


def color_menu(fit: Matrices) -> Select:
    """The menu of columns that can colour the points."""
    names, sent = fit.sample.color_names, fit.color_names
    return Select(
        "color",
        "Colour",
        unsaved([None, *names], [None, *sent]),
        labels=unsaved(["none", *names], ["none", *sent]),
        sent=[None, *sent],
        then=[("hidden", [])],
    )


def _give_way(side: str) -> tuple[str, Value]:
    """What a choice of one side's component does to the other, so that the two never coincide."""
    other = f"{'y' if side == 'x' else 'x'}_component"
    chosen = control(f"{side}_component")
    return other, later(when(chosen.equals(control(other)), another(chosen), control(other)))


def _component_menus(fit: Matrices, *labels: str) -> list[Value]:
    numbers, sent = list(range(1, fit.m + 1)), [c + 1 for c in fit.scored]
    return [
        when(
            K <= 1,
            None,
            Select(
                f"{side}_component",
                label,
                head(numbers, K),
                labels=fit.components,
                sent=sent,
                shown=shown + 1,
                then=[_give_way(side)],
            ),
        )
        for side, label, shown in zip("xy", labels, fit.plane, strict=False)
    ]


def project_stage(fit: Matrices, tables: Tables, code: str) -> Value:
    """The scores, and the views that explain them."""
    reading, x = Interpretation(fit), fit.plane[0]
    menus, find = _component_menus(fit, "Across", "Up"), Find("Find a row")
    sentences = [
        f"Each row is now {counted(k, 'score')} in place of {counted(fit.p, 'value')}: its "
        f"{'place along PC1' if k == 1 else 'coordinates on the kept axes'}. "
        f"That keeps {kept} of the variance."
        for k, kept in enumerate(fit.kept, 1)
    ]
    numbers = Box("column", [tables.weights, tables.scores], [0, 1])
    groups = fit.by_color(lambda coloring: coloring.names is not None, False)
    page = Page(
        Box("row", [scores.scores(fit), numbers], [5, 4]),
        tools=[
            *menus,
            color_menu(fit),
            when(K <= 1, None, when(groups, Toggle("ellipses", "Ellipses"))),
            find,
        ],
        sentence=pick(sentences, K - 1),
        formula=formula(r"T = Z \, W^{\top}"),
        code=code,
        hint="Drag a loop around points to select them.",
    )
    grid = scores.pairs(fit)
    pairs = grid and replace(
        page,
        body=Box("row", [grid]),
        tools=[color_menu(fit), find],
        sentence="The first components in pairs, whether or not they are kept. Groups that overlap "
        "on one pair may come apart on another.",
    )

    menu = Select("table", "Table", list(TABLES), labels=list(TABLES.values()))
    chosen = Box("column", [reading.intervals(x), reading.table(tables)])
    plane = Box("column", [when(K <= 1, None, reading.plane_table()), *chosen.panels])
    strongest = " Only the longest arrows are drawn." if len(fit.names) > MOST_ARROWS else ""
    lone = "One component has no plane, so these are its loadings. Keep two to see the "
    biplot = Page(
        Box("row", [reading.biplot(), plane], [4, 3]),
        tools=[*menus, color_menu(fit), menu],
        sentence=when(
            K <= 1,
            f"{lone}biplot.",
            "Arrows at a small angle are features that rise together; a right angle means "
            "unrelated. A row far out along an arrow is high in that feature. Trust an arrow as "
            f"far as its cos² is near 1: faint ones point out of this plane.{strongest}",
        ),
        formula=formula(r"\text{loading}_{ij} = v_{ij} \sqrt{\lambda_j}"),
        code=READING_LINES["loadings"],
    )
    circle = Page(
        Box("row", [reading.circle(), plane], [4, 3]),
        tools=[*menus, menu],
        sentence=when(
            K <= 1,
            f"{lone}circle.",
            "Each arrow ends at a feature's correlations with the two components. One that reaches "
            f"the circle lies wholly in this plane; its squared length is its cos².{strongest}",
        ),
        formula=formula(r"r_{ij} = \frac{v_{ij} \sqrt{\lambda_j}}{\sqrt{C_{ii}}}"),
        code=READING_LINES["correlations"],
    )
    bars = Box("row", [reading.feature_bars(x), reading.row_bars(x)])
    contributions = Page(
        Box("row", [bars, chosen], [7, 3]),
        tools=[*_component_menus(fit, "Component"), menu],
        sentence=join(
            "The features and the rows that do most to make ",
            pick(fit.components, x),
            ". Each set of contributions adds up to 100%. A row far past the line pulls the axis "
            "towards itself.",
        ),
        formula=formula(
            r"\text{feature: } v_{ij}^2 \qquad \text{row: } \frac{t_{ij}^2}{\sum_r t_{rj}^2}"
        ),
        code=READING_LINES["contributions"],
    )
    return one_view(
        {
            "scores": page,
            "pairs": pairs,
            "biplot": biplot,
            "circle": circle,
            "contributions": contributions,
        }
    )
