"""The checks that a path passes before it is opened."""

import os
from contextlib import suppress
from pathlib import Path

from pca_widgets.data import limits
from pca_widgets.errors import DataError


class NoFileError(DataError, FileNotFoundError):
    """A path that leads to no file."""


def user_path(path: str | os.PathLike[str]) -> Path:
    """`path` with ``~`` spelled out, unless the system cannot follow it."""
    try:
        found = Path(path).expanduser()
        with suppress(FileNotFoundError, NotADirectoryError):
            found.stat()
    except RuntimeError:
        raise DataError(f"{path} starts at the home of a user who is not known here.") from None
    except OSError as error:
        raise DataError(f"The path {path} cannot be followed: {error.strerror}.") from None
    return found


def checked_file(path: str | os.PathLike[str]) -> Path:
    """`path`, if it is an ordinary file within the size limit."""
    if not isinstance(path, str | os.PathLike):
        raise DataError(f"path must be a file's name, not {type(path).__name__}.")
    if "://" in str(path):
        raise DataError(f"{path} is an address, and nothing is downloaded. Save the file first.")
    file = user_path(path)
    if not file.exists():
        where = "" if file.is_absolute() else f" in {Path.cwd()}"
        raise NoFileError(f"There is no file {file}{where}. Check the name and the folder.")
    if not file.is_file():
        raise DataError(f"{file} is a folder or a device. Give the name of one file.")
    limits.check_bytes(file.stat().st_size, file.name)
    return file
