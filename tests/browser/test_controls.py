"""Copy as code, sliders and menus, in pages that have no kernel."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import pca_widgets as pw
from tests.browser.hosts import copied_call, draw_loop


def test_the_page_writes_the_call_that_python_would(open_widget):
    iris = pw.datasets.iris()
    kinds = np.repeat(['</script>"\\', "$& é", "c"], 50)
    frame = pd.DataFrame(iris.values, columns=list("abcd")).assign(kind=kinds)
    widget = pw.PCAWidget(frame, left_out=[149])
    page = open_widget(widget).locator(".pw")
    page.get_by_role("tab", name="Project").click()
    draw_loop(page, 0.38)
    page.page.mouse.up()
    page.get_by_role("button", name="$& é").click()
    page.get_by_role("checkbox", name="Standardize").check()
    page.get_by_role("slider", name="Components").fill("3")
    call = copied_call(page)
    widget.stage, widget.selection, widget.hidden = "project", range(50), ["$& é"]
    widget.standardize, widget.n_components = True, 3
    assert call == widget.to_call()
    twin = eval(call, {"pw": pw, "data": frame})
    assert twin._controller.controls() == widget._controller.controls()


def test_the_other_widgets_copy_their_calls(open_widget):
    page = open_widget(pw.SVDWidget(np.eye(3))).locator(".pw")
    page.get_by_role("slider", name="Rank").fill("2")
    assert copied_call(page) == "pw.SVDWidget(matrix, rank=2)"

    widget = pw.SweepWidget(pw.datasets.iris(), components=[1, 2, 3])
    page = open_widget(widget).locator(".pw")
    page.get_by_role("checkbox", name="Close-up").check()
    assert copied_call(page) == "pw.SweepWidget(data, components=[1, 2, 3], close_up=True)"

    page = open_widget(pw.GeometryWidget()).locator(".pw")
    page.get_by_role("button", name="Add outlier").click()
    twin = eval(copied_call(page), {"pw": pw})
    shown = page.locator('[data-key="C"] td[data-i]').all_text_contents()
    assert len(twin.points) == 17
    covariance = np.array([text.replace("−", "-") for text in shown], float).reshape(2, 2)
    np.testing.assert_allclose(np.cov(np.transpose(twin.points)), covariance, atol=0.051)


def test_without_a_clipboard_the_call_is_selected(open_widget):
    page = open_widget(pw.SVDWidget(np.eye(3), rank=2))
    page.evaluate("delete Navigator.prototype.clipboard")  # As on a site served by plain HTTP.
    page.get_by_role("button", name="Copy as code").click()
    field = page.get_by_role("textbox", name="Copy as code")
    expect(field).to_be_focused()
    selected = field.evaluate("(el) => el.value.slice(el.selectionStart, el.selectionEnd)")
    assert selected == "pw.SVDWidget(matrix, rank=2)"
    field.press("Escape")
    expect(field).to_have_count(0)


def test_a_slider_that_stops_short_says_so(open_widget):
    page = open_widget(pw.SVDWidget(np.diag(np.arange(500.0, 0, -1))))
    last = page.get_by_role("slider", name="Rank").get_attribute("max")
    assert int(last) < 500
    expect(page.get_by_text(f"Stops at {last}: more needs a kernel")).to_be_visible()


def test_long_names_in_a_menu_stay_distinct_and_are_whole_on_hover(open_widget):
    parts = ["price", "speed", "quality", "staff"]
    names = [f"How satisfied are you with the {part} of the service (1-7)" for part in parts]
    page = open_widget(pw.PCAWidget(pd.DataFrame(pw.datasets.iris().values, columns=names)))
    menu = page.get_by_role("combobox", name="Across")
    shown = menu.locator("option").all_text_contents()
    assert all(part in text and len(text) < 30 for part, text in zip(parts, shown, strict=True))
    menu.select_option(names[1])
    expect(menu).to_have_attribute("title", names[1])
