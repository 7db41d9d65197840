"""GeometryWidget in Python: its traits, its result, its code and its picture."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_widgets as pw
from pca_widgets.scene.expressions import resolve
from pca_widgets.views.geometry.measures import measures

A = np.array([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]], dtype=float)
SQUARE = [[1, 0], [-1, 0], [0, 1], [0, -1]]


def sentence(widget):
    return widget._controller.page().sentence


def turned(points, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ [[c, s], [-s, c]]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(3, 40), st.floats(0, 180), st.booleans())
def test_kept_and_lost_are_the_squares_along_and_across_the_axis(seed, n, angle, centered):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(n, 2)) @ rng.normal(size=(2, 2)) + rng.normal(size=2) * 5
    state = {"points": points, "angle": angle, "centered": centered, "view": "original"}
    found = measures({**state, "_heading": 0, "_frame": (0, 0, 1)})
    data = points - points.mean(axis=0) * centered
    _, s, vt = np.linalg.svd(data)
    squares = (turned(data, -angle) ** 2).sum(axis=0) / (n - 1)
    assert found["split"] == pytest.approx(squares)
    assert found["variances"] == pytest.approx(s**2 / (n - 1))
    assert abs(found["axis"] @ vt[0]) == pytest.approx(1)
    assert abs((found["curve"].argmax() - found["best"] + 90) % 180 - 90) <= 0.5
    assert found["slope"] == pytest.approx(np.polyfit(*points.T, 1)[0])


def test_the_result_follows_the_points_and_the_view():
    widget = pw.GeometryWidget(A)
    assert widget.result.eigenvalues == pytest.approx([50, 12.5])
    assert widget.result.components == pytest.approx(np.array([[0.6, 0.8], [-0.8, 0.6]]))
    widget.points = [*A, (40, 20)]
    peer = PCA(svd_solver="full").fit(np.array(widget.points))
    assert widget.result.eigenvalues == pytest.approx(peer.explained_variance_)
    widget.view = "collapsed"
    assert widget.result.scores.shape == (6, 1)
    widget.reset()
    assert np.array_equal(widget.points, A)


def test_no_sign_jumps_as_the_points_go_full_circle():
    widget = pw.GeometryWidget(A)
    start = widget.result.components
    for degrees in range(20, 361, 20):
        widget.points = turned(A, degrees)
        assert widget.result.components == pytest.approx(turned(start, degrees))


def test_two_columns_of_the_users_are_shown_and_can_be_standardized():
    iris = pw.datasets.iris()
    widget = pw.GeometryWidget(iris, features=[2, 0], standardize=True)
    assert np.allclose(widget.points, StandardScaler().fit_transform(iris.values[:, [2, 0]]))
    assert widget.result.feature_names[0] == "petal length (cm) (standardized)"
    assert np.array_equal(widget.result.labels, iris.labels)
    fitted = pw.fit_pca(iris, features=[2, 0], standardize=True)
    assert pw.GeometryWidget(fitted).points == widget.points
    with pytest.raises(AttributeError, match="standardize"):
        widget.standardize = False


def test_of_more_columns_the_first_two_are_shown_and_that_is_said():
    widget = pw.GeometryWidget(pw.datasets.diet())
    assert np.array_equal(widget.points, pw.datasets.diet().values[:, :2])
    assert "first two of 5 features" in resolve(widget._controller.scene.part, {})
    assert "standardize=True" in resolve(widget._controller.scene.part, {})


def test_rows_with_missing_values_are_left_out_and_that_is_said():
    with pytest.warns(UserWarning, match="Left out 1 of 6"):
        widget = pw.GeometryWidget([*A.tolist(), [1, np.nan]], label=list("abcdef"))
    assert widget.result.labels.tolist() == list("abcde")
    assert "Left out 1 of 6" in resolve(widget._controller.scene.part, {})


def test_labels_and_names_stay_with_their_points():
    frame = pd.DataFrame(A, columns=["u", "v"], index=list("vwxyz")).assign(kind=list("aabbc"))
    widget = pw.GeometryWidget(frame, label="kind")
    widget.points = A[::-1]
    assert widget.result.labels.tolist() == list("cbbaa")
    widget.points = A[::-1] + 1
    assert widget.result.row_names.tolist() == list("zyxwv")
    widget.points = [(0, 0), *widget.points[2:]]
    assert widget.result.labels.tolist() == [None, "b", "a", "a"]
    widget.set_state({"points": [[1, 2], [3, 5], [4, 4]], "_rows": [5, 0, 1], "_heading": 220})
    assert widget.result.row_names.tolist() == ["z", "added", "v"]
    assert (widget.result.components[0] < 0).all()


def test_an_observer_sees_the_result_of_the_new_points():
    widget, seen = pw.GeometryWidget(A, label=list("aabbc")), []
    widget.observe(lambda _: seen.append(widget.result.labels.tolist()), "points")
    widget.points = A[2:]
    assert seen == [list("bbc")]


def test_the_chart_holds_still_for_an_edit_and_moves_for_new_data():
    widget = pw.GeometryWidget(A)

    def limits():
        return widget._controller.page().body.panels[0].x.limits

    before = limits()
    widget.points = [*A, (20, 10)]
    assert limits() == pytest.approx(before)
    widget.points = A / 1000
    assert limits() == pytest.approx(np.divide(before, 1000))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (A[:, :1], {}, "two features, but got 1"),
        (np.eye(4), {"features": [0, 1, 2]}, "two features, but got 3"),
        (np.ones((2001, 2)), {}, "up to 2,000 rows, and the data has 2,001"),
        (A, {"angle": 200}, "from 0 to 180"),
        (A, {"view": "sideways"}, "'rotated'"),
    ],
)
def test_bad_arguments_are_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        pw.GeometryWidget(data, **options)


def test_a_mistyped_option_is_a_type_error():
    with pytest.raises(TypeError, match="centred"):
        pw.GeometryWidget(centred=False)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("points", [[1, 2]], "from 2 to 2,000"),
        ("points", [[1, 2, 3], [4, 5, 6]], r"shape \(n, 2\)"),
        ("points", [[1, 2], ["a", 3]], "pairs of numbers"),
        ("points", [[1, 2], [np.nan, 3]], "point 2 is"),
        ("points", [[1, 2], [1, 2]], "all in one place"),
        ("angle", np.nan, "from 0 to 180"),
        ("angle", "30", "from 0 to 180"),
        ("centered", "no", "True, False"),
        ("hidden", "setosa", "list"),
    ],
)
def test_a_bad_value_leaves_the_widget_as_it_was(name, value, message):
    widget = pw.GeometryWidget(A)
    before = widget.get_state()
    with pytest.raises(ValueError, match=message):
        setattr(widget, name, value)
    assert widget.get_state() == before


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (A, {"angle": 0}, "keeps 41.6% of the variance"),
        (A, {"angle": 0}, "PC1, at 53°, keeps the most: 80.0%"),
        (A, {"angle": 0, "components": False}, "Turn the axis until"),
        (A, {"angle": 53}, "No angle keeps more"),
        (A, {"angle": 143}, "this is PC2"),
        (A, {"trial": False}, "a variance of 50.00"),
        (A, {"regression": True}, "at 35°, makes the vertical distances small. PC1, at 53°"),
        (A, {"centered": False}, "the best one, at 63°"),
        (A, {"view": "rotated"}, "eigenvalues, 50.00 and 12.50"),
        (A, {"view": "collapsed"}, "keeps 80.0% of the variance and loses 20.0%"),
        (A, {"standardize": True, "centered": False}, "already at the origin"),
        (SQUARE, {}, "none is PC1"),
        ([[0.1, 1], [0.1, 2], [0.1, 4]], {"regression": True}, "no regression line"),
    ],
)
def test_the_sentence_describes_the_state(data, options, words):
    assert words in sentence(pw.GeometryWidget(data, **options))


@pytest.mark.parametrize("view", ["original", "rotated", "collapsed"])
@pytest.mark.parametrize("centered", [True, False])
def test_the_code_gives_what_is_shown(view, centered):
    widget = pw.GeometryWidget(angle=100, regression=True, centered=centered, view=view)
    widget.points = turned(np.random.default_rng(0).normal(size=(600, 2)) * [3, 1], 120) - 4
    names, shown = {}, widget._controller.controls()
    exec(widget.to_code(), names)
    assert widget._controller.page().code in widget.to_code()
    assert names["scores"] == pytest.approx(widget.result.scores)
    assert [names["kept"], names["lost"]] == pytest.approx(shown["split"])
    assert names["slope"] == pytest.approx(shown["slope"])
    if view != "original":
        drawn = np.column_stack([shown["x"], shown["y"]])
        assert names[view] == pytest.approx(drawn if view == "rotated" else drawn[:, 0])


def test_the_figure_shows_the_present_points():
    widget = pw.GeometryWidget(A, trial=False)
    widget.points = [*A, (20, 10)]

    def dots():
        return np.array(widget.plot().axes[0].collections[-1].get_offsets())

    assert dots() == pytest.approx(np.array(widget.points))
    widget.view = "rotated"
    assert dots() == pytest.approx(widget.result.scores)
    widget.view = "collapsed"
    assert dots() == pytest.approx(np.column_stack([widget.result.scores, np.zeros(6)]))
    assert "image/png" in widget._repr_mimebundle_()[0]
