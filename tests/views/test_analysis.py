"""The views of surveys, counts, spectra and published matrices show the right numbers."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import pca_widgets as pw
from pca_widgets.scene.controls import Select
from pca_widgets.scene.expressions import resolve
from pca_widgets.scene.marks import Arrows, Bars, Cells, Curves, Line, Points, Rule
from pca_widgets.scene.panels import Chart
from pca_widgets.scene.tables import Grid, Sum
from pca_widgets.views.pca.analysis.order import column_order, row_dates
from pca_widgets.views.pca.options import MATRIX_STAGES, TABLES
from tests.scenes import PAGES, grid, leaves, marks, mixed, panels, turn_to
from tests.views.test_traces import check, follow

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.uniform(5, 300, 9) * RNG.uniform(0.5, 2, (8, 1))).astype(float)
WEIGHTS = RNG.uniform(0.2, 3, 12)
GAPS = np.where(RNG.random((12, 6)) < 0.1, np.nan, mixed(12, 6))
SURVEY, SPECTRA = pw.datasets.survey(), pw.datasets.spectra()
GENES = {
    "metadata": pw.datasets.gene_samples(),
    "label": "treatment",
    "normalize": "median-of-ratios",
    "log": True,
}
DAYS = pd.date_range("2024-01-01", periods=20, freq="W")
YIELDS = pd.DataFrame(mixed(20, 5), DAYS, ["3 Mo", "6 Mo", "1 Yr", "5 Yr", "10 Yr"])
SIDE = pd.DataFrame(mixed(12, 4), columns=[*"abcd"]).assign(age=WEIGHTS, site=[*"xyz"] * 4)
MATRIX = np.cov(mixed(30, 5).T)


def offered(widget):
    """The views that have a button, and those of them that need no kernel."""
    tools = widget._controller.page().tools
    (switch,) = [one for one in tools if isinstance(one, Select) and one.name == "view"]
    return switch.values, switch.sent or switch.values


def axes_and_items(widget):
    """In the picture of a rotation: the two axes' directions, and the features, in columns."""
    (arrows,) = marks(widget, Arrows)
    tips = np.array([arrows.x, arrows.y])
    return tips[:, -2:] / np.hypot(*tips[:, -2:]), tips[:, :-2]


def drawn(result, kind, **options):
    ax = result.plot(kind, ax=Figure(layout="constrained").add_subplot(), **options)
    ax.figure.savefig(io.BytesIO(), format="png", dpi=40)
    return ax


CASES = {
    "size factors": (COUNTS, {"normalize": "median-of-ratios", "log": True, "top": 6}),
    "totals": (COUNTS, {"normalize": "total", "curves": True}),
    "top alone": (COUNTS, {"top": 4}),
    "snv": (mixed(8, 6), {"normalize": "snv"}),
    "mean": (GAPS, {"missing": "mean"}),
    "iterative": (GAPS, {"missing": "iterative", "standardize": True, "rotation": "promax"}),
    "weights": (GAPS, {"weights": WEIGHTS, "missing": "mean", "standardize": True}),
    "weights, wide": (mixed(12, 900), {"weights": WEIGHTS, "convention": "FactoMineR", "row": 3}),
    "supplementary": (SIDE, {"supplementary": ["age", "site"], "flipped": [1], "convention": "R"}),
    "dates": (YIELDS, {"n_components": 3, "flipped": [2], "new_rows": YIELDS[:2] + 1}),
    "matrix": (pw.fit_covariance(MATRIX, n_samples=30), {"standardize": True, "flipped": [2]}),
    "matrix without n": (pw.fit_covariance(MATRIX), {"n_components": 3, "rotation": "promax"}),
}


@pytest.mark.parametrize("case", CASES)
def test_every_table_is_traced_truly_and_every_chart_has_limits(case):
    widget = pw.PCAWidget(CASES[case][0], **CASES[case][1])
    for stage, view in PAGES:
        if widget.result.has_rows or stage in MATRIX_STAGES:
            turn_to(widget, stage, view)
            every = view == "biplot" and widget.result.has_rows
            for widget.table in TABLES if every else ["loadings"]:
                follow(widget)
            for chart in panels(widget, Chart):
                assert np.ptp([chart.x.limits, chart.y.limits], axis=1).min() > 0, chart.title
            for table in panels(widget, Grid):
                assert table.values.shape == (len(table.rows), len(table.columns)), table.key


