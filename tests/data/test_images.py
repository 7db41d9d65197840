import zlib

import imagecodecs
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from pca_widgets.data import limits
from pca_widgets.data.images import as_matrix

RGB = np.random.default_rng(0).integers(0, 256, (20, 30, 3), dtype=np.uint8)
GREY = RGB[..., 0]
PLANES = RGB.transpose(2, 0, 1)


@pytest.mark.parametrize(
    ("pixels", "name", "expected", "white"),
    [
        (RGB, "a.PNG", PLANES, 255),
        (RGB, "a.bmp", PLANES, 255),
        (GREY, "a.png", GREY, 255),
        (GREY > 99, "a.png", (GREY > 99) * 255, 255),
        (GREY * np.uint16(257), "a.png", GREY * 257.0, 65535),
        (GREY * np.uint16(257), "a.tif", GREY * 257.0, 65535),
        (GREY / np.float32(256), "a.tiff", GREY / 256, 1),
        (np.dstack([RGB, np.full_like(GREY, 255)]), "a.png", PLANES, 255),
    ],
)
def test_files(tmp_path, pixels, name, expected, white):
    Image.fromarray(pixels).save(tmp_path / name)
    matrix = as_matrix(tmp_path / name)
    assert_array_equal(matrix.values, expected)
    assert (matrix.is_image, matrix.white, matrix.notes) == (True, white, ())


def test_a_palette_gives_colours_and_transparency_gives_white(tmp_path):
    image = Image.new("P", (2, 1))
    image.putpalette([10, 20, 30, 1, 2, 3])
    image.putpixel((1, 0), 1)
    image.save(tmp_path / "a.png", transparency=1)
    matrix = as_matrix(tmp_path / "a.png")
    assert matrix.values[:, 0].T.tolist() == [[10, 20, 30], [255, 255, 255]]
    assert "over white" in matrix.notes[0]


def test_a_phone_photo_is_turned_upright(tmp_path):
    pixels = np.zeros((16, 32), np.uint8)
    pixels[:, :16] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # The stored picture's left side is the top.
    Image.fromarray(pixels).save(tmp_path / "a.jpg", exif=exif)
    assert_allclose(as_matrix(tmp_path / "a.jpg").values, np.rot90(pixels, -1), atol=2)


def test_arrays():
    assert (as_matrix(RGB / 255).white, as_matrix(RGB.astype(float)).white) == (1, 255)
    assert as_matrix(GREY).is_image
    assert not as_matrix(GREY - 100.0).is_image
    assert not as_matrix([[1, 2], [3, 4]]).is_image
    assert as_matrix([[[0, 0, 0, 0.25]]]).values.ravel().tolist() == [0.75] * 3
    values = np.ones((2, 2))
    assert not np.shares_memory(as_matrix(values).values, values)


def test_tables_and_files_of_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\n3,4\n")
    np.save(tmp_path / "a.npy", RGB)
    assert as_matrix(tmp_path / "a.csv").values.tolist() == [[1, 2], [3, 4]]
    assert as_matrix(pd.DataFrame({"a": [1, 3], "b": [2, 4]})).values.tolist() == [[1, 2], [3, 4]]
    assert_array_equal(as_matrix(tmp_path / "a.npy").values, PLANES)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2], "shape"),
        ([[]], "shape"),
        ([[1, 2], [3]], "Row 2"),
        ([[1, 2], [3, "x"]], "'x'"),
        ([[1, 2], [3, None]], "row 2, column 2 is missing"),
        ([[1, np.inf]], "row 1, column 2 is infinite"),
        ([[1j]], "complex"),
        (PLANES, "height, width, 3"),
        (np.broadcast_to(0, (9000, 9000)), "limit"),
        ("absent.png", "no file"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(ValueError, match=message):
        as_matrix(data)


def test_a_damaged_or_oversized_file(tmp_path, monkeypatch):
    path = tmp_path / "a.png"
    Image.fromarray(RGB).save(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ValueError, match=r"a\.png cannot be read"):
        as_matrix(path)
    # The pixels are gone, so this refusal can only come from the header.
    monkeypatch.setattr(limits, "MAX_PIXELS", 599)
    with pytest.raises(ValueError, match="20 x 30, and the limit"):
        as_matrix(path)


@pytest.mark.parametrize(("suffix", "channels"), [("png", 3), ("png", 2), ("png", 4), ("tif", 3)])
def test_sixteen_bit_colour_keeps_its_digits(tmp_path, suffix, channels):
    pixels = np.random.default_rng(0).integers(0, 2**16, (5, 7, channels), dtype=np.uint16)
    pixels[..., 1 if channels == 2 else slice(3, None)] = 2**16 - 1
    imagecodecs.imwrite(path := tmp_path / f"deep.{suffix}", pixels)
    expected = pixels[..., 0] if channels == 2 else np.moveaxis(pixels[..., :3], 2, 0)
    with Image.open(path) as image:
        for matrix in (as_matrix(path), as_matrix(image)):
            assert matrix.white == 2**16 - 1
            assert (matrix.values == expected).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_sixteen_bit_colour_is_turned_as_eight_bit_colour_is(tmp_path, orientation):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(tmp_path / "8.png", exif=exif)
    chunk, deep = b"eXIf" + exif.tobytes()[6:], imagecodecs.png_encode(pixels * np.uint16(257))
    tagged = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    (tmp_path / "16.png").write_bytes(deep[:33] + tagged + deep[33:])
    assert (
        as_matrix(tmp_path / "16.png").values == as_matrix(tmp_path / "8.png").values * 257
    ).all()
