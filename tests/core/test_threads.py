import time

import pytest
from threadpoolctl import threadpool_limits

from pca_widgets.core import progress
from pca_widgets.core.threads import thread_count, thread_map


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
