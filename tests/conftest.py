import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of reference data, which is not part of the project."""
    folder = os.environ.get("PCA_WIDGETS_TEST_DATA")
    if not folder:
        pytest.skip("set PCA_WIDGETS_TEST_DATA to the folder of reference data")
    return Path(folder)
