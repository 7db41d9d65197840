"""What every benchmark group uses: a row of the report, and the measurements that fill it."""

import statistics
import time
import tracemalloc
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Row:
    """One line of the report. Less is better, in ``unit``: "s", "MB", or "x" for a growth factor.

    ``goal`` is the least that ``peer / ours`` should be; ``limit`` is the most that ``ours``
    should be. ``ours_mb`` and ``peer_mb`` are peak memory beyond the input.
    """

    work: str
    ours: float
    peer: float | None = None
    goal: float | None = None
    limit: float | None = None
    unit: str = "s"
    peer_name: str = ""
    ours_mb: float | None = None
    peer_mb: float | None = None
    note: str = ""

    @property
    def ratio(self):
        return None if self.peer is None else self.peer / self.ours

    @property
    def met(self):
        """Whether the row meets its goal and its limit; None if it has neither."""
        checks = [] if self.goal is None else [self.ratio >= self.goal]
        checks += [] if self.limit is None else [self.ours <= self.limit]
        return all(checks) if checks else None


def timed(work, *, repeat=5, warmup=1):
    """The median seconds that ``work()`` takes. Quick work is repeated for a third of a second."""
    time.sleep(0.2)  # Lets the BLAS threads of earlier work stop spinning.
    seconds = []
    while len(seconds) < warmup + repeat or sum(seconds) < 0.3:
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[warmup:])


def peak_mb(work):
    """The most memory that ``work()`` holds at once in Python objects and NumPy arrays."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def compare(work, ours, peer, *, goal=None, peer_name="scikit-learn", repeat=7):
    """A row with the time and the peak memory of two functions that do the same work."""
    return Row(
        work,
        timed(ours, repeat=repeat),
        timed(peer, repeat=repeat),
        goal,
        peer_name=peer_name,
        ours_mb=peak_mb(ours),
        peer_mb=peak_mb(peer),
    )


def measurements(n, p):
    """n x p seeded floats whose columns are correlated and have their own means and spreads."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n, p))
    values += rng.normal(size=(n, 3)) @ rng.normal(size=(3, p))
    values *= rng.uniform(1, 10, p)
    values += rng.uniform(-100, 100, p)
    return values


def digits(data):
    """42,000 x 784 uint8 pixels and their labels, from the file given or else downloaded."""
    if data is None:
        from pca_widgets import datasets

        table = datasets.mnist()
        return table.values[:42_000], table.labels[:42_000]
    with np.load(data) as file:
        return file["images"], file["labels"]
