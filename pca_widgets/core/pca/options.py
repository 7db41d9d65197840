"""The options of a fit: one frozen value, checked when it is made and before any data is read."""

from collections.abc import Iterable
from dataclasses import Field, dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

type Count = int | float | str | None
"""What ``n_components`` accepts."""

RULES = ("kaiser", "broken-stick", "parallel")


def _one_of(*choices: Any, purpose: str) -> Any:
    """An option whose default is its first choice."""
    return field(default=choices[0], metadata={"choices": choices, "purpose": purpose})


def _count(*, purpose: str) -> Any:
    """An option that is None, or a whole number from 1."""
    return field(default=None, metadata={"takes": "count", "purpose": purpose})


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """How a table is fitted. `fit_pca` describes each option.

    Each that has a ``purpose`` is also a flag of the command and a trait of the widget.
    """

    n_components: Count = None
    standardize: bool = _one_of(False, True, purpose="give every feature the same spread")
    ddof: int | None = _one_of(
        None, 1, 0, purpose="divide as scikit-learn (None), R's prcomp (1) or FactoMineR (0) does"
    )
    missing: str = _one_of(
        *("drop", "mean", "iterative", "error"),
        purpose="leave out rows with a gap, fill gaps with the mean or by PCA, or refuse them",
    )
    fill_components: int | None = _count(purpose="say how many components fill the gaps")
    normalize: str | None = _one_of(
        *(None, "median-of-ratios", "total", "snv"),
        purpose="even out the rows: by size factors, by their totals, or to mean 0 and spread 1",
    )
    log: bool = _one_of(False, True, purpose="take log2(x + 1) of every value")
    top: int | None = _count(purpose="keep only so many features, those that vary most")
    weights: Any = field(
        default=None,
        metadata={
            "takes": "column",
            "purpose": "name the column that says how much each row counts",
        },
    )
    supplementary: list[Any] = field(
        default_factory=list,
        metadata={"takes": "columns", "purpose": "name columns that are shown but not fitted"},
    )
    observations: bool = _one_of(
        False,
        True,
        purpose="take a file's rows as observations, though they look like correlations",
    )

    def __post_init__(self) -> None:
        check_count(self.n_components)
        for option in _DESCRIBED:
            if (given := getattr(self, option.name)) is not option.default:
                object.__setattr__(self, option.name, _checked(option, given))
        if self.log and self.normalize == "snv":
            raise ValueError(
                "normalize='snv' and log=True cannot be combined: the first makes values negative, "
                "and those have no logarithm. Leave one out."
            )
        if self.missing != "iterative":
            if self.fill_components is not None:
                raise ValueError("fill_components= applies only with missing='iterative'.")
        elif self.fill_components is None:
            if not is_whole(self.n_components):
                raise ValueError(
                    "missing='iterative' fills the gaps from the first components, so it needs "
                    f"n_components as a whole number, such as 2; got {self.n_components!r}."
                )
            object.__setattr__(self, "fill_components", int(self.n_components or 0))

    @property
    def fills(self) -> bool:
        """Whether gaps are filled."""
        return self.missing in ("mean", "iterative")

    @property
    def unfitted_columns(self) -> list[Any]:
        """The columns that these options keep out of the features."""
        return [*self.supplementary, *([] if self.weights is None else [self.weights])]

    def for_another_table(self, standardize: bool) -> FitOptions:
        """These options, less those that speak of one table's columns or size."""
        own: dict[str, Any] = {"supplementary": [], "weights": None, "observations": False}
        return replace(self, n_components=None, standardize=standardize, **own)

    def changed(self) -> dict[str, Any]:
        """The options that do not have their defaults."""
        return {name: value for name, value in vars(self).items() if value != _USUAL[name]}

    def divisors(self, n: int, lost: float = 1) -> tuple[float, float]:
        """The divisors of the scaling and of the covariance, if the mean uses up ``lost`` rows."""
        return {None: (n, n - lost), 0: (n, n), 1: (n - lost, n - lost)}[self.ddof]


OPTION_NAMES = tuple(option.name for option in fields(FitOptions))
_DESCRIBED = tuple(option for option in fields(FitOptions) if option.metadata)
SCALING_OPTIONS = ("standardize", "ddof")
"""The options that can change without another pass over the rows."""
IN_THE_BROWSER = ("n_components", *SCALING_OPTIONS)
"""The options that a widget's controls change with no new fit, and so with no kernel."""


def is_whole(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _checked(option: Field[Any], given: Any) -> Any:
    """An option's value as plain Python."""
    value = given.item() if getattr(given, "shape", None) == () else given
    takes = option.metadata.get("takes")
    if takes == "count":
        if value is None or (is_whole(value) and value >= 1):
            return value
        legal = "a whole number from 1, or None"
    elif takes == "column":
        if value is None or isinstance(value, str) or is_whole(value):
            return value
        legal = "a column's name or position"
    elif takes == "columns":
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        keys = [] if value is None else [value] if is_one else list(value)
        if all(isinstance(key, str) or is_whole(key) for key in keys):
            return list(dict.fromkeys(str(k) if isinstance(k, str) else int(k) for k in keys))
        legal = "a list of columns, by name or position"
    else:
        choices = option.metadata["choices"]
        # By type too, since True equals 1.
        if (type(value), value) in [(type(choice), choice) for choice in choices]:
            return value
        *first, last = map(repr, choices)
        legal = f"{', '.join(first)} or {last}"
    raise ValueError(
        f"{option.name} must be {legal}, not {given!r}. Use it to {option.metadata['purpose']}."
    )


def check_level(level: Any) -> None:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")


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


_USUAL = vars(FitOptions())
