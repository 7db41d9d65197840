"""Lessons on a plain server: widgets that load Python for a refit, and "Your turn" cells."""

import numpy as np
import pytest
from playwright.sync_api import expect

import pca_widgets as pw
from tests.browser.test_try import untick


@pytest.fixture
def lesson(new_page, site_url):
    def visit(name, **options):
        page = new_page(width=1366, **options)
        page.goto(f"{site_url}lessons/{name}.html")
        return page

    return visit


def test_a_widget_loads_python_only_for_a_refit_and_keeps_its_controls(lesson):
    page = lesson("3-seven-steps")
    view, other = page.locator(".pw").nth(0), page.locator(".pw").nth(5)
    view.get_by_role("checkbox", name="Standardize").check()
    view.get_by_role("tab", name="Project").click()
    view.get_by_role("slider", name="Components").fill("1")
    expect(view.locator(".pw-readout").first).to_contain_text("1 of 4")
    before = other.locator(".pw-readout").first.inner_text()
    page.wait_for_timeout(200)
    assert not page.workers

    untick(view, "sepal width (cm)")
    view.get_by_role("tab", name="Project").click()
    values = np.linalg.eigvalsh(np.corrcoef(pw.datasets.iris().values[:, [0, 2, 3]].T))
    expect(view.locator(".pw-readout").first).to_contain_text(f"1 of 3, {values[-1] / 3:.1%}")
    expect(other.locator(".pw-readout").first).to_have_text(before)

    view.get_by_role("tab", name="Choose").click()
    view.get_by_role("button", name="Variance", exact=True).click()
    view.get_by_role("checkbox", name="Bootstrap").click()
    expect(view.get_by_role("alert")).to_contain_text("Run it in Jupyter")
    expect(view.get_by_role("checkbox", name="Bootstrap")).not_to_be_checked()


def test_a_readers_code_is_checked_and_can_be_stopped(lesson, axe):
    page = lesson("1-numpy")
    cell = page.locator(".tag_your-turn")
    editor, run = cell.get_by_role("textbox"), cell.get_by_role("button", name="Run")
    starter = editor.input_value()
    assert not page.workers
    run.click()
    expect(cell.get_by_role("status")).to_contain_text("The first wrong step is mean.")
    assert not axe(page, ".tag_your-turn")

    editor.fill("print(6 * 7)\nwhile True:\n    pass")
    editor.press("Shift+Enter")
    page.get_by_role("tab", name="Data").click()  # The page still answers.
    expect(cell.get_by_role("status")).to_have_text("42 Running…")
    cell.get_by_role("button", name="Stop").click()
    expect(cell.get_by_role("status")).to_have_text("42 Stopped.")

    editor.fill('print("<b>text</b>")\n1 / 0')
    run.click()
    expect(cell.get_by_role("alert")).to_contain_text("Line 2: 1 / 0")
    expect(cell.get_by_role("status")).to_have_text("<b>text</b>")

    mended = starter.replace("axis=1", "axis=0").replace("None", "plants - mean")
    editor.fill(mended)
    run.click()
    expect(cell.get_by_role("status")).to_contain_text("Every step that you gave is right.")
    page.reload()
    expect(editor).to_have_value(mended)
    cell.get_by_role("button", name="Start again").click()
    expect(editor).to_have_value(starter)
