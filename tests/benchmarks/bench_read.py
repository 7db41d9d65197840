"""Reading files beside pandas, which is told their layout; and the command from start to finish."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pca_widgets as pw
from pca_widgets.data.inputs import as_table
from tests.benchmarks.harness import Row, digits, timed

COMMAND = "import sys; from pca_widgets.cli import main; sys.exit(main())"
# Arrow's and calamine's memory is hidden from tracemalloc, so it is measured from outside.
MEMORY = """
import sys, psutil, pyarrow.compute, pyarrow.csv, python_calamine, pca_widgets as pw
read, before = pw.read_table, psutil.Process().memory_info().rss
read(sys.argv[1], transpose="genes" in sys.argv[1])
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(int(peak.split()[1]) * 1024 - before)
"""
# Ten times the rows may take a little more than ten times as long, as they outgrow the caches.
IN_STEP = 15


def plots(n):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(50, 20, size=(n, 14)).round(3)).add_prefix("x")
    return frame.assign(kind=random.choice(["red", "green", "blue"], n))


def plain(path, n, **dialect):
    plots(n).to_csv(path, index=False, **dialect)
    return partial(pd.read_csv, path, **dialect)


def spaces(path, n):
    plain(path, n, sep=" ")
    return partial(pd.read_csv, path, sep=r"\s+")


def aligned(path, n):
    np.savetxt(path, plots(n).iloc[:, :14], fmt="%9.3f")
    return partial(pd.read_csv, path, sep=r"\s+", header=None)


def footer(path, n):
    plain(path, n)
    with path.open("a") as file:
        file.write("\nSource: made up\n")
    return partial(pd.read_csv, path, nrows=n)


def genes(path, n):
    levels = np.random.default_rng(0).lognormal(3, 1, size=(n, 24)).round(3)
    names = pd.Index([f"ENSG{i:011}" for i in range(n)], name="gene")
    pd.DataFrame(levels, index=names).add_prefix("S").to_csv(path, sep="\t")
    return lambda: pd.read_csv(path, sep="\t", index_col=0).T


def sheet(path, n):
    plots(n).to_excel(path, index=False)
    return partial(pd.read_excel, path, engine="openpyxl")


# The file's name, its words in the report, how it is written, its rows, and the goal.
FILES = [
    ("plain.csv", "a plain CSV, 200,000 x 15", plain, 200_000, 0.8),
    ("commas.csv", "decimal commas", partial(plain, sep=";", decimal=","), 200_000, 0.7),
    ("spaces.txt", "spaces", spaces, 200_000, 0.7),
    ("aligned.txt", "aligned spaces", aligned, 200_000, None),
    ("footer.csv", "a footer", footer, 200_000, 0.7),
    ("genes.tsv", "50,000 genes x 24, transposed", genes, 50_000, 0.5),
    ("sheet.xlsx", "xlsx, 12,000 x 15", sheet, 12_000, 5),
]


def read(path):
    return pw.read_table(path, transpose="genes" in path.name)


def peak_bytes(path):
    done = subprocess.run([sys.executable, "-c", MEMORY, path], check=True, capture_output=True)
    return int(done.stdout)


def reading(folder, name, work, write, n, goal):
    path, large = folder / name, folder / f"large {name}"
    peer = write(path, n)
    ours = timed(partial(read, path))
    peer_name = "openpyxl" if path.suffix == ".xlsx" else "pandas.read_csv"
    yield Row(f"read {work}", ours, timed(peer), goal, peer_name=peer_name)
    write(large, 10 * n)
    growth = timed(partial(read, large), repeat=3) / ours
    yield Row(f"read {work}: time at ten times the rows", growth, limit=IN_STEP, unit="x")
    if sys.platform == "linux":
        growth = peak_bytes(large) / peak_bytes(path)
        yield Row(f"read {work}: memory at ten times the rows", growth, limit=IN_STEP, unit="x")
    large.unlink()


def picking(p):
    """Seconds to pick all of p columns by position, which is the slowest way to name them."""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(10, p))).add_prefix("gene")
    return timed(lambda: as_table(frame, features=range(p)), repeat=3)


def command(work, path):
    line = [sys.executable, "-c", COMMAND, path, "-o", path.with_suffix(".html")]
    seconds = timed(lambda: subprocess.run(line, check=True, capture_output=True), repeat=3)
    return Row(f"the command, {work}", seconds)


def run(data):
    images, labels = digits(data)
    pixels = pd.DataFrame(images).add_prefix("pixel")
    pixels.insert(0, "label", labels)
    iris = pw.datasets.iris()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in FILES:
            yield from reading(folder, *file)
        seconds = picking(32_000)
        yield Row("features= with 32,000 columns", seconds)
        growth = picking(320_000) / seconds
        yield Row("features= with ten times the columns", growth, limit=IN_STEP, unit="x")
        pixels.to_csv(path := folder / "digits.csv", index=False)
        ours, peer = (timed(partial(work, path), repeat=3) for work in (read, pd.read_csv))
        yield Row("read the digits, 42,000 x 785", ours, peer, 0.84, peer_name="pandas.read_csv")
        flowers = pd.DataFrame(iris.values, columns=iris.feature_names).assign(kind=iris.labels)
        flowers.to_csv(folder / "iris.csv", index=False)
        yield command("iris", folder / "iris.csv")
        yield command("the digits", path)
