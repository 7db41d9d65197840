"""What the browser paints and saves is fair, whole and exact."""

import io
import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import pca_widgets as pw
from pca_widgets.scene.colors import GROUPS
from pca_widgets.scene.panels import Box, Page
from pca_widgets.scene.tables import Grid
from tests.browser.test_pca import IRIS, cell, download, go, ink, settle
from tests.scenes import SURVEY, TOPICS, mixed, overlapping, painted

#: Keeps the last place of each text on a chart, and the width and place of each point on a line.
SPY = """() => {
  const { fillText, lineTo } = CanvasRenderingContext2D.prototype;
  window.written = {};
  Object.assign(CanvasRenderingContext2D.prototype, {
    fillText(text, x, y) {
      written[text] = [x, y, this.measureText(text).width];
      fillText.call(this, text, x, y);
    },
    lineTo(x, y) {
      (window.lines ??= []).push([this.lineWidth, x, y]);
      lineTo.call(this, x, y);
    },
  });
}"""


def written(page, *place):
    """The texts on the charts of a stage and view."""
    page.evaluate(SPY)
    go(page, *place)
    return page.evaluate("written")


def heat_map_texts(page):
    go(page, "Covariance")
    return written(page, "Covariance", "Heat map")


def saved_table(page, **options):
    return pd.read_csv(download(page, page.get_by_label("Save this table").first), **options)


@pytest.mark.parametrize("rows", [390, 4500, 30_000, 300_000])
def test_no_group_lies_over_another(open_widget, rows):
    data, labels = overlapping(rows)
    page = open_widget(pw.PCAWidget(data, label=labels))
    amounts = painted(page.locator(".pw-area > canvas").screenshot()).sum(axis=(0, 1))
    assert 100 < max(amounts) < 1.3 * min(amounts)


@pytest.mark.parametrize("labels", [[-1, 1], [-1234.5678, 0.25]])
def test_the_data_is_saved_exactly_under_its_own_names(open_widget, labels):
    frame = pd.DataFrame(mixed(20, 2), columns=["a", "b"])
    frame = frame.assign(count=2.0**52 + np.arange(20), side=labels * 10)
    page = open_widget(pw.PCAWidget(frame, features=["a", "b", "count"], label="side"))
    saved = saved_table(page, index_col=0)
    assert list(saved) == ["side", "a", "b", "count"]
    assert (saved[list(frame)].to_numpy() == frame.to_numpy()).all()


def test_a_rounded_table_prints_only_the_digits_that_it_holds(open_widget):
    values = np.array([[1234567890, 0.1], [20000, 3e-9]], np.float32)

    grid = Grid("G", "G", values, ["a", "b"], ["x", "y"], format=[".0f", ".9f"], digits=6)
    widget = pw.SVDWidget([[1]])
    scene = replace(widget._controller.scene, page=Page(Box("row", [grid])))
    widget._controller.build = lambda: scene
    page = open_widget(widget)
    expect(page.locator("td[data-i]")).to_have_text(["1.23457e9", "0.100000", "2e4", "0"])
    assert saved_table(page, index_col=0).to_numpy().tolist() == [[1.23457e9, 0.1], [2e4, 0]]


def test_a_tip_has_no_digits_that_were_lost_in_sending(open_widget):
    data = np.random.default_rng(0).normal(0, 1e7, (160_000, 2))
    data[0] = 123456789, 0
    page = open_widget(pw.PCAWidget(data, label=["far"] + ["near"] * 159_999, selection=[0]))
    page.mouse.move(*ink(page, GROUPS[0]).mean(axis=0))
    expect(page.get_by_role("tooltip").get_by_text("x0:")).to_have_text("x0: 1.23457e8")


def test_a_chart_says_what_it_leaves_out(open_widget):
    page = open_widget(pw.PCAWidget(mixed(100, 60)))
    texts = heat_map_texts(page)
    steps = [int(text.split()[3]) for text in texts if "is shown" in text]
    named = {text for text in texts if text.startswith("x")}
    assert named == {f"x{i}" for step in steps for i in range(0, 60, step)} != set()
    go(page, "Project")
    texts = written(page, "Project", "Circle")
    (note,) = [text for text in texts if text.startswith("The 15 leading of 60 arrows")]
    unnamed = int(note.split("; ")[1].split()[0]) if ";" in note else 0
    assert sum(text.startswith("x") for text in texts) + unnamed == 15


