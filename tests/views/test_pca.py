"""The stages show the right numbers, whatever the controls and the data."""

import itertools

import dask.array as da
import numpy as np
import pytest
from scipy import sparse

import pca_widgets as pw
from pca_widgets.codegen.pca import numpy_steps
from pca_widgets.core.pca.ellipses import prediction_radius
from pca_widgets.scene.expressions import resolve
from pca_widgets.scene.marks import Arrows, Bars, Ellipses, Line, Points, Rule
from pca_widgets.scene.panels import Chart, Gallery, Notes
from pca_widgets.scene.tables import Grid
from pca_widgets.views.pca.options import TABLES
from tests.scenes import PAGES, grid, leaves, marks, mixed, panels, turn_to

X = mixed(40, 5)
GROUPS = np.array(list("abcd") * 10)
DIVISORS = {"scikit-learn": (0, 1), "R": (1, 1), "FactoMineR": (0, 0)}


def by_hand(data, standardize=False, convention="scikit-learn", flipped=()):
    for_scale, for_covariance = DIVISORS[convention]
    scale = data.std(axis=0, ddof=for_scale) if standardize else np.ones(data.shape[1])
    z = (data - data.mean(axis=0)) / scale
    _, singular, rows = np.linalg.svd(z, full_matrices=False)
    rows *= np.sign(rows[range(len(rows)), np.abs(rows).argmax(axis=1)])[:, None]
    rows[[c - 1 for c in flipped]] *= -1
    return z, singular**2 / (len(data) - for_covariance), rows.T, scale


@pytest.fixture(scope="module")
def shared():
    return pw.PCAWidget(X, label=GROUPS, n_components=3, flipped=[2], ellipses=True)


@pytest.fixture(params=itertools.product([False, True], DIVISORS), ids=str)
def case(request, shared):
    """One scene serves all six fits: the widget, and the answer worked by hand."""
    scene = shared._controller.scene
    shared.standardize, shared.convention = request.param
    yield shared, *by_hand(X, *request.param, flipped=[2])
    assert shared._controller.scene is scene


def test_tables_follow_scaling_convention_and_signs(case):
    widget, z, values, vectors, scale = case
    scores = z @ vectors[:, :3]
    rebuilt = scores @ vectors[:, :3].T * scale + X.mean(axis=0)
    expected = {
        ("data", "X"): X,
        ("center", "Z"): z,
        ("covariance", "C"): np.cov(z.T, ddof=DIVISORS[widget.convention][1]),
        ("eigen", "L"): values[None],
        ("eigen", "V"): vectors,
        ("project", "W"): vectors[:, :3].T,
        ("project", "T"): scores,
        ("reconstruct", "Xhat"): rebuilt,
        ("reconstruct", "R"): X - rebuilt,
    }
    for (stage, key), answer in expected.items():
        turn_to(widget, stage)
        np.testing.assert_allclose(grid(widget, key).values, answer, atol=1e-9, err_msg=key)
    np.testing.assert_allclose(widget.result.scores, scores, atol=1e-9)
    widget.details = False
    (line,) = marks(widget, Line, chart=1)
    assert line.y[2] == pytest.approx(np.sqrt(((X - rebuilt) ** 2).mean()))


def test_the_svd_view_gives_the_same_axes(case):
    widget, z, values, vectors, _ = case
    turn_to(widget, "eigen", "svd")
    singular = np.linalg.svd(z, compute_uv=False)
    np.testing.assert_allclose(grid(widget, "sigma").values.T, [singular, values, values])
    np.testing.assert_allclose(grid(widget, "Vsvd").values, vectors, atol=1e-9)


def test_reading_tables_equal_the_results_fields(case):
    widget = case[0]
    turn_to(widget, "project", "biplot")
    for name in TABLES:
        widget.table = name
        np.testing.assert_allclose(grid(widget, name).values, getattr(widget.result, name))


