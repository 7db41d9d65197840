"""GeometryWidget with no kernel, by mouse, touch and keyboard."""

import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

import pca_widgets as pw
from pca_widgets.render.script import module
from pca_widgets.views.geometry.measures import frame_for, measures

A = np.array([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]], dtype=float)

#: Notes the circles and the texts that are on each canvas, also where one is copied to another.
SPY = """() => {
  const pens = CanvasRenderingContext2D.prototype;
  const hear = (name, note) => {
    const draw = pens[name];
    pens[name] = function (...args) {
      note(this, this.canvas.drawn ??= {dots: [], texts: []}, ...args);
      draw.apply(this, args);
    };
  };
  const place = (ctx, x, y) => {
    const at = ctx.getTransform().transformPoint({x, y});
    const box = document.querySelector("[role=application]").getBoundingClientRect();
    return [at.x + box.left, at.y + box.top];
  };
  hear("clearRect", (ctx) => delete ctx.canvas.drawn);
  hear("arc", (ctx, {dots}, x, y, r) => dots.push([...place(ctx, x, y), r, ctx.fillStyle]));
  hear("fillText", (ctx, {texts}, text, x, y) => texts.push([text, ...place(ctx, x, y)]));
  hear("drawImage", (ctx, {texts}, source) => texts.push(...source.drawn?.texts ?? []));
}"""
FRAMES = "new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))"


class Chart:
    """Reads the large chart as a person does: by its dots, its ticks and its labels."""

    def __init__(self, page):
        self.page = page
        page.evaluate(SPY)
        size = page.viewport_size
        for width in (size["width"] - 10, size["width"]):  # So that all is drawn again.
            page.set_viewport_size(size | {"width": width})
            page.evaluate(FRAMES)

    def drawn(self, part):
        self.page.evaluate(FRAMES)
        return self.page.get_by_role("application").evaluate(f"(canvas) => canvas.drawn.{part}")

    def dots(self):
        return np.array([d[:2] for d in self.drawn("dots") if d[2:] == [5, "#1c2329"]])

    def handles(self):
        return np.array([d[:2] for d in self.drawn("dots") if d[2:] == [9, "#0b6cb0"]])

    def ticks(self):
        texts = [(t.replace("−", "-"), x, y) for t, x, y in self.drawn("texts")]
        return np.array([(float(t), x, y) for t, x, y in texts if t.lstrip("-").isdigit()])

    def points(self):
        ticks, dots = self.ticks(), self.dots()
        below = ticks[:, 2] == ticks[:, 2].max()
        x, y = (np.polyfit(t[:, i], t[:, 0], 1) for t, i in ((ticks[below], 1), (ticks[~below], 2)))
        return np.column_stack([np.polyval(x, dots[:, 0]), np.polyval(y, dots[:, 1])])

    def arrow(self, name):
        way = next(np.array(at) for text, *at in self.drawn("texts") if text == name)
        way -= self.dots().mean(axis=0)
        return way / np.hypot(*way)

    def covariance(self):
        self.page.evaluate(FRAMES)
        cells = self.page.locator("[data-key=C] td[data-i]").all_inner_texts()
        return np.array([float(cell.replace("−", "-")) for cell in cells]).reshape(2, 2)

    def drag(self, start, stop):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*stop, steps=3)
        self.page.mouse.up()

    def assert_covariance_is_that_of_the_dots(self):
        assert self.covariance() == pytest.approx(np.cov(self.points().T), abs=0.006)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def words(page):
    return page.locator(".pw-sentence")


