"""Where a table starts in the first rows of a file, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pca_widgets.data import cells
from pca_widgets.data.guesses import ID_NAMES, LABEL_NAMES
from pca_widgets.errors import DataError
from pca_widgets.text.phrases import counted, quoted

# So many columns tell as much about a table's layout as all of them.
COLUMNS_SEEN = 200
_HEADINGS = frozenset(
    {*ID_NAMES, *LABEL_NAMES, "name", "sample", "subject", "group", "species", "country", "date"}
)
_UNIT = re.compile(r"\(.*\)|\[.*\]|units?|[-%]|°[CF]?|[kcmµμn]?[mgsl](?:\^?[23²³])?(?:/\w+)?", re.I)
_CODE_ROW = re.compile(r".*:|t?codes?|transform\w*|factors|units?", re.I)

Row = Sequence[str]


@dataclass(frozen=True)
class Start:
    """Positions among the rows: of the header, the first data, and the first full row.

    `numeric` lists the columns that hold numbers.
    """

    header: int | None
    data: int
    width: int
    top: int
    numeric: list[int]
    has_row_names: bool = False


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest length among the rows that hold numbers; of two as common, the later."""
    numeric = [row for row in rows if any(map(cells.is_number, row[:COLUMNS_SEEN]))]
    return Counter(map(len, reversed(numeric or rows))).most_common(1)[0][0]


def used_width(row: Sequence[object]) -> int:
    """A row's length without its trailing empty cells."""
    return next((j + 1 for j in reversed(range(len(row))) if row[j] != ""), 0)


