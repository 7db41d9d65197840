"""The role that a column's name and values suggest, where the user has given it none."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.cells import are_whole
from pca_widgets.data.columns import Columns
from pca_widgets.data.dates import as_shown, is_timeline

LABEL_NAMES = ("class", "label", "target")
ID_NAMES = ("id", "index")
UNNAMED = re.compile(r"Unnamed: 0(\.\d+)?|rownames|row\.names")
_MOST_CLASSES = 50
_MOST_HINTED_CLASSES = 12
_FULL = 0.9
_ENDS_IN_ID = re.compile(r".*([ _.-](id|Id|ID)|[a-z]I[dD])")
_HAS_DATE = re.compile(r"(?<![^ _.-])(date|datetime|timestamp)(?![^ _.-])")
_NUMBERED = r"(?:[ _.-]?(?:no\.?|nr\.?|num|number|code|#))?"
# Whole numbers under these names say who was measured, in any order and however often.
_WHO = re.compile(
    "(?:subject|subj|participant|respondent|patient|proband|teilnehmer|sujet|sujeto|"
    f"participante|soggetto|被験者|被试|참가자){_NUMBERED}"
)
# Under these they may be counts, so they are ids only if they run on from row to row.
_RUNNING = re.compile(
    r"(?:#|no\.?|nr\.?|n[°º]|№|num|number|row|obs|observation|code|case|sample|specimen|person|"
    r"student|individual|record|serial|plot|site|item|nummer|num[eé]ro|número|c[oó]digo|codice|"
    f"kod|код|номер|번호|序号|编号|編號|番号){_NUMBERED}"
)
_VARIABLES = re.compile(
    r"(?:gene|probe|probeset|transcript|protein|peptide|metabolite|compound|lipid|feature|variable"
    r"|#?otu|asv|taxon)s?(?:[ _.]?(?:id|name|symbol))?|id_ref|datamatrix|m/z",
    re.I,
)
_GROUPS = re.compile(
    r"(?:.*[ _.-])?(?:batch|lane|plate|run|flow ?cell|site|cent(?:er|re)|cohort|block|group|cluster"
    r"|rep(?:licate)?|donor|subject|patient|cage|litter|operator|instrument|condition|genotype)"
    rf"(?:[ _.-]?id)?{_NUMBERED}",
    re.I,
)
_ADDRESS = re.compile(r"\S@\S+\.\w")
_SAMPLES = re.compile(r"(?:sample|patient|subject|gsm|[sed]rr|tcga)[ _.-]?\d.*|.*rep_?\d", re.I)


def names_groups(name: str) -> bool:
    """Whether whole numbers under this name are codes for groups, as those of a batch are."""
    return _GROUPS.fullmatch(name) is not None


def may_name_rows(name: str) -> bool:
    """Whether a column of this name may become the label or the row names, though numeric."""
    folded = name.casefold()
    if folded in LABEL_NAMES or folded in ID_NAMES or UNNAMED.fullmatch(name):
        return True
    return bool(_ENDS_IN_ID.fullmatch(name) or _WHO.fullmatch(folded) or _RUNNING.fullmatch(folded))


def reserved_roles(columns: Columns) -> dict[str, str]:
    """The roles that columns claim by name or spelling, which keep them out of the features."""
    if not columns.named:
        return {}
    # Among very many names, few lack a last digit; only those need a closer look.
    names = [*columns.names[:2], *[name for name in columns.names[2:] if not name[-1].isdigit()]]
    claims = {name: role for name in names if (role := _claim(columns, name))}
    return claims | dict.fromkeys(columns.summaries, "summary")


def _claim(columns: Columns, name: str) -> str | None:
    folded = name.casefold()
    if folded in LABEL_NAMES:
        return "label"
    if folded in ID_NAMES:
        return "id"
    if name in columns.names[:2] and UNNAMED.fullmatch(name):
        return "counter"
    if not columns.is_numeric(name):
        return None
    if (folded.endswith("id") and _ENDS_IN_ID.fullmatch(name)) or _WHO.fullmatch(folded):
        numbers = np.nan_to_num(columns.column(name))
        is_who = numbers.dtype != bool and np.array_equal(numbers, np.floor(numbers))
        # A column of 0 and 1 named "patient" is a flag, not an id.
        return "key" if is_who and (folded.endswith("id") or numbers.max() > 2) else None
    if _HAS_DATE.search(folded):
        # Serial days, 20240131 and Unix time are all large; a day of the year is a measurement.
        return None if np.any(columns.column(name) < 10_000) else "date"
    is_first, is_running = name == columns.names[0], _RUNNING.fullmatch(folded)
    # Where the second column has leading zeros too, they only pad the numbers.
    is_coded = (is_first or is_running) and _has_codes(columns, name)
    if is_coded and (is_running or not any(_has_codes(columns, n) for n in columns.names[1:2])):
        return "key"
    # NO is a gas.
    if is_running and (name != "NO" or is_first) and are_whole(numbers := columns.column(name)):
        steps = np.diff(numbers.astype(float))
        runs = (steps > 0).all() and (steps == 1).sum() >= (len(steps) if name == "NO" else 2)
        return "counter" if runs and (steps == 1).mean() > 0.5 else None
    return None


def _has_codes(columns: Columns, name: str) -> bool:
    return name in columns.texts and columns.texts[name].starts_with_codes()


def default_label(columns: Columns, reserved: dict[str, str], texts: list[str]) -> str | None:
    """A column that is named as the label, or else the first text column with few values."""
    for name, role in reserved.items():
        if role == "label" and not is_empty(columns, name):
            return name
    for name in texts:
        if name in reserved or len(set(columns.loose[name][:500].tolist())) > _MOST_CLASSES + 1:
            continue
        kinds, count = _distinct(columns.loose[name])
        if 2 <= kinds <= min(_MOST_CLASSES, 0.75 * count):
            return name
    return None


def default_index(columns: Columns, reserved: dict[str, str], texts: list[str]) -> str | None:
    """The column that best names the rows."""

    def claiming(role: str) -> list[str]:
        names = (name for name, why in reserved.items() if why == role)
        return [name for name in names if _can_name(columns.column(name))]

    if ids := claiming("id"):
        return ids[0]
    counters = claiming("counter")
    if counters and not columns.is_numeric(counters[0]):
        return counters[0]
    if columns.row_names is not None and columns.row_names.dtype.kind == "O":
        return None
    # Names say more than the row numbers that R and pandas write before them.
    for name in texts + claiming("key"):
        column = as_typed(columns, name, as_names=True)
        is_unique = all(kinds == count for kinds, count in map(_distinct, (column[:500], column)))
        if is_unique and _can_name(column):
            return name
    return counters[0] if counters else None


def timeline(columns: Columns) -> str | None:
    """The first column of dates, if each row has its own and they come in order.

    Dates in no order, such as those of birth, describe the rows and may be private.
    """
    name = next((name for name in columns.names[:2] if name in columns.dates), None)
    if name is None or not (is_timeline(column := columns.loose[name]) and _present(column).all()):
        return None
    if column.dtype.kind == "M":
        return name if np.diff(np.sort(column)).all() else None
    return name if _distinct(column)[0] == len(column) else None


def _can_name(column: NDArray[Any]) -> bool:
    """Whether a column has few gaps and no e-mail addresses: row names go into a saved page."""
    has_address = column.dtype == object and any(_ADDRESS.search(str(t)) for t in column[:500])
    return bool(_present(column).mean() >= _FULL) and not has_address


def as_typed(columns: Columns, name: str, *, as_names: bool = False) -> NDArray[Any]:
    """A copy of a column of groups or ids, with each as it was typed: 1 not 1.0, 007 not 7."""
    column, typed = columns.column(name), columns.texts.get(name)
    if typed and columns.is_numeric(name) and typed.is_spelled_specially(as_names=as_names):
        spelled = typed.as_text()
        spelled[~_present(column)] = None
        return spelled
    if as_names and column.dtype.kind == "M":
        return as_shown(column)
    is_whole = column.dtype.kind == "f" and are_whole(column)
    return column.astype(np.int64) if is_whole else column.copy()


def is_empty(columns: Columns, name: str) -> bool:
    # An array is never searched: that would be a pass over data that may not fit in memory.
    column = columns.loose.get(name)
    if column is None or column.dtype.kind != "f":
        return False
    return bool(np.isnan(column[:1]).all() and np.isnan(column).all())


def _present(column: NDArray[Any]) -> NDArray[np.bool_]:
    present: NDArray[np.bool_] = column != None if column.dtype == object else column == column  # noqa: E711
    return present


def _distinct(column: NDArray[Any]) -> tuple[int, int]:
    """How many different values a column has, and how many cells that are not missing."""
    values = (column if column.dtype == object else column[column == column]).tolist()
    kinds = set(values)
    gaps = values.count(None) if None in kinds else 0
    return len(kinds) - bool(gaps), len(values) - gaps


def class_like(values: Any, names: list[str]) -> str | None:
    """The first or last feature, if it holds a few whole numbers and its neighbour does not."""
    if type(values) is not np.ndarray or len(names) < 3:
        return None
    sample = values[:: len(values) // 500 + 1]

    def is_class(j: int) -> bool:
        column = sample[:, j]
        if column[0].item() % 1 > 0:  # Most columns of measurements show it at once.
            return False
        kinds = set(column[column == column].tolist())
        is_few = 2 <= len(kinds) <= min(_MOST_HINTED_CLASSES, len(column) / 3)
        return is_few and are_whole(np.array(list(kinds)))

    for end, neighbour in ((-1, -2), (0, 1)):
        if is_class(end) and not is_class(neighbour):
            return names[end]
    return None


def names_variables(heading: object) -> bool:
    """Whether a column under this heading lists genes, metabolites or other variables."""
    return _VARIABLES.fullmatch(str(heading)) is not None


def looks_turned(columns: Columns, features: list[str], row_names: NDArray[Any] | None) -> bool:
    """Whether the rows are headed like variables, or the features are named like samples."""
    first = columns.names[0]
    has_class_row = row_names is not None and str(row_names[0]).casefold() in LABEL_NAMES
    if has_class_row or names_variables(getattr(columns.index, "name", None)):
        return True
    if names_variables(first) and not columns.is_numeric(first):
        kinds, count = _distinct(columns.column(first)[:500])
        return kinds > 0.9 * count
    return len(features) > 2 and all(map(_SAMPLES.fullmatch, features[-20:]))


def table_beside(columns: Columns, empty: list[str], features: list[str]) -> str | None:
    """The first feature of a second table: past an empty column, it has other rows.

    An empty column may also just space out one table, whose two sides then end together.
    """
    for gap in empty:
        before = set(columns.names[: columns.names.index(gap)])
        sides = [[name for name in features if (name in before) == left] for left in (True, False)]
        if min(map(len, sides)) < 2:
            continue
        filled = (np.any([_present(columns.column(n)) for n in side], axis=0) for side in sides)
        left_end, right_end = (int(rows[::-1].argmax()) for rows in filled)
        if abs(left_end - right_end) > 1:
            return sides[1][0]
    return None
