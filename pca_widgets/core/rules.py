"""Rules for how many components to keep. Each sets a bar for every eigenvalue to clear."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pca_widgets.core.noise import noise_eigenvalues

if TYPE_CHECKING:
    from pca_widgets.core.result import PCAResult

RULES = ("kaiser", "broken-stick", "parallel")


def threshold(result: PCAResult, rule: str, seed: int = 0) -> NDArray[np.float64]:
    """The value that each eigenvalue must exceed to be kept.

    Parameters
    ----------
    result : PCAResult
    rule : {"kaiser", "broken-stick", "parallel"}
        The mean eigenvalue; the expected pieces of the total variance, broken at random; or the
        95th percentile of the eigenvalues of unrelated features with the same variances.
    seed : int
        Seeds parallel analysis.

    Returns
    -------
    array of shape (m,)
    """
    values = result.eigenvalues
    m = len(values)
    # A constant column is no dimension of the data, and centering takes one from the rows. Their
    # eigenvalues are zero by construction, so they must not lower the bar.
    pieces = min(result.n_samples - 1, int(np.count_nonzero(result.variances)))
    mean = values.sum() / pieces
    if rule == "kaiser":
        return np.full(m, mean)
    if rule == "broken-stick":
        # The j-th longest of m pieces is expected to be (1/j + ... + 1/m) / m of the stick.
        return np.pad(mean * np.cumsum(1 / np.arange(pieces, 0, -1))[::-1], (0, m - pieces))
    if rule == "parallel":
        return noise_eigenvalues(result, seed)
    raise ValueError(f"There is no rule {rule!r}. Choose from {', '.join(map(repr, RULES))}.")


def count_above(result: PCAResult, rule: str, seed: int = 0) -> int:
    """How many components clear the rule's bar before the first that does not; it may be none."""
    return count_over(result.eigenvalues, threshold(result, rule, seed))


def count_over(eigenvalues: NDArray[np.float64], bar: NDArray[np.float64]) -> int:
    """How many eigenvalues clear a bar before the first that does not."""
    # The margin keeps rounding from deciding about an eigenvalue that equals its bar.
    clear = eigenvalues > bar * (1 + 1e-9)
    return int(np.logical_and.accumulate(clear).sum())


def count_for(result: PCAResult, rule: str, seed: int = 0) -> int:
    """The number of components that ``n_components=rule`` keeps, which is at least one."""
    return max(1, count_above(result, rule, seed))


def rules(result: PCAResult, *, seed: int = 0) -> dict[str, int]:
    """The number of components that each rule keeps.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> pw.fit_pca(pw.datasets.wine(), standardize=True).rules()
    {'kaiser': 3, 'broken-stick': 2, 'parallel': 3}
    """
    return {rule: count_for(result, rule, seed) for rule in RULES}
