"""The one form that every kind of input takes before it is analysed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Numeric features, with the names, labels and notes that belong to them.

    Attributes
    ----------
    values : array of shape (n, p)
        The features in their own numeric type; NaN marks a missing cell. Sparse, memory-mapped and
        Dask arrays stay what they are.
    feature_names : list of p str
    row_names : array of shape (n,), or None
    labels : array of shape (n,), or None
    notes : tuple of str
        One sentence for each decision that was made about the data.
    label_name : str or None
        The column that the labels came from.
    extras : mapping of str to array of shape (n,)
        Columns that are neither features, label nor row names, kept for colouring.
    label_hint : str or None
        A feature that looks like an unnamed class.
    image_shape : (height, width), or None
        Set where each row is a picture.
    positions : array of shape (n,), or None
        Each row's position in the user's data, where rows were left out.
    named : bool
        Whether the feature names came with the data; if not, they were made up from positions.
    """

    values: Any
    feature_names: list[str]
    row_names: NDArray[Any] | None = None
    labels: NDArray[Any] | None = None
    notes: tuple[str, ...] = ()
    label_name: str | None = None
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    label_hint: str | None = None
    image_shape: tuple[int, int] | None = None
    positions: NDArray[np.intp] | None = None
    named: bool = True

    def __repr__(self) -> str:
        n, p = self.values.shape
        label = f", label={self.label_name!r}" if self.label_name else ""
        return f"Table({n} rows x {p} features{label})"