def test_plain_data_gets_none_of_these_views():
    widget = pw.PCAWidget(pw.datasets.wine(), stage="project")
    assert offered(widget)[0] == ["scores", "pairs", "biplot", "circle", "contributions"]
    widget.stage = "covariance"
    assert offered(widget)[0] == ["ellipse", "heat-map"]
    widget.stage = "eigen"
    assert offered(widget)[0] == ["axes", "svd"]


def test_a_survey_is_offered_a_rotation_and_carries_it_once_asked():
    widget = pw.PCAWidget(SURVEY, stage="project")
    assert ["rotation" in names for names in offered(widget)] == [True, False]
    widget.rotation = "varimax"
    assert "rotation" in offered(widget)[1]


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_the_rotated_table_is_the_results_sorted_and_dimmed(method):
    options = {"standardize": True, "convention": "R", "flipped": [2], "n_components": 3}
    widget = pw.PCAWidget(SURVEY, view="rotation", rotation=method, **options)
    expected, table = widget.result.rotate(method).frame(sort=True), grid(widget, "rotated")
    assert table.rows == list(expected.index)
    np.testing.assert_allclose(table.values[:, :3], expected, atol=1e-6)
    np.testing.assert_array_equal(table.dimmed[:, :3], expected.abs() < 0.3)
    shared = pd.Series(widget.result.communalities, SURVEY.feature_names)
    np.testing.assert_allclose(table.values[:, 3], shared[table.rows])


@pytest.mark.parametrize("method", ["varimax", "promax"])
def test_two_axes_turn_while_the_features_stand_still(method):
    widget = pw.PCAWidget(SURVEY, view="rotation", rotation=method, standardize=True, flipped=[1])
    result = widget.result
    for widget.turn in (0, 40, 100):
        axes, items = axes_and_items(widget)
        chart = panels(widget, Chart)[0]
        shown = [int(axis.label[-1]) - 1 for axis in (chart.x, chart.y)]
        np.testing.assert_allclose(items, result.loadings.T[shown], atol=1e-9)
    # Along the turned axes, each feature's coordinates are its rotated loadings.
    along = np.linalg.solve(axes, items).T
    np.testing.assert_allclose(along, result.rotate(method).loadings, atol=1e-6)


def test_the_plane_of_two_axes_among_three_has_their_loadings():
    options = {"n_components": 3, "x_component": 3, "y_component": 1}
    widget = pw.PCAWidget(SURVEY, view="rotation", **options)
    axes, items = axes_and_items(widget)
    along = items.T @ axes
    np.testing.assert_allclose(along, widget.result.rotate().loadings[:, [2, 0]], atol=1e-6)


def test_adequacy_is_the_results_or_says_why_there_is_none():
    assert "p is under" in grid(pw.PCAWidget(SURVEY, view="adequacy"), "adequacy").title
    widget = pw.PCAWidget(mixed(30, 6), view="adequacy")
    found = widget.result.adequacy()
    expected = [found.kmo, found.bartlett_chi2, found.bartlett_df, found.bartlett_p]
    np.testing.assert_allclose(grid(widget, "adequacy").values[0], expected)
    np.testing.assert_allclose(marks(widget, Bars)[0].values, np.sort(found.kmo_by_feature))
    assert (
        "more rows than" in pw.PCAWidget(mixed(3, 5), view="adequacy")._controller.page().sentence
    )


def test_the_data_stage_opens_on_before_and_after():
    widget = pw.PCAWidget(COUNTS, normalize="total", log=True, top=4)
    scaled = COUNTS / COUNTS.sum(axis=1, keepdims=True) * np.median(COUNTS.sum(axis=1))
    logs = np.log2(scaled + 1)
    top = np.sort(np.argsort(-logs.var(axis=0))[:4])
    np.testing.assert_array_equal(grid(widget, "X0").values, COUNTS[:, top])
    np.testing.assert_allclose(grid(widget, "X").values, logs[:, top])
    for chart, values in enumerate((COUNTS, logs[:, top])):
        np.testing.assert_allclose(marks(widget, Points, chart)[0].y, np.median(values, axis=1))


@pytest.mark.parametrize("options", [{}, {"weights": WEIGHTS}, {"normalize": "snv"}])
@pytest.mark.parametrize("missing", ["mean", "iterative"])
def test_filled_cells_are_marked_and_explained(missing, options):
    widget = pw.PCAWidget(GAPS, missing=missing, view="cloud", **options)
    table = grid(widget, "X")
    np.testing.assert_array_equal(table.filled, np.isnan(GAPS))
    for i, j in np.argwhere(table.filled).tolist():
        trace = resolve(table.trace, {**widget._controller.controls(), "i": i, "j": j})
        assert "a gap" in "".join(one for one in trace.lines[0] if isinstance(one, str))
        check(trace, table, i, j)
    if "normalize" in options:
        turn_to(widget, "data")
        sizes, state = grid(widget, "sizes"), widget._controller.controls()
        np.testing.assert_allclose(sizes.values[:, 1], np.nanstd(GAPS, axis=1, ddof=1))
        check(resolve(sizes.trace, {**state, "i": i, "j": 1}), sizes, i, 1)