def test_the_browser_measures_what_python_does(new_page):
    rng = np.random.default_rng(1)
    clouds = [
        *(rng.normal(size=(n, 2)) @ rng.normal(size=(2, 2)) + 3 for n in (2, 3, 20, 300)),
        *(A, A + 1.7e9, A * 1e-9),
        np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]),
        np.array([[0.1, 1], [0.1, 2], [0.1, 4]]),
    ]
    phases = {"original": [0, 0, 0], "rotated": [1, 1, 0], "collapsed": [1, 1, 1]}
    states = [
        {"points": points.tolist(), "_frame": frame_for(points), "centered": centered, "view": view}
        | {"angle": rng.uniform(0, 180), "_heading": rng.uniform(-400, 400)}
        for points, centered, view in itertools.product(clouds, (True, False), phases)
    ]
    sources = module("geometry-measures.js").partition("\n")[0]
    found = new_page().evaluate(
        f"""async ([states, phases]) => {{
          {sources}
          const blob = new Blob(Object.values(SOURCES), {{type: "text/javascript"}});
          const {{measures}} = await import(URL.createObjectURL(blob));
          const plain = (_, value) => (value?.data ? Array.from(value.data) : value);
          return JSON.parse(JSON.stringify(states.map((s) => measures(s, phases[s.view])), plain));
        }}""",
        [states, phases],
    )
    for state, theirs in zip(states, found, strict=True):
        ours = measures(state)
        assert theirs.keys() == ours.keys()
        for name, value in ours.items():
            if value is None:
                assert theirs[name] is None
                continue
            # Lengths are as exact as the coordinates that they were taken from.
            size = np.abs(state["points"]).max() if name in ("x", "y", "mean", "middle") else 0
            slack = 1e-9 * np.abs(value).max() + 1e-13 * size
            assert np.ravel(theirs[name]) == pytest.approx(np.ravel(value), rel=0, abs=slack), name


def test_the_slider_trades_kept_for_lost(open_widget):
    page = open_widget(pw.GeometryWidget(A))
    for angle in (0, 53, 120):
        page.get_by_role("slider", name="Angle").fill(str(angle))
        kept = np.var(A @ [np.cos(np.radians(angle)), np.sin(np.radians(angle))], ddof=1)
        bar = page.locator("figure", has_text="Kept + lost = 62.50")
        expect(bar).to_contain_text(f"kept {kept:.2f}lost {62.5 - kept:.2f}")
        expect(words(page)).to_have_text(
            pw.GeometryWidget(A, angle=angle)._controller.page().sentence
        )
    press(page, "Turn to PC1")
    expect(words(page)).to_contain_text("No angle keeps more")


def test_dragging_the_axis_turns_it_and_the_points_drop_onto_it(open_widget):
    page = open_widget(pw.GeometryWidget(A))
    chart = Chart(page)
    dots = chart.dots()
    middle = dots.mean(axis=0)
    chart.drag(chart.handles()[1], middle - 100)
    expect(page.get_by_role("slider")).to_have_value("135")
    feet = [d[:2] for d in chart.drawn("dots") if d[2] < 5 and d[3] == "#0b6cb0"]
    assert np.array(feet) == pytest.approx(middle + (dots - middle).mean(axis=1, keepdims=True))


def test_the_mouse_drags_adds_and_removes_points(open_widget):
    page = open_widget(pw.GeometryWidget(A))
    chart = Chart(page)
    dots, ticks = chart.dots(), chart.ticks()
    chart.drag(dots[0], dots[0] - [150, 30])
    assert chart.dots()[0] == pytest.approx(dots[0] - [150, 30], abs=1)
    assert chart.ticks() == pytest.approx(ticks)
    chart.assert_covariance_is_that_of_the_dots()
    page.mouse.dblclick(*dots[1])
    assert len(chart.dots()) == 4
    page.mouse.dblclick(*dots[1] + [150, 20])
    assert len(chart.dots()) == 5
    assert chart.dots()[4] == pytest.approx(dots[1] + [150, 20], abs=1)
    chart.assert_covariance_is_that_of_the_dots()
    press(page, "Reset points")
    assert chart.points() == pytest.approx(A, abs=1e-4)


def test_the_arrows_never_jump_as_a_point_goes_full_circle(open_widget):
    page = open_widget(pw.GeometryWidget([[-1, 0], [0, 0.5], [0, -0.5], [6, 0]], trial=False))
    chart = Chart(page)
    dots, ticks = chart.dots(), chart.ticks()
    page.mouse.move(*dots[3])
    page.mouse.down()
    for angle in np.radians(range(30, 361, 30)):
        way = np.array([np.cos(angle), -np.sin(angle)])
        page.mouse.move(*dots[:3].mean(axis=0) + 110 * way)
        assert chart.arrow("PC1") @ way > 0.9
    assert chart.ticks() == pytest.approx(ticks)