def test_score_charts(case):
    widget, z, values, vectors, _ = case
    scores = z @ vectors
    turn_to(widget, "project", "scores")
    (points,) = marks(widget, Points)
    (ellipses,) = (one for one in marks(widget, Ellipses) if one.coloring)
    np.testing.assert_allclose([points.x, points.y], scores.T[:2])
    own = scores[GROUPS == "b", :2]
    np.testing.assert_allclose([ellipses.x[1], ellipses.y[1]], own.mean(axis=0))
    spread = [ellipses.xx[1], ellipses.xy[1], ellipses.yy[1]]
    expected = np.cov(own.T)[[0, 0, 1], [0, 1, 1]] * prediction_radius(len(own)) ** 2
    np.testing.assert_allclose(spread, expected)

    turn_to(widget, "project", "circle")
    (arrows,) = marks(widget, Arrows)
    correlations = np.corrcoef(X.T, scores.T[:2])[5:, :5]
    np.testing.assert_allclose([arrows.x, arrows.y], correlations)
    np.testing.assert_allclose(arrows.strength, (correlations**2).sum(axis=0))

    turn_to(widget, "project", "biplot")
    (points,), (arrows,) = marks(widget, Points), marks(widget, Arrows)
    gain = float(panels(widget, Chart)[0].title.split("× ")[1])
    np.testing.assert_allclose(points.x, scores[:, 0] / np.sqrt(values[0]))
    drawn = np.outer(points.x, arrows.x) + np.outer(points.y, arrows.y)
    np.testing.assert_allclose(drawn / gain, scores[:, :2] @ vectors.T[:2], atol=1e-9)

    turn_to(widget, "project", "contributions")
    np.testing.assert_allclose(marks(widget, Bars)[0].values, np.sort(vectors[:, 0] ** 2)[::-1])
    top = np.sort(scores[:, 0] ** 2)[::-1] / (scores[:, 0] ** 2).sum()
    np.testing.assert_allclose(marks(widget, Bars, chart=1)[0].values, top[:15])


def test_outlier_chart(case):
    widget, z, values, vectors, _ = case
    turn_to(widget, "reconstruct", "outliers")
    squares, (points,) = (z @ vectors) ** 2, marks(widget, Points)
    np.testing.assert_allclose(points.x, (squares / values)[:, :3].sum(axis=1))
    np.testing.assert_allclose(points.y, squares[:, 3:].sum(axis=1))
    found, (across, up) = widget.result.outliers(), marks(widget, Rule)
    assert (across.x, up.y) == pytest.approx((found.t2_limit, found.residual_limit))


def test_the_numpy_lines_that_are_shown_run_and_agree(case):
    widget, *_ = case
    names = {"np": np, "X": X, "k": 3}
    for stage in numpy_steps(widget.result):
        exec(turn_to(widget, stage).code, names)
    for view in ("biplot", "circle", "contributions"):
        exec(turn_to(widget, "project", view).code, names)
    exec(turn_to(widget, "reconstruct", "outliers").code, names)
    result, found = widget.result, widget.result.outliers()
    for field in (
        "scores",
        "loadings",
        "correlations",
        "feature_contributions",
        "row_contributions",
    ):
        np.testing.assert_allclose(names[field], getattr(result, field), atol=1e-9)
    np.testing.assert_allclose([names["t2"], names["residual"]], [found.t2, found.residual])
    exec(turn_to(widget, "eigen", "svd").code, names)
    np.testing.assert_allclose(names["eigenvalues"], result.eigenvalues)


def test_sentences_speak_of_this_data():
    iris, diet = pw.PCAWidget(pw.datasets.iris()), pw.PCAWidget(pw.datasets.diet())
    assert "92.5% of the variance, mostly 'petal length (cm)'" in turn_to(iris, "eigen").sentence
    assert "keep 97.8% of the variance" in turn_to(iris, "choose").sentence
    assert "calories, which will swamp" in turn_to(diet, "center").sentence
    diet.standardize = True
    assert "each holds 20.0%" in turn_to(diet, "center").sentence
    assert "reads 1.111, not 1" in turn_to(diet, "covariance").sentence
    diet.convention = "R"
    assert "reads 1." in diet._controller.page().sentence
    assert "not 1" not in diet._controller.page().sentence


def test_a_component_that_is_not_kept_gives_way():
    widget = pw.PCAWidget(X, stage="project", n_components=4, x_component=2, y_component=4)

    def axes():
        (chart,) = panels(widget, Chart)
        return chart.x.label[:3], chart.y.label[:3]

    assert axes() == ("PC2", "PC4")
    widget.n_components = 3
    assert axes() == ("PC2", "PC1")
    widget.n_components = 1
    assert axes() == ("PC1", "PC2")
    assert not marks(widget, Points)[-1].y.any()  # The rows have fallen onto PC1.


