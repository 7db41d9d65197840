"""Notes on what was done with missing values and chosen rows, and on what a fit found."""

from collections.abc import Mapping, Sequence

from pca_widgets.text.notes import private_note, shareable_note
from pca_widgets.text.phrases import counted, joined, listed, quoted


def gaps_by_column(gaps: Mapping[str, int]) -> str:
    """``'a' (3) and 'b' (1)``: columns with their numbers of missing cells."""
    return joined([f"{quoted(name)} ({count:,})" for name, count in gaps.items()], 5)


@shareable_note
def cells_filled(gaps: Mapping[str, int], rows: int) -> str:
    """Missing cells got the mean of their column over ``rows`` rows."""
    cells = counted(sum(gaps.values()), "missing cell")
    return f"Filled {cells} with the column's mean: {gaps_by_column(gaps)}."


@shareable_note
def rows_dropped(lost: int, rows: int, gaps: Mapping[str, int]) -> str:
    return f"Left out {lost:,} of {rows:,} rows for missing values in {gaps_by_column(gaps)}."


@shareable_note
def rows_unlabelled(lost: int) -> str:
    return f"Left out {counted(lost, 'row')} with no label."


@shareable_note
def rows_left_out(lost: int) -> str:
    return f"Left out {counted(lost, 'row')} by your choice."


@shareable_note
def constant_columns(names: Sequence[str], standardize: bool) -> str:
    ending = " and cannot be standardized." if standardize else "."
    if len(names) == 1:
        return f"Column {listed(names)} is constant, so it adds no variance{ending}"
    return (
        f"{len(names):,} columns are constant ({listed(names, 4)}), so they add no variance{ending}"
    )


@shareable_note
def dominant_column(name: str, weight: float, share: float) -> str:
    """One column is ``weight`` of PC1, and ``share`` of the total variance."""
    of_total, of_axis = (("over 99.9%" if x > 0.999 else f"{x:.1%}") for x in (share, weight))
    return (
        f"Column {quoted(name)} holds {of_total} of the variance, so it dominates PC1 "
        f"({of_axis} of it). If the columns are in different units, use standardize=True."
    )


@shareable_note
def deficient_rank(rank: int, axes: int, rows: int, varying: int) -> str:
    if rank == varying:
        reason = "constant columns add no direction"
    elif rank == rows - 1:
        reason = f"{rows:,} centered rows span no more directions than that"
    else:
        reason = "some columns are combinations of others"
    rest = "eigenvalue is" if axes - rank == 1 else f"{axes - rank:,} eigenvalues are"
    return f"The data has rank {rank:,}, because {reason}: the last {rest} 0."


@shareable_note
def tied_eigenvalues(runs: Sequence[Sequence[int]]) -> str:
    """Each run is its first and its last component, from 1."""
    groups = [f"PC{a} {'and' if b == a + 1 else 'to'} PC{b}" for a, b in runs]
    others = f" (as do {joined(groups[1:], 2)})" if len(groups) > 1 else ""
    return (
        f"{groups[0]} have equal eigenvalues{others}, so their axes are not unique: "
        "any rotation of them fits as well."
    )


@shareable_note
def model_whitens() -> str:
    return "The model whitens its scores; these are the scores before whitening."


@shareable_note
def model_is_randomized() -> str:
    return "The model's randomized solver is approximate; these components are exact."


@shareable_note
def first_two_features(count: int) -> str:
    return f"These are the first two of {count:,} features; features= picks others."


@shareable_note
def unequal_spreads() -> str:
    return "One feature spreads far more than the other; standardize=True evens them out."


@shareable_note
def best_is_optimistic() -> str:
    return (
        "The best score is optimistic, as it was picked on the same folds that measured it. "
        "Confirm it on rows that took no part in the sweep."
    )


@private_note
def model_failed(reason: str) -> str:
    return reason
