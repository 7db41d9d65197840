"""Reading a CSV file beside pandas, and the command from start to finish."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import pca_widgets as pw
from tests.benchmarks.harness import Row, digits, timed

COMMAND = "import sys; from pca_widgets.cli import main; sys.exit(main())"


def reading(work, path, goal=None, **options):
    # Arrow's memory is hidden from tracemalloc, so only time is compared.
    ours = timed(lambda: pw.read_table(path), repeat=3)
    peer = timed(lambda: pd.read_csv(path, **options), repeat=3)
    return Row(f"read {work}", ours, peer, goal, peer_name="pandas.read_csv")


def command(work, path):
    line = [sys.executable, "-c", COMMAND, path, "-o", path.with_suffix(".html")]
    seconds = timed(lambda: subprocess.run(line, check=True, capture_output=True), repeat=3)
    return Row(f"the command, {work}", seconds)


def run(data):
    images, labels = digits(data)
    pixels = pd.DataFrame(images).add_prefix("pixel")
    pixels.insert(0, "label", labels)
    random = np.random.default_rng(0)
    floats = pd.DataFrame(random.normal(size=(200_000, 20)).round(4)).add_prefix("x")
    floats["kind"] = random.choice(["red", "green", "blue"], len(floats))
    iris = pw.datasets.iris()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pixels.to_csv(folder / "digits.csv", index=False)
        floats.to_csv(folder / "floats.csv", index=False, sep=";", decimal=",")
        flowers = pd.DataFrame(iris.values, columns=iris.feature_names).assign(kind=iris.labels)
        flowers.to_csv(folder / "iris.csv", index=False)
        yield reading("the digits, 42,000 x 785", folder / "digits.csv", goal=0.84)
        yield reading("200,000 x 21, decimal commas", folder / "floats.csv", sep=";", decimal=",")
        yield command("iris", folder / "iris.csv")
        yield command("the digits", folder / "digits.csv")
