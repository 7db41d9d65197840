"""Parquet files."""

from typing import IO

import pyarrow.parquet

from pca_widgets.data import limits
from pca_widgets.data.columns import Columns
from pca_widgets.data.frames import frame_columns


def read_parquet(file: IO[bytes]) -> Columns:
    """The columns of a file, with the row names that pandas saved."""
    parquet = pyarrow.parquet.ParquetFile(file)
    about = parquet.metadata
    limits.check_cells(about.num_rows, about.num_columns)
    size = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
    limits.check_bytes(size, "Its unpacked content")
    return frame_columns(parquet.read(use_pandas_metadata=True).to_pandas())
