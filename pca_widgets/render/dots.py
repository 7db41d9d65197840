"""The order in which points are painted, and very many of them as one picture."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from numpy.typing import NDArray

#: The golden ratio, less 1.
_STEP = 0.6180339887498949
#: A dot's width in points; past so many points, it is one pixel.
_WIDTH, _MOST_WIDE = 1.4, 150_000


def mixed(count: int) -> NDArray[np.intp]:
    """The order of painting, the same each time, in which no group lies over another.

    Steps of the golden ratio spread any stretch of rows evenly from bottom to top.

    Parameters
    ----------
    count : int

    Returns
    -------
    array of shape (count,)
        The rows, from the lowest to the topmost.
    """
    return np.argsort(np.arange(count) * _STEP % 1)


class Dots(Artist):
    """Points as one picture at the file's resolution, which is far quicker than a path for each.

    Parameters
    ----------
    points : array of shape (n, 2)
        From the lowest to the topmost.
    inks : array of shape (n, 4)
        Red, green, blue and alpha, from 0 to 1.
    """

    zorder = 2

    def __init__(self, points: NDArray[Any], inks: NDArray[Any]) -> None:
        super().__init__()
        self._points = points
        # Ink 0 is for a pixel with no point.
        self._inks = np.vstack([np.zeros((1, 4), np.uint8), (inks * 255).round().astype(np.uint8)])
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        """Give each pixel of the axes the ink of the topmost dot that covers it."""
        assert self.axes is not None
        room, zoom = self.axes.bbox, renderer.get_image_magnification()
        size = np.maximum(np.multiply(room.size, zoom), 1).astype(int)
        at = (self.axes.transData.transform(self._points) - room.p0) * zoom
        inside = np.flatnonzero(((at >= 0) & (at < size)).all(axis=1))
        centers = np.zeros(size[::-1], np.int32)
        centers[at[inside, 1].astype(int), at[inside, 0].astype(int)] = inside + 1
        point = float(np.asarray(renderer.points_to_pixels(zoom)))
        side = max(1, round(_WIDTH * point)) if len(at) <= _MOST_WIDE else 1
        padded, top = np.pad(centers, side // 2), np.zeros_like(centers)
        for i, j in np.ndindex(side, side):
            if np.hypot(i - (side - 1) / 2, j - (side - 1) / 2) <= side / 2:
                np.maximum(top, padded[i : i + size[1], j : j + size[0]], out=top)
        style = renderer.new_gc()
        renderer.draw_image(style, room.x0, room.y0, self._inks[top])
        style.restore()
