import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import pca_widgets as pw
from pca_widgets.linalg import progress, threads
from pca_widgets.linalg.threads import one_blas_thread, thread_count, thread_map


def test_results_keep_their_order():
    def slow_first(i):
        time.sleep(0.02 * (i == 0))
        return i * i

    assert thread_map(slow_first, range(5), "Squaring") == [0, 1, 4, 9, 16]


def test_blas_has_one_thread_inside_and_gets_its_threads_back_after_an_error():
    before = thread_count()
    assert thread_map(lambda _: thread_count(), range(3), "Counting") == [1, 1, 1]
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda i: 1 / i, range(3), "Dividing")
    assert thread_count() == before


def test_a_map_inside_a_map():
    def inner(i):
        return sum(thread_map(lambda j: i * j, range(4), "Inner"))

    assert thread_map(inner, range(3), "Outer") == [0, 6, 12]


def test_the_users_limit_holds():
    with threadpool_limits(1):
        assert thread_count() == 1


def test_only_long_work_shows_progress(monkeypatch, capsys):
    thread_map(abs, range(3), "Quick")
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "DELAY", 0)
    thread_map(abs, range(3), "Slow")
    assert "Slow" in capsys.readouterr().err


def test_another_thread_can_set_a_limit_after_a_fit():
    thread_map(abs, range(3), "Fitting")

    def limited():
        with threadpool_limits(1):
            return thread_count()

    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited).result() == 1


@pytest.mark.parametrize("theirs", [1, 3])
def test_a_limit_that_ends_during_a_fit_is_not_put_back(theirs):
    before, stack = thread_count(), ExitStack()
    with ThreadPoolExecutor(1) as other:
        other.submit(lambda: stack.enter_context(threadpool_limits(theirs))).result()
        with one_blas_thread():
            other.submit(stack.close).result()
    assert thread_count() == before


def test_fits_beside_a_sweep_leave_the_limit_as_it_was():
    before, rows = thread_count(), np.random.default_rng(0).normal(size=(3000, 40))
    with ThreadPoolExecutor(1) as other:
        sweep = other.submit(pw.sweep, rows, label=np.arange(3000) % 2, components=[20, 30, 40])
        while not sweep.done():
            pw.fit_pca(rows)
    assert len(sweep.result().points) == 3
    assert thread_count() == before


def test_each_worker_is_limited_where_limits_are_by_thread(monkeypatch):
    class LikeMKL(threading.local):
        num_threads = 4
        lib_controllers = property(lambda self: [self])

        def limit(self, limits):
            stack = ExitStack()
            stack.callback(setattr, self, "num_threads", self.num_threads)
            self.num_threads = limits
            return stack

    blas = LikeMKL()
    monkeypatch.setattr(threads, "_blas", lambda: blas)
    assert thread_map(lambda _: thread_count(), range(3), "Counting") == [1, 1, 1]
    assert thread_count() == 4
