"""Each widget and each stage in Firefox and WebKit."""

import io

import numpy as np
import pytest
from PIL import Image

import pca_widgets as pw
from pca_widgets.scene.colors import GROUPS
from tests.browser.conftest import missing
from tests.browser.engines import ENGINES

IRIS = pw.datasets.iris()
#: Two frames: the first measures the panels, and the second draws at that size.
SETTLED = "new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(() => r(null))))"
MOUNTED = """new Promise((done) => {
  const look = () => (document.querySelector(".pw figure") ? done(null) : setTimeout(look, 20));
  look();
})"""
#: For each table, the pixels of its room that lie empty below its numbers. A row has 21.
EMPTY = """[...document.querySelectorAll(".pw-scroll")].map((scroller) => {
  const room = scroller.getBoundingClientRect();
  const cells = [...scroller.querySelectorAll("td[data-i]")].filter((cell) => cell.textContent);
  const bottom = Math.max(room.top, ...cells.map((cell) => cell.getBoundingClientRect().bottom));
  return room.top + scroller.clientHeight - bottom;
})"""
#: For each picture, how many colours it has.
COLOURS = """[...document.querySelectorAll(".pw-area canvas")].map((c) => new Set(
  new Uint32Array(c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer)).size)"""


@pytest.fixture(scope="module", params=ENGINES)
def window(request, tmp_path_factory):
    start, programs, packages = ENGINES[request.param]
    if None in programs:
        missing(f"no {request.param} on PATH: install it, as with `apt-get install {packages}`")
    with start(tmp_path_factory.mktemp(request.param)) as window:
        yield window


@pytest.fixture
def show(window, tmp_path):
    """``show(widget)`` opens its saved page. The test fails if that page throws."""

    def open_page(widget):
        window.visit(widget.to_html(tmp_path / "widget.html").as_uri())
        window.evaluate("(window.thrown = [], onerror = (text) => void thrown.push(text), null)")
        window.evaluate(MOUNTED)
        window.evaluate(SETTLED)

    yield open_page
    assert window.evaluate("thrown") == []


def box(window, selector):
    found = f"document.querySelector({selector!r}).getBoundingClientRect()"
    return window.evaluate(f"(({{x, y, width, height}}) => [x, y, width, height])({found})")


def click(window, selector, across=0.5):
    x, y, width, height = box(window, selector)
    window.drag((x + width * across, y + height / 2))
    window.evaluate(SETTLED)


def texts(window, selector):
    found = f"[...document.querySelectorAll({selector!r})]"
    return window.evaluate(f"{found}.map((e) => e.textContent)")


def first_row(window, key):
    cells = texts(window, f'[data-key={key}] td[data-i="0"]')
    return [float(text.replace("−", "-")) for text in cells]


def assert_drawn(window, where=None):
    assert max(window.evaluate(EMPTY), default=0) < 21, where
    assert min(window.evaluate(COLOURS)) > 10, where


def test_every_stage_fills_its_tables_and_charts(window, show):
    show(pw.PCAWidget(IRIS))
    assert first_row(window, "X") == list(IRIS.values[0])
    for stage in range(2, 8):
        click(window, f"[role=tab]:nth-child({stage})")
        assert texts(window, "[role=tab][aria-selected=true]")[0].startswith(str(stage))
        assert_drawn(window, stage)


def test_the_slider_and_a_click_on_a_cell(window, show):
    show(pw.PCAWidget(IRIS, stage="project"))
    click(window, "input[type=range]", 0.98)
    u, s, vt = np.linalg.svd(IRIS.values - IRIS.values.mean(axis=0), full_matrices=False)
    signs = np.sign(vt[range(4), np.abs(vt).argmax(axis=1)])
    assert first_row(window, "T") == pytest.approx(u[0] * s * signs, abs=6e-3)
    click(window, '[data-key=T] [data-i="0"][data-j="0"]')
    assert texts(window, ".pw-sums")[0].endswith("= −2.684")
    assert max(window.evaluate(EMPTY)) < 21


@pytest.mark.parametrize("copies", [1, 10, 100])
def test_points_of_any_number_are_painted_and_lassoed(window, show, copies):
    data, labels = np.tile(IRIS.values, (copies, 1)), np.tile(IRIS.labels, copies)
    show(pw.PCAWidget(data, label=labels, stage="project"))
    x, y, width, height = box(window, ".pw-area > canvas")
    screen = Image.open(io.BytesIO(window.screenshot())).convert("RGB")
    pixels = np.asarray(screen.crop((x, y, x + width, y + height)), int)
    for color in GROUPS[:3]:
        assert (np.abs(pixels - list(bytes.fromhex(color[1:]))).max(axis=2) < 60).sum() > 100
    corners = [(0.01, 0.01), (0.33, 0.01), (0.33, 0.99), (0.01, 0.99)]
    window.drag(*((x + width * across, y + height * down) for across, down in corners))
    window.evaluate(SETTLED)
    assert f"{50 * copies:,} selected ×" in texts(window, ".pw-chips button")


def test_a_small_svd(window, show):
    matrix = [[4, 1, 2], [0, 5, 3], [7, 2, 9]]
    show(pw.SVDWidget(matrix))
    click(window, "input[type=range]", 0.98)
    assert first_row(window, "Ak") == matrix[0]
    assert_drawn(window)


@pytest.mark.parametrize(
    "make",
    [
        lambda: pw.SVDWidget(pw.datasets.photo(width=120)),
        pw.GeometryWidget,
        lambda: pw.SweepWidget(pw.sweep(IRIS)),
    ],
    ids=["photo", "geometry", "sweep"],
)
def test_the_other_widgets_draw_and_follow_their_sliders(window, show, make):
    show(make())
    pictures = "[...document.querySelectorAll('.pw-area canvas')].map((c) => c.toDataURL())"
    click(window, "input[type=range]", 0.98)
    before = window.evaluate(pictures)
    click(window, "input[type=range]", 0.3)
    assert window.evaluate(pictures) != before
    assert_drawn(window)
