import json
from urllib.error import URLError

import numpy as np
import pytest
import sklearn.datasets
from numpy.testing import assert_array_equal
from sklearn.utils import Bunch

from pca_widgets import datasets


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_bundled_tables_are_scikit_learns(name):
    table, bunch = getattr(datasets, name)(), getattr(sklearn.datasets, f"load_{name}")()
    assert_array_equal(table.values, bunch.data)
    assert_array_equal(table.labels, bunch.target_names[bunch.target])
    assert table.feature_names == list(bunch.feature_names)


def test_diet_is_the_published_table(reference):
    diet = json.loads((reference / "worked-examples.json").read_text())["diet"]
    table = datasets.diet()
    assert np.column_stack([table.values, table.labels]).tolist() == diet["rows"]


def test_photo():
    assert (datasets.photo(320).shape, datasets.photo().dtype) == ((214, 320, 3), np.uint8)
    with pytest.raises(ValueError, match="width"):
        datasets.photo(641)


def test_mnist(monkeypatch):
    bunch = Bunch(data=np.full((1, 784), 255), target=np.array(["7"], object), feature_names=[])
    monkeypatch.setattr(sklearn.datasets, "fetch_openml", lambda *_, **__: bunch)
    table = datasets.mnist()
    assert (table.values.dtype, table.labels.tolist(), table.image_shape) == (
        np.uint8,
        [7],
        (28, 28),
    )


def test_mnist_offline(monkeypatch):
    def offline(*_, **__):
        raise URLError("no network")

    monkeypatch.setattr(sklearn.datasets, "fetch_openml", offline)
    with pytest.raises(ValueError, match=r"could not be downloaded.*digits\(\)"):
        datasets.mnist()
