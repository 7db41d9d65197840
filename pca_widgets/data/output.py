"""Writing files: whole or not at all, and safe to open in a spreadsheet."""

import os
import secrets
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_text(path: str | os.PathLike[str], text: str) -> Path:
    """Write UTF-8 text. If that fails, whatever was at `path` is left as it was."""
    given = Path(path).expanduser()
    check_writable(given)
    target = given.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return given


def check_writable(path: Path) -> None:
    """Refuse a path at which no ordinary file can be written."""
    folder = path.resolve().parent
    if path.exists() and not path.is_file():
        raise ValueError(f"Cannot write {path}: it is a folder or a device. Give a file's name.")
    if not folder.is_dir():
        raise ValueError(f"Cannot write {path}: its folder does not exist. Make it first.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise ValueError(f"Cannot write {path}: it is read-only. Choose another place.")


def spreadsheet_safe(text: str) -> str:
    """`text`, with an apostrophe before it if a spreadsheet would run it as a formula.

    Examples
    --------
    >>> spreadsheet_safe("=1+1")
    "'=1+1"
    """
    is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def csv_text(frame: pd.DataFrame, *, index: bool | None = None) -> str:
    """A frame as CSV in which all text stays text. By default an index of 0, 1, 2... is omitted."""
    import pandas as pd

    def safe(value: Any) -> Any:
        return spreadsheet_safe(value) if isinstance(value, str) else value

    if index is None:
        index = frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame)))
    copy = frame.rename(columns=safe, index=safe if frame.index.dtype.kind in "OU" else None)
    copy.index = copy.index.set_names([safe(name) for name in copy.index.names])
    for j, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OU":
            copy.isetitem(j, copy.iloc[:, j].astype(object).map(safe).to_numpy())
    # With this line end, a cell that holds either kind of line break is quoted.
    return copy.to_csv(index=index, lineterminator="\r\n")
