"""Turning the kept components so that each feature loads on few of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pca_widgets.core.pca.fields import Fields
from pca_widgets.core.pca.frames import row_labels
from pca_widgets.core.pca.statistics import inverse
from pca_widgets.errors import DataError
from pca_widgets.linalg.blocks import read_only
from pca_widgets.linalg.eigen import Floats

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("varimax", "promax")
SMALL_LOADING = 0.3
"""A table dims a loading below this share of its feature's standard deviation."""
_POWER = 4
_MOST_ROUNDS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Rotation:
    """Rotated components, by falling variance, each with loadings that sum to a positive number.

    Attributes
    ----------
    method : {"varimax", "promax"}
    loadings : array of shape (p, k)
        After promax this is the pattern matrix: each feature's weights on the components.
    variance : array of shape (k,)
        What each component accounts for. They add up to the kept eigenvalues.
    component_correlations : array of shape (k, k)
    matrix : array of shape (k, k)
        ``loadings`` is ``result.loadings @ matrix``.
    result : PCAResult
        The fit that was rotated.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> result = pw.fit_pca(pw.datasets.iris(), n_components=2, standardize=True, ddof=1)
    >>> result.rotate("varimax").variance.round(2)
    array([2.7 , 1.13])
    """

    method: str
    loadings: Floats
    variance: Floats
    component_correlations: Floats
    matrix: Floats
    result: Fields

    @property
    def names(self) -> list[str]:
        """The k components' names: RC1, RC2 and so on."""
        return [f"RC{c + 1}" for c in range(len(self.variance))]

    @cached_property
    def score_matrix(self) -> Floats:
        """(k, k) What takes the fit's scores, also those of new rows, to rotated `scores`."""
        deviations = np.linalg.norm(self.result.loadings, axis=0)
        return read_only(np.linalg.inv(self.matrix).T / deviations[:, None])

    @cached_property
    def scores(self) -> Floats:
        """(n, k) The rows on the rotated components, each with variance 1, as in R's psych."""
        scores: Floats = self.result.scores @ self.score_matrix
        return scores if self.result.lazy else read_only(scores)

    @cached_property
    def order(self) -> list[int]:
        """The p features' positions, by the component that each loads on most and then by size."""
        sizes = np.abs(self.loadings)
        order: list[int] = np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1))).tolist()
        return order

    def transform(self, data: Any) -> Floats:
        """Score new rows on the rotated components, after the fit's own ``transform``.

        Parameters
        ----------
        data : table of shape (rows, p)

        Returns
        -------
        array of shape (rows, k)
        """
        scores: Floats = cast(Any, self.result).transform(data) @ self.score_matrix
        return scores

    def frame(self, name: str = "loadings", *, sort: bool = False) -> "pd.DataFrame":  # noqa: UP037
        """A field with its row and column names.

        Parameters
        ----------
        name : {"loadings", "scores", "variance", "component_correlations"}
        sort : bool, default False
            Whether to list the loadings in `order`, so that each component's features are together.

        Returns
        -------
        DataFrame of the field's shape
        """
        import pandas as pd

        if name == "loadings":
            frame = pd.DataFrame(self.loadings, self.result.feature_names, self.names)
            return frame.iloc[self.order] if sort else frame
        if name == "scores":
            return pd.DataFrame(np.array(self.scores), row_labels(self.result), self.names)
        if name == "variance":
            return pd.DataFrame({name: self.variance}, self.names)
        if name == "component_correlations":
            return pd.DataFrame(self.component_correlations, self.names, self.names)
        raise ValueError(
            f"There is no frame of {name!r}; choose from loadings, scores, variance, "
            "component_correlations."
        )

    def __repr__(self) -> str:
        p, k = self.loadings.shape
        return f"Rotation({self.method}, {p:,} features x {k:,} components)"


def check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"The rotation's method must be 'varimax' or 'promax', not {method!r}.")


def rotate(result: Fields, method: str) -> Rotation:
    """Rotate the kept components, as R's ``varimax`` and ``promax`` do."""
    check_method(method)
    loadings = result.loadings
    if not (used := loadings.any(axis=0)).all():
        raise DataError(
            f"Only {used.sum():,} of the {len(used):,} kept components have any variance, and the "
            f"others cannot be rotated. Keep fewer, as in with_components({used.sum()})."
        )
    matrix, correlations = _varimax(loadings), np.eye(len(used))
    if method == "promax":
        matrix = matrix @ _promax(loadings @ matrix)
        back = np.linalg.inv(matrix)
        correlations = back @ back.T
    turned = loadings @ matrix
    variance = np.vecdot(correlations, turned.T @ turned)
    order = np.argsort(-variance, kind="stable")
    arrange = (np.eye(len(order)) * np.where(turned.sum(axis=0) < 0, -1, 1))[:, order]
    return Rotation(
        method,
        read_only(turned @ arrange),
        read_only(variance[order]),
        read_only(arrange.T @ correlations @ arrange),
        read_only(matrix @ arrange),
        result,
    )


def _varimax(loadings: Floats) -> Floats:
    """The orthogonal matrix (k, k) that spreads the squares in each column the most."""
    # Kaiser's normalization: each feature has the same say, however much of it is explained.
    lengths = np.linalg.norm(loadings, axis=1)
    rows = loadings.T * inverse(np.where(lengths > 1e-12 * lengths.max(), lengths, 0))
    k, p = rows.shape
    matrix, reached = np.eye(k), 0.0
    turned, averaging = rows.copy(), np.full((p, 1), 1 / p)
    for _ in range(_MOST_ROUNDS):
        squares = turned * turned
        squares -= squares @ averaging
        squares *= turned
        # The orthogonal matrix nearest to the criterion's gradient.
        left, values, right = np.linalg.svd(rows @ squares.T)
        matrix, before, reached = left @ right, reached, sum(values.tolist())
        if reached <= before * (1 + 1e-13):
            break
        turned = matrix.T @ rows
    return matrix


def _promax(loadings: Floats) -> Floats:
    """The matrix (k, k) that takes varimax loadings closest to their signed fourth powers."""
    unit = loadings / np.abs(loadings).max(axis=0)  # A column's size cancels, but could overflow.
    matrix = np.linalg.lstsq(loadings, unit * np.abs(unit) ** (_POWER - 1))[0]
    # Scaled so that each component has variance 1.
    scaled: Floats = matrix * np.linalg.norm(np.linalg.inv(matrix), axis=1)
    return scaled
