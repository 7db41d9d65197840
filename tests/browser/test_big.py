"""In JupyterLab: a big table opens on its first components, and the kernel finds more."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import Notebook, serve
from tests.browser.test_hosts import slider

BIG = """
import numpy as np
import pca_widgets as pw
from pca_widgets.linalg import progress
progress.DELAY = 600  # On a busy machine a bar would appear, and count as a warning.
rng = np.random.default_rng(0)
signal = rng.normal(size=(1300, 60)) * 0.9 ** np.arange(60) @ rng.normal(size=(60, 1210))
w = pw.PCAWidget(signal + rng.normal(size=signal.shape) / 4, view="variance")
w
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve("jupyterlab", tmp_path_factory.mktemp("lab")) as server:
        yield server


def test_the_sliders_and_the_button_find_more(new_page, server):
    lab = Notebook(new_page(width=1400), server.notebook("big.ipynb", ""))
    view = lab.run(BIG)
    expect(view).to_contain_text("The first 10 of 1,210 components have been found")
    expect(view).not_to_contain_text("needs a kernel")  # Until the kernel has answered.
    slider(view, "Components").fill("15")
    expect(view).to_contain_text("15 components of 1,210 keep")
    expect(view).to_contain_text("The first 20 of 1,210 components have been found")
    view.get_by_role("button", name="Find all 1,210 components").click()
    expect(view).not_to_contain_text("have been found")

    view = lab.run("pw.SVDWidget(np.kron(signal[:800, :800], np.ones((2, 2))))")
    expect(view).to_contain_text("Rank 20 leaves")
    expect(view).not_to_contain_text("needs a kernel")
    slider(view, "Rank").fill("30")
    expect(view).to_contain_text("Rank 30 leaves")
