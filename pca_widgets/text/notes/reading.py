"""Notes on how a file or a frame was read.

A note with the parameter ``columns`` is made before any column has a role, so it starts private.
It becomes shareable once all its columns turn out to be features or the label.
"""

from collections.abc import Sequence

from pca_widgets.text.notes import private_note, rewriting, shareable_note
from pca_widgets.text.phrases import counted, joined, listed, quoted


@shareable_note
def encoding_guessed(encoding: str) -> str:
    return (
        f"The text was read as {encoding}. If names look wrong, pass its own encoding with "
        "encoding=."
    )


@private_note
def sheet_chosen(sheet: str, others: Sequence[str]) -> str:
    return f"The sheet {quoted(sheet)} was read; sheet= picks another: {listed(others)}."


@private_note
def lines_skipped(lines: Sequence[str], where: str) -> str:
    return f"Skipped {counted(len(lines), 'line')} {where}: {listed(lines, 3)}."


@private_note
def header_row_skipped(line: str, holding: str) -> str:
    return f"Skipped a row of {holding}: {quoted(line)}."


@shareable_note
def no_header() -> str:
    return (
        "There is no header, so the columns are named x0, x1 and so on. If the first row holds "
        "names, pass header=True."
    )


@shareable_note
def numbers_as_header() -> str:
    return "The numbers in the first row name the columns. If they are data, pass header=False."


@private_note
def summary_rows_skipped(rows: Sequence[tuple[str, str]]) -> str:
    """Each row comes as its description and the statistic that it holds."""
    parts = [f"{row} ({statistic})" for row, statistic in rows]
    return f"Skipped {counted(len(rows), 'summary row')}: {joined(parts, 12)}."


@private_note
def summary_name_kept(names: Sequence[str]) -> str:
    return f"Kept as data, since the other rows give another result: {listed(names)}."


@private_note
def summary_column_set_aside(name: str) -> str:
    return f"Column {quoted(name)} summarizes the others. To analyse it, name it in features=."


@rewriting
@shareable_note
def transposed() -> str:
    return "The table was transposed: each of its rows is a variable."


@private_note
def variable_descriptions_skipped(names: Sequence[str]) -> str:
    return f"Left out {listed(names)}, as describing the variables and not a sample."


@shareable_note
def looks_turned() -> str:
    return (
        "The columns look like samples and the rows like variables. If so, read the table with "
        "transpose=True."
    )


@private_note
def names_numbered(columns: Sequence[str]) -> str:
    return f"Repeated column names were numbered: {listed(columns)}."


@rewriting
@shareable_note
def decimal_commas() -> str:
    return "Commas in numbers are read as decimal marks."


@rewriting
@private_note
def thousands_commas(columns: Sequence[str]) -> str:
    return f"Commas are read as thousands separators in {listed(columns)}."


@rewriting
@private_note
def percent_signs_dropped(columns: Sequence[str]) -> str:
    return f"Percent signs were dropped in {listed(columns)}: 12% is read as 12."


@rewriting
@private_note
def dittos_filled(columns: Sequence[str]) -> str:
    return f"A lone quote repeats the cell above it in {listed(columns)}."


@private_note
def na_is_a_name(columns: Sequence[str]) -> str:
    return (
        f"NA is read as a name, like the other codes in {listed(columns)}. If it marks a gap, pass "
        "na_values=['NA']."
    )


@rewriting
@private_note
def codes_read_as_missing(columns: Sequence[str], count: int) -> str:
    return f"By na_values, {counted(count, 'cell')} of {listed(columns)} counted as missing."


@private_note
def codes_kept(columns: Sequence[str], codes: Sequence[str]) -> str:
    return f"Not in na_values, and so analysed as measured: {joined(codes)} in {listed(columns)}."


@private_note
def value_labels_used(columns: Sequence[str]) -> str:
    return f"The codes in {listed(columns)} are read as the groups that the file names."


@private_note
def rating_codes_used(columns: Sequence[str]) -> str:
    return f"The ratings in {listed(columns)} are read as their numbers."


@private_note
def labelled_numbers(name: str, values: Sequence[str]) -> str:
    return (
        f"The file labels some numbers in column {quoted(name)}: {', '.join(values[:5])}. They "
        "count as measurements unless na_values= names them."
    )
