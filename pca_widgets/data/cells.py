"""What a cell's text means: a number in some country's style, a date, or nothing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.errors import DataError
from pca_widgets.text.phrases import quoted

MISSING_TEXT = frozenset(
    {"", "NA", "N/A", "n/a", "#N/A", "#NULL!", "?", "NaN", "nan", "NULL", "null"}
    # What Excel shows for #N/A and #NULL! in other languages.
    | {"#NV", "#N/D", "#N/B", "#Н/Д", "#NUL!", "#NULO!", "#¡NULO!"}
)
# Among words these may be real values, such as a dose of "none" or a test result of "-".
MISSING_NUMBER = frozenset(
    {text.lower() for text in MISSING_TEXT} | {"none", "<na>", "n.a.", ".", "..", "...", "…"}
)
DASHES = "-–—－"
_ONLY_WITH_POINT = re.compile(r"-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))")
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_MARK_OPTIONS = ("decimal", "thousands")
_CURRENCY = "$€£¥₩₹"
_OTHER_GROUPING = " \u00a0\u202f\u2009'’"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-]\d\d:?\d\d))?"
_DAYS = (
    r"\d{1,4}[-/]\d{1,2}[-/]\d{1,4}",
    r"\d{1,4}\. ?\d{1,2}\. ?\d{1,4}\.?",
    r"\d{4}[-/]\d\d?|\d\d?/\d{4}",
    r"\d{4} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?",
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}[- /,]*\d{{2,4}}",
    rf"{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{2,4}}",
)
_DATE = re.compile(rf"(?:[a-z]{{3,9}}, )?(?:{'|'.join(_DAYS)})(?:,?[ t]{_TIME})?|{_TIME}", re.I)


@dataclass(frozen=True)
class Style:
    """How numbers are written. With `thousands` None, any usual mark may group the digits."""

    decimal: str = "."
    thousands: str | None = None

    @cached_property
    def _marks(self) -> str:
        if self.thousands is None or self.thousands == " ":
            other = ",." if self.thousands is None else ""
            return other.replace(self.decimal, "") + _OTHER_GROUPING
        return self.thousands

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        point, mark = re.escape(self.decimal), f"[{re.escape(self._marks)}]"
        # The second form is India's, as in 12,34,567.
        grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
        if "," not in self._marks:
            grouped = grouped.split("|")[0]
        whole = rf"\d+|{grouped}" if self._marks else r"\d+"
        digits = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?|inf(?:inity)?"
        return re.compile(
            rf"(?P<sign>[-+−–(]?)(?:[{_CURRENCY}]\s*(?P<late>-?))?(?P<digits>{digits})"
            rf"\s*[%{_CURRENCY}]?(?P<close>\)?)",
            re.I,
        )

    @cached_property
    def _plain(self) -> dict[int, str | None]:
        return {**dict.fromkeys(map(ord, self._marks)), ord(self.decimal): "."}

    def read(self, text: str) -> float | None:
        """The number that stripped `text` spells in this style, or None."""
        text = text if text.isascii() else text.translate(_FROM_FULL_WIDTH)
        if text.endswith("-") and self.decimal in text:
            text = f"-{text[:-1]}"  # As accounting programs write it; a bare 2- may be a grade.
        match = self._pattern.fullmatch(text)
        if match is None or (match["sign"] == "(") != bool(match["close"]):
            return None
        number = float(match["digits"].translate(self._plain))
        return -number if match["sign"] not in ("", "+") or match["late"] else number

    def read_plain(self, texts: Sequence[str]) -> NDArray[Any] | None:
        """All these numbers at once, if they have no mark but the decimal one; else None."""
        line = ";".join(texts)
        if self.decimal == ",":
            line = line.replace(".", "!").replace(",", ".")
        marks = line.encode(errors="replace").translate(None, b"0123456789-")
        if marks.translate(None, b";+.eE") or marks.count(b";") != len(texts) - 1:
            return None
        if has_gaps := not all(texts):
            line = ";".join(text or "nan" for text in line.split(";"))
        is_whole = len(marks) < len(texts) and not has_gaps
        with suppress(ValueError):
            return np.loadtxt([line], np.int64 if is_whole else float, delimiter=";", ndmin=1)
        return None


POINT, COMMA = Style("."), Style(",")


def given_style(decimal: str | None, thousands: str | None) -> Style | None:
    """The style that the user's options fix, if any."""
    if decimal not in (None, ".", ","):
        raise DataError(f"decimal must be '.' or ',', not {decimal!r}.", options=("decimal",))
    if thousands not in (None, "", ".", ",", "_", *_OTHER_GROUPING):
        raise DataError(
            f"thousands must be ',', '.', ' ', '_' or \"'\", not {thousands!r}.",
            options=("thousands",),
        )
    if decimal is not None and decimal == thousands:
        raise DataError(
            f"decimal and thousands are both {decimal!r}. They must differ.", options=_MARK_OPTIONS
        )
    if decimal is None and thousands is None:
        return None
    return Style(decimal or ("," if thousands == "." else "."), thousands)


