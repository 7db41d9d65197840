"""A quick refusal of arrays that this machine cannot hold."""

from functools import cache

from pca_widgets.data.errors import DataError


@cache
def total_memory() -> int:
    """The machine's memory in bytes."""
    import psutil

    return int(psutil.virtual_memory().total)


def check_room(cells: int, what: str, remedy: str) -> None:
    """Refuse work that holds ``cells`` float64 numbers at once if memory is too small for it."""
    needed = 8 * cells
    if needed > 2**28 and needed > total_memory():
        raise DataError(
            f"{what} needs {needed / 1e9:,.1f} GB of memory, and this machine has "
            f"{total_memory() / 1e9:,.1f} GB. {remedy}"
        )


def check_rows_fit(n: int, width: int) -> None:
    """Refuse a result with ``width`` numbers for each of ``n`` rows if memory cannot hold it."""
    check_room(
        n * width,
        f"A table of {n:,} x {width:,} numbers",
        "Keep fewer components, take some rows with project(k, rows), or fit a Dask array.",
    )
