"""The moving cloud is a true view of the data at every moment."""

import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

import pca_widgets as pw
from pca_widgets.scene.expressions import resolve
from pca_widgets.scene.marks import Arrows, Ellipses, Patches, Points, Segments
from pca_widgets.scene.motion import camera, path
from pca_widgets.scene.operations import control
from pca_widgets.views.pca.story.cloud import variance_along
from tests.scenes import cloud, drawn, frame, mixed

X = mixed(40, 6)
Z = X - X.mean(axis=0)
_, SINGULAR, AXES = np.linalg.svd(Z, full_matrices=False)
AXES *= np.sign(AXES[range(6), np.abs(AXES).argmax(axis=1)])[:, None]
VARIANCES = SINGULAR**2 / 39


@pytest.fixture(scope="module")
def widget():
    return pw.PCAWidget(X, x_feature="x1", y_feature="x4", z_feature="x2")


@pytest.mark.parametrize(("d", "p", "seed"), [*itertools.product([2, 3], [3, 4, 9], range(4))])
def test_a_path_is_orthogonal_and_loses_no_variance(d, p, seed):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(p, p)))[0] if seed else np.eye(p)[:, ::-1]
    variances = np.sort(rng.random(p))[::-1]
    # With no direction to spare, the data gets a feature that is always 0.
    axes, variances = block_diag(axes, 1), np.r_[variances, 0]
    ends = np.vstack([np.eye(p + 1)[:d], axes.T[: d + 1]])
    rows = list((ends @ axes * variances) @ (ends @ axes).T)
    cosines = list(axes[:d, : d + 1].T)
    turn = path(cosines, control("part"), lambda way: variance_along(way, rows), flat=p == d)
    parts = [{"part": t} for t in np.linspace(0, 1, 81)]
    views = np.array([resolve(turn.view, part) for part in parts]) @ ends
    assert_allclose(views @ views.mT, np.broadcast_to(np.eye(d), (81, d, d)), atol=1e-9)
    assert_allclose(views[[0, -1]], [ends[:d], ends[d:-1]], atol=1e-9)
    held = ((views @ axes) ** 2 @ variances).sum(axis=1)
    assert np.diff(held).min() > -1e-9
    # The one jump that there may be is a mirror, where no turn could keep the variance.
    mirrored = np.array([resolve(turn.mirrored, part) >= 0.5 for part in parts])
    assert not mirrored.any() or np.linalg.det(axes[:d, :d]) < 1e-12
    views[mirrored, -1] *= -1
    assert np.abs(np.diff(views, axis=0)).max() < 0.5


def test_the_camera_is_a_rotation_that_starts_from_the_flat_view():
    def looking(azimuth, elevation):
        return np.array(resolve(camera(control("a"), control("e")), {"a": azimuth, "e": elevation}))

    assert_allclose(looking(0, 0), np.eye(3))
    assert_allclose(looking(90, 0)[2], [1, 0, 0], atol=1e-12)
    assert_allclose(looking(0, 90)[2], [0, 1, 0], atol=1e-12)
    assert_allclose(looking(33, -21) @ looking(33, -21).T, np.eye(3), atol=1e-12)
    assert np.linalg.det(looking(33, -21)) == pytest.approx(1)


@pytest.mark.parametrize("flipped", [[], [2]])
def test_each_frame_of_the_turn_is_the_view_that_its_arrows_and_its_meter_say(widget, flipped):
    shares = []
    for moment in np.linspace(4.1, 4.9, 17):
        chart = frame(widget, moment, flipped=flipped)
        view = np.linalg.lstsq(Z, cloud(chart))[0]
        assert_allclose(Z @ view, cloud(chart), atol=1e-9)
        assert_allclose(view.T @ view, np.eye(2), atol=1e-9)
        tips = next(np.c_[one.x, one.y] for one in drawn(chart, Arrows) if one.labels[0] == "x0")
        assert_allclose(tips / np.linalg.norm(tips, axis=0), view, atol=1e-9)
        shares.append(cloud(chart).var(axis=0).sum() / Z.var(axis=0).sum())
        assert chart.meter.value == pytest.approx(shares[-1])
    assert np.diff(shares).min() > -1e-12
    assert shares[-1] > shares[0] + 0.1


def test_two_features_are_mirrored_with_all_their_variance_in_view():
    widget, mirrored = pw.PCAWidget(X[:, :2]), []
    for flipped, moment in itertools.product([[], [2]], np.linspace(4.1, 4.9, 17)):
        chart = frame(widget, moment, flipped=flipped)
        assert cloud(chart).var(axis=0).sum() == pytest.approx(X[:, :2].var(axis=0).sum())
        assert chart.meter.value == pytest.approx(1)
        mirrored += [chart] * chart.title.startswith("Mirror the picture")
    (lines,) = drawn(mirrored[0], Segments)
    assert_allclose(np.c_[lines.x0, -lines.y0], cloud(mirrored[0]))


