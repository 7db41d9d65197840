"""The moving cloud in a saved page: Play, the scrubber, the camera and Present."""

import base64

import numpy as np
import pytest
from playwright.sync_api import expect

import pca_widgets as pw
from pca_widgets.render.buffers import bundle, pack
from pca_widgets.scene.colors import GROUPS
from tests.browser.test_parity import START, page  # noqa: F401
from tests.browser.test_pca import IRIS, cell, go, ink, settle
from tests.scenes import cloud, frame, mixed

# ruff: noqa: F811

CHART = """(state) => {
  window.state = state;
  const { marks, x, y, meter, title } = resolve(scene.page).body.panels[0];
  const rows = marks.findLast((mark) => mark?.ids && mark.opacity > 0);
  const list = (vector) => Array.from(vector.data ?? vector);
  return [[rows.x, rows.y].map(list), [x.limits, y.limits].map(list), meter.value, title];
}"""


def stopped(open_widget, widget):
    """A page in which time passes only when the test says so."""
    page = open_widget(widget, motion=True)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    return page


def moment(page, after=0):
    if after:
        page.clock.run_for(40)
        page.clock.fast_forward(after)
    page.clock.run_for(40)
    return float(page.get_by_label("Story").input_value())


def call(page):
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }")
    page.get_by_role("button", name="Copy as code").click()
    return page.wait_for_function("window.copied").json_value()


@pytest.mark.parametrize(("p", "label"), [(5, list("abc") * 10), (2, None)])
def test_the_browser_works_out_the_frames_that_python_does(page, p, label):
    widget = pw.PCAWidget(mixed(30, p), label=label)
    text, arrays, unsaved = pack(widget._controller.scene)
    bulk = bundle(arrays)
    sent = [base64.b64encode(one).decode() for one in (text, bulk["bytes"])]
    page.evaluate(START, [*sent, bulk["ends"], unsaved])
    solid = {"dimensions": min(p, 3), "standardize": True}
    for controls in ({"flipped": [2], "n_components": 1}, solid):
        for at in np.arange(0.03, 6, 0.19):
            chart = frame(widget, at, **controls)
            state = widget._controller.controls() | controls | {"moment": at}
            points, limits, meter, title = page.evaluate(CHART, state)
            np.testing.assert_allclose(np.transpose(points), cloud(chart), atol=1e-9)
            np.testing.assert_allclose(limits, [chart.x.limits, chart.y.limits], atol=1e-9)
            assert (meter, title) == (pytest.approx(chart.meter.value), chart.title)


def test_next_and_back_travel_and_other_input_ends_the_way(open_widget):
    page = stopped(open_widget, pw.PCAWidget(IRIS))
    page.get_by_label("Next").click()
    assert 0.2 < moment(page, after=1000) < 0.5
    assert moment(page, after=5000) == 1
    page.get_by_label("Back").click()
    assert 0.3 < moment(page, after=500) < 0.8
    page.locator(".pw-about").click()
    assert moment(page) == 0


def test_play_runs_to_the_end_and_a_touch_holds_its_frame(open_widget):
    page = stopped(open_widget, pw.PCAWidget(IRIS, stage="choose"))
    page.get_by_role("button", name="Play", exact=True).click()
    assert 4.1 < moment(page, after=3000) < 4.9
    page.locator(".pw-area > canvas").click(position={"x": 80, "y": 20})
    held = moment(page)
    assert moment(page, after=9000) == held < 4.9
    page.get_by_role("button", name="Play", exact=True).click()
    assert moment(page, after=9000) == 5
    moment(page, after=2000)
    assert moment(page, after=9000) == 6
    expect(page.get_by_role("tab", selected=True)).to_contain_text("Reconstruct")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_with_reduced_motion_only_the_scrubber_shows_the_way(open_widget):
    page = open_widget(pw.PCAWidget(pw.datasets.digits()))
    page.get_by_label("Story").fill("0.5")
    expect(page.get_by_text("Subtract the mean from every row")).to_be_visible()
    assert "moment=0.5" in call(page)
    page.get_by_label("Next").click()
    settle(page)
    assert page.get_by_label("Story").input_value() == "2"


