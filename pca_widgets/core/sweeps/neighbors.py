"""The votes of several neighbour counts from one search."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

THREADED_ROWS = 2_000
"""With fewer test rows than this, starting threads for a tree search costs more than it saves."""


def vote(
    train: Any, codes: NDArray[np.intp], test: Any, counts: Sequence[int]
) -> list[NDArray[np.intp]]:
    """What ``KNeighborsClassifier(k)`` predicts for ``test``, for each k of ascending ``counts``.

    ``codes`` are the classes of the rows of ``train``, numbered in sorted order.
    """
    from sklearn.neighbors import KNeighborsClassifier

    rows = np.arange(test.shape[0])

    def fitted(count: int) -> Any:
        n_jobs = -1 if len(rows) >= THREADED_ROWS else None
        return KNeighborsClassifier(count, n_jobs=n_jobs).fit(train, codes)

    distances, nearest = fitted(counts[-1]).kneighbors(test)
    votes = np.zeros((len(rows), codes.max() + 1), dtype=np.int32)
    predictions = []
    for count in range(1, counts[-1] + 1):
        votes[rows, codes[nearest[:, count - 1]]] += 1
        if count not in counts:
            continue
        # Of classes with equal votes, argmax takes the first, as scikit-learn does.
        predicted = votes.argmax(axis=1)
        if count < counts[-1]:
            # Where the last neighbour in and the first one out are equally far, a search for
            # exactly this many may keep either, so those rows are put to such a search.
            tied = np.flatnonzero(distances[:, count - 1] == distances[:, count])
            if tied.size:
                predicted[tied] = fitted(count).predict(test[tied])
        predictions.append(predicted)
    return predictions