@pytest.mark.parametrize(("k", "up", "last"), [(3, 2, 3), (5, 2, 5), (5, 5, 4), (3, 3, 2)])
def test_a_ring_shows_the_last_kept_component_that_is_out_of_view(widget, k, up, last):
    chart = frame(widget, 5, n_components=k, y_component=up)
    (ring,) = drawn(chart, Ellipses)
    assert (ring.xx, ring.xy, ring.yy) == (1, 0, 1)
    assert ring.radius == pytest.approx(2 * np.sqrt(VARIANCES[last - 1]))
    assert list(drawn(chart, Arrows)[-1].labels) == [f"spread of PC{last}"]
    assert not drawn(frame(widget, 5, n_components=2), Ellipses)


def test_one_component_rests_on_a_line_unless_there_are_groups_to_tell_apart(widget):
    chart = frame(widget, 5, n_components=1)
    assert_allclose(cloud(chart), np.c_[Z @ AXES[0], np.zeros(40)], atol=1e-9)
    assert_allclose(drawn(chart, Segments)[0].y0, Z @ AXES[1], atol=1e-9)
    grouped = pw.PCAWidget(X, label=list("ab") * 20)
    assert frame(grouped, 5, n_components=1).y.names == ["a", "b"]


def test_the_stages_rest_on_their_own_numbers(widget):
    scores = Z @ AXES.T[:, :2]
    rests = [X[:, [1, 4]], *[Z[:, [1, 4]]] * 4, scores, (scores @ AXES[:2] + X.mean(0))[:, [1, 4]]]
    for moment, expected in enumerate(rests):
        assert_allclose(cloud(frame(widget, moment)), expected, atol=1e-9)
    assert_allclose(cloud(frame(widget, 1, standardize=True)), (Z / Z.std(axis=0))[:, [1, 4]])
    (lines,) = drawn(frame(widget, 6), Segments)
    assert_allclose(np.c_[lines.x0, lines.y0, lines.x1, lines.y1], np.c_[rests[0], rests[6]])


@pytest.mark.parametrize(
    "controls",
    [{}, {"standardize": True}, {"n_components": 1}, {"dimensions": 3}, {"flipped": [1]}],
    ids=str,
)
def test_no_point_jumps_from_one_stage_to_the_next(widget, controls):
    def on_screen(moment):
        chart = frame(widget, moment, **controls)
        low, high = np.sort([chart.x.limits, chart.y.limits]).T
        return (cloud(chart) - low) / (high - low)

    for stage in range(6):
        assert_allclose(on_screen(stage + 1e-6), on_screen(stage), atol=0.02, err_msg=str(stage))
        assert_allclose(on_screen(stage + 1 - 1e-6), on_screen(stage + 1), atol=1e-3)


def test_the_rectangles_add_up_to_the_covariance(widget):
    chart = frame(widget, 2, row=7)
    many, one = drawn(chart, Patches)
    assert (one.ux, one.vy) == pytest.approx(Z[7, [1, 4]])
    covariance = np.cov(X[:, 1], X[:, 4])
    assert (many.ux * many.vy).sum() / 39 == pytest.approx(covariance[0, 1])
    assert float(chart.meter.text.replace("−", "-")) == pytest.approx(covariance[0, 1], rel=1e-3)
    (ellipse,) = drawn(chart, Ellipses)
    assert_allclose([ellipse.xx, ellipse.xy, ellipse.yy], covariance[[0, 0, 1], [0, 1, 1]])


def test_the_trial_axis_measures_its_shadows_and_stops_at_the_peak(widget):
    values = []
    for moment in np.linspace(2.12, 2.66, 12):
        chart = frame(widget, moment)
        feet = drawn(chart, Points)[-1]
        values.append(np.var(feet.x, ddof=1) + np.var(feet.y, ddof=1))
        assert chart.meter.value == pytest.approx(values[-1] / VARIANCES[0])
    assert min(values) < 0.7 * max(values) < VARIANCES[0]
    assert frame(widget, 3).meter.value == pytest.approx(1)


def test_every_count_changes_the_picture_wherever_the_slider_is_offered(widget):
    for k in range(1, 7):
        chart = frame(widget, 4, n_components=k)
        (arrows,), kept = drawn(chart, Arrows), drawn(chart, Ellipses)[-1]
        assert (arrows.strength == 1).tolist() == [c < k for c in range(6)]
        assert kept.xx == pytest.approx(AXES[:k, 1] ** 2 @ VARIANCES[:k])
        share = VARIANCES[:k].sum() / VARIANCES.sum()
        assert frame(widget, 5, n_components=k).meter.behind == pytest.approx(share)
    for stage, offered in [("eigen", False), ("choose", True)]:
        state = widget._controller.controls() | {"stage": stage}
        assert bool(resolve(widget._controller.scene.controls, state)[0]) == offered


