import pytest

import pca_widgets as pw


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it as a table."""

    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return pw.read_table(path, **options)

    return save_and_read
