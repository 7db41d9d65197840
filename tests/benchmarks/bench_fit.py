"""`fit_pca` beside scikit-learn, what the widgets read from a fit, and the cost of importing."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_widgets as pw
from tests.benchmarks.harness import Row, compare, digits, measurements, peak_mb, timed


def row(name, values, goal, *, scaled=False, repeat=7):
    n, p = values.shape
    return compare(
        f"fit, {n:,} x {p:,} {name}{', scaled' if scaled else ''}",
        lambda: pw.fit_pca(values, standardize=scaled),
        lambda: PCA().fit(StandardScaler().fit_transform(values) if scaled else values),
        goal=goal,
        repeat=repeat,
    )


def goals(pixels):
    for name, values, goal in [
        ("uint8 pixels", pixels, 2),
        ("int64 pixels", pixels.astype(np.int64), 2),
        ("floats", measurements(1_000_000, 20), 1),
    ]:
        yield row(name, values, goal)
        yield row(name, values, 3, scaled=True)
    yield row("uint8 pixels", pixels[:5_000], 4)
    yield row("floats", measurements(400, 4_096), 3)
    yield row("floats", measurements(200, 20_000), 6)
    memory = peak_mb(lambda: pw.fit_pca(pixels))
    yield Row("memory of the fit of the digits", memory, limit=100, unit="MB")


def neighbours(pixels):
    yield row("pixels from 0 to 1", pixels / 255, 1)
    yield row("frame", pd.DataFrame(measurements(1_000_000, 20)).add_prefix("c"), 1)
    yield row("float32", measurements(1_000_000, 20).astype(np.float32), 1)
    for shape in [(2_000_000, 8), (500_000, 40), (100_000, 200), (50_000, 20)]:
        yield row("floats", measurements(*shape), 1)
    yield row("floats", measurements(6_000, 700), 4)
    yield row("floats", measurements(8_000, 700), None)
    yield row("floats", measurements(300, 6_000), 3)
    yield row("floats", measurements(150, 30_000), 6)
    yield row("floats", measurements(250, 16_000), 6)
    yield row("frame", pd.DataFrame(measurements(200, 20_000)).add_prefix("c"), None)
    yield row("small digits", pw.datasets.digits().values, 1, repeat=101)
    yield row("iris", pw.datasets.iris().values, 1, repeat=101)


def reading(name, values):
    result = pw.fit_pca(values)
    for what, work in [
        ("scores on 10 components", partial(result.project, 10)),
        ("squared norms", result.squared_norms),
        ("two columns", partial(result.columns, [1, 11])),
        ("switch to standardized", partial(result.with_options, standardize=True)),
    ]:
        yield Row(f"{what}, {name}", timed(work), ours_mb=peak_mb(work))


def starting(work, ours, peer):
    ours, peer = (
        timed(partial(subprocess.check_call, [sys.executable, "-c", code]), repeat=3)
        for code in (ours, peer)
    )
    return Row(work, ours, peer, 1, peer_name="scikit-learn")


def run(data):
    pixels = digits(data)[0]
    yield from goals(pixels)
    yield from neighbours(pixels)
    yield from reading("42,000 digits", pixels)
    yield from reading("1,000,000 x 20", measurements(1_000_000, 20))
    yield starting("start Python and import", "import pca_widgets", "import sklearn.decomposition")
    yield starting(
        "start Python, import and fit three rows",
        "import pca_widgets as pw; pw.fit_pca([[1, 2], [3, 5], [4, 4]])",
        "from sklearn.decomposition import PCA; PCA().fit([[1, 2], [3, 5], [4, 4]])",
    )
