"""Read a number as a student types it: 3/5, −2, 2½, 1/sqrt(2), 0.707…. It is never run as code."""

import math
import re
import reprlib
import unicodedata

#: The limits of one entry: its characters, and its brackets, roots and powers inside each other.
MOST_CHARACTERS, MOST_DEPTH = 200, 10

_SPELLINGS = str.maketrans(
    dict.fromkeys("−–", "-") | dict.fromkeys("×·⋅", "*") | dict.fromkeys("÷⁄", "/")
    | {"²": "^2", "³": "^3", "…": "..."}
)  # fmt: skip
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|\S")
_CUT_OFF = re.compile(r"\.(\d+)\s*\.\.\.(?![\d.])")
#: A fraction in one character, and the whole number before it, if any: ½ or 2½.
_MIXED = re.compile(r"([\d.]*)\s*([¼-¾⅐-⅞])")
_GRAMMAR = "Write one number, with a decimal point, + − * / ^, brackets and sqrt or √."


class FormulaError(ValueError):
    """Text is not a number; the message is for the student."""


def evaluate(text: str) -> float:
    """Return the value of one typed entry.

    Parameters
    ----------
    text : str
        Up to 200 characters, nested up to 10 deep. A product needs no sign before a root or a
        bracket.

    Returns
    -------
    float
    """
    try:
        if len(text) > MOST_CHARACTERS:
            raise FormulaError(f"An entry can have up to {MOST_CHARACTERS} characters.")
        plain = _CUT_OFF.sub(r".\1", _respelled(text))
        tokens = ["", *reversed(_TOKEN.findall(plain))]  # A stack, on which "" marks the end.
        value = _sum(tokens, 0)
        if tokens != [""]:
            raise FormulaError(_GRAMMAR)
        return value
    except FormulaError as error:
        reason = str(error)
    except ZeroDivisionError:
        reason = "It divides by zero."
    except OverflowError:  # All arithmetic is in floats, so a huge power fails at once.
        reason = "It is too large."
    except ValueError:
        reason = "It has no real value."
    raise FormulaError(f"The entry {reprlib.repr(str(text))} cannot be read. {reason}")


def typed_unit(text: str, value: float) -> float:
    """Return the width of the range of numbers that a typed entry stands for.

    Parameters
    ----------
    text : str
    value : float
        The value of the text.

    Returns
    -------
    float
        0 for an exact "3/5", and NaN for a plain "0.6", whose table shows how it was rounded.
    """
    plain = _respelled(text).strip("+-() ")
    if _NUMBER.fullmatch(plain):
        return math.nan
    if cut := _CUT_OFF.fullmatch(plain.lstrip("0123456789")):
        return 1.9999 / 10.0 ** len(cut[1])  # Almost a whole unit of the last digit may be gone.
    decimals = [found.replace(".", "").lstrip("0") for found in re.findall(r"\d*\.\d+", plain)]
    if not decimals or not 0 < abs(value) < math.inf:
        return 0.0
    # 1/2.24 has the three significant digits of 2.24.
    return 10.0 ** (math.floor(math.log10(abs(value))) + 1 - max(2, *map(len, decimals)))


def _respelled(text: str) -> str:
    text = _MIXED.sub(lambda m: f"({m[1] or 0}+{unicodedata.normalize('NFKC', m[2])})", text)
    return text.lower().translate(_SPELLINGS).replace("**", "^").replace("sqrt", "√")


def _sum(tokens: list[str], depth: int) -> float:
    value = _product(tokens, depth)
    while tokens[-1] in ("+", "-"):
        value += _product(tokens, depth)  # The next term reads the sign as its own.
    return value


def _product(tokens: list[str], depth: int) -> float:
    value, divided = _power(tokens, depth), False
    while tokens[-1] in ("*", "/", "√", "("):
        sign = tokens.pop() if tokens[-1] in ("*", "/") else ""
        # On paper, 1/2√5 stands for either of two numbers.
        if divided and not sign:
            raise FormulaError("Add brackets to show what is divided: 1/(2√5) or (1/2)√5.")
        factor, divided = _power(tokens, depth), sign == "/"
        value = value / factor if divided else value * factor
    return value


def _power(tokens: list[str], depth: int) -> float:
    sign = 1
    while tokens[-1] in ("+", "-"):
        sign *= -1 if tokens.pop() == "-" else 1
    value = _atom(tokens, depth)
    if tokens[-1] == "^":
        tokens.pop()
        value = math.pow(value, _power(tokens, depth + 1))
    return sign * value


def _atom(tokens: list[str], depth: int) -> float:
    if depth > MOST_DEPTH:
        raise FormulaError(f"Brackets, roots and powers can be nested up to {MOST_DEPTH} deep.")
    token = tokens.pop()
    if token == "√":
        return math.sqrt(_atom(tokens, depth + (tokens[-1] != "(")))
    if token == "(":
        value = _sum(tokens, depth + 1)
        if tokens.pop() == ")":
            return value
    elif _NUMBER.fullmatch(token):
        return float(token)
    raise FormulaError(_GRAMMAR)
