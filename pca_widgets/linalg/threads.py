"""Spread blocks of NumPy work over the cores."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from pca_widgets.linalg.progress import progress

BLAS_LIMIT = threading.Lock()
"""Held by whoever may change BLAS's thread count, which in most builds is the whole process's.

Two changes that overlap would each restore what the other had set.
"""

_shared = threading.local()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many threads as BLAS may use, so that a limit set by the user or by joblib holds."""
    if hasattr(_shared, "count"):
        return int(_shared.count)
    counts = [library.num_threads for library in _blas().lib_controllers]
    return int(min(counts or [os.cpu_count() or 1]))


@contextmanager
def shared_threads(tasks: int = 0) -> Iterator[Callable[..., Iterator[Any]]]:
    """Yield a ``map`` that runs on threads, and keep them for all such work within.

    BLAS is held to one thread meanwhile: the copies and casts around a product then run in
    parallel too. Work that starts on one of the threads runs as a plain loop.
    """
    if hasattr(_shared, "map"):
        yield _shared.map
        return
    with ExitStack() as stack:
        _shared.map, _shared.count = map, stack.enter_context(one_blas_thread())
        stack.callback(vars(_shared).clear)
        if (count := _shared.count) > 1:
            # With three tasks on two cores, a queue would leave one core idle for the last.
            threads = tasks if tasks == count + 1 else count
            # With MKL or OpenMP the limit is by thread, so each sets its own.
            pool = ThreadPoolExecutor(threads, initializer=lambda: _blas().limit(limits=1))
            stack.callback(pool.shutdown, cancel_futures=True)
            _shared.map = pool.map
        yield _shared.map


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread, and yield how many threads the caller may run in its place."""
    if not BLAS_LIMIT.acquire(blocking=False):
        yield 1
        return
    with ExitStack() as stack:
        stack.callback(BLAS_LIMIT.release)
        if (count := thread_count()) > 1:
            limit = _blas().limit(limits=1)
            # threadpoolctl ignores the request while another thread has a limit in force. There is
            # then nothing to restore, and that thread's limit must not be put back after it ends.
            if thread_count() == 1:
                stack.enter_context(limit)
            else:
                count = 1
        yield count


def thread_each[Item, Out](
    function: Callable[[Item], Out],
    items: Sequence[Item],
    receive: Callable[[Out], object],
    description: str | None,
) -> None:
    """Call ``receive(function(item))`` for each item in order, with ``function`` on threads.

    Long work that has a description shows a progress bar.
    """
    if len(items) == 1:
        receive(function(items[0]))
        return
    with (
        progress(len(items) if description else 0, description) as step,
        shared_threads(len(items)) as run,
    ):
        for result in run(function, items):
            receive(result)
            step()


def thread_map[Item, Out](
    function: Callable[[Item], Out], items: Sequence[Item], description: str | None = None
) -> list[Out]:
    """``[function(item) for item in items]``, computed as in `thread_each`."""
    results: list[Out] = []
    thread_each(function, items, results.append, description)
    return results
