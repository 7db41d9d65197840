"""Columns that are shown but not fitted: dashed arrows for numbers, and centres for groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pca_widgets.core.pca.associations import Association
from pca_widgets.scene.expressions import Numbers, Text
from pca_widgets.scene.marks import Arrows, Mark, Points
from pca_widgets.scene.motion import chain
from pca_widgets.scene.operations import pick
from pca_widgets.views.pca.analysis.associations import associations_of
from pca_widgets.views.pca.matrices import Matrices

#: Of a column with more groups than this, only the largest get a centre.
_MOST_CENTERS = 12


def with_dashed(
    arrows: Arrows, names: Sequence[Text], tips: Sequence[Numbers], labels: Sequence[Text]
) -> Arrows:
    """Arrows with dashed ones added, as one mark, so that all their names keep clear."""
    assert arrows.strength is not None
    x, y = chain(arrows.x, tips[0]), chain(arrows.y, tips[1])
    strength, every = chain(arrows.strength, np.ones(len(labels))), [*names, *labels]
    return replace(arrows, x=x, y=y, labels=every, strength=strength, dashed=len(labels))


def _found(matrices: Matrices) -> list[Association]:
    table, names = matrices.table, matrices.result.options.supplementary
    names = [name for name in names if name in table.extras or name == table.label_name]
    return associations_of(matrices, names, matrices.scored) if names else []


def _centers(matrices: Matrices, scale: Sequence[Numbers]) -> tuple[list[str], list[Numbers]]:
    """The groups' names, and their mean scores over ``scale`` on the two chosen components."""
    groups = [
        (f"{one.column}: {one.groups[g]}", one.centers[g])
        for one in _found(matrices)
        for g in np.sort(np.argsort(-one.sizes, kind="stable")[:_MOST_CENTERS])
    ]
    centers = np.reshape([center for _, center in groups], (-1, len(matrices.scored))).T
    return [name for name, _ in groups], [
        pick(centers, matrices.slot(c)) * (matrices.stretch(c) / divisor)
        for c, divisor in zip(matrices.plane, scale, strict=True)
    ]


def _crosses(names: list[str], places: Sequence[Numbers]) -> Points:
    x, y = places
    return Points(x, y, color="above", symbol="plus", size=7, name="group centres", tips=names)


def group_centers(matrices: Matrices) -> list[Mark]:
    """The groups' centres among the scores, and their names; nothing if there are no groups."""
    if not any(len(one.sizes) for one in _found(matrices)):
        return []
    names, (x, y) = _centers(matrices, (1, 1))
    return [_crosses(names, (x, y)), Arrows(x, y, names, dashed=len(names), bare=len(names))]


def with_supplementary(
    matrices: Matrices, arrows: Arrows, length: float, scale: Sequence[Numbers] | None = None
) -> tuple[Arrows, Points | None]:
    """The features' arrows with those of the supplementary columns, and the groups' centres.

    A correlation of 1 is drawn ``length`` long. Where there are rows, drawn as their scores over
    ``scale``, each group's centre is drawn among them.
    """
    amounts = [one for one in _found(matrices) if one.correlations is not None]
    groups, middles = _centers(matrices, scale) if scale else ([], [np.empty(0)] * 2)
    if not (amounts or groups):
        return arrows, None
    tips = np.reshape([one.correlations for one in amounts], (-1, len(matrices.scored))).T * length
    ends = [pick(tips, matrices.slot(c)) * pick(matrices.signs, c) for c in matrices.plane]
    labels = [*(one.column for one in amounts), *groups]
    every = with_dashed(arrows, matrices.names, [*map(chain, ends, middles, strict=True)], labels)
    return replace(every, bare=len(groups)), _crosses(groups, middles) if groups else None
