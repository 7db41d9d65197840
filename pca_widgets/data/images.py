"""A matrix or a picture, as the numbers that an SVD takes."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.data import limits
from pca_widgets.data.files import read_array
from pca_widgets.data.image_formats import IMAGE_FORMATS, is_image_path
from pca_widgets.data.inputs import as_table
from pca_widgets.data.paths import checked_file
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.linalg.arrays import NUMERIC_KINDS, dense, is_sparse, unmasked
from pca_widgets.text.notes import images as image_notes

_SMALLEST_IMAGE_SIDE = 16


@dataclass(frozen=True, eq=False)
class Matrix:
    """What an SVD is taken of.

    Attributes
    ----------
    values : float64 array of shape (h, w), or (3, h, w) for a colour image
        A copy, in the input's own units.
    is_image : bool
    white : float
        The value that is drawn as white: 1, 255 or 65535.
    notes : tuple of str
    """

    values: NDArray[np.float64]
    is_image: bool = False
    white: float = 1.0
    notes: tuple[str, ...] = ()


def as_matrix(data: Any) -> Matrix:
    """Nested lists, an array, a frame, a Pillow image or a path, as a matrix.

    An array of shape (h, w, 3) or (h, w, 4) is a colour image. One of shape (h, w) is a grey image
    if both sides are at least 16 and its values lie in 0..1 or 0..255, or are 16-bit.

    Examples
    --------
    >>> as_matrix([[1, 2], [3, 4]]).is_image
    False
    """
    if isinstance(data, Matrix):
        return data
    if is_image_path(data):
        return _read_image(checked_file(data))
    if hasattr(type(data), "getbands"):
        return _from_pillow(data)
    if isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == ".npy":
        data = read_array(data)
    data = unmasked(data)
    if isinstance(data, list | tuple):
        try:
            data = np.array(data)
        except ValueError:
            return _from_table(
                as_table(data, label=False)
            )  # Which names the row that is too long or short.
    if not (isinstance(data, np.ndarray) or is_sparse(data) or hasattr(data, "chunks")):
        is_table = isinstance(data, Table | dict) or hasattr(data, "columns")
        if is_table or not hasattr(data, "__array__"):
            return _from_table(as_table(data, label=False))
        data = np.asarray(data)
    if data.ndim == 2 and data.dtype.kind not in NUMERIC_KINDS:
        table = as_table(data, label=False, features=range(data.shape[1]))
        return _from_table(table)
    return _from_array(data)


def _from_table(table: Table) -> Matrix:
    limits.check_pixels(*table.values.shape)
    values = np.array(dense(table.values), dtype=np.float64)
    _check_finite(values)
    return Matrix(values, notes=table.notes)


def _check_finite(values: NDArray[Any]) -> None:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        place = np.unravel_index(np.argmin(np.isfinite(values)), values.shape)
        what = "missing" if np.isnan(values[place]) else "infinite"
        raise DataError(
            f"The value in row {place[0] + 1}, column {place[1] + 1} is {what}. An SVD needs a "
            "number in every cell."
        )


def _from_array(array: Any, *, is_image: bool = False, notes: tuple[str, ...] = ()) -> Matrix:
    has_channels = array.ndim == 3 and array.shape[2] <= 4
    if not (array.ndim == 2 or has_channels) or 0 in array.shape:
        raise DataError(
            "A matrix has the shape (rows, columns), and a colour image (height, width, 3 or 4), "
            f"but this has {array.shape}. Reshape it."
        )
    if array.dtype.kind not in NUMERIC_KINDS:
        raise DataError(f"The matrix holds {array.dtype}, not real numbers. Convert it first.")
    limits.check_pixels(*array.shape[:2])
    array = dense(array)
    _check_finite(array)
    low, high = float(array.min()), float(array.max())
    white = _white(array.dtype, high)
    if not has_channels:
        in_range = low >= 0 and (high <= 255 or array.dtype == np.uint16)
        is_image = is_image or (in_range and min(array.shape) >= _SMALLEST_IMAGE_SIDE)
        return Matrix(np.array(array, dtype=np.float64, order="C"), is_image, white, notes)
    values = np.array(np.moveaxis(array, 2, 0), dtype=np.float64, order="C")
    if len(values) in (2, 4):
        values, alpha = values[:-1], values[-1]
        opaque = 1.0 if array.dtype.kind == "f" and alpha.max() <= 1 else white
        if (alpha < opaque).any():
            values = white + (values - white) * (alpha / opaque)
            notes = (*notes, image_notes.transparency_flattened())
    return Matrix(values[0] if len(values) == 1 else values, True, white, notes)


def _white(dtype: np.dtype[Any], high: float) -> float:
    if dtype.kind == "u" and dtype.itemsize <= 2:
        return float(np.iinfo(dtype).max)
    # Resampling leaves an image in 0..1 with a few values just above 1.
    if high <= 1.5:
        return 1.0
    return 255.0 if high <= 255 * 1.5 else max(65535.0, high)


def _from_pillow(image: Any) -> Matrix:
    from PIL import ExifTags, ImageOps

    limits.check_pixels(image.height, image.width)
    notes = []
    if getattr(image, "is_animated", False) and image.format != "MPO":
        notes.append(image_notes.one_frame_used())
    pixels = _deep_colour(image)
    if (orientation := image.getexif().get(ExifTags.Base.Orientation, 1)) in range(2, 9):
        notes.append(image_notes.photo_turned())
        if pixels is None:
            image = ImageOps.exif_transpose(image)
        else:
            # Orientations 5 to 8 swap the axes, and then mirror as 1 to 4 do.
            mirrored = [(), (1,), (0, 1), (0,)][(orientation - 1) % 4]
            pixels = np.flip(pixels.swapaxes(0, 1) if orientation > 4 else pixels, mirrored)
    if pixels is None:
        if not image.mode.startswith(("I", "F")):
            is_grey = image.mode in ("1", "L", "LA", "La")
            image = image.convert(("L" if is_grey else "RGB") + "A" * image.has_transparency_data)
        pixels = np.asarray(image)
    return _from_array(pixels, is_image=True, notes=tuple(notes))


def _deep_colour(image: Any) -> NDArray[np.uint16] | None:
    """The pixels of a PNG or TIFF with 16 bits a channel, which Pillow would cut to 8.

    None for any other image, and for one that Pillow has already loaded.
    """
    is_deep = any(";16" in str(tile.args) for tile in getattr(image, "tile", ()))
    if not (is_deep and image.mode in ("RGB", "RGBA") and image.format in ("PNG", "TIFF")):
        return None
    import imagecodecs

    image.fp.seek(0)
    decode: Any = imagecodecs.png_decode if image.format == "PNG" else imagecodecs.tiff_decode
    pixels: NDArray[np.uint16] = decode(image.fp.read())
    in_planes = pixels.shape[0] <= 4 < pixels.shape[2]
    return np.moveaxis(pixels, 0, 2) if in_planes else pixels


def _read_image(path: Path) -> Matrix:
    from PIL import Image

    Image.init()
    formats = [name for name in dict.fromkeys(IMAGE_FORMATS.values()) if name in Image.OPEN]
    try:
        with warnings.catch_warnings():
            # The stricter limit of this package is checked next.
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path, formats=formats) as image:
                return _from_pillow(image)
    except Image.DecompressionBombError:
        raise DataError(
            f"{path.name} is past the limit of {limits.MAX_PIXELS:,} pixels. Make it smaller first."
        ) from None
    except DataError:
        raise
    except (OSError, RuntimeError, SyntaxError, ValueError) as error:
        raise DataError(
            f"{path.name} cannot be read as an image ({error}). Save it again as PNG or JPEG."
        ) from None
