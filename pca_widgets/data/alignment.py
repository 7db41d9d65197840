"""Pairing a pandas Series with a table's rows: by index, as pandas does."""

from typing import Any

from pca_widgets.errors import DataError
from pca_widgets.text.phrases import listed


def aligned(values: Any, index: Any, row_names: Any, option: str) -> Any:
    """``values`` in the order of the table's rows, if it is a Series or a frame.

    It is looked up by the table's ``index``, or else by its ``row_names``; either may be None.
    Where it shares nothing with them it is returned as it is, to be paired by position.
    """
    if not hasattr(values, "iloc"):
        return values
    import pandas as pd

    own = values.index.to_flat_index()
    is_default = own.equals(pd.RangeIndex(len(own)))
    remedy = f"Give it the data's index, or pass {option}.to_numpy() to pair them by position."
    for keys in (index, row_names):
        if keys is None:
            continue
        wanted = (keys if isinstance(keys, pd.Index) else pd.Index(keys)).to_flat_index()
        if own.equals(wanted):
            return values
        places = own.unique().get_indexer(wanted)
        if (places < 0).all() and own.dtype != wanted.dtype:
            # A file keeps an index of dates or numbers only as text.
            as_text = own.unique().astype(str).get_indexer_for(wanted.astype(str))
            places = as_text if len(as_text) == len(places) and as_text.min() >= 0 else places
        # The default 0, 1, 2, ... may match row names such as 1, 2, 3 by accident.
        is_doubtful = is_default and keys is not index
        if (places < 0).all() or (is_doubtful and (places < 0).any()):
            continue
        if is_doubtful and len(own) == len(places) and (places != own).any():
            raise DataError(
                f"The data's rows are named {listed(wanted[:3].tolist())} and so on, and {option} "
                f"is numbered from 0, so they can be paired in two ways. Pass {option}.to_numpy() "
                f"to pair them by position, or {option}[row_names].to_numpy() to pair them by name."
            )
        if (places < 0).any():
            absent = wanted[places < 0]
            raise DataError(
                f"The index of {option} lacks {len(absent):,} of the data's {len(wanted):,} rows, "
                f"such as {listed(absent[:3].tolist())}. {remedy}"
            )
        if own.has_duplicates:
            raise DataError(
                f"The index of {option} repeats {listed(own[own.duplicated()][:3].tolist())}, so "
                f"its values cannot be paired with the data's rows. {remedy}"
            )
        return values.iloc[places]
    return values


def aligned_mask(rows: Any, index: Any, row_names: Any, option: str) -> Any:
    """As `aligned`, for a choice of rows: a Series of true and false. Positions pass unchanged."""
    if not (hasattr(rows, "iloc") and rows.ndim == 1 and rows.dtype.kind == "b"):
        return rows
    return aligned(rows, index, row_names, option).to_numpy(bool, na_value=False)
