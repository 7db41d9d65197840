"""What `SVDWidget` shows: a small matrix written out, or anything larger as pictures."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_widgets.codegen.svd import svd_steps
from pca_widgets.core.svd import SVDResult, opening_terms
from pca_widgets.scene.arrays import lossless, slim
from pca_widgets.scene.colors import DIVERGING, GREYS
from pca_widgets.scene.controls import Slider
from pca_widgets.scene.expressions import Numbers, Text, Vector
from pca_widgets.scene.marks import Bars, Line, Rule
from pca_widgets.scene.operations import join, pick, product, take, told, when, within
from pca_widgets.scene.panels import Axis, Box, Chart, Gallery, Page, Scene, formula
from pca_widgets.text.numbers import number, percent
from pca_widgets.text.phrases import counted
from pca_widgets.views.pieces import count_axis, dot_at, slider_end
from pca_widgets.views.svd.geometry import Geometry, with_geometry
from pca_widgets.views.svd.tables import K, written_out

#: A matrix is written out if its shorter side and its size are within these.
_LONGEST_WRITTEN, _MOST_WRITTEN = 15, 5000
#: The longest side of a picture in the browser, and the most ranks that are sent unasked.
_LONGEST_SHOWN = 720
_RANKS_SENT = 480
#: No picture is drawn wider than this many pixels.
_PANEL_WIDTH = 400
#: The height of all but the panels: the slider, the sentence and the formula.
_FRAME = 205
_CHANNELS = [
    ("red", "#d55e00", "solid"),
    ("green", "#009e73", "dashed"),
    ("blue", "#0f7fc4", "dotted"),
]
_FORMULA = (
    r"A_k = \sum_{i=1}^{k} \sigma_i u_i v_i^{\top} \qquad"
    r"\Vert A - A_k \Vert^2 = \sum_{i>k} \sigma_i^2"
)


def first_rank(result: SVDResult) -> int:
    """A rank at which the approximation is recognisable and plainly not the original.

    A 2 × 2 matrix opens whole, since at rank 1 its ellipse is only a line.
    """
    if result.matrix.values.shape == (2, 2):
        return 2
    return int(np.clip(result.n_terms // 20, 1, 20))


class SVDView:
    """The panels of an SVD, with at least ``rank`` ranks; ``whole`` keeps every pixel."""

    def __init__(self, result: SVDResult, rank: int, *, whole: bool = False) -> None:
        self.result, self.matrix = result, result.matrix
        self.height, self.width = self.matrix.values.shape[-2:]
        self.channels = self.matrix.values.size // (self.height * self.width)
        self.m = min(self.height, self.width)
        self.terms = opening_terms(result, rank)
        self.found = self.terms.count
        self.depth = min(self.found, -(-rank // _RANKS_SENT) * _RANKS_SENT)
        self.ranks = np.arange(1, self.found + 1)
        #: The rank, for what is sent of every term that has been found.
        self.at_hand = K if self.found == self.m else within(K, self.found)
        self.size = (self.height, self.width)
        if not whole and max(self.size) > _LONGEST_SHOWN:
            h, w = (max(1, round(side * _LONGEST_SHOWN / max(self.size))) for side in self.size)
            self.size = (h, w)
        #: A large residual or layer is drawn from every second pixel, so the slider stays quick.
        self.step = 1 if whole or max(self.size) <= _PANEL_WIDTH else 2
        #: Each rank's share of the numbers in the matrix: u, σ and v for each layer.
        self.stored = self.ranks * (self.height + self.width + 1) / (self.height * self.width)
        #: The same in bytes, with the layers in float32.
        self.in_bytes = self.stored * 4 / self._pixel_bytes()
        self.relative = self.terms.errors[1:] / (self.terms.errors[0] or 1)

    def _pixel_bytes(self) -> int:
        """1 or 2 for an image of 8 or 16 bits, also if it was scaled to 0..1; else float32's 4."""
        rows = self.matrix.values.reshape(-1, self.width)
        rows = rows[:: len(rows) // 256 + 1]  # These are enough to tell.
        for size, top in [(1, 255), (2, 65535)] if self.matrix.is_image else []:
            levels = rows * (top if self.matrix.white == 1 else 1)
            if self.matrix.white <= top and np.abs(levels - levels.round()).max() < 0.01:
                return size
        return 4

    def spectrum(self) -> Chart:
        """The singular values: bars for a small matrix, else curves on a log axis."""
        values = np.atleast_2d(self.terms.values)
        top = float(values.max()) or 1
        x = count_axis("i", self.found)
        if self.m <= _LONGEST_WRITTEN and self.channels == 1:
            bars = Bars(values[0], kept=K, format=".3g")
            return Chart("Singular values", x, Axis("σᵢ", (0, top * 1.15)), [bars], sets="rank")
        floor = values[values > 0].min(initial=top) / 2
        styles = _CHANNELS if self.channels == 3 else [(None, "accent", "solid")]
        lines = [
            Line(self.ranks, np.maximum(row, floor / 100), color=color, name=name, dash=dash)
            for row, (name, color, dash) in zip(values, styles, strict=False)
        ]
        y = Axis("σᵢ (log scale)", (floor, top * 2), scale="log")
        part = f", the first {self.found} of {self.m:,}" * (self.found < self.m)
        return Chart(f"Singular values{part}", x, y, [*lines, Rule(x=K, color="ink")], sets="rank")

    def error(self) -> Chart:
        """The relative error and what is stored, against the rank."""

        def cost(shares: NDArray[Any], name: str, color: str, dash: str) -> Line:
            end = max((shares < 1).sum() + 1, 2)
            return Line(self.ranks[:end], shares[:end], color=color, dash=dash, name=name)

        marks = [
            Line(self.ranks, self.relative, name="error"),
            cost(self.stored, "numbers", "second", "dashed"),
            cost(self.in_bytes, "bytes", "third", "dotted") if self.matrix.is_image else None,
            Rule(x=K, color="ink"),
            dot_at(K, self.relative, 4, "accent"),
        ]
        y = Axis("of the original", (0, 1), scale="percent")
        return Chart("Error and storage", count_axis("rank k", self.found), y, marks, sets="rank")

    @cached_property
    def _factors(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """UΣ and Vᵀ at the size shown. Shrinking is linear, so they make the shrunk A_k exactly."""
        u, values, vt = self.result.factors(self.depth)
        left = _shrunk(u * values[..., None, :], self.size[0], self.depth)
        return slim(left), slim(_shrunk(vt, self.depth, self.size[1]))

    def _picture(
        self, title: Text, values: Numbers, reach: Numbers | None = None, step: int = 1
    ) -> Gallery:
        """Values in the units of the matrix or, given their ``reach``, on both sides of zero."""
        if reach is None and not self.matrix.is_image:
            reach = float(np.abs(self.matrix.values).max()) or 1
        ends: Vector = (0, self.matrix.white) if reach is None else (-1 * reach, reach)
        palette = GREYS if self.matrix.is_image else DIVERGING
        shape = (self.channels, *(-(-side // step) for side in self.size))
        return Gallery(title, values, shape, palette=palette, ends=ends)

    @cached_property
    def _original(self) -> NDArray[Any]:
        values = _shrunk(self.matrix.values, *self.size)
        exact = lossless(values)
        return slim(values) if exact is None else exact

    def original(self) -> Gallery:
        """The matrix itself."""
        return self._picture(f"Original A, {self.height:,} × {self.width:,}", self._original)

    def approximation(self) -> Gallery:
        """The sum of the first k layers."""
        near = product(*self._factors, within(K, self.depth))
        return self._picture(join("Rank-", K, " approximation"), near)

    def _sparser(self, planes: Numbers, *axes: int) -> Numbers:
        """Every `step`-th row (axis 0) or column (axis 1) of each plane."""
        for axis in axes if self.step > 1 else ():
            places = np.arange(0, self.size[axis], self.step)
            planes = take(planes, places, axis + (self.channels > 1))
        return planes

    @cached_property
    def _sparse_factors(self) -> tuple[Numbers, Numbers]:
        return self._sparser(self._factors[0], 0), self._sparser(self._factors[1], 1)

    def residual(self) -> Gallery:
        """What the approximation leaves out, on a scale that does not change with k."""
        reach = self.matrix.white / 2 if self.matrix.is_image else None
        title = "Residual (grey is 0)" if self.matrix.is_image else "Residual"
        near = product(*self._sparse_factors, within(K, self.depth))
        return self._picture(title, self._sparser(self._original, 0, 1) - near, reach, self.step)

    def layer(self) -> Gallery:
        """The k-th layer by itself, stretched so that it can be seen."""
        left, right = self._factors
        peaks = np.abs(left).max(axis=-2) * np.abs(right).max(axis=-1)
        reach = pick(np.atleast_2d(peaks).max(axis=0) * 0.7, K - 1)
        layer = product(*self._sparse_factors, within(K, self.depth), K - 1)
        return self._picture(join("Layer ", K, " alone, stretched"), layer, reach, self.step)

    def geometry(self) -> Chart:
        """What a 2 × 2 matrix, at the rank, makes of the unit circle."""
        if self.matrix.values.shape != (2, 2):
            size = f"{self.height:,} × {self.width:,}"
            raise ValueError(f"The geometry plot needs a 2 × 2 matrix; this one is {size}.")
        return Geometry(self.result).chart(3, K)

    def pictures(self) -> Box:
        """The body for an image or a large matrix."""
        top = Box("row", [self.original(), self.approximation(), self.residual()])
        return Box("column", [top, Box("row", [self.layer(), self.spectrum(), self.error()])])

    def sentences(self) -> list[str]:
        """What each rank keeps, loses and costs."""
        rank = self.terms.rank if self.terms.knows_rank else self.m
        numbers = self.height * self.width * self.channels
        what = "image" if self.matrix.is_image else f"{self.height} × {self.width} matrix"
        obvious = self.matrix.is_image and rank == self.m
        opening = "" if obvious or not self.terms.knows_rank else f"This {what} has rank {rank}. "
        every = np.arange(1, self.m + 1)
        last, last_in_bytes = (
            int((every * shares[0] < 1 - 1e-12).sum()) for shares in (self.stored, self.in_bytes)
        )
        saving = f"Beyond rank {last} that saves nothing"
        if not last:
            saving = "At this size no rank saves anything"
        elif last_in_bytes < last:
            saving += f"; in bytes, beyond rank {last_in_bytes}"
        bits = round(32 * self.stored[0] / self.in_bytes[0])
        lines = []
        for k in range(1, self.found + 1):
            error = f"{number(self.terms.errors[k])}, {percent(self.relative[k - 1])} of its norm"
            outcome = "reproduces it exactly" if k >= rank else f"leaves an error of {error}"
            stored = k * (self.height + self.width + 1) * self.channels
            share, in_bytes = (number(one[k - 1], ".0%") for one in (self.stored, self.in_bytes))
            cost = f"{stored:,} numbers, {share} of the original's {numbers:,}"
            if self.matrix.is_image:
                cost += f". As float32 they take {in_bytes} of the bytes of its {bits}-bit pixels"
            lines.append(f"{opening}Rank {k} {outcome}, and stores {cost}. {saving}.")
        return lines


def _shrunk(planes: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    """Each plane averaged down to this size."""
    if planes.shape[-2:] == (height, width):
        return planes
    down, across = (
        np.linspace(0, side, size + 1).round().astype(np.intp)
        for side, size in zip(planes.shape[-2:], (height, width), strict=True)
    )
    # Down the rows, reduceat is ten times as slow as this loop.
    bands = [planes[..., start:stop, :].sum(axis=-2, dtype=float) for start, stop in pairwise(down)]
    sums = np.add.reduceat(np.stack(bands, axis=-2), across[:-1], axis=-1)
    return np.asarray(sums / np.outer(np.diff(down), np.diff(across)))


def svd_scene(result: SVDResult, rank: int) -> Scene:
    """The scene of `SVDWidget`."""
    view = SVDView(result, rank)
    few = view.m <= _LONGEST_WRITTEN and view.height * view.width <= _MOST_WRITTEN
    small = few and not result.matrix.is_image
    part = []
    if small:
        part.append("Click a number to see its arithmetic.")
        part.append("Where Python runs, click an entry of A to type a new one.")
    elif view.size != (view.height, view.width):
        part.append(
            f"It is shrunk to {view.size[0]} × {view.size[1]} for display; the decomposition and "
            f"the figures are of all {counted(view.height * view.width, 'pixel')}."
        )
    readouts = [f"{k} of {view.m}, error {percent(one)}" for k, one in enumerate(view.relative, 1)]
    body, height = (
        written_out(result, view.spectrum()) if small else (view.pictures(), 680 - _FRAME)
    )
    page = Page(
        body,
        sentence=pick(view.sentences(), view.at_hand - 1),
        formula=formula(_FORMULA),
        code=svd_steps(result),
        hint=join(told(result.notes), " ", " ".join(part)),
    )
    readout = when(view.found >= K, pick(readouts, K - 1), join(K, f" of {view.m}"))
    slider = Slider(
        "rank", "Rank", 1, slider_end(view.found, view.m), readout=readout, sent=view.depth
    )
    scene = Scene("Low-rank approximation", page, controls=[slider], height=_FRAME + height)
    plane = small and view.size == (2, 2)
    return with_geometry(scene, page, result, view.spectrum()) if plane else scene