def test_a_finger_drags_a_point_and_a_tap_adds_one(open_widget):
    page = open_widget(pw.GeometryWidget(A), width=400, touch=True)
    chart = Chart(page)
    x, y = chart.dots()[0]
    session = page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None)]:
        fingers = [] if down is None else [{"x": x + 12, "y": y + down}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert chart.dots()[0] == pytest.approx([x, y + 60], abs=1)
    page.touchscreen.tap(x - 120, y)
    assert len(chart.dots()) == 6
    page.get_by_role("button", name="Remove point").tap()
    assert len(chart.dots()) == 5
    chart.assert_covariance_is_that_of_the_dots()


def test_the_keyboard_picks_moves_adds_and_removes(open_widget):
    page = open_widget(pw.GeometryWidget(A))
    chart = Chart(page)
    page.get_by_role("button", name="Add outlier").focus()
    for key in ("Shift+Tab", "n", "Shift+ArrowUp"):
        page.keyboard.press(key)
    expect(page.get_by_role("status").filter(has_text="Point 2 at (4, ")).to_be_visible()
    moved = chart.points() - A
    assert moved[1, 1] > 1
    assert np.delete(moved, 3) == pytest.approx(0, abs=1e-4)
    page.keyboard.press("Enter")
    assert len(chart.dots()) == 6
    for _ in range(5):
        page.keyboard.press("Delete")
    expect(page.get_by_role("alert")).to_contain_text("at least two points")
    assert len(chart.dots()) == 2


def test_one_outlier_pulls_the_axis(open_widget):
    page = open_widget(pw.GeometryWidget())
    chart = Chart(page)
    before = chart.arrow("PC1")
    press(page, "Add outlier")
    assert 0 < chart.arrow("PC1") @ before < np.cos(np.radians(25))
    expect(words(page)).to_contain_text("turned PC1 from 60°")
    chart.assert_covariance_is_that_of_the_dots()


def test_each_switch_says_what_python_says(open_widget):
    widget = pw.GeometryWidget(A)
    page = open_widget(widget)
    switches = {"Components": "components", "Trial axis": "trial", "Regression line": "regression"}
    for label, name in {**switches, "Centering": "centered"}.items():
        page.get_by_label(label, exact=True).click()
        setattr(widget, name, not getattr(widget, name))
        expect(words(page)).to_have_text(widget._controller.page().sentence)
    assert Chart(page).covariance() == pytest.approx(A.T @ A / 4)


@pytest.mark.parametrize("motion", [True, False])
def test_play_rotates_and_then_collapses(open_widget, motion):
    widget = pw.GeometryWidget(A)
    page = open_widget(widget, motion=motion)
    chart = Chart(page)
    page.evaluate("""() => {
      window.seen = new Set();
      const table = document.querySelector("[data-key=C] table");
      new MutationObserver(() => seen.add(table.tBodies[0].textContent))
        .observe(table, {childList: true, characterData: true, subtree: true});
    }""")
    press(page, "Play")
    expect(words(page)).to_contain_text("Dropping PC2", timeout=10_000)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert (page.evaluate("seen.size") > 2) == motion
    drawn = "document.querySelector('[role=application]').drawn"
    page.wait_for_function(
        f"new Set({drawn}.dots.filter((d) => d[2] > 3).map((d) => d[1].toFixed(3))).size === 1"
    )
    press(page, "Rotated")
    page.wait_for_function(f"{drawn}.texts.filter(([text]) => text === 'PC1').length === 2")
    assert chart.points() == pytest.approx(widget.result.scores, abs=1e-3)
    assert chart.covariance() == pytest.approx(np.diag([50, 12.5]))


@pytest.mark.parametrize(("width", "dark"), [(400, True), (746, False)])
def test_it_fits_and_is_accessible(open_widget, axe, width, dark):
    page = open_widget(pw.GeometryWidget(pw.datasets.iris()), width=width, dark=dark)
    for name in ("Add outlier", "Collapsed"):
        press(page, name)
        assert axe(page) == []
        assert page.locator(".pw").evaluate("(el) => el.scrollWidth <= el.clientWidth")