def test_weighted_contributions_are_the_results():
    widget = pw.PCAWidget(mixed(12, 4), weights=WEIGHTS, view="contributions")
    widget.table, expected = "row_contributions", widget.result.row_contributions
    np.testing.assert_allclose(grid(widget, "row_contributions").values, expected)
    np.testing.assert_allclose(marks(widget, Bars, 1)[0].values, np.sort(expected[:, 0])[::-1])


def test_supplementary_columns_are_dashed_arrows_and_centres():
    options = {"supplementary": ["age", "site"], "standardize": True, "flipped": [2]}
    widget = pw.PCAWidget(SIDE, view="circle", convention="R", **options)
    scores, (arrows,) = widget.result.scores, marks(widget, Arrows)
    assert (arrows.labels[4:], arrows.dashed) == (["age"], 1)
    np.testing.assert_allclose([arrows.x[4], arrows.y[4]], np.corrcoef(WEIGHTS, scores.T)[0, 1:])
    widget.view = "biplot"
    rows, centers = marks(widget, Points)
    means = pd.DataFrame({"x": rows.x, "y": rows.y}).groupby(SIDE.site).mean()
    np.testing.assert_allclose([centers.x, centers.y], means.T)
    assert marks(widget, Arrows)[0].labels[-3:] == ["site: x", "site: y", "site: z"]


def test_the_heat_map_of_associations_is_the_results():
    widget = pw.PCAWidget(pw.datasets.gene_counts(), view="associations", n_components=6, **GENES)
    expected = widget.result.associations()
    np.testing.assert_allclose(marks(widget, Cells)[0].values.ravel(), expected.r2)
    np.testing.assert_allclose(grid(widget, "p").values.ravel(), expected.p_value)
    assert "treatment explains" in widget._controller.page().sentence


@pytest.mark.parametrize(("view", "secret"), [("associations", "diagnosis"), ("time", "visited")])
def test_a_column_is_saved_only_while_its_view_shows_it(view, secret):
    data = YIELDS.set_axis([f"r{i}" for i in range(20)])
    sheet = data[[]].assign(arm=[*"ab"] * 10, diagnosis=[*"wxyz"] * 5, visited=DAYS)
    widget = pw.PCAWidget(data, metadata=sheet, label="arm", stage="project")
    assert view in offered(widget)[0]
    for widget.view in (None, view, "scores"):
        page = widget._controller.html(picture=False)
        saved = b"".join(map(base64.b64decode, re.findall(r'"data": "(.*?)"', page)))
        for content in (saved, widget._controller.outputs["_scene"]["json"]):
            assert (secret.encode() in content) == (widget.view == view)


def test_comparing_a_column_of_dates_saves_none_of_them():
    data = YIELDS.set_axis([f"r{i}" for i in range(20)])
    sheet = data[[]].assign(arm=[*"ab"] * 10, born=DAYS)
    widget = pw.PCAWidget(data, metadata=sheet, label="arm", stage="project")
    state = widget._controller.controls() | {"view": "associations"}
    assert "without 1 other column" in resolve(widget._controller.scene.page, state).sentence
    days = (DAYS - pd.Timestamp(0)).days.to_numpy(float)
    widget.view = "time"
    assert days.tobytes() in widget._controller.outputs["_bulk"]["bytes"]
    widget.view = "associations"
    assert "time" not in offered(widget)[1]
    assert days.tobytes() not in widget._controller.outputs["_bulk"]["bytes"]


def test_the_groups_means_are_sent_only_for_a_chosen_column():
    widget = pw.PCAWidget(pw.datasets.gene_counts(), view="associations", **GENES)
    follow(widget)
    table, state = grid(widget, "r2"), widget._controller.controls()
    for i, is_sent in enumerate([True, False]):
        (equation,) = resolve(table.trace, {**state, "i": i, "j": 0}).lines[1]
        assert any(isinstance(one, Sum) for one in equation.left) == is_sent