def find_start(rows: Sequence[Row], numbers: Sequence[int], header: bool | None) -> Start:
    """Find the start of the table in stripped `rows`, which are the lines `numbers` of a file."""
    width = usual_width(rows)
    full = [row for row in rows if used_width(row) <= width <= len(row)]
    body = full[len(full) // 3 :] if len(full) > 2 else full[-1:]
    numeric = [j for j in range(min(width, COLUMNS_SEEN)) if _holds_numbers(body, j)]
    if not numeric:
        top = rows.index(full[0]) if full else 0
        return Start(None if header is False else top, top + (header is not False), width, top, [])
    # Remarks such as "Year, 2024" hold a number, but a header follows them.
    wide = next(
        (i for i, row in enumerate(rows) if used_width(row) > 2 or not cells.is_word(row[0])), 0
    )
    skipped = 0 if _is_data(rows[wide], numeric, width) else wide
    data = (i for i in range(skipped, len(rows)) if _is_data(rows[i], numeric, width))
    first = next(data, len(rows) - 1)
    if header is False:
        return Start(None, first, width, first, numeric)

    filled = max(used_width(row) for row in body)
    fitting = [i for i in range(first) if _names_columns(rows[i], numeric, filled, width)]
    if fitting:
        names = [i for i in fitting if not (i - 1 in fitting and is_units(rows[i]))]
        # On a tie the earlier row is the header, so text in the later one is reported, not lost.
        best = max(names, key=lambda i: _merit(rows[i], filled, numbers[i + 1] - numbers[i]))
        if len(rows[best]) < filled and not _are_row_names(full[-len(body) :]):
            raise _misfit(rows[best], filled)
        return Start(best, best + 1, width, fitting[0], numeric, len(rows[best]) < filled)

    row, below = rows[first], [other for other in rows[first + 1 :] if len(other) >= filled]
    if len(row) == filled - 1 and below and _are_row_names(below):
        if header or _numbers_are_names(["", *row], numeric, below):
            return Start(first, first + 1, width, first, numeric, has_row_names=True)
    elif len(row) >= filled and (header or _numbers_are_names(row, numeric, below)):
        return Start(first, first + 1, width, first, numeric)
    above = rows[first - 1] if first else ()
    if sum(map(bool, above)) > max(1, filled / 2) and not above[0].startswith("#"):
        raise _misfit(above, filled)
    return Start(None, first, width, first, numeric)


def is_units(row: Row) -> bool:
    """Whether a row gives units, such as ``cm`` or ``(kg)``."""
    texts = [text for text in row if text]
    units = sum(_UNIT.fullmatch(text) is not None for text in texts)
    # Dashes alone are missing values, unless the row lacks even a name.
    is_dashes = bool(row[0]) and all(map(cells.is_missing, texts[1:]))
    return units > len(texts) / 2 and not is_dashes and not any(map(cells.is_number, texts))


def holding_no_data(rows: Sequence[Row], numeric: list[int]) -> str | None:
    """What the first of `rows`, under the header, holds instead of data: units, codes or names."""
    if len(rows) < 2 or not numeric:
        return None
    row, *below = rows
    if is_units(row):
        return "units"
    words = {row[j] for j in numeric if j < len(row) and cells.is_word(row[j])}
    if len(words) == len(numeric) > 1 and not any(text[0] in "<>" for text in words):
        return "further names"
    is_dated = all(cells.is_date(other[0]) for other in below[-2:])
    is_odd = _CODE_ROW.fullmatch(row[0]) and not _CODE_ROW.fullmatch(below[-1][0])
    return "codes" if is_odd or (is_dated and row[0].replace(" ", "").isalpha()) else None


def are_years_in(texts: Row) -> bool:
    """Whether these cells are several years, in order."""
    return len(texts) > 1 and all(map(str.isdecimal, texts)) and _are_years([*map(float, texts)])


def without_comment_mark(row: Row) -> list[str]:
    """A header without the ``# `` that ``numpy.savetxt`` writes before it."""
    return [row[0].removeprefix("# "), *row[1:]]


def _holds_numbers(rows: Sequence[Row], j: int) -> bool:
    count = sum(cells.is_number(row[j]) for row in rows)
    if 2 * count >= len(rows):
        return count > 0
    return count > 0 and count >= sum(cells.is_word(row[j]) for row in rows)


def _is_data(row: Row, numeric: list[int], width: int) -> bool:
    """Whether `row` is too full of numbers to be a title or a header of words."""
    if row[0].startswith("#") and len(row) != width:
        return False
    texts = [text for text in row[:COLUMNS_SEEN] if text]
    if not used_width(row) <= width <= len(row):
        return sum(map(cells.is_number, texts)) > max(1, len(texts) / 2)
    numbers = [row[j] for j in numeric if cells.is_number(row[j])]
    words = sum(cells.is_word(row[j]) for j in numeric)
    if len(numbers) == words:
        return not all(map(str.isdecimal, numbers)) or (not words and len(texts) > width / 2)
    return len(numbers) > words and not texts[0].endswith(":")


def _names_columns(row: Row, numeric: list[int], filled: int, width: int) -> bool:
    if len(row) == filled - 1 and len(row) > 1:
        row = ["", *row]
    if len(row) < filled or used_width(row) > width:
        return False
    is_lone_title = used_width(row) == 1 < filled
    return not is_lone_title and sum(bool(row[j]) for j in numeric) >= len(numeric) / 2


def _merit(row: Row, filled: int, lines_to_next: int) -> tuple[int, ...]:
    """How much more a row is like a header than like a title, the weightiest sign first."""
    names = set(row) - {""}
    lacks_corner = len(row) < filled or not row[0]
    return (
        not row[0].startswith("# "),
        len(names) + lacks_corner,
        not any(map(cells.is_number, row[:COLUMNS_SEEN])),
        lines_to_next == 1,
        len(row[0].split()) < 3,
    )


def _are_row_names(rows: Sequence[Row]) -> bool:
    names = [row[0] for row in rows]
    is_measured = all(map(cells.is_number, names)) and not all(map(str.isdecimal, names))
    return len(set(names)) == len(names) and not is_measured


def _misfit(row: Row, width: int) -> DataError:
    return DataError(
        f"The line that starts with {quoted(row[0])} looks like the header, but it has "
        f"{counted(used_width(row), 'name')} and the rows have {width} cells. Give each column one "
        "name, and put quotes around a name or a number that holds the separator. If the line is "
        "a title, pass header=False, or skip it with skiprows=.",
        options=("header", "skiprows", "sep"),
    )


def _numbers_are_names(row: Row, numeric: list[int], below: Sequence[Row]) -> bool:
    """Whether a first row of numbers is a header: years, wavelengths, or pandas' 0, 1, 2."""
    if not below:
        return False
    ends = (0, min(len(row), *map(len, below)) - 1)
    if any(row[j].casefold() in _HEADINGS and all(r[j] != row[j] for r in below) for j in ends):
        return True
    corner = [other[0] for other in below]
    is_index = all(map(cells.is_word, corner)) or (
        all(map(str.isdecimal, corner)) and _are_counts([float(text) for text in corner])
    )
    if not row[0] and is_index and _are_row_names(below):
        return True
    places = [j for j in numeric if cells.is_number(row[j])]
    values = _values(row, places)
    others = [_values(other, places) for other in below[:20]]
    for test, fewest in ((_are_years, 2), (_are_counts, 2), (_are_steps, 4), (_are_ordered, 12)):
        if len(values) >= fewest and test(values):
            if test is _are_counts and len(values) < 5:
                # A few small whole numbers may well be data, unless the rest has fractions.
                fractions = [any(v % 1 for v in column) for column in zip(*others, strict=True)]
                return all(fractions) or (any(fractions) and values[0] == 0 and len(values) > 2)
            if test is _are_counts and _are_answers(values, others):
                return False
            if sum(map(test, others)) <= len(others) // 5:
                return True
    return False


def _are_answers(values: list[float], others: list[list[float]]) -> bool:
    """Whether 1, 2, 3, 4, 5 may be one more person's answers, on the scale of the other rows."""
    scale = {value for row in others for value in row}
    is_scale = scale <= set(range(11)) and (values[0] == 1 or 0 in scale)
    return is_scale and values[-1] <= max(*scale, 5)


def _values(row: Row, places: list[int]) -> list[float]:
    read = (cells.POINT.read(row[j]) or cells.COMMA.read(row[j]) for j in places)
    return [value or 0.0 for value in read]


def _are_ordered(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _are_years(values: list[float]) -> bool:
    return _are_ordered(values) and all(v % 1 == 0 and 1800 <= v <= 2100 for v in values)


def _are_counts(values: list[float]) -> bool:
    return values[0] in (0, 1) and all(b - a == 1 for a, b in pairwise(values))


def _are_steps(values: list[float]) -> bool:
    steps = {round(b - a, 6) for a, b in pairwise(values)}
    return len(steps) == 1 and 0 not in steps and max(values) >= 100