@pytest.mark.parametrize(("moment", "solid"), [(1, Z[:, [1, 4, 2]]), (5, Z @ AXES.T[:, :3])])
def test_a_solid_is_seen_whole_from_any_side(widget, moment, solid):
    chart = frame(widget, moment, dimensions=3, n_components=3, azimuth=-70, elevation=35)
    (rows,) = (one for one in drawn(chart, Points) if one.ids is not None)
    seen = np.c_[rows.x, rows.y, rows.depth]
    turn = np.linalg.lstsq(solid, seen - seen.mean(axis=0))[0]
    assert_allclose(turn.T @ turn, np.eye(3) * (turn[0] @ turn[0]), atol=1e-12)
    assert np.linalg.det(turn) > 0
    assert np.abs(rows.x).max() < chart.x.limits[1]
    assert np.abs(rows.y).max() < chart.y.limits[1]


@pytest.mark.parametrize("moment", [0, 1])
def test_a_solids_meter_says_what_faces_the_eye(widget, moment):
    for azimuth, facing in [(0, [1, 4]), (90, [2, 4])]:
        meter = frame(widget, moment, dimensions=3, azimuth=azimuth, elevation=0).meter
        assert meter.value == pytest.approx(X[:, facing].var(axis=0).sum() / X.var(axis=0).sum())
        assert meter.behind == pytest.approx(
            X[:, [1, 4, 2]].var(axis=0).sum() / X.var(axis=0).sum()
        )


def test_a_figure_draws_the_widgets_solid(widget):
    expected = cloud(frame(widget, 5, dimensions=3, azimuth=80))
    ax = widget.result.plot("scores", ax=Figure().add_subplot(), dimensions=3, azimuth=80)
    assert_allclose(np.sort(ax.collections[-1].get_offsets(), 0), np.sort(expected, 0))
    assert {text.get_text()[:3] for text in ax.texts} >= {"PC1", "PC2", "PC3"}


def test_a_figure_numbers_its_stacks():
    rows = np.repeat([[1, 1], [1, 3], [4, 2], [5, 5]], [30, 12, 20, 1], axis=0)
    ax = pw.fit_pca(rows).plot("scores", ax=Figure().add_subplot())
    assert [text.get_text() for text in ax.texts] == ["30", "20", "12"]


ODD = {
    "one feature": X[:, :1],
    "two features": X[:, :2],
    "two rows": X[:2],
    "constant": np.c_[X[:, 0], np.ones((40, 2))],
    "axes that are features": [[2, 0, 0], [-2, 0, 0], [0, 1, 0], [0, -1, 0]],
    "far from zero": X + 1e9,
}


@pytest.mark.parametrize("name", ODD)
def test_every_moment_of_odd_data_can_be_drawn(name):
    widget = pw.PCAWidget(ODD[name], new_rows=ODD[name][:1])
    solid = min(np.shape(ODD[name])) >= 3
    for moment, d in itertools.product(np.arange(0, 6, 0.23), [2, 3][: 1 + solid]):
        for k in {1, widget.n_components}:
            chart = frame(widget, moment, dimensions=d, n_components=k, standardize=k == 1)
            assert np.isfinite(cloud(chart)).all(), moment
            assert np.ptp([chart.x.limits, chart.y.limits], axis=1).min() > 0, moment
            assert abs(chart.meter.value) <= 1 + 1e-6, moment


def test_the_moment_and_the_stage_follow_each_other():
    widget = pw.PCAWidget(X, moment=4.5)
    assert widget.stage == "project"
    assert "moment=4.5" in widget.to_call()
    widget.stage = "center"
    assert widget.moment is None


@pytest.mark.parametrize(
    "bad", [{"moment": 7}, {"moment": "end"}, {"elevation": np.nan}, {"dimensions": 4}], ids=str
)
def test_a_bad_moment_or_camera_is_refused(widget, bad):
    ((name, value),) = bad.items()
    with pytest.raises(ValueError, match=name):
        setattr(widget, name, value)
    with pytest.raises(ValueError, match=name):
        widget.result.plot("scores", **bad) if name != "moment" else pw.PCAWidget(X, **bad)


def test_three_dimensions_need_three_features():
    with pytest.raises(ValueError, match="at least 3 rows and 3 features; the data is 40 × 2"):
        pw.PCAWidget(X[:, :2], dimensions=3)
    widget = pw.PCAWidget(X, dimensions=3, z_feature="x5")
    widget.features = ["x0", "x1"]
    assert (widget.dimensions, widget.z_feature) == (2, None)


def test_the_rectangles_add_up_with_their_weights():
    weights = np.linspace(0.1, 5, 40)
    weighted = pw.PCAWidget(X, weights=weights, x_feature="x1", y_feature="x4")
    expected = np.cov(X[:, 1], X[:, 4], aweights=weights)
    meters = [frame(weighted, moment).meter for moment in (1.7999, 2)]
    spread = np.sqrt(expected[0, 0] * expected[1, 1])
    assert_allclose([meter.value for meter in meters], expected[0, 1] / spread)