def test_a_drag_and_the_keys_turn_the_solid(open_widget, axe):
    page = open_widget(pw.PCAWidget(IRIS, stage="eigen"))
    page.get_by_role("button", name="3-D").click()
    before, canvas = ink(page, GROUPS[2]).mean(axis=0), page.locator(".pw-area > canvas")
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 100, box["y"] + 70, steps=2)
    page.mouse.up()
    canvas.press("ArrowUp")
    canvas.press("ArrowUp")
    assert ink(page, GROUPS[2]).mean(axis=0)[0] < before[0] - 40
    copied = call(page)
    assert all(part in copied for part in ("dimensions=3", "azimuth=130", "elevation=10"))
    assert not axe(page)


def test_present_fills_the_screen_and_a_clicker_steps_through_it(open_widget, axe):
    page = open_widget(pw.PCAWidget(IRIS, stage="choose"), width=1600)
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".pw-grid")).to_have_count(0)
    page.evaluate("document.activeElement.blur()")
    for key in ("PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    expect(page.get_by_role("tab", selected=True)).to_contain_text("Project")
    assert page.locator(".pw-area").bounding_box()["width"] > 1400
    assert page.locator(".pw-title").bounding_box()["height"] > 30
    assert not axe(page)
    page.keyboard.press("Escape")
    expect(page.locator("[data-key=T]")).to_be_visible()


@pytest.mark.parametrize("times", [1, 200])
def test_a_stack_is_as_large_as_its_number_and_says_it(open_widget, times):
    counts = np.array([40, 10, 1]) * times
    rows = np.repeat([[1, 1], [2, 4], [5, 2]], counts, axis=0)
    page = open_widget(pw.PCAWidget(rows, label=np.repeat(list("abc"), counts)))
    large, small = (ink(page, color) for color in GROUPS[:2])
    assert np.ptp(large[:, 0]) == pytest.approx(2 * np.ptp(small[:, 0]), rel=0.15)
    page.mouse.move(*large.mean(axis=0))
    expect(page.get_by_role("tooltip")).to_contain_text(f"and {counts[0] - 1:,} more on this spot")


def test_a_trace_lights_its_arrows_and_its_point(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, stage="project", color=None))
    assert len(ink(page, "#c4500a")) == 0
    cell(page, "T", 0, 1).click()
    lit, rows = ink(page, "#c4500a"), ink(page, "#0b6cb0")
    # Row 0 is a setosa at the far left, and PC2 points up from the middle.
    middle = rows[:, 0].mean()
    assert (lit[:, 0] < middle - 100).sum() > 30
    assert (np.abs(lit[:, 0] - middle) < 30).sum() > 30
    go(page, "Eigen")
    assert len(ink(page, "#c4500a")) == 0
    cell(page, "V", 0, 0).click()
    assert ink(page, "#c4500a")[:, 0].mean() > ink(page, "#0b6cb0")[:, 0].mean()


def test_keys_hold_play_and_step_along_the_bar(open_widget):
    page = stopped(open_widget, pw.PCAWidget(IRIS))
    page.get_by_role("button", name="Play", exact=True).click()
    moment(page, after=1000)
    page.keyboard.press("Escape")
    assert 0 < moment(page) == moment(page, after=5000) < 1
    for key, expected in [("PageDown", 1), ("ArrowRight", 1.05), ("PageDown", 2), ("PageUp", 1)]:
        page.get_by_label("Story").press(key)
        assert moment(page) == expected


