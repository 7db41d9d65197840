"""Parallel analysis, beside the usual way: shuffle each column and fit again."""

from itertools import count

import numpy as np
from sklearn.decomposition import PCA

import pca_widgets as pw
from tests.benchmarks.harness import compare, digits

SHUFFLES = 6
"""The fewest tables that parallel analysis ever simulates, so the peer never does more work."""


def row(name, values):
    result, rng = pw.fit_pca(values), np.random.default_rng(0)
    seeds = count()  # A seed that was used before is answered from a cache.
    return compare(
        f"parallel analysis, {name}",
        lambda: result.rules(seed=next(seeds)),
        lambda: [PCA().fit(rng.permuted(values, axis=0)) for _ in range(SHUFFLES)],
        peer_name=f"scikit-learn on {SHUFFLES} shuffles",
        repeat=3,
    )


def run(data):
    yield row("42,000 x 784 digits", digits(data)[0])
    yield row("1,797 x 64 digits", pw.datasets.digits().values)
    yield row("178 x 13 wine", pw.datasets.wine().values)
    yield row("150 x 4 iris", pw.datasets.iris().values)
    yield row("200 x 20,000 noise", np.random.default_rng(0).normal(size=(200, 20_000)))
