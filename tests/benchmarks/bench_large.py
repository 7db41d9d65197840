"""Ten times the data, sparse and memory-mapped input, and a table too large for its workers."""

import tempfile
from functools import partial
from logging import CRITICAL
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster
from scipy import sparse
from sklearn.decomposition import PCA, IncrementalPCA

import pca_widgets as pw
from tests.benchmarks.harness import Row, compare, digits, measurements, peak_mb, timed

WORKER_BYTES = 1_000_000_000


def growth(values, axis):
    """The job grows tenfold; the limit leaves room for data that no longer fits in the cache."""
    larger = np.concatenate([values] * 10, axis=axis)
    name = "{:,} x {:,} to {:,} x {:,}".format(*values.shape, *larger.shape)
    small, large = partial(pw.fit_pca, values), partial(pw.fit_pca, larger)
    yield Row(f"time, {name}", timed(large, repeat=3) / timed(small), limit=12, unit="x")
    before, after = peak_mb(small), peak_mb(large)
    yield Row(f"memory, {name}", after / before, limit=10.5, unit="x", ours_mb=after)


def sparse_row(n, p, density):
    values = sparse.random_array((n, p), density=density, format="csr", random_state=0)
    return compare(
        f"fit, sparse {n:,} x {p:,}, {density:.0%} filled",
        lambda: pw.fit_pca(values),
        lambda: PCA(svd_solver="covariance_eigh").fit(values),
        repeat=3,
    )


def mapped_row():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "rows.npy"
        np.save(path, measurements(1_000_000, 50))
        values = np.load(path, mmap_mode="r")
        return compare(
            "fit, memory-mapped 1,000,000 x 50",
            lambda: pw.fit_pca(values),
            lambda: IncrementalPCA(batch_size=20_000, copy=True).fit(values),
            peer_name="IncrementalPCA",
            repeat=1,
        )


def cluster_rows():
    """These have no peer: dask-ml needs Numba, which does not run on NumPy 2.6."""
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    cluster = LocalCluster(n_workers=2, memory_limit=WORKER_BYTES, silence_logs=CRITICAL, **options)
    with cluster, Client(cluster):
        for n in (500_000, 8_000_000):
            values = da.random.default_rng(0).random((n, 50), chunks=(100_000, 50))
            ours = timed(partial(pw.fit_pca, values), repeat=3)
            sizes = f"{values.nbytes / 1e9:g} GB on two workers of {WORKER_BYTES / 1e9:g} GB"
            yield Row(f"fit, Dask {n:,} x 50, {sizes}", ours)


def run(data):
    pixels = digits(data)[0]
    yield from growth(pixels, 0)
    yield from growth(pixels[:5_000], 0)
    yield from growth(measurements(1_000_000, 20), 0)
    yield from growth(measurements(400, 4_096), 1)
    yield from growth(measurements(200, 20_000), 1)
    yield sparse_row(200_000, 1_000, 0.01)
    yield sparse_row(50_000, 500, 0.1)
    yield mapped_row()
    yield from cluster_rows()
