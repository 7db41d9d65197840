"""SweepWidget's traits, and its work in the background."""

import threading
import time
from types import SimpleNamespace

import IPython
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB

import pca_widgets as pw
from pca_widgets.scene.marks import Line
from pca_widgets.widgets.jupyter import someone_is_watching
from tests.scenes import marks

X, Y = load_wine(return_X_y=True)


@pytest.fixture
def gated():
    """A two-fold sweep in the background, whose fits each wait to be let through."""
    gate, begun = threading.Semaphore(0), []

    class Gated(GaussianNB):
        def fit(self, x, y):
            begun.append(x.shape[1])
            assert gate.acquire(timeout=30)
            return super().fit(x, y)

    options = {"model": Gated(), "cv": 2, "baseline": False, "wait": False}
    widget = pw.SweepWidget(X, label=Y, components=[1, 4, 8], **options)
    yield widget, gate.release, begun
    widget.close()
    gate.release(100)
    widget._controller.work.wait()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def drawn(widget):
    return [k for line in marks(widget, Line)[:1] for k in line.x]


def tools(widget):
    return [tool.label for tool in widget._controller.page().tools]


def act(widget, action, **content):
    widget._hear(None, {"action": action, **content}, [])
    return widget._error


def test_in_a_script_it_is_complete_and_opens_on_the_fewest():
    widget = pw.SweepWidget(X, label=Y, neighbors=[1, 9], components=[1, 3, 6], standardize=True)
    assert drawn(widget) == [1, 3, 6]
    fewest = widget.result.fewest
    assert (widget.n_components, widget.n_neighbors) == (fewest.n_components, fewest.n_neighbors)
    widget.refine(2)
    assert drawn(widget) == [1, 2, 3, 6]
    assert widget.to_code() == widget.result.to_code()


def test_points_appear_one_by_one_and_the_result_waits_for_all(gated, tmp_path):
    widget, release, begun = gated
    assert drawn(widget) == []
    assert tools(widget)[-2:] == ["Scored 0 of 3", "Stop"]
    assert widget._repr_mimebundle_()[0]["image/png"]
    release(2)
    until(lambda: len(begun) == 3)
    assert drawn(widget) == [1]
    assert "Scored 1 of 3" in tools(widget)
    threading.Timer(0.1, release, [100]).start()
    widget.to_html(tmp_path / "sweep.html")
    assert drawn(widget) == [1, 4, 8]
    assert "Stop" not in tools(widget)
    assert widget.n_components == widget.result.fewest.n_components != 1


def test_a_slider_that_was_moved_stays(gated):
    widget, release, _ = gated
    widget.set_state({"n_components": 8})
    widget.set_state({"n_components": 1})
    release(100)
    assert widget.result.fewest.n_components != widget.n_components == 1


def test_refining_during_and_after_a_run_repeats_no_fit(gated):
    widget, release, begun = gated
    until(lambda: begun)
    assert not act(widget, "refine", text=" 1 - 2; 4,")
    release(100)
    assert widget.result.components == (1, 2, 4, 8)
    widget.n_components = 8
    assert not act(widget, "around")
    assert not act(widget, "baseline")
    assert widget.result.components == (1, 2, 4, 5, 6, 7, 8)
    assert sorted(begun) == sorted([1, 2, 4, 5, 6, 7, 8, 13] * 2)
    assert "Score without PCA" not in tools(widget)


def test_stop_keeps_the_points_and_says_so_until_it_is_resumed(gated, caplog):
    widget, release, begun = gated
    release(2)
    until(lambda: len(begun) == 3)
    act(widget, "stop")
    assert "Stopping at 1 of 3" in tools(widget)
    release(100)
    assert widget.result.components == (1,)
    assert "not complete" in caplog.text
    assert tools(widget)[-2:] == ["Stopped at 1 of 3", "Continue"]
    assert tools(pw.SweepWidget(widget.result))[-1] == "Continue"
    act(widget, "resume")
    assert widget.result.components == (1, 4, 8)


def test_closing_ends_the_work(gated):
    widget, release, begun = gated
    until(lambda: begun)
    widget.close()
    release(100)
    assert widget.result.points == ()
    assert begun == [1]


class Picky(GaussianNB):
    def fit(self, x, y):
        if x.shape[1] == 2:
            raise ValueError("two will not do")
        return super().fit(x, y)


def test_errors_show_in_the_widget():
    widget = pw.SweepWidget(X, label=Y, model=Picky(), components=[1, 2, 3], wait=False)
    assert widget.result.components == (1, 3)
    widget.n_components = 2
    assert "two will not do" in widget._controller.page().hint
    assert widget.plot().axes
    widget = pw.SweepWidget(X, label=Y, model=Picky(), components=2, wait=False)
    with pytest.raises(ValueError, match="two will not do"):
        _ = widget.result
    assert "two will not do" in widget._controller.page().sentence
    with pytest.raises(ValueError, match="two will not do"):
        pw.SweepWidget(X, label=Y, model=Picky(), components=2)


@pytest.mark.parametrize("text", ["", "ten", "0", "3-", "1.5", "2-14", "1-999999999", "-3"])
def test_a_bad_range_is_explained_and_changes_nothing(text):
    widget = pw.SweepWidget(X, label=Y, components=1, cv=2, baseline=False)
    error = act(widget, "refine", text=text)
    assert "10-24" in error or "1 to 13" in error
    assert widget.result.components == (1,)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("n_components", 2, r"Call refine\(2\)"),
        ("n_components", 1.0, "whole number"),
        ("model", "svm", "one of 'knn'"),
        ("n_neighbors", 4, "one of 5"),
        ("close_up", "yes", "one of False, True"),
    ],
)
def test_a_bad_value_is_refused(name, value, message):
    result = pw.sweep(X, label=Y, components=[1, 3], cv=2, baseline=False)
    widget = pw.SweepWidget(result)
    before = widget._controller.controls()
    with pytest.raises(ValueError, match=message):
        setattr(widget, name, value)
    assert widget._controller.controls() == before
    with pytest.raises(ValueError, match=message):
        pw.SweepWidget(result, **{name: value})


def test_a_mistyped_or_late_option_is_refused():
    with pytest.raises(TypeError, match=r"no option 'neighbours'.* 'neighbors'"):
        pw.SweepWidget(X, label=Y, neighbours=3)
    with pytest.raises(TypeError, match=r"Give cv= to sweep\(\)"):
        pw.SweepWidget(pw.sweep(X, label=Y, components=1), cv=3)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"msg_type": "execute_request", "content": {"allow_stdin": True}}, True),
        ({"msg_type": "execute_request", "content": {"allow_stdin": False}}, False),
        ({"msg_type": "comm_msg", "content": {}}, True),
        ({}, False),
    ],
)
def test_only_a_person_s_cell_leaves_work_behind(monkeypatch, message, expected):
    shell = SimpleNamespace(kernel=SimpleNamespace(get_parent=lambda: message))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    assert someone_is_watching() is expected


def test_work_pauses_with_no_view_and_goes_on_for_whoever_wants_the_result(gated):
    widget, release, begun = gated
    until(lambda: begun)
    act(widget, "bye")
    release(100)
    widget._controller.work.wait()
    assert begun == [1]
    assert widget.result.components == (1, 4, 8)