def test_the_choose_stage_follows_the_picked_row_and_the_selection():
    widget = pw.PCAWidget(X, view="variance", row=4, selection=[1, 2, 9])
    z, _, vectors, _ = by_hand(X)
    squares = (z @ vectors) ** 2
    _, row, selection = marks(widget, Line, chart=1)
    np.testing.assert_allclose(row.y, squares[4].cumsum() / squares[4].sum())
    together = squares[[1, 2, 9]].sum(axis=0)
    np.testing.assert_allclose(selection.y, together.cumsum() / together.sum())


def test_rules_and_intervals():
    widget = pw.PCAWidget(pw.datasets.wine(), standardize=True, view="rules", intervals=True)
    names = [line.name for line in marks(widget, Line)]
    assert names == ["Kaiser: 3", "Broken stick: 2", "Parallel analysis: 3"]
    values, *_, low, high = grid(widget, "shares").values.T
    assert (low[:3] < values[:3]).all()
    assert (values[:3] < high[:3]).all()
    widget.view, widget.flipped = "biplot", [1]
    loading, low, high = grid(widget, "intervals").values.T
    np.testing.assert_allclose(loading, widget.result.loadings[:, 0])
    assert ((low < loading) & (loading < high)).all()


def test_new_rows_are_drawn_over_the_fitted_ones():
    widget = pw.PCAWidget(X, stage="project", flipped=[1])
    widget.new_rows = X[:3] * 5
    _, new = marks(widget, Points)
    np.testing.assert_allclose(np.transpose([new.x, new.y]), widget.result.transform(X[:3] * 5))
    low, high = sorted(panels(widget, Chart)[0].x.limits)
    assert ((low < new.x) & (new.x < high)).all()


def test_notes_are_on_the_data_stage():
    data = np.column_stack([X, np.ones(40)])
    data[3, 0] = np.nan
    widget = pw.PCAWidget(data)
    assert panels(widget, Notes)[0].lines == list(widget.result.notes)
    assert grid(widget, "X").rows[2:4] == ["row 2", "row 4"]


ODD = {
    "one feature": lambda: pw.PCAWidget(X[:, :1]),
    "two rows": lambda: pw.PCAWidget(X[:2], label=["a", "b"]),
    "rank one": lambda: pw.PCAWidget(
        [[1, 3, 2], [2, 2, 2], [3, 1, 2], [4, 0, 2]], standardize=True
    ),
    "tied": lambda: pw.PCAWidget([[1, 0], [-1, 0], [0, 1], [0, -1]]),
    "far from zero": lambda: pw.PCAWidget(X + 1.7e9, label=np.where(X[:, 0] > 7, X[:, 1], np.nan)),
    "tiny": lambda: pw.PCAWidget(X * 1e-30, label=[None, *GROUPS[1:]]),
    "dates": lambda: pw.PCAWidget(
        X, label=np.datetime64("2020-01-01") + np.arange(40).astype("timedelta64[D]")
    ),
    "many groups": lambda: pw.PCAWidget(X, label=[f"g{i % 30}" for i in range(40)]),
    "wide": lambda: pw.PCAWidget(mixed(20, 3000)),
    "wide pictures": lambda: pw.PCAWidget(mixed(20, 1200), image_shape=(30, 40)),
    "sparse": lambda: pw.PCAWidget(sparse.random(4000, 120, 0.02, "csr", random_state=0)),
    "dask": lambda: pw.PCAWidget(da.from_array(mixed(120_000, 4), chunks=(40_000, 4))),
}


@pytest.mark.parametrize("name", ODD)
def test_every_page_has_numbers_and_limits(name):
    widget = ODD[name]()
    widget.ellipses, widget.row = True, 1
    for k in {1, len(widget.result.eigenvalues)}:
        widget.n_components = k
        for page in PAGES:
            for panel in leaves(turn_to(widget, *page).body):
                if isinstance(panel, Chart):
                    assert np.ptp([panel.x.limits, panel.y.limits], axis=1).min() > 0, panel.title
                elif isinstance(panel, Grid):
                    assert panel.values.shape == (len(panel.rows), len(panel.columns)), panel.key
                    assert np.isfinite(panel.values).all(), panel.key


