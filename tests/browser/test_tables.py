"""Sorting, whole names and legible formulas, in a saved page."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import pca_widgets as pw
from tests.browser.test_traces import cell, go

IRIS = pw.datasets.iris()


def first_rows(page, key, count=5):
    names = page.locator(f"[data-key={key}] tbody th")
    return names.evaluate_all("(all) => all.map((e) => Number(e.dataset.i))")[:count]


def test_a_click_on_a_name_sorts_down_then_up_then_not(open_widget, axe):
    page = open_widget(pw.PCAWidget(IRIS))
    header, widths = cell(page, "X", -1, 1), IRIS.values[:, 1]
    for way, keys in (("descending", -widths), ("ascending", widths)):
        header.click()
        expect(header).to_have_attribute("aria-sort", way)
        order = np.argsort(keys, kind="stable")
        assert first_rows(page, "X") == order[:5].tolist()
    assert not axe(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(cell(page, "X", order[1], 1)).to_be_focused()
    cell(page, "X", order[2], -1).click()
    expect(page.get_by_role("button", name=f"◎ row {order[2]} ")).to_be_visible()
    header.press("Enter")
    expect(page.locator("[aria-sort]")).to_have_count(0)
    assert (np.diff(first_rows(page, "X")) == 1).all()


def test_a_sort_follows_the_values_and_a_trace_finds_the_sorted_row(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, stage="reconstruct", details=True))
    cell(page, "R", -1, 0).click()
    for k in (1, 3):
        page.get_by_role("slider", name="Components").fill(str(k))
        fit = pw.fit_pca(IRIS, n_components=k)
        worst = int(np.argmax((IRIS.values - fit.reconstruct())[:, 0]))
        expect(page.locator("[data-key=R] tbody th").first).to_have_attribute("data-i", str(worst))
    cell(page, "R", worst, 0).click()
    expect(page.locator(".pw-sums")).to_contain_text(f"row {worst}, sepal length")
    expect(page.locator("[data-key=X] .pw-lit")).to_have_text(str(IRIS.values[worst, 0]))
    assert first_rows(page, "X", 2) == first_rows(page, "R", 2)


def test_the_sign_flips_and_the_name_sorts(open_widget):
    page = open_widget(pw.PCAWidget(IRIS, stage="eigen"))
    header, top = cell(page, "V", -1, 0), page.locator("[data-key=V] tbody th").first
    header.click(position={"x": 3, "y": 8})
    expect(top).to_have_text("petal length (cm)")
    header.locator(".pw-flip").click()
    expect(top).to_have_text("sepal width (cm)")
    expect(header).to_have_attribute("aria-sort", "descending")


@pytest.mark.parametrize("width", [960, 400])
def test_no_menu_or_header_cuts_an_ordinary_name(open_widget, width):
    wine = pw.datasets.wine()
    for data, color in ((IRIS, "petal length (cm)"), (wine, "nonflavanoid_phenols")):
        page = open_widget(pw.PCAWidget(data, color=color), width=width)
        for stage in ("Data", "Covariance", "Project"):
            go(page, stage)
            expect(page.get_by_role("tab", name=stage)).to_have_attribute("aria-selected", "true")
            texts = page.locator("option, thead th").all_text_contents()
            assert not [text for text in texts if "…" in text]
        assert page.get_by_role("combobox", name="Colour").evaluate(
            """(menu) => {
              const pen = new OffscreenCanvas(1, 1).getContext("2d");
              pen.font = getComputedStyle(menu).font;
              return pen.measureText(menu.selectedOptions[0].text).width + 16 < menu.clientWidth;
            }"""
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width


#: The headers of a table of which only a part is in view.
CUT_HEADERS = """(grid) => {
  const room = grid.querySelector(".pw-scroll").getBoundingClientRect();
  const edge = grid.querySelector("tbody th").getBoundingClientRect().right;
  const boxes = [...grid.querySelectorAll("thead th")].map((th) => th.getBoundingClientRect());
  const cutAt = (x) => boxes.filter((box) => box.left < x - 1 && box.right > x + 1).length;
  return [edge, room.right].map(cutAt);
}"""


def test_headers_fold_to_fit_and_a_trace_scrolls_by_whole_columns(open_widget):
    for width in (400, 960):
        page = open_widget(pw.PCAWidget(IRIS, stage="covariance"), width=width)
        assert page.locator("[data-key=C]").evaluate(CUT_HEADERS) == [0, 0]
    page = open_widget(pw.PCAWidget(pw.datasets.wine(), stage="covariance"))
    cell(page, "C", 0, 0).click()
    for j in range(1, 13):
        page.keyboard.press("ArrowRight")
        expect(cell(page, "C", 0, j)).to_be_focused()
        assert page.locator("[data-key=C]").evaluate(CUT_HEADERS)[0] == 0


@pytest.mark.parametrize("font", ["", ".pw math { font-family: serif !important }"])
def test_limits_and_a_hat_stand_clear(open_widget, font):
    page = open_widget(pw.PCAWidget(IRIS, details=True))
    page.add_style_tag(content=f"{font} .pw-recipe {{ zoom: 3 }}")
    for stage, name, parts in (("Data", "munderover", 3), ("Reconstruct", "mover", 2)):
        go(page, stage)
        shot = page.locator(f".pw-formula {name}").first.screenshot()
        inked = np.asarray(Image.open(io.BytesIO(shot)).convert("L")).min(axis=1) < 160
        assert np.count_nonzero(np.diff(inked, prepend=False, append=False)) == 2 * parts


def test_every_table_that_a_trace_brings_in_shows_numbers(open_widget):
    values = np.random.default_rng(0).normal(size=(60, 30))
    survey = {f"Question {j} asks how the working week has gone": values[:, j] for j in range(30)}
    page = open_widget(pw.PCAWidget(survey, stage="reconstruct"), width=950)
    page.locator(".pw-grid tbody td").first.click()
    expect(page.locator(".pw-grid")).to_have_count(4)
    room = page.locator(".pw-grid .pw-scroll").evaluate_all(
        "(all) => all.map((el) => el.clientHeight - el.querySelector('thead').offsetHeight)"
    )
    assert min(room) >= 20
