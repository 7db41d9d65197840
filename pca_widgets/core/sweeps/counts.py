"""The numbers of components and of neighbours to try."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

LADDER = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100)
"""Close together at first, where accuracy climbs fastest."""
SHORT_LADDER = (1, 2, 5, 10, 15, 20, 30, 50, 75, 100)
MANY_ROWS = 10_000


def default_components(n_rows: int, most: int) -> tuple[int, ...]:
    """Every count where there are few; else a ladder that ends at ``most`` or at 100."""
    ladder = LADDER if n_rows < MANY_ROWS else SHORT_LADDER
    if most <= len(ladder):
        return tuple(range(1, most + 1))
    return tuple(sorted({min(count, most) for count in ladder}))


def checked_counts(name: str, value: Any, most: int, limit: str) -> tuple[int, ...]:
    """One or several whole numbers from 1 to ``most``, ascending and without repeats.

    ``limit`` says where ``most`` comes from.
    """
    several = isinstance(value, Iterable) and not isinstance(value, str)
    counts = set()
    for count in value if several else [value]:
        if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 1:
            raise ValueError(
                f"{name} takes whole numbers from 1 to {most}, one or several; got {count!r}."
            )
        if int(count) > most:
            raise ValueError(f"{name} asks for {count}, but {limit}. Use {most} or fewer.")
        counts.add(int(count))
    if not counts:
        raise ValueError(f"{name} is empty. Give at least one whole number from 1 to {most}.")
    return tuple(sorted(counts))
