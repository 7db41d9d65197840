"""The result of a PCA: its numbers, and what can be done with them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pca_widgets.core.bootstrap import Bootstrap, bootstrap
from pca_widgets.core.outliers import Outliers, outliers
from pca_widgets.core.pca.adequacy import Adequacy, adequacy
from pca_widgets.core.pca.associations import associations_frame
from pca_widgets.core.pca.fields import Fields
from pca_widgets.core.pca.fitted_rows import frozen_property
from pca_widgets.core.pca.frames import field_frame, summary_frame
from pca_widgets.core.pca.options import RULES, SCALING_OPTIONS, Count, check_count, is_whole
from pca_widgets.core.pca.preparation import prepare_and_solve
from pca_widgets.core.pca.rotation import Rotation, rotate
from pca_widgets.core.pca.rules import count_for_rule, count_to_reach
from pca_widgets.core.pca.solve import open_source, solve_again
from pca_widgets.data.missing import resolve_missing
from pca_widgets.linalg.blocks import floats
from pca_widgets.linalg.eigen import Floats
from pca_widgets.linalg.maps import new_row_projector
from pca_widgets.linalg.memory import check_rows_fit

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class PCAResult(Fields):
    """Every stage of a PCA of n rows and p features, with m = min(n, p) axes of which k are kept.

    `fit_pca` makes it. It is frozen, its arrays are read-only, and the large ones are computed on
    first use. Small data is copied. Large data is not: if it is edited after the fit, whatever
    needs the rows again raises an error instead of mixing new rows with old axes.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> result = pw.fit_pca([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]], n_components=1)
    >>> result
    PCAResult(5 rows x 2 features, 1 of 2 components, 80.0% of the variance)
    >>> result.scores[:2].round(6)
    array([[ 10.],
           [-10.]])
    """

    def __repr__(self) -> str:
        rows = f"{self.n_samples:,} rows x" if self.has_rows else "a matrix of"
        return (
            f"PCAResult({rows} {self.n_features:,} features, "
            f"{'standardized, ' if self.standardize else ''}"
            f"{self.n_components:,} of {self.n_axes:,} components, "
            f"{self.explained_variance_ratio.sum():.1%} of the variance)"
        )

    def with_components(self, n_components: Count) -> PCAResult:
        """The same fit, keeping another number of components.

        Parameters
        ----------
        n_components : int, float, str or None
            A count, a fraction of the variance to reach, a rule's name, or None for all.

        Returns
        -------
        PCAResult
        """
        m = self.n_axes
        check_count(n_components, m)
        if isinstance(n_components, str):
            n_components = count_for_rule(self, n_components)
        elif n_components is not None and not is_whole(n_components):
            n_components = count_to_reach(self, n_components)
        k = m if n_components is None else int(n_components)
        return self if k == self.n_components else replace(self, n_components=k)

    def with_options(self, **changes: Any) -> PCAResult:
        """The fit of the same rows under other options, with the same k.

        Parameters
        ----------
        **changes
            ``standardize``, ``ddof`` or both, as in `fit_pca`.

        Returns
        -------
        PCAResult
        """
        if others := sorted(set(changes) - set(SCALING_OPTIONS)):
            raise TypeError(
                f"with_options changes standardize and ddof, not {others[0]}. Fit again."
            )
        options = replace(self._decomposition.options, **changes)
        if options.missing == "iterative" and options.standardize != self.standardize:
            # The gaps were filled in the scaling of the fit.
            found, record = prepare_and_solve(self.original, options)
            return replace(self, _decomposition=found, _preparation=record)
        return replace(self, _decomposition=solve_again(self._decomposition, options))

    def with_signs(self, flips: Sequence[int]) -> PCAResult:
        """The same fit with some axes turned around.

        Parameters
        ----------
        flips : sequence of int
            Their positions, with 0 for PC1.

        Returns
        -------
        PCAResult
        """
        m = self.n_axes
        if not all(is_whole(i) and 0 <= i < m for i in flips):
            raise ValueError(f"flips must hold positions from 0 to {m - 1}; got {flips!r}.")
        turned = self._decomposition.flips ^ set(map(int, flips))
        return replace(self, _decomposition=replace(self._decomposition, flips=turned))

    def aligned_to(self, other: PCAResult) -> PCAResult:
        """The same fit with each axis pointing as another fit's does.

        Parameters
        ----------
        other : PCAResult
            The axes are compared on the features that the two share.

        Returns
        -------
        PCAResult
        """
        theirs = {name: j for j, name in enumerate(other.feature_names)}
        shared = [(i, theirs[name]) for i, name in enumerate(self.feature_names) if name in theirs]
        here, there = np.array(shared, dtype=np.intp).reshape(-1, 2).T
        mine, its = self._decomposition, other._decomposition
        m = min(max(mine.n_found, self.n_components), max(its.n_found, other.n_components))
        agreement = np.einsum("ij,ij->i", mine.first_axes(m)[:, here], its.first_axes(m)[:, there])
        return self.with_signs(np.flatnonzero(agreement < 0).tolist())

    def transform(self, data: Any) -> Floats:
        """Project new rows on the kept components.

        They first take the fit's `steps`. No row is dropped. One with a missing value has NaN
        scores, unless the fit was told to fill gaps, as it then does here, or to refuse them.

        Parameters
        ----------
        data : table of shape (rows, p)
            Its columns are matched by name where they have names; see :doc:`/howto/new-rows`.

        Returns
        -------
        array of shape (rows, k)
        """
        table, missing = self.prepare(data), self.options.missing
        source, weights = open_source(table.values, watched=False), self._weights(self.n_components)
        make = partial(new_row_projector, self.mean, weights, missing == "mean")
        scores: Floats = source.map(make, (self.n_components,))
        if not source.lazy and not np.isfinite(scores).all():
            faulty = floats(source.take(np.flatnonzero(~np.isfinite(scores).all(axis=1))))
            if missing == "error" or np.isinf(faulty).any():
                resolve_missing(table, "error")  # Raises, and names the cell.
        return scores

    def reconstruct(self, k: int | None = None) -> Floats:
        """The data as its first components describe it.

        Parameters
        ----------
        k : int, optional
            How many; by default, the kept ones.

        Returns
        -------
        array of shape (n, p)
            In original units.
        """
        k = self.n_components if k is None else k
        if not self.lazy:
            check_rows_fit(self.n_samples, self.n_features)
        rebuilt: Floats = self.project(k) @ (self._decomposition.first_axes(k) * self.scale)
        rebuilt += self.mean
        return rebuilt

    def summary(self) -> "pd.DataFrame":  # noqa: UP037
        """Each component's ``eigenvalue``, ``share`` and ``cumulative`` share of the variance.

        Returns
        -------
        DataFrame of shape (m, 3)
        """
        return summary_frame(self)

    def frame(self, name: str) -> "pd.DataFrame":  # noqa: UP037
        """A field with its row and column names.

        Parameters
        ----------
        name : str
            Such as ``"scores"`` or ``"loadings"``.

        Returns
        -------
        DataFrame of the field's shape
            The data's rows keep a pandas frame's own index; else they have their names, or else
            their positions.
        """
        return field_frame(self, name)

    @frozen_property
    def communalities(self) -> Floats:
        """(p,) The share of each feature's variance that the kept components carry together."""
        return np.asarray(self.feature_cos2.sum(axis=1))

    def rotate(self, method: str = "varimax") -> Rotation:
        """The kept components, turned so that each feature loads on few of them.

        Parameters
        ----------
        method : {"varimax", "promax"}, default "varimax"
            Varimax, with Kaiser's normalization, keeps the components uncorrelated. Promax, with
            power 4, lets them correlate. With ``standardize=True, ddof=1`` both are R's.

        Returns
        -------
        Rotation
        """
        return rotate(self, method)

    def adequacy(self) -> Adequacy:
        """The Kaiser-Meyer-Olkin measure and Bartlett's test: is there anything to summarize?

        Returns
        -------
        Adequacy
        """
        return adequacy(self)

    def associations(self, columns: Any = None) -> "pd.DataFrame":  # noqa: UP037
        """How much of each kept component goes with each column that was not fitted.

        Each score is regressed on each column alone, as by R's ``lm(score ~ column)``. Text and
        categories are groups, and so are the whole numbers of the label, or under a name such as
        batch, lane or site. Other numbers and dates are amounts.

        Parameters
        ----------
        columns : list of str, optional
            By default, the supplementary columns, the label and the metadata.

        Returns
        -------
        DataFrame of shape (columns * k, 4)
            ``column``, ``component`` (from 1), ``r2`` and ``p_value``, which is not adjusted for
            the number of tests.
        """
        return associations_frame(self, columns)

    def outliers(
        self, k: int | None = None, *, new_rows: Any = None, level: float = 0.95
    ) -> Outliers:
        """Each row's Hotelling's T² and residual, with their limits.

        Parameters
        ----------
        k : int, optional
            The number of components to measure against; by default, the kept ones.
        new_rows : table, optional
            Rows to judge in place of the fitted ones. Their limits are wider, since the components
            were not made to suit them.
        level : float, default 0.95
            The share of the rows of normal data that stay within each limit.

        Returns
        -------
        Outliers
        """
        return outliers(self, k, new_rows, level)

    def rules(self, seed: int = 0) -> dict[str, int]:
        """How many components each rule would keep.

        Parameters
        ----------
        seed : int, default 0
            Seeds parallel analysis.

        Returns
        -------
        dict of str to int
            For a matrix without ``n_samples``, it lacks parallel analysis.

        Examples
        --------
        >>> import pca_widgets as pw
        >>> pw.fit_pca(pw.datasets.wine(), standardize=True).rules()
        {'kaiser': 3, 'broken-stick': 2, 'parallel': 3}
        """
        known = self.has_rows or self.n_samples > self.n_features
        return {r: count_for_rule(self, r, seed) for r in RULES if known or r != "parallel"}

    def bootstrap(
        self, *, n_resamples: int = 1000, level: float = 0.95, seed: int = 0
    ) -> Bootstrap:
        """Intervals for the eigenvalues and loadings, from fits of rows drawn with replacement.

        Parameters
        ----------
        n_resamples : int, default 1000
        level : float, default 0.95
            The share of the resamples that an interval holds.
        seed : int, default 0

        Returns
        -------
        Bootstrap
        """
        return bootstrap(self, n_resamples, level, seed)

    def to_code(self, style: str = "numpy", *, rotation: str | None = None) -> str:
        """A script that repeats this analysis without this package.

        Parameters
        ----------
        style : {"numpy", "sklearn"}
        rotation : {"varimax", "promax"}, optional
            End with the lines of `rotate`.

        Returns
        -------
        str
        """
        from pca_widgets.codegen.pca import script

        return script(self, style, rotation)

    def plot(self, kind: str = "scree", *, ax: Any = None, **options: Any) -> Any:
        """Draw a matplotlib chart in the user's style, and return its ``Axes``.

        Parameters
        ----------
        kind : str, default "scree"
            ``"scree"``, ``"cumulative"``, ``"scores"``, ``"biplot"``, ``"circle"``,
            ``"covariance"``, ``"loadings"``, ``"contributions"``, ``"outliers"``,
            ``"reconstruction"``, ``"error"``, ``"rotation"``, ``"associations"``, ``"curves"``,
            ``"time"`` or ``"causes"``.
        ax : matplotlib Axes, optional
            By default, a new pyplot figure.
        **options
            ``title`` and ``n_components`` for any kind; :doc:`/howto/figures` lists the others.

        Returns
        -------
        matplotlib Axes
        """
        from pca_widgets.figures import plot_pca

        return plot_pca(self, kind, ax=ax, **options)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        rotation: str | None = None,
        columns: Any = None,
        new_rows: Any = None,
        **looks: Any,
    ) -> Path:
        """Write one printable HTML file: a methods paragraph, tables, figures, notes and code.

        Like a saved page, it names no column but the features, the label, the weights, the
        supplementary ones and those given here.

        Parameters
        ----------
        path : path
            An HTML file that is there already is replaced.
        title : str, optional
        rotation : {"varimax", "promax"}, optional
            Also report the kept components after `rotate`.
        columns : list of str, optional
            More columns, such as those of the metadata, for the `associations`.
        new_rows : table, optional
            Rows to draw over the fitted ones, and to judge as `outliers` does.
        **looks
            ``color``, ``names``, ``shape`` and the like, as in ``plot("scores")``.

        Returns
        -------
        Path
        """
        from pca_widgets.reporting.report import write_report

        return write_report(self, path, title, rotation, columns, new_rows, looks)
