"""A traced picture, painted again from its paths."""

import io
import re
from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from pca_widgets.render.tracing import traced

COLORS = np.array([[255, 255, 255], [0, 0, 0], [0, 114, 178], [230, 159, 0]], np.uint8)


def trace(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return traced(file.getvalue())


@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(0, 3)))
def test_a_picture_of_few_colours_keeps_every_pixel(codes):
    painted = np.full((*codes.shape, 3), -1)
    for path in ElementTree.fromstring(trace(COLORS[codes])):
        x = y = 0
        for stroke in re.findall(r"m(\S+) (\d+)h(\d+)", path.get("d")):
            across, down, length = map(int, stroke)
            x, y = x + across + length, y + down
            painted[y, x - length : x] = list(bytes.fromhex(path.get("stroke")[1:]))
    np.testing.assert_array_equal(painted, COLORS[codes])


def test_noise_is_shrunk_to_under_a_megabyte_and_shown_at_its_own_size():
    svg = trace(np.random.default_rng(0).integers(0, 256, (600, 900, 3), np.uint8))
    assert len(svg) < 1_000_000
    assert 'width="900" height="600"' in svg
