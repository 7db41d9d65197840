"""Typing in a matrix, with a real kernel."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import Notebook, serve
from tests.browser.test_pca import cell


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve("jupyterlab", tmp_path_factory.mktemp("lab")) as server:
        yield server


def test_nothing_typed_is_lost_while_the_scene_is_sent_again(new_page, server):
    lab = Notebook(new_page(width=1400), server.notebook("test.ipynb", ""))
    view, keys = lab.run("w = pw.SVDWidget([[1, 2], [3, 4]])\nw"), lab.page.keyboard
    expect(view.locator(".pw-editable")).to_have_count(1)
    cell(view, "A", 0, 0).click()
    keys.type("1.5")
    keys.press("Tab")
    keys.type("7")
    # The answer gives every entry a decimal, the one that is being typed in too.
    expect(cell(view, "A", 1, 0)).to_have_text("3.0")
    keys.type("5")
    keys.press("Tab")
    keys.type("-8\n")
    expect(view.locator("[data-key=A] td[data-i]")).to_have_text(["1.5", "75.0", "−8.0", "4.0"])
    assert lab.value("w.result.matrix.values.tolist()") == [[1.5, 75], [-8, 4]]
    keys.type("1x\n")
    expect(view.get_by_role("alert")).to_contain_text("not a number")
    expect(view.locator("[data-typed]")).to_have_count(0)
