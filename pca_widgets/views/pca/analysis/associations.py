"""How the columns beside the features go with the components: a heat map, arrows and centres."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from pca_widgets.core.pca.associations import Association, associate, described_columns
from pca_widgets.scene.colors import BLUES
from pca_widgets.scene.expressions import Live, Numbers
from pca_widgets.scene.marks import Cells
from pca_widgets.scene.operations import cell, head, join, pick, when
from pca_widgets.scene.panels import Axis, Box, Chart, Page, formula
from pca_widgets.scene.tables import Equation, Grid, Number, Sum, Trace
from pca_widgets.text.names import mentioned
from pca_widgets.text.numbers import percent
from pca_widgets.text.phrases import counted, joined
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import beside
from pca_widgets.views.pca.tabled_fit import K
from pca_widgets.views.pieces import I, J
from pca_widgets.views.traces import worked

#: A widget shows the kept components, but at least and at most so many.
FEWEST_COMPONENTS, _MOST_COMPONENTS = 5, 12
_SHOWN_GROUPS, _FEW_COLUMNS = 5, 4


def associations_of(
    matrices: Matrices, names: Sequence[str], components: Sequence[int]
) -> list[Association]:
    """Columns against some components (from 0), before the signs and the convention."""
    excerpt, depth = matrices.excerpt, max(components) + 1

    def found() -> list[Association]:
        scores = excerpt.result.project(depth) if excerpt.sampled else excerpt.scores(depth).T
        return associate(excerpt.result, names, np.asarray(scores)[:, list(components)])

    return excerpt.kept_as(("associations", *names, *components), found)


class Associations:
    """The r² of some columns with the first components: ``count`` of them, or as many as suit."""

    def __init__(self, matrices: Matrices, names: Sequence[str], count: int | None = None) -> None:
        self.matrices = matrices
        sent = min(count or _MOST_COMPONENTS, matrices.excerpt.rank, matrices.depth)
        every = associations_of(matrices, names, range(sent))
        #: A column with one value, or with another in every row, says nothing about any component.
        self.idle = [one.column for one in every if np.isnan(one.r2).any()]
        self.found = [one for one in every if one.column not in self.idle]
        self.names, fewest = [one.column for one in self.found], min(FEWEST_COMPONENTS, sent)
        self.count: Numbers = sent if count else when(fewest >= K, fewest, when(sent <= K, sent, K))
        self.r2 = np.array([one.r2 for one in self.found])

    def chart(self) -> Chart:
        """The heat map."""
        names, values = head(self.matrices.axis_names, self.count), head(self.r2, self.count, 1)
        x = Axis("", (0.5, self.count + 0.5), names=names)
        y = Axis("", (0.5, len(self.names) + 0.5), names=self.names)
        cells = Cells(values, palette=BLUES, ends=(0, 1), format=".2f", traces="r2")
        return Chart("r²: how much of a component each column explains", x, y, [cells])

    def _grid(self, key: str, title: str, values: Numbers, spec: str) -> Grid:
        columns = head(self.matrices.components, self.count)
        return Grid(
            key, title, head(values, self.count, 1), self.names, columns, format=spec, shape=""
        )

    def _explained(self, one: Association, value: Number) -> Trace:
        matrices = self.matrices
        where, stretch = join(one.column, ", ", pick(matrices.components, J)), matrices.stretch(J)
        if one.correlations is not None:
            r = Number(pick(one.correlations, J) * pick(matrices.signs, J))
            return worked(where, "its correlation with the scores, squared", t"{r}²", value)
        squares = pick(one.squares, J) * matrices.factor**2
        if one.column not in {*matrices.color_names, *matrices.result.options.supplementary}:
            # The groups' sizes and means are not on screen, so they stay out of the scene.
            how = "the squared scores that its groups' means account for, over all of them"
            return worked(where, how, t"{Number(value.value * squares)} / {Number(squares)}", value)
        offsets = one.centers - one.sizes @ one.centers / one.sizes.sum()
        offset = Number(pick(offsets[:_SHOWN_GROUPS], J, axis=1) * stretch)
        term = t"{Number(one.sizes[:_SHOWN_GROUPS])} × {offset}²"
        terms = Sum.of(term, len(one.groups), value.value * squares)
        how = "each group's size × its mean score², over the sum of all the squared scores"
        return worked(where, how, t"({terms}) / {Number(squares)}", value)

    def tables(self) -> list[Grid]:
        """r², and the p-values where there is SciPy to work them out."""
        r2 = self._grid("r2", "r²", self.r2, ".3f")
        r2 = r2.traced(pick([self._explained(one, r2.at(I, J)) for one in self.found], I))
        if not find_spec("scipy"):
            return [r2]
        values = np.array([one.p_values for one in self.found])
        p = self._grid("p", "p-values, not adjusted", values, ".3g")
        p = replace(p, dimmed=head((values >= 0.05).astype(np.uint8), self.count, 1))
        model, rest = (
            Number(pick(np.array(d, float), I))
            for d in zip(*(o.degrees for o in self.found), strict=True)
        )
        share, chance = r2.at(I, J), replace(p.at(I, J), source=None)
        ratio = Number(share.value / model.value / ((1 - share.value) / rest.value))
        f = Equation.of(t"({share} / {model}) / ((1 − {share}) / {rest})", ratio)
        tested = Trace.of(
            t"F, on {model} and {rest} degrees of freedom, is {f}",
            t"An unrelated column would give an F as large with a chance of {chance}.",
        )
        whole = Trace.of(t"r² is {share}, which leaves nothing to chance: {chance}.")
        trace: Live[Trace] = when(cell(r2.values, I, J) >= 1 - 1e-12, whole, tested)
        return [r2, p.traced(trace)]

    def sentence(self) -> str:
        """The closest ties between a column and one of the first components."""
        shown = self.r2[:, :FEWEST_COMPONENTS]
        closest = np.unravel_index(np.argsort(-shown, axis=None, kind="stable")[:3], shown.shape)
        parts = [
            f"{mentioned(self.names[i], self.names)} explains {percent(shown[i, c])} of PC{c + 1}"
            for c, i in sorted(zip(closest[1], closest[0], strict=True))
            if shown[i, c] >= 0.1
        ]
        none = f"none of these explains a tenth of any component up to PC{shown.shape[1]}"
        idle = f" {counted(len(self.idle), 'column')} had no groups of rows to compare."
        return f"Taken alone, {joined(parts) or none}.{idle * bool(self.idle)}"


def associations_page(matrices: Matrices, names: Sequence[str]) -> Page | None:
    """The heat map beside its numbers; None if no column can be compared."""
    if not (names and (found := Associations(matrices, names)).names):
        return None
    body = beside(found.chart(), *found.tables())
    if len(found.names) <= _FEW_COLUMNS:
        body = Box("column", [found.chart(), *found.tables()], [3, 2, 2])
    absent = len(described_columns(matrices.result)) - len(names)
    withheld = (
        f" This page was saved without {counted(absent, 'other column')} of the metadata: "
        'save it with view="associations" to compare them all.'
    )
    return Page(
        body,
        why="A component may follow what the study set out to find, or something like its batches.",
        sentence=found.sentence() + withheld * bool(absent),
        formula=formula(r"r^2 = \frac{\sum_i (\hat{t}_i - \bar{t})^2}{\sum_i (t_i - \bar{t})^2}"),
        code="result.associations()",
        hint="Columns that go together share the credit, and many groups explain much by chance.",
    )
