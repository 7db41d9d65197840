"""What a sweep's widget and figures draw, against scikit-learn."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import pca_widgets as pw
from pca_widgets.scene.expressions import resolve
from pca_widgets.scene.marks import Cells, Line, Points, Rule
from pca_widgets.scene.panels import Chart, Gallery
from pca_widgets.views.sweep.page import around
from tests.scenes import AWKWARD, grid, marks, mixed, panels

X, Y = load_wine(return_X_y=True)
COUNTS = [1, 2, 4, 9]


def pipeline(k, model):
    return make_pipeline(PCA(k, svd_solver="full"), model)


@pytest.fixture(scope="module")
def result():
    models = {"knn": "knn", "bayes": GaussianNB()}
    return pw.sweep(X, label=Y, components=COUNTS, model=models, neighbors=[1, 3, 7])


def named(widget, kind):
    return {mark.name: mark for mark in marks(widget, kind)}


def control_labels(widget):
    return [
        one.label
        for one in resolve(widget._controller.scene.controls, widget._controller.controls())
    ]


@pytest.mark.parametrize(
    ("name", "neighbors", "model"),
    [
        ("knn", 1, KNeighborsClassifier(1)),
        ("knn", 7, KNeighborsClassifier(7)),
        ("bayes", 3, GaussianNB()),
    ],
)
def test_the_controls_drive_every_panel(result, name, neighbors, model):
    widget = pw.SweepWidget(result, model=name, n_neighbors=neighbors, n_components=4)
    scores = np.array([cross_val_score(pipeline(k, model), X, Y) for k in COUNTS])
    lines = named(widget, Line)
    line = lines.pop(name)
    assert line.x.tolist() == COUNTS
    assert line.y == pytest.approx(scores.mean(axis=1))
    assert line.low == pytest.approx(scores.mean(axis=1) - scores.std(axis=1))
    assert [other.low for other in lines.values()] == [None]
    assert named(widget, Rule)["no PCA"].y == pytest.approx(cross_val_score(model, X, Y).mean())
    here = named(widget, Points)[None]
    assert (here.x, here.y) == pytest.approx((4, scores[2].mean()))
    (kept,) = marks(widget, Points, 1)
    assert (kept.x, kept.y) == pytest.approx((4, PCA(4).fit(X).explained_variance_ratio_.sum()))
    (cells,) = marks(widget, Cells, 2)
    guesses = cross_val_predict(pipeline(4, model), X, Y)
    assert np.array_equal(cells.values, confusion_matrix(Y, guesses))
    (votes,) = marks(widget, Line, 3)
    by_count = [cross_val_score(pipeline(4, KNeighborsClassifier(n)), X, Y) for n in (1, 3, 7)]
    assert votes.y == pytest.approx(np.mean(by_count, axis=1))


def test_the_best_and_the_fewest_are_marked_and_said():
    widget = pw.SweepWidget(load_digits().data, label=load_digits().target, components=[1, 20, 30])
    best, fewest = widget.result.best, widget.result.fewest
    assert fewest.n_components < best.n_components
    for name, point in [("best", best), ("fewest within 1 SE", fewest)]:
        mark = named(widget, Points)[name]
        assert (mark.x, mark.y) == (point.n_components, point.mean)
        assert f"({point.n_components} components)" in widget._controller.page().sentence
    assert "optimistic" in widget._controller.page().sentence
    assert grid(widget, "scores").values[:, 2:] == pytest.approx(widget.result.scores)
    wide = panels(widget, Chart)[0].y.limits
    widget.close_up = True
    low, high = panels(widget, Chart)[0].y.limits
    assert wide[0] + 0.3 < low < fewest.mean < best.mean < high


def test_only_what_was_swept_gets_a_control(result):
    assert control_labels(pw.SweepWidget(result)) == [
        "Components",
        "Close-up",
        "Model",
        "Neighbors",
    ]
    assert control_labels(pw.SweepWidget(X, label=Y, components=2)) == ["Components", "Close-up"]


@pytest.mark.parametrize("standardize", [False, True])
def test_pictures_are_rebuilt_from_the_slider_s_count(standardize):
    images, labels = mixed(60, 12), np.arange(60) % 3
    widget = pw.SweepWidget(
        images, label=labels, image_shape=(3, 4), components=[2, 7], standardize=standardize
    )
    scale = images.std(axis=0) if standardize else 1
    for widget.n_components in (2, 7):
        pca = PCA(widget.n_components).fit(images / scale)
        originals, rebuilt = panels(widget, Gallery)
        assert originals.values == pytest.approx(images[:10])
        expected = pca.inverse_transform(pca.transform(images[:10] / scale)) * scale
        assert rebuilt.values == pytest.approx(expected)


def test_of_many_classes_the_most_confused_are_shown():
    labels = np.repeat(np.arange(60), 4)
    places = np.where(labels < 50, labels, 50) * 100.0  # The last ten lie on one another.
    data = np.column_stack([places, np.random.default_rng(0).normal(size=240)])
    widget = pw.SweepWidget(data, label=labels, cv=2, neighbors=1, components=2)
    chart = panels(widget, Chart)[2]
    assert chart.title.startswith("The 40 most confused of 60 classes")
    assert chart.x.names[-10:] == [str(label) for label in range(50, 60)]
    assert np.array_equal(chart.marks[0].values[-10:, -10:], widget.result.confusion()[50:, 50:])


def test_refining_around_a_count_fills_both_gaps():
    assert around([1, 5, 8, 30], 5) == [2, 3, 4, 6, 7]
    assert around([1, 11, 21], 11) == [3, 5, 7, 9, 13, 15, 17, 19]
    assert around([1, 4], 1) == [2, 3]
    assert around([1, 2, 3], 2) == around([7], 7) == []


@pytest.mark.parametrize("kind", ["accuracy", "neighbors", "confusion"])
def test_each_figure_saves_with_awkward_names(kind, tmp_path):
    labels = np.array(AWKWARD[:3])[Y]
    result = pw.sweep(
        X, label=labels, components=[1, 3], model={"$x^{": "knn", "b": "knn"}, neighbors=[1, 2]
    )
    ax = Figure().add_subplot()
    assert result.plot(kind, ax=ax, title="Mine") is ax
    assert ax.get_title() == "Mine"
    for suffix in ("png", "svg", "pdf"):
        ax.figure.savefig(tmp_path / f"figure.{suffix}")


def test_a_figure_shows_the_point_that_is_asked_for(result):
    def drawn(kind, **options):
        return result.plot(kind, ax=Figure().add_subplot(), **options)

    assert np.array_equal(drawn("confusion").images[0].get_array(), result.confusion())
    guesses = cross_val_predict(pipeline(2, KNeighborsClassifier(3)), X, Y)
    image = drawn("confusion", n_components=2, n_neighbors=3).images[0]
    assert np.array_equal(image.get_array(), confusion_matrix(Y, guesses))
    means = [result.point(9, model="knn", n_neighbors=n).mean for n in (1, 3, 7)]
    assert drawn("neighbors", n_components=9).lines[0].get_ydata() == pytest.approx(means)


def test_a_figure_refuses_what_the_sweep_lacks(result):
    with pytest.raises(ValueError, match="'accuracy', 'neighbors', 'confusion'"):
        result.plot("scree")
    with pytest.raises(TypeError, match="no option 'k'"):
        result.plot(k=2)
    with pytest.raises(ValueError, match=r"No point has .*3"):
        result.plot("confusion", n_components=3)
    with pytest.raises(ValueError, match="several neighbors"):
        result.plot("neighbors", model="bayes")
