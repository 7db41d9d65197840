"""Notes on which columns are the features, the label and the row names."""

from collections.abc import Mapping, Sequence

from pca_widgets.text.notes import private_note, shareable_note
from pca_widgets.text.phrases import joined, listed, quoted


@shareable_note
def label_chosen(name: str, by_name: bool) -> str:
    why = "because of its name" if by_name else "as the first text column with few values"
    return f"Column {quoted(name)} is the label, {why}."


@private_note
def row_names_chosen(name: str) -> str:
    return f"Column {quoted(name)} gives the row names."


@shareable_note
def row_names_first(name: str) -> str:
    return "The first column gives the row names."


@private_note
def empty_columns(names: Sequence[str]) -> str:
    return f"Empty columns were left out: {listed(names)}."


@private_note
def columns_set_aside(names: Sequence[str]) -> str:
    return f"Set aside for colouring, and not analysed: {listed(names)}."


@shareable_note
def truths_counted(names: Sequence[str]) -> str:
    return f"True and false count as 1 and 0 in {listed(names)}."


@shareable_note
def class_suspected(name: str, option: str) -> str:
    return (
        f"Column {quoted(name)} holds only a few whole numbers and is analysed as a feature. "
        f"If it is a class, pass label={option}."
    )


@shareable_note
def labels_kept_apart(labels: Sequence[str]) -> str:
    return f"The labels {listed(labels)} differ only in case, and are kept apart."


@private_note
def labels_joined(columns: Sequence[str], spellings: Mapping[str, str]) -> str:
    """Shareable for as long as its one column is the label; see the notes on reading."""
    pairs = [f"{quoted(stray)} as {quoted(usual)}" for stray, usual in spellings.items()]
    return f"Stray spellings in {listed(columns)} joined their group: {joined(pairs)}."
