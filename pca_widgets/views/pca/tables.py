"""A fit's matrices as tables, each number with its arithmetic."""

from functools import cached_property
from typing import Any

import numpy as np

from pca_widgets.scene.arrays import FLOAT32_DIGITS, is_slimmed
from pca_widgets.scene.expressions import Value, control, head, join, later, pick, product
from pca_widgets.scene.panels import Grid, Number, Source, Sum, Trace
from pca_widgets.text.numbers import as_typed, fixed, number
from pca_widgets.views.pca.matrices import K, Matrices

I, J = control("i"), control("j")  # noqa: E741 - the traced cell's row and column


def _cell(matrix: Value, spec: Value = ".4g", **more: Any) -> Number:
    return Number(pick(pick(matrix, I), J), spec, **more)


def _of(shown: int, count: int) -> str:
    return f"{count:,}" if shown == count else f"{shown:,} of {count:,}"


class Tables:
    """The tables that more than one stage shows or traces to."""

    def __init__(self, fit: Matrices) -> None:
        self.fit, self.result, self.sample = fit, fit.result, fit.sample
        self.rows = fit.sample.row_names(fit.sheet)
        self.height = _of(len(fit.sheet), fit.n)
        self.width = _of(len(fit.names), fit.p)
        self.divisor = f"{self.result.divisor:,}"
        self.spreads = self.result.std[fit.sample.features]
        # A year less its mean needs more digits than a length does, or the sum would look wrong.
        ratios = np.abs(fit.mean) / np.where(self.spreads > 0, self.spreads, np.inf)
        digits = np.minimum(4 + np.log10(1 + ratios).round(), 15).astype(int)
        #: The format of a number in the traced column's original units.
        self.full = pick([f".{count}g" for count in digits], J)
        #: The first pixels of a picture are often blank, so its tables open at the liveliest.
        self.start = max(0, int(self.spreads.argmax()) - 2) if fit.sample.table.image_shape else 0

    def by_row(self, key: str, title: Value, values: Value, columns: Value, **more: Any) -> Grid:
        """A table with one of the data's rows in each of its own."""
        more.setdefault("shape", f"{self.height} × {self.width}")
        corner = (0, self.start) if columns is self.fit.names else None
        more.setdefault("corner", corner)
        return Grid(key, title, values, self.rows, columns, ids=self.fit.sheet_ids, **more)

    def _formats(self, spreads: Any, digits: int = 3) -> str | list[str]:
        """Decimals to suit each column; the same for all, where their sizes are alike."""
        if self.sample.table.image_shape:
            return fixed(spreads.max(), digits + 1)
        least = spreads[spreads > 0].min(initial=spreads.max())
        if spreads.max() < 30 * least:
            return fixed(np.sqrt(spreads.max() * least), digits)
        return [fixed(spread, digits) for spread in spreads]

    @cached_property
    def data(self) -> Grid:
        """X, as it was typed."""
        fit, labels = self.fit, self.result.labels
        head_rows = fit.sheet_rows[:, self.sample.features]
        formats: str | list[str] = as_typed(head_rows.ravel(), self.spreads.max())
        if not self.sample.table.image_shape:
            formats = [as_typed(*pair) for pair in zip(head_rows.T, self.spreads, strict=True)]
        tags = label = None
        if labels is not None:
            tags = [_tag(one) for one in labels[fit.sheet]]
            exact = ["" if one is None or one != one else str(one) for one in labels[fit.sheet]]
            label = (self.sample.table.label_name or "label", exact)
        return self.by_row(
            "X", "Data X", fit.data, fit.names, format=formats, tags=tags, label=label
        )

    @cached_property
    def stats(self) -> Grid:
        """Each column's mean and spread."""
        fit, result = self.fit, self.result
        divisor = result.scale_divisor if result.standardize else result.divisor
        name, column = pick(fit.names, J), pick(fit.data, J, axis=1)
        offsets = column - pick(fit.mean, J)
        values = np.stack([fit.mean, self.spreads])
        mean = ["mean of ", name, " = (", Sum([column], fit.n, self.full), f") / {fit.n:,} = "]
        spread = [
            "spread of ",
            name,
            " = √((",
            Sum([offsets, offsets], fit.n),
            f") / {divisor:,}) = ",
        ]
        line = pick([[*mean, _cell(values, self.full)], [*spread, _cell(values)]], I)
        return Grid(
            "stats", "Mean and spread (standard deviation)", values, ["mean", "spread"], fit.names,
            format=self._formats(self.spreads), shape="", corner=(0, self.start),
            trace=later(Trace([line], [Source(self.data, column=J)])),
        )  # fmt: skip

    @cached_property
    def centered(self) -> Grid:
        """Z."""
        fit, scaled = self.fit, self.result.standardize
        difference = [_cell(fit.data, self.full), " − ", Number(pick(fit.mean, J), self.full, True)]
        rule, sources = "value − mean", [Source(self.data, I, J), Source(self.stats, 0, J)]
        if scaled:
            rule, difference = (
                f"({rule}) / spread",
                ["(", *difference, ") / ", Number(pick(fit.scale, J))],
            )
            sources.append(Source(self.stats, 1, J))
        lines = [[self._where(), f": {rule}"], [*difference, " = ", _cell(fit.centered)]]
        return self.by_row(
            "Z", "Standardized Z" if scaled else "Centered Z", fit.centered, fit.names,
            format=".2f" if scaled else self._formats(self.spreads),
            trace=later(Trace(lines, sources)),
        )  # fmt: skip

    def _where(self, columns: Value = None) -> Value:
        return join(pick(self.rows, I), ", ", pick(columns or self.fit.names, J))

    @cached_property
    def covariance(self) -> Grid:
        """C, shaded as a heat map."""
        fit, names = self.fit, self.fit.block_names
        places = np.searchsorted(self.sample.features, self.sample.block)
        a, b = pick(places, I), pick(places, J)
        digits = FLOAT32_DIGITS if is_slimmed(fit.covariance.size) else None
        terms = Sum([pick(fit.centered, a, axis=1), pick(fit.centered, b, axis=1)], fit.n)
        lines = [
            [
                join(
                    pick(names, I),
                    " with ",
                    pick(names, J),
                    ": multiply the two columns of Z row by row, add up, and divide",
                )
            ],
            ["(", terms, f") / {self.divisor} = ", _cell(fit.sent_covariance, digits=digits)],
        ]
        sources = [Source(self.centered, column=a), Source(self.centered, column=b)]
        side, variances = _of(len(names), fit.p), np.diag(fit.covariance)
        even = variances.max() <= 100 * variances[variances > 0].min(initial=np.inf)
        return Grid(
            "C", "Covariance C", fit.sent_covariance, names, names, shape=f"{side} × {side}",
            format=fixed(variances.max(), 4) if even or len(names) > 30 else ".4g",
            corner=[self.start * (len(names) == fit.p)] * 2, heat=variances.max(),
            digits=digits,
            trace=later(Trace(lines, sources)),
        )  # fmt: skip

    def _eigen_trace(self, row: Value | None) -> Value:
        """C v = λ v for the component in column J: as vectors, and one row as a sum."""
        fit = self.fit
        value, vector = pick(self.result.eigenvalues, J), pick(fit.axes, J)
        right = ["λ v = ", Number(value), " × ", Number(vector), " = ", Number(vector * value)]
        if len(fit.block_names) < fit.p:
            return later(Trace([["C v = λ v, and C is too large to show."], right], []))
        row = 0 if row is None else row
        left = product(vector, fit.sent_covariance, fit.p)
        terms = Sum([pick(fit.sent_covariance, row), vector], fit.p)
        lines = [
            ["C only stretches ", pick(fit.components, J), ": C v = ", Number(left)],
            right,
            ["Row ", pick(fit.names, row), " of C v: ", terms, " = ", Number(pick(left, row))],
        ]
        own = [Source(self._vectors(), column=J), Source(self._values(), 0, J)]
        return later(Trace(lines, [Source(self.covariance, row=row), *own]))

    def _values(self, trace: Value = None) -> Grid:
        values, names = self.result.eigenvalues[None, : self.fit.depth], self.sent_names
        shape = _of(self.fit.depth, self.fit.m)
        return Grid("L", "Eigenvalues λ", values, ["λ"], names, shape=shape, trace=trace)

    def _vectors(self, trace: Value = None) -> Grid:
        fit = self.fit
        return Grid(
            "V", "Eigenvectors V, in columns", fit.vectors, fit.names, self.sent_names,
            format=".3f", shape=f"{self.width} × {_of(fit.depth, fit.m)}", flips="columns",
            heat=1, corner=(self.start, 0), trace=trace, digits=fit.digits,
        )  # fmt: skip

    @cached_property
    def sent_names(self) -> list[str]:
        """The names of the axes that are sent."""
        return self.fit.components[: self.fit.depth]

    @cached_property
    def eigenvalues(self) -> Grid:
        """λ."""
        return self._values(self._eigen_trace(None))

    @cached_property
    def eigenvectors(self) -> Grid:
        """V."""
        return self._vectors(self._eigen_trace(I))

    @cached_property
    def weights(self) -> Grid:
        """W."""
        fit = self.fit
        return Grid(
            "W", "Components W", head(fit.axes, fit.k), fit.kept_names, fit.names, format=".3f",
            shape=join(K, f" × {self.width}"), flips="rows", heat=1, corner=(0, self.start),
            digits=fit.digits,
        )  # fmt: skip

    @cached_property
    def scores(self) -> Grid:
        """T."""
        fit = self.fit
        terms = Sum([pick(fit.centered, I), pick(fit.axes, J)], fit.p)
        lines = [
            [self._where(fit.components), ": its row of Z times a row of W"],
            [terms, " = ", _cell(fit.all_scores, digits=fit.digits)],
        ]
        trace = Trace(lines, [Source(self.centered, row=I), Source(self.weights, row=J)])
        return self.by_row(
            "T", "Scores T", head(fit.all_scores, fit.k, axis=1), fit.kept_names,
            format=self._formats(fit.roots), shape=join(f"{self.height} × ", K), trace=later(trace),
            digits=fit.digits,
        )  # fmt: skip

    @cached_property
    def _rebuilt_digits(self) -> dict[str, Any]:
        """Rounding in the axes costs digits of a row's distance from the mean, not of its value."""
        if self.fit.digits is None:
            return {}
        reach = np.abs(self.fit.sheet_rows[:, self.sample.features] - self.fit.mean).max(axis=0)
        return {"digits": self.fit.digits, "reach": np.maximum(reach, self.spreads)}

    def _rebuilt_cell(self, matrix: Value, spec: Value, *, operand: bool = False) -> Number:
        reach = pick(self._rebuilt_digits.get("reach"), J)
        return _cell(matrix, spec, operand=operand, digits=self.fit.digits, reach=reach)

    @cached_property
    def reconstruction(self) -> Grid:
        """X̂."""
        fit, scaled = self.fit, self.result.standardize
        terms = Sum([pick(fit.all_scores, I), pick(fit.vectors, J)], K, digits=fit.digits)
        spread = [Number(pick(fit.scale, J)), " × "] if scaled else []
        lines = [
            [self._where(), f": mean + {'spread × ' * scaled}(its scores times a column of W)"],
            [
                Number(pick(fit.mean, J), self.full),
                " + ",
                *spread,
                "(",
                terms,
                ") = ",
                self._rebuilt_cell(fit.reconstruction, self.full),
            ],
        ]
        sources = [
            Source(self.scores, row=I),
            Source(self.weights, column=J),
            Source(self.stats, None if scaled else 0, J),
        ]
        return self.by_row(
            "Xhat", "Reconstruction", fit.reconstruction, fit.names,
            format=self._formats(self.spreads), tags=self.data.tags, **self._rebuilt_digits,
            label=self.data.label, trace=later(Trace(lines, sources)),
        )  # fmt: skip

    @cached_property
    def residual(self) -> Grid:
        """X − X̂."""
        fit = self.fit
        values = fit.data - fit.reconstruction
        lines = [
            [self._where(), ": data − reconstruction"],
            [
                _cell(fit.data, self.full),
                " − ",
                self._rebuilt_cell(fit.reconstruction, self.full, operand=True),
                " = ",
                self._rebuilt_cell(values, ".4g"),
            ],
        ]
        trace = Trace(lines, [Source(self.data, I, J), Source(self.reconstruction, I, J)])
        formats = self._formats(self.spreads)
        return self.by_row(
            "R",
            "Residual",
            values,
            fit.names,
            format=formats,
            tags=self.data.tags,
            label=self.data.label,
            trace=later(trace),
            **self._rebuilt_digits,
        )


def _tag(label: Any) -> str:
    if label is None or label != label:
        return "missing"
    return number(float(label)) if isinstance(label, float | np.floating) else str(label)
