"""The classic digits study: `sweep` beside the usual loop, as it is and with ``n_jobs=-1``.

Each run starts with no worker processes. Ours and the usual loop take turns, because a machine's
speed drifts over minutes by more than their ratio's distance from its goal.
"""

import time
from functools import partial
from statistics import median

from joblib.externals.loky import get_reusable_executor
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from pca_widgets.core.sweeps.planning import plan_sweep
from tests.benchmarks.harness import Row, digits, timed

COUNTS = range(1, 92, 10)
NEIGHBORS = range(1, 11)
ROUNDS = 3


def forest(trees=10):
    return RandomForestClassifier(trees, random_state=0)


def cold_start():
    get_reusable_executor().shutdown()
    return time.perf_counter()


def ours(images, labels, **options):
    """The seconds to the first point and to the last, and the result."""
    start = cold_start()
    results = plan_sweep(images, label=labels, **options).run()
    steps = [(time.perf_counter() - start, result) for result in results]
    return steps[0][0], *steps[-1]


def forest_loop(images, labels, n_jobs, counts=COUNTS):
    """As the classic notebook has it: PCA before the split, which spares it four fits in five."""
    for k in counts:
        cross_val_score(forest(), PCA(k).fit_transform(images), labels, n_jobs=n_jobs)


def knn_loop(images, labels, n_jobs, counts=COUNTS):
    for k in counts:
        pipeline = make_pipeline(PCA(k), KNeighborsClassifier())
        cross_val_score(pipeline, images, labels, n_jobs=n_jobs)


def neighbors_loop(images, labels, n_jobs):
    scores = PCA(22).fit_transform(images)
    for count in NEIGHBORS:
        cross_val_score(KNeighborsClassifier(count), scores, labels, n_jobs=n_jobs)


def seconds_of(loop, images, labels, n_jobs):
    cold_start()
    return timed(lambda: loop(images, labels, n_jobs), repeat=1, warmup=0)


def in_turns(loop, images, labels, **options):
    """The median seconds to our first point, to our last and for the loop, and our result."""
    rounds = []
    for _ in range(ROUNDS):
        first, last, result = ours(images, labels, **options)
        rounds.append((first, last, seconds_of(loop, images, labels, None)))
    return *map(median, zip(*rounds, strict=True)), result


def accuracies(result):
    return "accuracy " + ", ".join(f"{point.mean:.4f}" for point in result.points)


def small_tables(images, labels):
    """Where starting worker processes would cost more than it saves. We add the baseline."""
    for name, table, counts in [
        ("300 digits", (images[:300], labels[:300]), COUNTS),
        ("8 x 8 digits", load_digits(return_X_y=True), range(1, 62, 10)),
        ("wine", load_wine(return_X_y=True), range(1, 14)),
    ]:
        for model, loop in [("forest", forest_loop), ("knn", knn_loop)]:
            options = {"model": model, "components": counts}
            _, seconds, usual, _ = in_turns(partial(loop, counts=counts), *table, **options)
            yield Row(f"{model} on {name}", seconds, usual, 1, peer_name="usual loop")


def run(data):
    images, labels = digits(data)
    first_points = []
    for work, loop, goal, options in [
        ("forest, 1, 11, ..., 91 components", forest_loop, 2, {"model": "forest"}),
        ("knn, 1, 11, ..., 91 components", knn_loop, 2, {}),
        ("1..10 neighbours at 22", neighbors_loop, 8, {"components": 22, "neighbors": NEIGHBORS}),
    ]:
        options.setdefault("components", COUNTS)
        first, seconds, usual, result = in_turns(loop, images, labels, **options)
        yield Row(work, seconds, usual, goal, peer_name="usual loop", note=accuracies(result))
        yield Row(work, seconds, seconds_of(loop, images, labels, -1), 1, peer_name="n_jobs=-1")
        if len(result.components) > 1:
            name = f"first point, {result.models[0]}"
            first_points.append(Row(name, first, usual, 10, peer_name="usual loop"))
    yield from first_points
    # The rest of the study, which has no goal of its own.
    for work, options in [
        ("forest, 10..24 components", {"model": "forest", "components": range(10, 25)}),
        ("forest of 100 trees, 22 components", {"model": forest(100), "components": 22}),
    ]:
        _, seconds, result = ours(images, labels, **options)
        yield Row(work, seconds, note=accuracies(result))
    yield from small_tables(images, labels)