def test_many_dates_in_words_colour_by_a_ramp():
    frame = YIELDS.reset_index(drop=True).assign(day=DAYS.strftime("%m/%d/%Y"))
    widget = pw.PCAWidget(frame, label=False, color="day", view="biplot")
    assert marks(widget, Points)[0].coloring.ends == ["2024-01-07", "2024-05-19"]


@pytest.mark.parametrize(
    ("names", "places"),
    [
        ("1100 1108 1116 1124 1132", [1100, 1108, 1116, 1124, 1132]),
        ("X900 X902 X904 X906 X908", [900, 902, 904, 906, 908]),
        ("5nm 4nm 3nm 2nm 1nm", [5, 4, 3, 2, 1]),
        ("R_3M R_6M R_1Y R_2Y R_10Y", [0.25, 0.5, 1, 2, 10]),
        ("2001 2002 2003 2004 2005", [2001, 2002, 2003, 2004, 2005]),
        ("1 2 3 4 5", None),
        ("X1 X2 X4 X5 X6", None),
        ("Q10 Q20 Q30 Q40 Q50", None),
        ("1100 1116 1108 1124 1132", None),
        ("100 102 105 109 90210", None),
    ],
)
def test_columns_are_ordered_if_their_names_spell_an_axis(names, places):
    order = column_order(pw.fit_pca(pd.DataFrame(mixed(6, 5), columns=names.split())))
    assert (order and order.places.tolist()) == places


@pytest.mark.parametrize("form", [None, "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y"])
def test_dates_are_read_as_they_are_spelled(form):
    days = pd.date_range("2024-01-01", periods=8)
    frame = pd.DataFrame(mixed(8, 3)).assign(day=days.strftime(form) if form else days)
    found = row_dates(pw.fit_pca(frame, label=False), ["day"])
    np.testing.assert_array_equal(found.days, 19723 + np.arange(8))


@pytest.mark.parametrize("columns", [7, 900])
def test_curves_are_the_rows_the_loadings_and_the_reconstruction(columns):
    data, places = mixed(10, columns), 400 + 2 * np.arange(columns)
    frame = pd.DataFrame(data, columns=[f"{one} nm" for one in places])
    widget = pw.PCAWidget(frame, standardize=True, flipped=[1], row=4)
    result, close = widget.result, {"atol": 1e-4}
    np.testing.assert_array_equal(marks(widget, Curves)[0].x, places)
    np.testing.assert_allclose(marks(widget, Curves)[0].values, data)
    widget.stage = "eigen"
    np.testing.assert_allclose(
        [one.y for one in marks(widget, Line)[:2]], result.loadings.T, **close
    )
    gain = float(panels(widget, Chart)[1].title.split()[2])
    _, plus, minus = marks(widget, Line, 1)
    shift = gain * result.loadings[:, 0] * result.scale
    np.testing.assert_allclose([plus.y, minus.y], result.mean + np.outer([1, -1], shift), **close)
    widget.stage = "reconstruct"
    np.testing.assert_allclose(marks(widget, Line)[2].y, result.reconstruct()[4], **close)
    np.testing.assert_allclose(
        marks(widget, Curves, 1)[0].values, data - result.reconstruct(), **close
    )


def test_scores_run_in_the_order_of_their_dates():
    widget = pw.PCAWidget(YIELDS[::-1], view="time")
    assert len(panels(widget, Chart)) == 2
    np.testing.assert_allclose(marks(widget, Line, 1)[0].y, widget.result.scores[::-1, 1])


@pytest.mark.parametrize("columns", [12, 900])
def test_the_features_behind_a_row_are_the_results(columns):
    data = mixed(40, columns)
    new = data[:3] + np.outer([0, 900, 0], np.eye(columns)[5])
    widget = pw.PCAWidget(data, view="outliers", n_components=3, new_rows=new, flipped=[2])
    judged = widget.result.outliers(new_rows=new)
    assert panels(widget, Chart)[1].y.names[0] == "x5"
    distances = grid(widget, "new distances").values
    np.testing.assert_allclose(distances.T, [judged.t2, judged.residual], rtol=1e-6)
    assert [rule.x or rule.y for rule in marks(widget, Rule)[2:]] == pytest.approx(
        [judged.t2_limit, judged.residual_limit]
    )
    for widget.row in range(6):
        chart, parts = panels(widget, Chart)[1], widget.result.outliers().contributions(widget.row)
        assert chart.y.names == list(parts.index[:8])
        column = "residual" if "residual" in chart.title else "t2"
        np.testing.assert_allclose(chart.marks[0].values, parts[column][:8], rtol=1e-4)


