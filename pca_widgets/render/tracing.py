"""A PNG as SVG paths, which a page may show even where it may load no image."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_COLORS = 64
#: A run takes about six bytes. A picture that has more than this is shrunk.
_MOST_RUNS = 120_000


def traced(png: bytes, attributes: str = "") -> str:
    """Redraw a picture as one stroke for each run of equal pixels in a row.

    Parameters
    ----------
    png
        The picture's file.
    attributes
        Markup to add to the ``svg`` tag.

    Returns
    -------
    str
        An ``svg`` element of the picture's size, with no style and no link in it.
    """
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    small = picture
    while True:
        indexed = small.quantize(_COLORS, Image.Quantize.FASTOCTREE)
        pixels = np.asarray(indexed, dtype=np.int16)
        rows, starts = np.nonzero(np.diff(pixels, prepend=-1))
        if len(rows) <= _MOST_RUNS:
            break
        small = picture.resize((small.width * 4 // 5, small.height * 4 // 5))
    lengths = np.diff(rows * small.width + starts, append=pixels.size)
    colors, palette = pixels[rows, starts], bytes(indexed.getpalette() or [])
    paths = "".join(
        f'<path stroke="#{palette[3 * color : 3 * color + 3].hex()}" '
        f'd="{_strokes(*(part[colors == color] for part in (starts, rows, lengths)))}"/>'
        for color in np.unique(colors)
    )
    return (
        f'<svg {attributes} width="{picture.width}" height="{picture.height}" '
        f'viewBox="0 -.5 {small.width} {small.height}" shape-rendering="crispEdges">{paths}</svg>'
    )


def _strokes(starts: NDArray[np.intp], rows: NDArray[np.intp], lengths: NDArray[np.intp]) -> str:
    """Path data. Each move is from the end of the last stroke, which keeps the numbers short."""
    across = starts - np.append(0, (starts + lengths)[:-1])
    steps = np.column_stack([across, np.diff(rows, prepend=0), lengths])
    return "m%d %dh%d" * len(steps) % tuple(steps.ravel().tolist())
