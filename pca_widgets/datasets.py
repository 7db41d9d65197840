"""Example data. Only `mnist` downloads anything."""

from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data.inputs import as_table
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError

__all__ = ["PHOTO_CREDIT", "diet", "digits", "iris", "mnist", "photo", "wine"]

PHOTO_CREDIT = "Photo by danielbuechele on Flickr, CC BY 2.0, as shipped with scikit-learn."


def _bundled(loader: str, label_name: str) -> Table:
    from sklearn import datasets

    return replace(
        as_table(getattr(datasets, loader)()),
        label_name=label_name,
        name=loader.removeprefix("load_"),
    )


def iris() -> Table:
    """Four measurements of 150 iris flowers of three species (Anderson 1935, Fisher 1936).

    Returns
    -------
    Table of shape (150, 4)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.iris().feature_names[0]
    'sepal length (cm)'
    """
    # The package has its own copy, since importing scikit-learn would delay the first widget.
    with (files("pca_widgets.data") / "iris.txt").open() as file:
        values = np.loadtxt(file).reshape(150, 4) / 10
    names = [f"{part} {size} (cm)" for part in ("sepal", "petal") for size in ("length", "width")]
    species = np.array(["setosa", "versicolor", "virginica"], dtype=object).repeat(50)
    return Table(values, names, labels=species, label_name="species", name="iris")


def wine() -> Table:
    """13 chemical measurements of 178 wines of three cultivars (Forina et al., UCI).

    The units differ widely, so this table needs standardizing.

    Returns
    -------
    Table of shape (178, 13)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.wine()
    Table(178 rows x 13 features, label='cultivar')
    """
    return _bundled("load_wine", "cultivar")


def digits() -> Table:
    """1,797 handwritten digits of 8 x 8 pixels, each 0 to 16 (Alpaydin and Kaynak, UCI).

    Returns
    -------
    Table of shape (1797, 64)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.digits().image_shape
    (8, 8)
    """
    return _bundled("load_digits", "digit")


def diet() -> Table:
    """Ten made-up people's meals and exercise, from Minsuk Heo's PCA tutorial.

    Calories swamp the other columns until the table is standardized.

    Returns
    -------
    Table of shape (10, 5)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.diet().feature_names
    ['calories', 'breakfast', 'lunch', 'dinner', 'exercise']
    """
    columns = {
        "calories": [1200, 2800, 3500, 1400, 5000, 1300, 3000, 4000, 2600, 3000],
        "breakfast": [1, 1, 2, 0, 2, 0, 1, 2, 0, 1],
        "lunch": [0, 1, 2, 1, 2, 0, 0, 2, 2, 2],
        "dinner": [0, 1, 1, 0, 2, 1, 1, 2, 0, 1],
        "exercise": [2, 1, 0, 3, 0, 2, 1, 0, 0, 1],
    }
    shapes = np.array(["Skinny", "Normal", "Fat"], dtype=object)[[0, 1, 2, 0, 2, 0, 1, 2, 1, 2]]
    values = np.column_stack(list(columns.values())).astype(np.float64)
    return Table(values, list(columns), labels=shapes, label_name="body_shape", name="diet")


def mnist() -> Table:
    """70,000 handwritten digits of 28 x 28 pixels (Yann LeCun and Corinna Cortes, CC BY-SA 3.0).

    The first call downloads them from OpenML into scikit-learn's data folder.

    Returns
    -------
    Table of shape (70000, 784)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.mnist()  # doctest: +SKIP
    Table(70000 rows x 784 features, label='digit')
    """
    from sklearn import datasets

    try:
        bunch = datasets.fetch_openml("mnist_784", version=1, as_frame=False, n_retries=1)
    except OSError as error:
        raise DataError(
            f"MNIST could not be downloaded from OpenML ({error}). Check the connection, or use "
            "datasets.digits(), which needs none."
        ) from error
    return Table(
        bunch.data.astype(np.uint8),
        list(bunch.feature_names),
        labels=bunch.target.astype(np.int64),
        label_name="digit",
        image_shape=(28, 28),
        name="MNIST",
    )


def photo(width: int | None = None) -> NDArray[np.uint8]:
    """A colour photo of the Summer Palace in Beijing, by danielbuechele (Flickr, CC BY 2.0).

    Parameters
    ----------
    width : int, optional
        Shrink the photo to this many pixels across, from 640.

    Returns
    -------
    uint8 array of shape (height, width, 3)

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.datasets.photo().shape
    (427, 640, 3)
    """
    from PIL import Image
    from sklearn.datasets import load_sample_image

    pixels: Any = load_sample_image("china.jpg")
    height, full = pixels.shape[:2]
    if width is not None:
        if not isinstance(width, int | np.integer) or not 2 <= width <= full:
            raise ValueError(f"width must be a whole number from 2 to {full}, not {width!r}.")
        size = (int(width), round(height * int(width) / full))
        pixels = Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS)
    return np.array(pixels, dtype=np.uint8)