def test_a_matrix_starts_at_covariance_and_refuses_what_needs_rows():
    widget = pw.PCAWidget(pw.fit_covariance([[26], [18, 36.5]]), n_components=1)
    assert widget.stage == "covariance"
    np.testing.assert_allclose(grid(widget, "C").values, [[26, 18], [18, 36.5]])
    widget.stage = "reconstruct"
    np.testing.assert_allclose(grid(widget, "Chat").values, [[18, 24], [24, 32]])
    assert widget._controller.png().startswith(b"\x89PNG")
    for name, value in {"stage": "data", "table": "row_cos2", "row": 0, "intervals": True}.items():
        with pytest.raises(Exception, match="needs the rows"):
            setattr(widget, name, value)
    assert leaves(widget._controller.page().body)


def test_the_figures_draw_the_results():
    survey = pw.fit_pca(SURVEY, n_components=3, standardize=True, missing="mean")
    image = drawn(survey, "rotation", rotation="promax").images[0].get_array()
    np.testing.assert_allclose(image, survey.rotate("promax").frame(sort=True))
    dots = drawn(survey, "rotation", components=(3, 1)).collections[0].get_offsets()
    np.testing.assert_allclose(dots, survey.rotate().loadings[:, [2, 0]])
    genes = pw.fit_pca(pw.datasets.gene_counts(), n_components=3, **GENES)
    image = drawn(genes, "associations", columns="batch").images[0].get_array()
    np.testing.assert_allclose(image[0], genes.associations(["batch"]).r2)
    spectra, new = pw.fit_pca(SPECTRA, n_components=2, normalize="snv"), pw.datasets.spectra(True)
    lines = drawn(spectra, "curves", show="loadings").lines[1:]
    np.testing.assert_allclose([line.get_ydata() for line in lines], spectra.loadings.T)
    for show in ("rows", "centered", "component", "reconstruction", "residuals"):
        assert drawn(spectra, "curves", show=show, row="flour 3").has_data()
    assert drawn(spectra, "causes", new_rows=new).get_yticklabels()[0].get_text() == "2020"
    yields = pw.fit_pca(YIELDS, n_components=2)
    np.testing.assert_allclose(drawn(yields, "time").lines[2].get_ydata(), yields.scores[:, 1])
    for kind in ("scree", "cumulative", "circle", "covariance", "loadings", "rotation"):
        assert drawn(pw.fit_covariance(MATRIX), kind).has_data()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("rotation", {"rotation": "oblimin"}, "'varimax' or 'promax'"),
        ("rotation", {"components": (1, 3)}, "among the 2 that are rotated"),
        ("associations", {}, "no column to compare"),
        ("curves", {"show": "all"}, "show must be one of"),
        ("curves", {"row": 99}, "name or position"),
        ("time", {}, "needs dates"),
        ("causes", {"row": "nobody"}, "name or position"),
    ],
)
def test_a_figure_names_what_it_lacks(kind, options, message):
    with pytest.raises(ValueError, match=message):
        drawn(pw.fit_pca(mixed(20, 5), n_components=2), kind, **options)


def test_group_centres_are_among_the_scores_too():
    widget = pw.PCAWidget(SIDE, stage="project", supplementary=["site"], flipped=[2])
    means = pd.DataFrame(widget.result.scores).groupby(SIDE.site).mean()
    (centers,) = [one for one in marks(widget, Points) if one.name == "group centres"]
    np.testing.assert_allclose([centers.x, centers.y], means.T)
    assert "site: x" in [text.get_text() for text in drawn(widget.result, "scores").texts]
    widget.n_components = 1
    assert "group centres" not in [one.name for one in marks(widget, Points)]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%m/%d/%Y"])
def test_a_files_dates_name_its_rows_and_so_a_saved_page_has_the_time_view(form, tmp_path):
    YIELDS[::-1].to_csv(path := tmp_path / "yields.csv", index_label="Date", date_format=form)
    widget = pw.PCAWidget(path, stage="project")
    assert str(widget.result.row_names[0]) == DAYS[-1].strftime(form)
    assert "time" in offered(widget)[1]
    widget.color = "Date"
    assert widget.result.frame("scores").shape == (20, 2)
    assert widget.result.report(tmp_path / "report.html").exists()
    assert pw.read_table(path, index=False).row_names is None


def test_dates_in_no_order_do_not_name_the_rows():
    born = YIELDS.sample(frac=1, random_state=0).reset_index(names="born")
    assert pw.fit_pca(born).row_names is None
