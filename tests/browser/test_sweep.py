"""SweepWidget in a saved page, in a page built from a notebook, and with a kernel."""

import base64
import io
import json

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

import pca_widgets as pw
from pca_widgets.render.script import source
from tests.browser.hosts import Notebook, serve

X, Y = (part[:300] for part in load_digits(return_X_y=True))
COUNTS = [2, 5, 20]


@pytest.fixture(scope="module")
def result():
    options = {"components": COUNTS, "model": ["knn", "forest"], "neighbors": [1, 2, 3], "cv": 3}
    return pw.sweep(X, label=Y, image_shape=(8, 8), **options)


def slider(view, name="Components"):
    return view.get_by_role("slider", name=name)


def test_a_finished_sweep_is_live_with_no_kernel(open_widget, result):
    page = open_widget(pw.SweepWidget(result))
    readout = page.locator(".pw-readout").first
    for place, k in enumerate(COUNTS):
        slider(page).fill(str(place))
        slider(page, "Neighbors").fill(str(place + 1))
        point = result.point(k, model="knn", n_neighbors=place + 1)
        expect(readout).to_have_text(f"{k}, {point.mean:.1%} right")
        expect(page.get_by_role("img", name=f"Confusion matrix, {k} components")).to_be_visible()
        tile = page.get_by_role("img", name=f"From {k} components").first
        url = tile.evaluate("(canvas) => canvas.toDataURL()")
        drawn = np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))[..., 0]
        pca = PCA(k, svd_solver="full").fit(X)
        expected = pca.inverse_transform(pca.transform(X[:1])).clip(0, 16) * 255 / 16
        assert np.abs(drawn.ravel() - expected).max() < 1.01
    page.get_by_role("button", name="forest").click()
    expect(readout).to_have_text(f"20, {result.point(20, model='forest').mean:.1%} right")
    page.get_by_role("img", name="Cumulative variance").click(position={"x": 62, "y": 60})
    expect(slider(page)).to_have_value("0")
    expect(page.get_by_role("button", name="Refine here")).to_have_count(0)


@pytest.mark.parametrize(("width", "dark"), [(730, True), (400, False)])
def test_it_is_accessible_and_fits(open_widget, axe, result, width, dark):
    for one in (result, pw.sweep(pw.datasets.wine(), components=[1, 2]).plan(3)):
        page = open_widget(pw.SweepWidget(one), width=width, dark=dark)
        assert not axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_notebook_that_a_program_runs_saves_the_whole_sweep(new_page, tmp_path):
    code = "import pca_widgets as pw\npw.SweepWidget(pw.datasets.iris())"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook).execute()
    saved = notebook.cells[0].outputs[-1].data | notebook.metadata.widgets
    scripts = [
        f'<script type="{kind}">{json.dumps(content)}</script>'
        for kind, content in saved.items()
        if "jupyter.widget" in kind
    ]
    scripts.append(f"<script>{source('host.js')}</script>")
    (tmp_path / "built.html").write_text(
        "".join(['<meta charset="utf-8"><body>', *scripts]), "utf-8"
    )
    page = new_page()
    page.goto((tmp_path / "built.html").as_uri())
    slider(page).fill("4")
    mean = pw.sweep(pw.datasets.iris()).point(4).mean
    expect(page.locator(".pw-readout")).to_have_text(f"4, {mean:.1%} right")
    expect(page.get_by_role("progressbar")).to_have_count(0)


GATED = """
import threading
from sklearn.naive_bayes import GaussianNB

gate = threading.Semaphore(0)

class Gated(GaussianNB):
    def fit(self, x, y):
        gate.acquire()
        return super().fit(x, y)

options = {"components": [1, 5, 9], "model": Gated(), "cv": 2, "baseline": False}
widget = pw.SweepWidget(pw.datasets.digits(), **options)
widget
"""
SAVED_TEXT = """() => jupyterapp.shell.currentWidget.content.activeCell.model.outputs
  .toJSON().at(-1).data["text/plain"].includes("3 points")"""


def test_with_a_kernel_points_arrive_and_the_work_can_be_steered(new_page, axe, tmp_path):
    with serve("jupyterlab", tmp_path) as server:
        lab = Notebook(new_page(width=1400), server.notebook("sweep.ipynb", ""))
        view = lab.run(GATED)
        expect(view).to_contain_text("Scored 0 of 3")
        lab.execute("gate.release(2)")
        expect(view).to_contain_text("Scored 1 of 3")
        expect(view.locator(".pw-readout")).to_contain_text("% right")
        assert not axe(lab.page)

        view.get_by_role("button", name="Stop").click()
        expect(view).to_contain_text("Stopping at 1 of 3")
        lab.execute("gate.release(1000)")
        expect(view).to_contain_text("Stopped at 1 of 3")
        view.get_by_role("button", name="Continue").click()
        lab.page.wait_for_function(SAVED_TEXT)
        expect(view.locator(".pw")).to_have_count(1)
        expect(view.locator(".pw-readout")).to_contain_text("9, ")

        entry = view.get_by_label("Add components")
        entry.fill("60-70")
        entry.press("Enter")
        expect(view.get_by_role("alert")).to_contain_text("from 1 to 64")
        entry.fill("2-3")
        entry.press("Enter")
        view.get_by_role("button", name="Score without PCA").click()
        expect(view.locator(".pw-sentence")).to_contain_text("without PCA")
        assert lab.value("widget.result.components") == (1, 2, 3, 5, 9)

        slider(view).fill("1")
        lab.until("widget.n_components == 2")
        lab.execute("widget.n_components = 5")
        expect(slider(view)).to_have_value("3")
        lab.page.close()
