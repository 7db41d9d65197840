"""Panels for data whose rows are pictures."""

from typing import Any

import numpy as np

from pca_widgets.scene.colors import DIVERGING, GREYS
from pca_widgets.scene.expressions import (
    Value,
    choose,
    control,
    head,
    join,
    later,
    pick,
    product,
    stack,
)
from pca_widgets.scene.panels import Box, Gallery
from pca_widgets.text.numbers import percent
from pca_widgets.views.pca.matrices import K, Matrices
from pca_widgets.views.pca.tables import Tables

#: A thumbnail of a row that is not in the tables is made from so many components, as bytes.
_SKETCH, _SKETCH_BYTES = 40, 1_700_000
_SIDE_BY_SIDE = 6


class Pictures:
    """The galleries of one fit."""

    def __init__(self, fit: Matrices, tables: Tables) -> None:
        assert fit.sample.table.image_shape is not None
        self.fit, self.tables, self.shape = fit, tables, (1, *fit.sample.table.image_shape)
        self.ends = (float(fit.sheet_rows.min()), float(fit.sheet_rows.max()))
        self.places = np.searchsorted(fit.sheet, fit.sample.gallery)
        self.captions = tables.data.tags or tables.rows

    def _gallery(self, title: Value, values: Value, **more: Any) -> Gallery:
        more = {"palette": GREYS, "ends": self.ends} | more
        return Gallery(title, values, self.shape, **more)

    def _signed(self, title: Value, values: Value, reach: float | None, **more: Any) -> Gallery:
        ends = None if reach is None else (-reach, reach)
        return self._gallery(title, values, palette=DIVERGING, ends=ends, **more)

    def _some(self, count: int) -> Value:
        """The places of so many sample rows. The picked row stands first."""
        places = self.places[:count].tolist()
        others = {int(one): i for i, one in enumerate(self.fit.sheet_ids) if i not in places}
        return stack(choose(others, control("row"), places[0]), *places[1:])

    def _captioned(self, places: Value) -> dict[str, Value]:
        return {"captions": pick(self.captions, places), "ids": pick(self.fit.sheet_ids, places)}

    def samples(self) -> Gallery:
        """Some rows."""
        some = self._some(24)
        return self._gallery(
            "Each row is a picture", pick(self.fit.data, some), **self._captioned(some)
        )

    def centered(self) -> Box:
        """The mean image, each pixel's variance, and some rows less the mean."""
        fit, some = self.fit, self._some(12)
        variances = fit.result.variances
        top = [
            self._gallery("The mean image", fit.mean),
            self._gallery("Each pixel's variance", variances, ends=(0, variances.max())),
        ]
        reach = 3.0 if fit.result.standardize else self.ends[1] - self.ends[0]
        title = "Less the mean: red is above it, blue below"
        rows = self._signed(title, pick(fit.centered, some), reach, **self._captioned(some))
        return Box("column", [Box("row", top), rows], [2, 3])

    def eigen(self) -> Gallery:
        """The first eigenvectors."""
        count = min(24, self.fit.depth, self.fit.result.rank)
        shares = self.fit.result.variance_ratio[:count]
        captions = [f"{c}: {percent(share)}" for c, share in enumerate(shares, 1)]
        title = "Eigen-images: red adds, blue takes away"
        return self._signed(title, head(self.fit.axes, count), None, captions=captions)

    def _both(self, some: Value) -> tuple[Value, Value]:
        """Some rows, and their reconstructions."""
        fit = self.fit
        rebuilt = product(pick(fit.all_scores, some), fit.axes, fit.k) * fit.scale + fit.mean
        return pick(fit.data, some), rebuilt

    def mosaic(self) -> Gallery:
        """Some rows above their reconstructions, as one panel."""
        some, columns = self._some(_SIDE_BY_SIDE), min(_SIDE_BY_SIDE, len(self.places))
        title = join("Originals, and reconstructions at k = ", K)
        return self._gallery(title, stack(*self._both(some)), columns=columns)

    def rebuilt(self) -> Box:
        """Some rows above their reconstructions and residuals."""
        some = self._some(_SIDE_BY_SIDE)
        original, rebuilt = self._both(some)
        columns, reach = min(_SIDE_BY_SIDE, len(self.places)), self.ends[1] - self.ends[0]
        strips = [
            self._gallery("Original", original, columns=columns, **self._captioned(some)),
            self._gallery(join("Reconstruction, k = ", K), rebuilt, columns=columns),
            self._signed("Residual", original - rebuilt, reach, columns=columns),
        ]
        return Box("column", strips, [1.16, 1, 1])

    def thumbnail(self) -> Value:
        """The picture of the drawn row at place "i"."""
        fit, sample, place = self.fit, self.fit.sample, control("i")
        if sample.complete:
            return later(self._gallery("", pick(fit.data, place)))
        depth = min(_SKETCH, sample.depth(1), max(2, _SKETCH_BYTES // len(sample.drawn)))
        scores = sample.scores(depth)
        unit = np.maximum(np.abs(scores).max(axis=1), 1e-300) / 127
        small = np.rint(scores / unit[:, None]).astype(np.int8)
        row = pick(small, place, axis=1) * (unit * fit.factor) * head(fit.signs, depth)
        sketch = product(row, fit.axes, depth) * fit.scale + fit.mean
        exact = {
            int(at): self._gallery("", pick(fit.data, i))
            for i, at in enumerate(np.searchsorted(sample.drawn, fit.sheet))
            if fit.sheet_ids[i] == fit.state["row"]
        }
        return later(choose(exact, place, self._gallery(f"from {depth} components", sketch)))
