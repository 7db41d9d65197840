"""Time the package beside its peers, and print the figures as Markdown tables."""

import argparse
import os
import platform
from importlib import import_module, metadata
from pathlib import Path

GROUPS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))
HEADER = "| work | ours | peer | ratio | goal | peak MB, ours / peer |\n|---|---|---|---|---|---|"


def amount(value, unit):
    if unit == "s":
        value, unit = (value, "s") if value >= 1 else (value * 1000, "ms")
    number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{number}x" if unit == "x" else f"{number} {unit}"


def line(row):
    goals = [] if row.goal is None else [f"{row.goal:g}x"]
    goals += [] if row.limit is None else [f"at most {amount(row.limit, row.unit)}"]
    goals += {True: ["met"], False: ["**missed**"], None: []}[row.met]
    cells = [
        f"{row.work} ({row.note})" if row.note else row.work,
        amount(row.ours, row.unit),
        "" if row.peer is None else f"{amount(row.peer, row.unit)} {row.peer_name}".strip(),
        "" if row.peer is None else f"{row.ratio:.1f}x",
        ", ".join(goals),
        " / ".join(f"{mb:,.0f}" for mb in (row.ours_mb, row.peer_mb) if mb is not None),
    ]
    return f"| {' | '.join(cells)} |"


def machine():
    import numpy  # noqa: F401 - loads the BLAS that is described
    from threadpoolctl import threadpool_info

    blas = [f"{i['internal_api']} {i.get('architecture', '')}".strip() for i in threadpool_info()]
    versions = [f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "scikit-learn")]
    hardware = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return ", ".join([hardware, *blas, f"Python {platform.python_version()}", *versions])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--data", type=Path, help="an .npz of MNIST `images` and `labels`")
    options = parser.parse_args()
    if unknown := sorted(set(options.groups) - set(GROUPS)):
        parser.error(f"no group {', '.join(unknown)}; choose from {', '.join(GROUPS)}")
    # These pin older BLAS kernels, and are read when NumPy loads.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    print(machine())
    for group in options.groups or GROUPS:
        print(f"\n## {group}\n\n{HEADER}")
        for row in import_module(f"tests.benchmarks.bench_{group}").run(options.data):
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