@pytest.mark.parametrize("width", [960, 400])
def test_long_names_stay_distinct_and_are_whole_on_hover_and_focus(open_widget, width):
    genes = [f"ENSG00000{i:06}.15_expression_in_liver" for i in range(24)]
    frame = pd.DataFrame(mixed(24, 8), columns=SURVEY, index=genes)
    page = open_widget(pw.PCAWidget(frame, label=SURVEY[:3] * 8), width=width)
    expect(page.locator("[data-key=X] thead th")).to_contain_text(TOPICS)
    expect(page.locator(".pw-legend button")).to_contain_text(TOPICS[:3])
    names = page.locator("[data-key=X] tbody th > span")
    starts = [text.split(" · ")[0] for text in names.all_text_contents()]
    assert len(set(starts)) == len(starts)
    assert page.locator("th > span").evaluate_all(
        "(all) => all.every((e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= 30)"
    )
    for element in (cell(page, "X", -1, 1), page.locator(".pw-legend button").nth(1)):
        assert SURVEY[1] in element.get_attribute("title")
        element.focus()
        expect(page.locator(".pw-tip:visible")).to_have_text(SURVEY[1])

    assert {f"…{topic}…" for topic in TOPICS} <= set(heat_map_texts(page))
    canvas = page.locator(".pw-area > canvas").first
    canvas.hover(position={"x": 20, "y": 14})
    expect(page.get_by_role("tooltip")).to_have_text(SURVEY[0])
    go(page, "Project")
    x, y, _ = written(page, "Project", "Circle")["…staff…"]
    canvas.hover(position={"x": x, "y": y})
    expect(page.get_by_role("tooltip")).to_contain_text(SURVEY[3])


def test_every_mark_of_a_hidden_row_hides(open_widget):
    data = mixed(40, 3) + np.repeat([[500], [800]], 20, axis=0)
    options = {"label": ["a"] * 20 + ["b"] * 20, "n_components": 1, "row": 0}
    page = open_widget(pw.PCAWidget(data, stage="reconstruct", **options))
    edge = ink(page, GROUPS[0]).mean(axis=0)

    def near_the_group():
        # The rings, the segments and the ring of the picked row.
        marks = np.vstack([ink(page, color) for color in ("#59636e", "#c4500a", "#1c2329")])
        return (np.abs(marks - edge).max(axis=1) < 11).sum()

    assert near_the_group() > 20
    page.get_by_role("button", name="a", exact=True).click()
    assert near_the_group() == 0


def test_a_saved_picture_is_sharp_and_shows_what_is_shown(open_widget):
    labels = np.repeat([f"{topic} " + "and so on " * 9 for topic in TOPICS[:3]], 50)
    page = open_widget(pw.PCAWidget(IRIS.values, label=labels, stage="project"))
    page.locator(".pw-legend button").first.click()
    page.evaluate(SPY)
    before = ink(page, GROUPS[1])
    file = download(page, page.get_by_label("Save this picture"))
    pixels = np.asarray(Image.open(io.BytesIO(file.read_bytes())).convert("RGB"), int)
    blue, orange, _ = (painted(file.read_bytes()) > 0.7).sum(axis=(0, 1))
    assert (blue, orange > 1000) == (0, True)
    # Small text keeps its full ink only if it was drawn at the picture's own size.
    assert (pixels[-34:] == list(bytes.fromhex("1c2329"))).all(axis=2).sum() > 100
    entries = {text: at for text, at in page.evaluate("written").items() if "so on" in text}
    assert [text.split()[0] for text in entries] == TOPICS[1:3]
    (x, y, width), (next_x, next_y, _) = entries.values()
    assert x + width < next_x or y < next_y
    np.testing.assert_array_equal(ink(page, GROUPS[1]), before)


def test_a_finger_draws_a_loop_and_scrolls_from_the_margin(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, stage="project"), width=400, touch=True)
    session = page.context.new_cdp_session(page)

    def swipe(*corners):
        steps = np.vstack([np.linspace(a, b, 6) for a, b in itertools.pairwise(corners)])
        for i, (x, y) in enumerate(steps):
            event = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            session.send("Input.dispatchTouchEvent", event)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)

    setosa = ink(page, GROUPS[0])
    (left, top), (right, bottom) = setosa.min(axis=0) - 4, setosa.max(axis=0) + 4
    swipe((right, bottom), (right, top), (left, top), (left, bottom))
    expect(page.get_by_role("button", name="50 selected")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    swipe((40, bottom), (40, top))
    assert page.evaluate("scrollY") > 0


def test_on_a_phone_a_traced_sum_is_on_the_screen(open_widget, axe):
    page = open_widget(pw.PCAWidget(IRIS, stage="center", details=True), width=400)
    page.set_viewport_size({"width": 400, "height": 640})
    cell(page, "stats", 0, 0).click()
    expect(page.get_by_role("status").filter(has_text="mean of")).to_be_in_viewport(ratio=0.95)
    expect(cell(page, "stats", 0, 0)).to_be_in_viewport()
    assert not axe(page)


def test_a_hidden_groups_rows_cannot_be_selected(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, selection=[0, 1, 60]))
    page.get_by_role("button", name="setosa").click()
    expect(page.get_by_role("button", name="1 selected")).to_be_visible()
    cell(page, "X", 2, -1).click(modifiers=["Shift"])
    expect(page.get_by_role("alert")).to_contain_text("hidden")
    page.get_by_role("button", name="setosa").click()
    expect(page.locator(".pw-chosen")).to_have_count(0)


def test_a_residual_of_rounded_terms_is_saved_without_their_noise(open_widget):
    page = open_widget(
        pw.PCAWidget(mixed(150, 145), n_components=145, stage="reconstruct", details=True)
    )
    file = download(page, page.locator("[data-key=R]").get_by_label("Save this table"))
    assert not pd.read_csv(file, index_col=0).to_numpy().any()
    cell(page, "R", 0, 0).click()
    assert page.locator(".pw-sums").inner_text().endswith(" = 0")