def tidy(text: str) -> str:
    """`text` with one kind of space and one spelling of each accent: what looks alike is equal."""
    text = " ".join(text.split())
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def all_tidy(values: list[Any]) -> list[Any]:
    """`values` with each text tidy. One look at them all is much faster, and mostly enough."""
    with suppress(TypeError):  # Some are not text.
        joined = "|".join(["", *values, ""])
        is_plain = joined.isascii() and joined.isprintable()
        if is_plain and not (" " in joined and any(s in joined for s in ("  ", " |", "| "))):
            return values
    return [tidy(value) if isinstance(value, str) else value for value in values]


def as_text(cell: object) -> str:
    """A cell as a sheet shows it: every number there is a float, but 2019.0 reads 2019."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def are_whole(numbers: NDArray[Any]) -> bool:
    """Whether these are all whole numbers that a float holds exactly."""
    if numbers.dtype.kind != "f":
        return True
    return bool(np.all((np.abs(numbers) < np.float64(2**53)) & (numbers == np.floor(numbers))))


def is_missing(text: str) -> bool:
    """Whether stripped `text`, among numbers, stands for a missing one."""
    return text.lower() in MISSING_NUMBER or not text.strip(DASHES)


@lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    """Whether stripped `text` is a number in any style."""
    if text.removeprefix("-").replace(".", "", 1).isdecimal():
        return True  # The common case, without a pattern.
    if text.isascii() and text[:1].isalpha() and text[0] not in "iI":
        return False  # Of all words, only infinity is a number.
    return POINT.read(text) is not None or COMMA.read(text) is not None


def is_word(text: str) -> bool:
    """Whether stripped `text` is neither a number nor a mark for a missing one."""
    return not is_number(text) and not is_missing(text)


def is_date(text: str) -> bool:
    """Whether stripped `text` is a date or a time of day."""
    return _DATE.fullmatch(text) is not None


def may_have_marks(text: str) -> bool:
    """Whether `text` can tell of the decimal mark. Counts cannot, and there may be very many."""
    return "." in text or "," in text or not text.isascii()


@dataclass
class Evidence:
    """What some cells say about the decimal mark: ``2.5`` and ``2,5`` tell, ``1,234`` does not."""

    points: int = 0
    commas: int = 0
    open_comma: str | None = None
    open_point: str | None = None
    point_beside_whole: bool = False
    comma_beside_whole: bool = False

    def add(self, texts: Iterable[str], column: str = "") -> None:
        """Weigh the cells of one column."""
        texts = list(texts)
        if not may_have_marks("".join(texts)):
            return
        longest_whole, open_marks = 0, set()
        for text in texts:
            text = text if text.isascii() else text.translate(_FROM_FULL_WIDTH)
            if "." not in text and "," not in text:
                if (digits := text.removeprefix("-")).isdecimal():
                    longest_whole = max(longest_whole, len(digits))
                continue
            if _ONLY_WITH_POINT.fullmatch(text):  # The common case, with one pattern for two.
                self.points += 1
                continue
            as_point, as_comma = POINT.read(text) is not None, COMMA.read(text) is not None
            self.points += as_point and not as_comma
            self.commas += as_comma and not as_point
            if as_point and as_comma and "," in text:
                self.open_comma = self.open_comma or f"{quoted(text)} in column {quoted(column)}"
                open_marks.add(",")
            elif as_point and as_comma:
                self.open_point = self.open_point or f"{quoted(text)} in column {quoted(column)}"
                open_marks.add(".")
        # 875 beside 2.178 or 2,178 suggests that the mark groups thousands.
        if longest_whole in (2, 3):
            self.point_beside_whole |= "." in open_marks
            self.comma_beside_whole |= "," in open_marks

    def style(self, *, doubt_points: bool = False) -> Style:
        """The style that the cells settle. `doubt_points` holds ``1.234`` to be open as well."""
        if self.comma_beside_whole and not (doubt_points or self.commas or self.open_point):
            return POINT
        torn = self.points > 0 and self.commas > 0
        doubt_points |= torn or self.point_beside_whole
        doubt = self.open_comma or (self.open_point if doubt_points else None)
        # One slip, such as 2,5 among points, is named later as a stray cell.
        if doubt and min(self.points, self.commas) * 4 >= max(self.points, self.commas):
            raise DataError(
                f"The data does not settle whether the mark in {doubt} sets off decimals or "
                "thousands. Read it with decimal=',' or thousands=',' (or a point for either).",
                options=_MARK_OPTIONS,
            )
        return COMMA if self.commas > self.points else POINT
