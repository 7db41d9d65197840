"""Named columns that have no roles yet, held so that a large block of numbers is not copied."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.cells import Style, all_tidy, tidy
from pca_widgets.data.table import Placement, Table
from pca_widgets.data.texts import TextColumn
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import NUMERIC_KINDS, dense, is_dask, is_sparse
from pca_widgets.text.notes import reading
from pca_widgets.text.phrases import listed, quoted

_MOST_DENSE_CELLS = 10_000_000


def made_up_names(count: int) -> list[str]:
    """Names for columns that have none. They count from 0, as `label` and `features` do."""
    return [f"x{position}" for position in range(count)]


@dataclass
class Columns:
    """Columns by name.

    Attributes
    ----------
    names : list of str
        All of them, in the data's order.
    block : array of shape (n, len(block_names))
        Numeric columns that lie side by side already.
    block_names : list of str
    loose : dict of str to array of shape (n,)
        The other columns, of any type.
    dates : set of str
        The columns that hold dates or times, however they are spelled.
    texts : dict of str to TextColumn
        The cells as they were typed. `interpreted` reads them into `loose`.
    style : Style or None
        How the numbers in `texts` are written, where that is known.
    doubt_points : bool
        Whether the source makes it likely that ``1.234`` is a thousand.
    faults : dict of str to DataError
        For a column of numbers with a cell that is not one, the refusal that says so.
    summaries : list of str
        The columns that hold the total or the mean of the others.
    is_bare : bool
        Whether the data is an array or nested lists, which are taken just as they are.
    positions : array of shape (n,), or None
        Each row's position among the `n_given` rows of the data, where some were left out.
    row_names : array of shape (n,), or None
        Names that came apart from the columns, as a frame's index does.
    index, header : pandas Index, or None
        A frame's own labels for its rows and its columns.
    categories : dict of str to tuple
        The order of the groups in each column that declares one.
    placement : Placement or None
        As in `Table`.
    """

    names: list[str]
    block: Any
    block_names: list[str]
    loose: dict[str, NDArray[Any]] = field(default_factory=dict)
    dates: set[str] = field(default_factory=set)
    texts: dict[str, TextColumn] = field(default_factory=dict)
    style: Style | None = None
    doubt_points: bool = False
    faults: dict[str, DataError] = field(default_factory=dict)
    summaries: list[str] = field(default_factory=list)
    positions: NDArray[np.intp] | None = None
    n_given: int | None = None
    is_bare: bool = False
    row_names: NDArray[Any] | None = None
    named: bool = True
    notes: list[str] = field(default_factory=list)
    index: Any = None
    header: Any = None
    categories: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    placement: Placement | None = None

    @classmethod
    def of_block(cls, block: Any, names: list[str], *, named: bool = True) -> Columns:
        """The columns of one numeric array."""
        return cls(names, block, names, named=named)

    @classmethod
    def of_cells(
        cls, headers: Sequence[object] | None, columns: Sequence[Any], n_rows: int
    ) -> Columns:
        """Columns that each are an array or a `TextColumn`."""
        named = headers is not None
        names, notes = distinct_names(headers) if headers else (made_up_names(len(columns)), [])
        new = cls(names, np.empty((n_rows, 0)), [], named=named, notes=notes)
        for name, column in zip(names, columns, strict=True):
            (new.texts if isinstance(column, TextColumn) else new.loose)[name] = column
        return new

    @classmethod
    def of_table(cls, table: Table) -> Columns:
        """The features, label and extras of a table."""
        columns = cls.of_block(table.values, list(table.feature_names), named=table.named)
        columns.loose, columns.categories = dict(table.extras), dict(table.categories)
        columns.row_names, columns.index = table.row_names, table.row_index
        if table.labels is not None:
            columns.loose[table.label_name or "label"] = table.labels
        present = dict.fromkeys([*table.feature_names, *columns.loose])
        ordered = [name for name in table.column_order if name in present]
        columns.names = list(dict.fromkeys([*ordered, *present]))
        return columns

    def renamed(self, names: Mapping[str, str]) -> Columns:
        """These columns with some under new names. Any other that had such a name gives it up."""
        taken = set(names.values())
        new = {old: names.get(old, f"{old} (other)" if old in taken else old) for old in self.names}
        return replace(
            self,
            names=list(new.values()),
            block_names=[new[name] for name in self.block_names],
            loose={new[name]: column for name, column in self.loose.items()},
            texts={new[name]: column for name, column in self.texts.items()},
            dates={new[name] for name in self.dates},
            faults={new[name]: fault for name, fault in self.faults.items()},
            categories={new[name]: order for name, order in self.categories.items()},
        )

    def take(self, positions: NDArray[np.intp]) -> Columns:
        """The rows at these rising positions: views, where they are a run."""
        is_run = positions[-1] - positions[0] == len(positions) - 1
        rows = slice(positions[0], positions[-1] + 1) if is_run else positions
        return replace(
            self,
            block=self.block[rows],
            loose={name: column[rows] for name, column in self.loose.items()},
            texts={name: column.take(rows) for name, column in self.texts.items()},
            row_names=None if self.row_names is None else self.row_names[rows],
            positions=positions,
            n_given=self.n_rows,
        )

    @property
    def n_rows(self) -> int:
        return int(self.block.shape[0])

    @cached_property
    def in_block(self) -> dict[str, int]:
        """Each name's place in the block; made on first use, as a wide array has very many."""
        return {name: j for j, name in enumerate(self.block_names)}

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.names)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.names:
            names.setdefault(name.casefold(), []).append(name)
        return names

    def is_numeric(self, name: str) -> bool:
        return name not in self.loose or self.loose[name].dtype.kind in NUMERIC_KINDS

    def find(self, key: object, option: str) -> str:
        """The name of the column that the user means by a name, in any case, or by a position."""
        if isinstance(key, str) and key in self._known:
            return str(key)
        text = tidy(str(key))
        if text in self._known:
            return text
        alike = self._by_folded_name.get(text.casefold(), [])
        if len(alike) == 1:
            return alike[0]
        is_position = text.removeprefix("-").isdecimal()
        if is_position and not self.named and f"x{text}" in self._known:
            return f"x{text}"
        if is_position and (self.named or int(text) < 0):
            count = len(self.names)
            if -count <= int(text) < count:
                return self.names[int(text)]
        import difflib

        close = difflib.get_close_matches(text, self.names[:2000], n=1)
        hint = f" Did you mean {quoted(close[0])}?" if close else ""
        raise DataError(
            f"{option} names {quoted(key)}, but there is no such column.{hint} "
            f"The columns are {listed(self.names, 12)}.",
            options=(option,),
        )

    def column(self, name: str) -> NDArray[Any]:
        """One column, in memory."""
        if name in self.loose:
            return dense(self.loose[name])
        return dense(self.gather([name]))[:, 0]

    def pick(self, names: Sequence[str]) -> dict[str, NDArray[Any]]:
        """Columns by name, at little cost: those of a Dask array stay lazy."""
        inside = [name for name in names if name in self.in_block]
        if is_sparse(self.block):
            # Dense copies of many sparse columns could outgrow memory, so those are let go.
            fits = 0 < len(inside) * self.n_rows <= _MOST_DENSE_CELLS
            found = dict(zip(inside, dense(self.gather(inside)).T, strict=True)) if fits else {}
        else:
            found = {name: self.block[:, self.in_block[name]] for name in inside}
        found |= self.loose
        return {name: found[name] for name in names if name in found}

    def gather(self, names: Sequence[str]) -> Any:
        """Numeric columns side by side: a view of the block, where they are a run of it."""
        if names == self.block_names:
            return self.block
        inside = [name for name in names if name in self.in_block]
        part = self._from_block([self.in_block[name] for name in inside])
        if len(inside) == len(names):
            return part
        outside = [name for name in names if name not in self.in_block]
        place = {name: j for j, name in enumerate(names)}
        if isinstance(part, np.ndarray):
            types = {self.loose[name].dtype for name in outside}
            dtype = np.result_type(np.uint8, *types, *([part.dtype] if inside else []))
            values = np.empty((self.n_rows, len(names)), dtype, order="F")
            values[:, [place[name] for name in inside]] = part
            for name in outside:
                values[:, place[name]] = self.loose[name]
            return values
        rest = [self.loose[name][:, None] for name in outside]
        order = np.argsort([place[name] for name in inside + outside])
        if is_dask(part):
            lazy: Any = np.concatenate([part, *rest], axis=1)
            return lazy[:, order].rechunk({1: -1})
        from scipy import sparse

        return sparse.hstack([part, *map(sparse.csr_array, rest)], format="csr")[:, order]

    def _from_block(self, index: list[int]) -> Any:
        start = index[0] if index else 0
        if index != list(range(start, start + len(index))):
            return self.block[:, index]
        whole = len(index) == self.block.shape[1]
        return self.block if whole else self.block[:, start : start + len(index)]


def distinct_names(headers: Iterable[object]) -> tuple[list[str], list[str]]:
    """Headers as tidy text with no name twice, and a note if any had to be renamed."""
    names: list[Any] = list(headers)
    if set(map(type, names)) != {str}:
        names = [" ".join(map(str, h)) if isinstance(h, tuple) else str(h) for h in names]
    names = all_tidy(names)
    if "" in names:
        names = [name or f"Unnamed: {position}" for position, name in enumerate(names)]
    taken, last, renamed = set(names), dict[str, int](), []
    if len(taken) == len(names):
        return names, []
    for position, name in enumerate(names):
        if name not in last:
            last[name] = 0
            continue
        while names[position] in taken:
            last[name] += 1
            names[position] = f"{name}.{last[name]}"
        taken.add(names[position])
        renamed.append(names[position])
    return names, [reading.names_numbered(renamed)]
