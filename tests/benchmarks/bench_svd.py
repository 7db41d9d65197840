"""`fit_svd` beside `numpy.linalg.svd`."""

import numpy as np
from PIL import Image

import pca_widgets as pw
from tests.benchmarks.harness import compare


def photo(height, width):
    return np.asarray(Image.fromarray(pw.datasets.photo()).resize((width, height), Image.LANCZOS))


def row(name, image, ranks, goal=2.5):
    planes = np.ascontiguousarray(np.moveaxis(np.atleast_3d(image), 2, 0), dtype=float)
    return compare(
        f"SVD, {image.shape[0]} x {image.shape[1]} {name}; all values, vectors of {ranks} ranks",
        lambda: pw.fit_svd(image).factors(ranks),
        lambda: np.linalg.svd(planes, full_matrices=False),
        goal=goal,
        peer_name="numpy.linalg.svd",
        repeat=3,
    )


def run(data):
    yield row("colour photo", photo(1280, 1920), 400)
    yield row("colour photo", photo(1280, 1920), 1280, goal=None)
    for shape in [(1920, 1080), (1365, 2048), (1440, 1920), (1200, 1600), (1400, 1400)]:
        yield row("colour photo", photo(*shape), 400)
    noise = np.random.default_rng(0).integers(0, 256, (1280, 1920, 3), dtype=np.uint8)
    yield row("colour noise", noise, 400)
    yield row("grey photo", photo(1280, 1920)[..., 1], 400, goal=None)