@pytest.mark.parametrize("stage", ["data", "eigen", "project", "reconstruct"])
def test_the_picture_takes_most_of_the_frame(open_widget, axe, stage):
    page = open_widget(pw.PCAWidget(IRIS, stage=stage), width=1280)
    whole, picture = (page.locator(one).first.bounding_box() for one in (".pw", ".pw figure"))
    assert picture["width"] * picture["height"] > whole["width"] * whole["height"] / 2
    assert not axe(page)


def test_a_saved_page_fills_a_wide_window_that_is_not_tall(open_widget):
    page = open_widget(pw.PCAWidget(IRIS))
    page.set_viewport_size({"width": 1920, "height": 800})
    assert page.locator(".pw").bounding_box()["width"] == 1500


def test_the_picture_is_not_stretched_to_a_fraction_of_a_pixel(open_widget):
    canvas = open_widget(pw.PCAWidget(IRIS), width=853).locator(".pw-area > canvas")
    box = canvas.bounding_box()
    assert canvas.evaluate("(c) => [c.width, c.height]") == [box["width"], box["height"]]


def test_a_projector_shows_every_title_whole(open_widget):
    page = open_widget(pw.PCAWidget(pw.datasets.wine(), flipped=[2]))
    page.set_viewport_size({"width": 1024, "height": 768})
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".pw-grid")).to_have_count(0)
    for at in ("0", "2", "2.3", "2.75", "3", "4.7", "4.82", "5"):
        page.get_by_label("Story").fill(at)
        settle(page)
        assert page.locator(".pw-title").evaluate("(el) => el.scrollWidth <= el.clientWidth"), at


def test_a_saved_picture_is_named_by_its_whole_title(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, moment=2.3))
    with page.expect_download() as download:
        page.get_by_label("Save this picture as PNG").click()
    name = "turn-an-axis-and-watch-how-far-the-shadows-spread.png"
    assert download.value.suggested_filename == name


@pytest.mark.parametrize("width", [400, 960])
@pytest.mark.parametrize("row", [0, 100, 131])
def test_a_rectangles_label_is_clear_of_the_ellipse_and_the_points(open_widget, width, row):
    page = open_widget(pw.PCAWidget(IRIS, stage="center", row=row), width=width)
    page.evaluate("""() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.strokeText = () => {};
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const box = this.canvas.getBoundingClientRect();
        if (text.includes("≈")) window.label = [box.x + x, box.y + y, this.measureText(text).width];
        else if (!text.startsWith("row")) fillText.call(this, text, x, y);
      };
    }""")
    page.get_by_label("Story").fill("2")
    drawn = np.vstack([ink(page, color) for color in ("#1c2329", *GROUPS[:3])])
    x, y, size = page.evaluate("label")
    assert not (np.abs(drawn - [x, y]) < [size / 2, 6]).all(axis=1).any()
    assert page.evaluate("(at) => document.elementFromPoint(...at).tagName", [x, y]) == "CANVAS"


def test_a_long_menu_is_whole_once_someone_reaches_for_it(open_widget):
    page = open_widget(pw.PCAWidget(mixed(20, 300), x_feature="x7"))
    menu = page.get_by_label("Across")
    expect(menu).to_have_value("x7")
    assert menu.locator("option").count() <= 2
    menu.press("ArrowDown")
    expect(menu).to_have_value("x8")
    expect(menu.locator("option")).to_have_count(300)


def test_a_frame_of_the_way_changes_only_the_picture_and_its_player(open_widget):
    page = stopped(open_widget, pw.PCAWidget(IRIS, stage="choose"))
    page.get_by_label("Next").click()
    before = moment(page, after=1000)
    page.evaluate("""() => {
      window.touched = [];
      const note = ({ target }) => (target.closest ? target : target.parentElement);
      new MutationObserver((changes) => touched.push(...changes.map(note))).observe(
        document.querySelector(".pw"),
        { subtree: true, attributes: true, childList: true, characterData: true },
      );
    }""")
    assert before < moment(page, after=1000) < 5
    assert page.evaluate("touched.filter((el) => !el.closest('.pw-chart, .pw-player')).length") == 0
