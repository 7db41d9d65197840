"""The one form that every kind of input takes before it is analysed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pca_widgets.data.alignment import aligned_mask


class Placement(NamedTuple):
    """Where plain numbers stand in a text file that has a variable in each row.

    They fill ``variables`` rows after the ``skipped`` lines, in the columns at ``samples``. The
    table's first ``annotations`` columns come from elsewhere.
    """

    separator: str
    decimal: str
    skipped: int
    variables: int = 0
    samples: tuple[int, ...] = ()
    annotations: int = 0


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
        A missing label is None among text and NaN among numbers.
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
    column_order : tuple of str
        The names of the data's columns, whatever their roles, in the data's order.
    role_notes : tuple of str
        Those of the notes that no longer hold once other features or another label are picked.
    index, header : pandas Index, or None
        The labels of all the rows and of all the columns, where the data was a pandas frame.
    categories : mapping of str to tuple
        The order of the groups in each column that declares one.
    name : str or None
        What the data is called: a file's name, without its folder.
    whole : Table or None
        The table that these rows were chosen from, where groups are to keep its colours.
    metadata : tuple of str
        Those of the label and the extras that came from a sample sheet.
    placement : tuple or None
        Where the numbers of a transposed text file stand in it, so that a script can read them.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.iris()
    Table(150 rows x 4 features, label='species')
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
    column_order: tuple[str, ...] = ()
    role_notes: tuple[str, ...] = ()
    index: Any = None
    header: Any = None
    categories: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    name: str | None = None
    whole: Table | None = None
    metadata: tuple[str, ...] = ()
    placement: Placement | None = None

    @property
    def row_index(self) -> Any:
        """The part of ``index`` that belongs to these n rows, or None."""
        return (
            self.index
            if self.index is None or self.positions is None
            else self.index[self.positions]
        )

    def take(self, rows: ArrayLike | slice) -> Table:
        """The table of some rows, with their names, labels and positions.

        Parameters
        ----------
        rows : array of positions, boolean array of shape (n,), or slice

        Returns
        -------
        Table

        Examples
        --------
        >>> import pca_widgets as pw
        >>> pw.datasets.iris().take([0, 149]).labels.tolist()
        ['setosa', 'virginica']
        """
        rows = aligned_mask(rows, self.row_index, self.row_names, "rows")
        index = rows if isinstance(rows, slice) else np.asarray(rows)
        if not isinstance(index, slice) and index.size == 0:
            index = index.astype(np.intp)
        positions = np.arange(self.values.shape[0]) if self.positions is None else self.positions
        return replace(
            self,
            values=self.values[index],
            row_names=None if self.row_names is None else self.row_names[index],
            labels=None if self.labels is None else self.labels[index],
            extras={name: column[index] for name, column in self.extras.items()},
            positions=positions[index],
        )

    def __repr__(self) -> str:
        n, p = self.values.shape
        label = f", label={self.label_name!r}" if self.label_name else ""
        return f"Table({n} rows x {p} features{label})"