def test_a_long_table_draws_every_row_and_fetches_what_it_lacks():
    data = mixed(60_000, 12)
    widget = pw.PCAWidget(data, stage="project", n_components=9)
    z, values, vectors, _ = by_hand(data)
    scores, first = z @ vectors, widget._controller.scene
    assert "Tables list a sample of 500 rows" in first.part
    np.testing.assert_allclose(marks(widget, Points)[0].y, scores[:, 1], atol=1e-4)
    assert widget._controller.scene is first

    widget.y_component, widget.row = 8, 55_555
    np.testing.assert_allclose(marks(widget, Points)[0].y, scores[:, 7], atol=1e-4)
    table = grid(widget, "T")
    assert 55_555 in table.ids
    assert np.histogram(table.ids, 4, (0, 60_000))[0].min() > 100
    np.testing.assert_allclose(table.values, scores[table.ids, :9], atol=1e-4)
    widget.view = "outliers"
    for k in (2, 9):
        widget.n_components = k
        (points,) = marks(widget, Points)
        np.testing.assert_allclose(points.x, (scores**2 / values)[:, :k].sum(axis=1), rtol=1e-4)
        np.testing.assert_allclose(points.y, (scores[:, k:] ** 2).sum(axis=1), rtol=1e-4)
    widget.stage, widget.x_feature, widget.standardize = "center", "x7", True
    np.testing.assert_allclose(marks(widget, Points)[0].x, z[:, 7] / z[:, 7].std(), atol=1e-5)


def test_a_wide_table_shows_an_excerpt_and_says_so():
    data = mixed(30, 2000)
    widget = pw.PCAWidget(data, stage="covariance")
    shown = grid(widget, "C")
    picked = [int(name[1:]) for name in shown.rows]
    np.testing.assert_allclose(shown.values, np.cov(data[:, picked].T), rtol=1e-4, atol=1e-4)
    assert shown.shape == "200 of 2,000 × 200 of 2,000"
    assert "excerpt" in widget._controller.scene.part


def test_pictures_sharpen_and_the_picked_row_stands_first():
    digits = pw.datasets.digits()
    widget = pw.PCAWidget(digits, stage="reconstruct", n_components=12, row=1500)
    original, rebuilt, _ = panels(widget, Gallery)
    assert original.ids[0] == 1500
    np.testing.assert_array_equal(original.values, digits.values[original.ids])
    np.testing.assert_allclose(rebuilt.values, widget.result.reconstruct()[original.ids], atol=1e-4)
    (gallery,) = (turn_to(widget, "eigen"), panels(widget, Gallery))[1]
    np.testing.assert_allclose(gallery.values, widget.result.eigenvectors.T[:24], atol=1e-6)


def test_the_digits_fit_the_budget_and_a_thumbnail_looks_like_its_row(reference):
    with np.load(reference / "digits/mnist-42000.npz") as file:
        images, labels = file["images"], file["labels"]
    widget = pw.PCAWidget(images, label=labels, image_shape=(28, 28), stage="project")
    sent = [widget._scene["json"], widget._esm, widget._css, widget._bulk["bytes"]]
    assert sum(map(len, sent)) < 10e6
    assert len(marks(widget, Points)[0].x) == 42_000
    state = {**widget._controller.controls(), "i": 31_000}
    sketch = resolve(resolve(widget._controller.scene.rows, state).thumbnail, state)
    assert np.corrcoef(sketch.values, images[31_000])[0, 1] > 0.85


def test_scores_keep_equal_aspect_unless_one_axis_would_be_flat():
    widget = pw.PCAWidget(pw.datasets.diet(), stage="project")
    (chart,) = panels(widget, Chart)
    assert (chart.equal, "own scale" in chart.title) == (False, True)
    widget.standardize = True
    assert panels(widget, Chart)[0].equal


@pytest.mark.parametrize("color", ["label", "x1"])
def test_a_picked_row_outside_the_sample_keeps_the_colours(monkeypatch, color):
    for limit in ("_COMPLETE", "_SMALL", "_LONGEST", "_SAMPLED"):
        monkeypatch.setattr(f"pca_widgets.views.pca.excerpt.{limit}", 100)
    data = mixed(400, 3)
    data[:, 1] = groups = np.arange(400) % 3
    widget = pw.PCAWidget(data, label=groups, stage="project", color=color)
    widget.row = int(np.setdiff1d(range(400), marks(widget, Points)[0].ids)[0])
    turn_to(widget, "reconstruct", "compare")
    for points in marks(widget, Points):
        assert widget.row in points.ids
        np.testing.assert_array_equal(points.coloring.codes, groups[points.ids])


@pytest.mark.parametrize("trial", [False, True])
def test_the_geometrys_hint_names_the_axis_only_if_it_is_shown(trial):
    controller = pw.GeometryWidget(trial=trial)._controller
    state = {**controller.controls(), "picked": None}
    assert ("blue axis" in resolve(controller.scene.hint, state)) == trial
