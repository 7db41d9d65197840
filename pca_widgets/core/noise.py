"""The eigenvalues that chance alone gives: the simulation behind parallel analysis."""

from functools import lru_cache

import numpy as np

from pca_widgets.core.eigen import Floats
from pca_widgets.core.fitting.options import is_whole
from pca_widgets.core.threads import thread_map

BLOCK = 1 << 20
"""The most random numbers that a wide table draws at a time."""


def check_seed(seed: int) -> None:
    if not (is_whole(seed) and seed >= 0):
        raise ValueError(f"seed must be a whole number, 0 or more; got {seed!r}.")


def noise_eigenvalues(variances: Floats, n: int, seed: int) -> Floats:
    """The 95th percentile of each eigenvalue of ``n`` rows of independent normal features.

    Every simulated feature has exactly its variance in ``variances`` (p,), as it would if the real
    column were shuffled, so unscaled data is compared with noise in the same units. The result has
    shape (min(n, p),).
    """
    check_seed(seed)
    # Largest first: the order in which the solver keeps the small eigenvalues of unlike columns.
    spread = np.sqrt(np.sort(variances[variances > 0])[::-1], dtype=np.float64)
    found = _simulate(spread.tobytes(), n - 1, int(seed))
    return np.pad(found, (0, min(n, len(variances)) - len(found)))


@lru_cache(maxsize=16)
def _simulate(packed: bytes, freedom: int, seed: int) -> Floats:
    """The bars for the spreads in ``packed``. Centering leaves ``freedom`` = n - 1 free rows."""
    spread = np.frombuffer(packed)
    p, m = len(spread), min(freedom, len(spread))
    draws = _draws(m, p)
    batches = 1 if draws * m * p < 100_000 else min(draws, 6)
    sizes = [len(part) for part in np.array_split(range(draws), batches)]
    scatter = _tall_scatter if p <= freedom else _wide_scatter
    tasks = list(zip(np.random.default_rng(seed).spawn(batches), sizes, strict=True))
    found = thread_map(
        lambda task: np.linalg.eigvalsh(scatter(*task, spread / spread[0], freedom)),
        tasks,
        "Parallel analysis",
    )
    values = np.maximum(np.concatenate(found)[:, ::-1], 0)
    return np.asarray(_percentile(values) * spread[0] ** 2)


def _draws(m: int, p: int) -> int:
    """How many tables to simulate: fewer of large ones, whose eigenvalues hardly vary."""
    twenties = min(50, int(150 / np.sqrt(m * p)))
    return 20 * twenties - 1 if twenties else 6


def _percentile(values: Floats) -> Floats:
    """For each column of (draws, m), the value that one more draw exceeds 5 times in 100."""
    draws = len(values)
    if draws >= 19:
        # One more draw is as likely to take any of the draws + 1 places in the order.
        return np.asarray(np.sort(values, axis=0)[-((draws + 1) // 20)])
    from scipy.special import stdtrit

    # The eigenvalues of a large table are close to normal, so Student's prediction limit holds.
    reach = stdtrit(draws - 1, 0.95) * np.sqrt(1 + 1 / draws)
    return np.asarray(values.mean(axis=0) + reach * values.std(axis=0, ddof=1))


def _tall_scatter(rng: np.random.Generator, size: int, spread: Floats, freedom: int) -> Floats:
    """``size`` covariance matrices (p, p), at a cost that does not depend on the number of rows.

    By Bartlett's decomposition, the scatter matrix of normal noise is L Lᵀ, where L is normal below
    its diagonal and the root of a chi-squared on it.
    """
    p = len(spread)
    factor = np.zeros((size, p, p))
    factor[:, np.tri(p, k=-1, dtype=bool)] = rng.standard_normal((size, p * (p - 1) // 2))
    factor[:, range(p), range(p)] = np.sqrt(rng.chisquare(freedom - np.arange(p), (size, p)))
    factor *= (spread / np.sqrt(np.vecdot(factor, factor)))[..., None]
    return factor @ factor.mT


def _wide_scatter(rng: np.random.Generator, size: int, spread: Floats, freedom: int) -> Floats:
    """``size`` products of the rows (n - 1, n - 1), which have the covariance's eigenvalues."""
    total = np.zeros((size, freedom, freedom))
    step = max(256, BLOCK // (size * freedom))
    for start in range(0, len(spread), step):
        part = spread[start : start + step]
        columns = rng.standard_normal((size, len(part), freedom))
        columns *= (part / np.sqrt(np.vecdot(columns, columns)))[..., None]
        total += columns.mT @ columns
    return total
