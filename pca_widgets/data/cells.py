"""What a cell's text means: a number in some country's style, a date, or nothing."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pca_widgets.data.errors import DataError
from pca_widgets.text.phrases import quoted

MISSING_TEXT = frozenset({"", "NA", "N/A", "n/a", "#N/A", "?", "NaN", "nan", "NULL", "null"})
# Among words these may be real values, such as a dose of "none" or a test result of "-".
_MISSING_NUMBER = frozenset(
    {text.lower() for text in MISSING_TEXT}
    | {"none", "<na>", "n.a.", ".", "..", "-", "--", "–", "—"}
)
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
        match = self._pattern.fullmatch(text)
        if match is None or (match["sign"] == "(") != bool(match["close"]):
            return None
        number = float(match["digits"].translate(self._plain))
        return -number if match["sign"] not in ("", "+") or match["late"] else number


POINT, COMMA = Style("."), Style(",")


def given_style(decimal: str | None, thousands: str | None) -> Style | None:
    """The style that the user's options fix, if any."""
    if decimal not in (None, ".", ","):
        raise DataError(f"decimal must be '.' or ',', not {decimal!r}.")
    if thousands not in (None, "", ".", ",", "_", *_OTHER_GROUPING):
        raise DataError(f"thousands must be ',', '.', ' ', '_' or \"'\", not {thousands!r}.")
    if decimal is not None and decimal == thousands:
        raise DataError(f"decimal and thousands are both {decimal!r}. They must differ.")
    if decimal is None and thousands is None:
        return None
    return Style(decimal or ("," if thousands == "." else "."), thousands)


def tidy(text: str) -> str:
    """`text` with one kind of space and one spelling of each accent: what looks alike is equal."""
    text = " ".join(text.split())
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def is_missing(text: str) -> bool:
    """Whether stripped `text`, among numbers, stands for a missing one."""
    return text.lower() in _MISSING_NUMBER


@lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    """Whether stripped `text` is a number in any style."""
    return POINT.read(text) is not None or COMMA.read(text) is not None


def is_date(text: str) -> bool:
    """Whether stripped `text` is a date or a time of day."""
    return _DATE.fullmatch(text) is not None


@dataclass
class Evidence:
    """What some cells say about the decimal mark: ``2.5`` and ``2,5`` tell, ``1,234`` does not."""

    points: int = 0
    commas: int = 0
    open_comma: str | None = None
    open_point: str | None = None
    beside_whole: bool = False

    def add(self, texts: Iterable[str], column: str = "") -> None:
        """Weigh the cells of one column."""
        has_whole = has_open_point = False
        for text in texts:
            has_whole |= len(text) in (2, 3) and text.isdecimal()
            if "." not in text and "," not in text:
                continue
            as_point, as_comma = POINT.read(text) is not None, COMMA.read(text) is not None
            self.points += as_point and not as_comma
            self.commas += as_comma and not as_point
            if as_point and as_comma and "," in text:
                self.open_comma = self.open_comma or f"{quoted(text)} in column {quoted(column)}"
            elif as_point and as_comma:
                self.open_point = self.open_point or f"{quoted(text)} in column {quoted(column)}"
                has_open_point = True
        # 875 beside 2.178 suggests that the point groups thousands.
        self.beside_whole |= has_whole and has_open_point

    def style(self, *, doubt_points: bool = False) -> Style:
        """The style that the cells settle. `doubt_points` holds ``1.234`` to be open as well."""
        torn = self.points > 0 and self.commas > 0
        doubt_points |= torn or self.beside_whole
        doubt = self.open_comma or (self.open_point if doubt_points else None)
        # One slip, such as 2,5 among points, is named later as a stray cell.
        if doubt and min(self.points, self.commas) * 4 >= max(self.points, self.commas):
            raise DataError(
                f"The data does not settle whether the mark in {doubt} sets off decimals or "
                "thousands. Read the file with decimal=',' or with thousands=',' (or with '.' "
                "for either)."
            )
        return COMMA if self.commas > self.points else POINT
