"""The phrases that messages and notes share."""

from collections.abc import Sequence

_LONGEST_QUOTE = 60


def quoted(text: object) -> str:
    """A user's name or cell in quotes, on one line, and cut short if it is long."""
    line = " ".join(str(text).split())
    if not line.isprintable():
        line = "".join(c if c.isprintable() else "?" for c in line[: _LONGEST_QUOTE + 1])
    return f"'{line[:_LONGEST_QUOTE]}...'" if len(line) > _LONGEST_QUOTE else f"'{line}'"


def joined(words: Sequence[str], most: int = 6) -> str:
    """``a, b and c``, ending in ``and 7 more`` past `most` words."""
    shown = list(words) if len(words) <= most else [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def listed(names: Sequence[object], most: int = 6) -> str:
    """Like `joined`, with each name in quotes."""
    return joined([quoted(name) for name in names], most)


def counted(count: int, noun: str) -> str:
    """``1 row``, ``1,200 rows``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
