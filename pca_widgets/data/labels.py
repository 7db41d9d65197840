"""The labels that a user gives apart from the data, and stray spellings among any labels."""

import re
import sys
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.alignment import aligned
from pca_widgets.data.columns import Columns
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import dense, is_dask, unmasked

_MOST_GROUPS = 10_000
# In genotypes such as Aa and RrYy, letter case is the meaning, however rare one of them is.
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+")


def given_labels(label: Any, columns: Columns, row_names: Any) -> NDArray[Any]:
    """A label for each row of `columns`, from a sequence that may also cover skipped rows."""
    label = label.compute() if is_dask(label) else label
    index, kept = columns.index, columns.positions
    if kept is not None and index is not None and np.shape(label)[:1] != (columns.n_given,):
        index = index[kept]
    label = aligned(label, index, row_names, "label")
    # NumPy cannot convert every type of a polars Series.
    is_polars = type(label).__module__.startswith("polars") and hasattr(label, "to_list")
    label = unmasked(label.to_list() if is_polars else label)
    labels = np.array(dense(label))
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.shape not in ((columns.n_rows,), (columns.n_given,)):
        raise DataError(
            "label must be a column's name or position, or one value for each of the "
            f"{columns.n_rows:,} rows, but it has shape {labels.shape}.",
            options=("label",),
        )
    if labels.dtype.kind in "OUST":
        # Read again as objects: NumPy turns a NaN among words into the word "nan".
        labels = np.array(label if isinstance(label, list) else labels, dtype=object).ravel()
        pandas = sys.modules.get("pandas")  # Its own marks for a gap exist only once it is loaded.
        labels[pandas.isna(labels) if pandas else labels != labels] = None
        if len({isinstance(value, str) for value in labels if value is not None}) > 1:
            labels = np.array([v if v is None else str(v) for v in labels], dtype=object)
    return labels if len(labels) == columns.n_rows else labels[kept]


def spellings(labels: NDArray[Any]) -> tuple[dict[str, str], list[str]]:
    """The usual spelling for each stray one, and labels that stay apart though they look alike."""
    if labels.dtype.kind not in "OU":
        return {}, []
    texts = labels.tolist()
    distinct = [text for text in set(texts) if isinstance(text, str)]
    if len(distinct) > _MOST_GROUPS:
        return {}, []
    if len({_bare(text).casefold() for text in distinct}) == len(distinct):
        return {}, []
    groups: dict[str, list[str]] = {}
    counts = Counter(text for text in texts if isinstance(text, str))
    # Of two as common, the one without a stray mark is the usual one.
    for text in sorted(counts, key=lambda text: (-counts[text], _bare(text) != text)):
        groups.setdefault(_bare(text).casefold(), []).append(text)
    strays, apart = {}, list[str]()
    for key, (usual, *others) in groups.items():
        kept = [usual]
        for text in others:
            # Case tells more in a short code than in a word.
            is_rare = counts[text] * (2 if len(key) > 2 else 4) <= counts[usual]
            same = [one for one in kept if _bare(one) == _bare(text)]
            if same or (is_rare and not _GENOTYPE.fullmatch(key)):
                strays[text] = (same or kept)[0]
            else:
                kept.append(text)
        apart = apart or (kept if len(kept) > 1 else [])
    return strays, apart


def _bare(text: str) -> str:
    """`text` in ordinary letters, without stray spaces or a mark at its end."""
    if not text.isascii():
        # Only full-width and half-width forms: in a label, x² is not x2.
        text = re.sub("[\uff00-\uffef]+", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    return " ".join(text.split()).rstrip(".,;:。") or text
