"""The options of a fit: one frozen value, checked when it is made and before any data is read."""

from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

type Count = int | float | str | None
"""What ``n_components`` accepts."""

RULES = ("kaiser", "broken-stick", "parallel")


def _one_of(*choices: Any, means: str) -> Any:
    """An option whose default is its first choice. The command makes a flag of each such one."""
    return field(default=choices[0], metadata={"choices": choices, "means": means})


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """How a table is fitted. `fit_pca` describes each option."""

    n_components: Count = None
    standardize: bool = _one_of(False, True, means="give every feature the same spread")
    ddof: int | None = _one_of(
        None, 1, 0, means="divide as scikit-learn (None), R's prcomp (1) or FactoMineR (0) does"
    )
    missing: str = _one_of(
        "drop", "mean", "error", means="leave out rows with a gap, fill the gaps, or refuse them"
    )

    def __post_init__(self) -> None:
        check_count(self.n_components)
        for option in fields(self):
            if choices := option.metadata.get("choices"):
                given = getattr(self, option.name)
                value = given.item() if getattr(given, "shape", None) == () else given
                # By type too, since True equals 1.
                if (type(value), value) not in [(type(choice), choice) for choice in choices]:
                    *first, last = map(repr, choices)
                    raise ValueError(
                        f"{option.name} must be {', '.join(first)} or {last}, not {given!r}. "
                        f"Use it to {option.metadata['means']}."
                    )
                object.__setattr__(self, option.name, value)

    def divisors(self, n: int) -> tuple[int, int]:
        """For ``n`` rows, the divisors of the scaling and of the covariance."""
        return (n, n - 1) if self.ddof is None else (n - self.ddof, n - self.ddof)


OPTION_NAMES = tuple(option.name for option in fields(FitOptions))
SCALING_OPTIONS = ("standardize", "ddof")
"""The options that can change without another pass over the rows."""


def is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_count(count: Any, most: int | None = None) -> None:
    """Refuse an ``n_components`` that is no count up to ``most``, no fraction and no rule."""
    if count is None or (is_whole(count) and 1 <= count <= (most or count)):
        return
    if isinstance(count, Real) and not isinstance(count, Integral) and 0 < float(count) <= 1:
        return
    if not (isinstance(count, str) and count in RULES):
        raise ValueError(
            f"n_components must be a whole number from 1 {f'to {most}' if most else 'up'}, a "
            f"fraction of the variance above 0 and up to 1.0, or one of "
            f"{', '.join(map(repr, RULES))}; got {count!r}."
        )
