"""The widgets with a real kernel, in JupyterLab, Notebook 7 and Voilà."""

import re

import ipywidgets
import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import pca_widgets as pw
from tests.browser.hosts import Notebook, draw_loop, serve

IRIS = load_iris().data
MATRIX = np.array([[4, 1, 2], [0, 5, 3], [7, 2, 9]])
#: What each host logs or asks for by itself, with no widget in the page.
OWN_PROBLEMS = {
    "notebook": r"reading 'schema'",
    "voila": r"fontawesome|getter for the shared module",
}


@pytest.fixture(scope="module")
def lab_server(tmp_path_factory):
    with serve("jupyterlab", tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def lab(new_page, lab_server):
    """An empty notebook. Its kernel is kept from test to test, which saves starting one."""
    notebook = Notebook(new_page(width=1400), lab_server.notebook("test.ipynb", ""))
    yield notebook
    notebook.execute("import ipywidgets\nipywidgets.Widget.close_all()")


def truncated(matrix, k):
    u, s, vt = np.linalg.svd(np.asarray(matrix, float), full_matrices=False)
    return u[..., :k] * s[..., None, :k] @ vt[..., :k, :]


def rebuilt(data, k):
    return data.mean(axis=0) + truncated(data - data.mean(axis=0), k)


def expect_table(view, key, expected):
    """The first rows of a table come to hold these numbers, to the decimals that it shows."""
    cells = view.locator(f'[data-key="{key}"] td[data-i]')
    expected = expected[:3].ravel()
    for _ in range(400):
        texts = [text.replace("−", "-") for text in cells.all_text_contents()[: len(expected)]]
        last_place = np.array([10.0 ** -len(text.partition(".")[2]) for text in texts])
        shown = np.array(texts, float)
        if len(shown) == len(expected) and (np.abs(shown - expected) <= 0.51 * last_place).all():
            return
        view.page.wait_for_timeout(50)
    pytest.fail(f"table {key} shows {texts}, not {expected}")


def slider(view, name):
    return view.get_by_role("slider", name=name)


def lasso(view):
    draw_loop(view, 0.38)
    view.page.mouse.up()


def test_the_rank_slider_draws_numpys_picture_and_is_the_trait(lab):
    view = lab.run("w = pw.SVDWidget(pw.datasets.photo(120))\nw")
    planes = pw.datasets.photo(120).transpose(2, 0, 1)

    def expect_picture(k):
        expect(slider(view, "Rank")).to_have_value(str(k))
        pixels = view.get_by_role("img", name=f"Rank-{k} approximation").evaluate(
            "(c) => Array.from(c.getContext('2d').getImageData(0, 0, c.width, c.height).data)"
        )
        drawn = np.reshape(pixels, (*planes.shape[1:], 4))[..., :3].transpose(2, 0, 1)
        np.testing.assert_allclose(drawn, truncated(planes, k).clip(0, 255), atol=1)

    slider(view, "Rank").fill("30")
    expect_picture(30)
    lab.until("w.rank == 30")
    lab.execute("w.rank = 7")
    expect_picture(7)
    slider(view, "Rank").press("ArrowRight")  # JupyterLab has shortcuts on these keys.
    expect_picture(8)
    slider(view, "Rank").press("ArrowUp")
    expect_picture(9)
    lab.until("w.rank == 9")


def test_the_components_slider_shows_numpys_numbers_and_is_the_trait(lab):
    view = lab.run("w = pw.PCAWidget(pw.datasets.iris(), details=True)\nw")
    view.get_by_role("tab", name="Reconstruct").click()
    slider(view, "Components").fill("1")
    expect_table(view, "R", IRIS - rebuilt(IRIS, 1))
    lab.until("(w.stage, w.n_components, w.result.scores.shape) == ('reconstruct', 1, (150, 1))")
    lab.execute("w.n_components = 3")
    expect(slider(view, "Components")).to_have_value("3")
    expect_table(view, "R", IRIS - rebuilt(IRIS, 3))
    lab.execute("w.stage, w.standardize = 'center', True")
    expect(view.get_by_role("checkbox", name="Standardize")).to_be_checked()
    expect_table(view, "Z", (IRIS - IRIS.mean(axis=0)) / IRIS.std(axis=0))
    view.get_by_role("tab", name="Center").press("ArrowRight")
    expect_table(view, "C", np.corrcoef(IRIS.T) * 150 / 149)


def test_two_views_move_together_and_closing_leaves_nothing(lab):
    lab.execute("from ipywidgets.widgets.widget import _instances\nbefore = set(_instances)")
    first = lab.run(f"w = pw.SVDWidget({MATRIX.tolist()})\nw")
    second = lab.run("w")
    slider(second, "Rank").fill("2")
    expect_table(second, "Ak", truncated(MATRIX, 2))
    expect_table(first, "Ak", truncated(MATRIX, 2))
    lab.command("notebook:clear-cell-output")
    expect(lab.page.locator(".pw")).to_have_count(1)
    slider(first, "Rank").fill("1")
    expect_table(first, "Ak", truncated(MATRIX, 1))
    lab.execute("w.close()")
    expect(lab.page.locator(".pw-host")).to_have_count(0)
    assert lab.value("set(_instances) == before")


def test_jslink_and_boxes_work(lab):
    view = lab.run(f"""
        import ipywidgets
        w, box = pw.SVDWidget({MATRIX.tolist()}), ipywidgets.BoundedIntText(1, min=1, max=3)
        ipywidgets.jslink((box, "value"), (w, "rank"))
        ipywidgets.VBox([box, w])
    """)
    slider(view, "Rank").fill("3")
    expect(view.get_by_role("spinbutton")).to_have_value("3")
    view.get_by_role("spinbutton").press("ArrowDown")
    expect_table(view, "Ak", truncated(MATRIX, 2))
    lab.until("w.rank == 2")


def test_editing_a_cell_decomposes_again(lab):
    view = lab.run(f"w = pw.SVDWidget({MATRIX.tolist()})\nw")
    # Editing is offered once the kernel has answered the page, and the kernel answers in order.
    expect_table(view, "A", MATRIX)
    lab.execute("")

    def type_in(text):
        view.locator('[data-key="A"] td[data-i="0"][data-j="1"]').click()
        view.get_by_role("textbox").fill(text)
        view.get_by_role("textbox").press("Enter")

    edited = MATRIX.astype(float)
    edited[0, 1] = -6.5
    type_in("-6.5")
    expect_table(view, "Ak", truncated(edited, 1))
    type_in("six")
    expect(view.get_by_role("alert")).to_contain_text("'six' is not a number")
    expect_table(view, "A", edited)
    assert lab.value("w.result.matrix.values.tolist()") == edited.tolist()


def test_ticking_features_and_picking_the_label_refit(lab):
    view = lab.run("""
        import pandas as pd
        frame = pd.DataFrame(pw.datasets.iris().values, columns=list("abcd")).assign(flat=1.0)
        w = pw.PCAWidget(frame)
        w
    """)
    view.get_by_role("combobox", name="Label").select_option("d")
    lab.until("w.label == 'd' and w.features == ['a', 'b', 'c', 'flat']")
    view.get_by_text("Features (4 of 5)").click()
    for name in "ab":
        view.get_by_role("checkbox", name=name, exact=True).uncheck()
    kept = np.c_[IRIS[:, 2], np.ones(150)]
    expect_table(view, "X", kept)
    assert lab.value("w.result.eigenvalues[0].item()") == pytest.approx(IRIS[:, 2].var(ddof=1))

    # Only the constant column would be left, so this refit fails.
    view.get_by_role("checkbox", name="c", exact=True).click()
    expect(view.get_by_role("alert")).to_contain_text("constant")
    expect(view.get_by_role("checkbox", name="c", exact=True)).to_be_checked()
    expect_table(view, "X", kept)
    assert lab.value("w.features") == ["c", "flat"]


def test_opening_files(lab):
    view = lab.run("w = pw.PCAWidget(pw.datasets.iris())\nw")

    def choose(name, content):
        with lab.page.expect_file_chooser() as asked:
            view.get_by_role("button", name="Open a file").click()
        asked.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})

    choose("marks.csv", b"x;y\n16;28\n4;12\n14;17\n6;23\n10;20\n")
    view.get_by_role("button", name="Open", exact=True).click()
    marks = np.array([[16, 28], [4, 12], [14, 17]])
    expect_table(view, "X", marks)
    choose("huge.csv", b"1,2\n" * 2_700_000)
    expect(view.get_by_role("alert")).to_contain_text("huge.csv is larger than")
    choose("words.csv", b"name,town\nAda,London\nEmmy,Erlangen\n")
    expect(view.get_by_role("alert")).to_contain_text("words.csv")
    view.get_by_role("button", name="Cancel").click()
    expect_table(view, "X", marks)
    assert lab.value("w.result.eigenvalues.tolist()") == pytest.approx([50, 12.5])


def test_a_large_lasso_reaches_python(lab):
    view = lab.run("""
        data = np.random.default_rng(0).normal(size=(300_000, 3))
        data[:, 0] += np.where(np.arange(300_000) % 3, 30, 0)
        w = pw.PCAWidget(data, stage="project")
        w
    """)
    lasso(view)
    expect(view.get_by_text("100,000 selected")).to_be_visible()
    lab.until("w.selection == list(range(0, 300_000, 3))")
    lab.execute("w.selection = range(20_000)")
    expect(view.get_by_text("20,000 selected")).to_be_visible()


def test_leaving_out_and_undoing(lab):
    view = lab.run("w = pw.PCAWidget(pw.datasets.iris(), stage='project')\nw")
    lasso(view)
    lab.until("w.selection == list(range(50))")  # The setosas.
    view.get_by_role("button", name="Leave out and refit").click()
    view.get_by_role("tab", name="Covariance").click()
    expect_table(view, "C", np.cov(IRIS[50:].T))
    view.get_by_role("button", name="Undo leaving out").click()
    expect_table(view, "C", np.cov(IRIS.T))
    expect(view.get_by_role("button", name="Undo leaving out")).to_be_hidden()
    assert lab.value("(w.left_out, w.result.n_samples)") == ([], 150)


def test_the_kernel_sends_ranks_that_the_page_lacks(lab):
    view = lab.run("w = pw.SVDWidget(np.eye(500) * np.arange(500, 0, -1))\nw")
    expect(slider(view, "Rank")).to_have_attribute("max", "500")
    slider(view, "Rank").fill("490")
    canvas = view.get_by_role("img", name="Rank-490 approximation")
    pixel = "(c, i) => c.getContext('2d').getImageData(i, i, 1, 1).data.join()"
    kept, dropped, later = (canvas.evaluate(pixel, i) for i in (489, 490, 499))
    assert kept != dropped == later


def test_the_geometry_widget_and_the_kernel_hear_each_other(lab):
    view = lab.run("w = pw.GeometryWidget([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]])\nw")
    expect_table(view, "C", np.array([[26, 18], [18, 36.5]]))
    lab.execute("w.angle = 40\nw.points = [(0, 0), (2, 4), (4, 2)]")
    expect(view.get_by_role("slider", name="Angle")).to_have_value("40")
    expect_table(view, "C", np.array([[4, 2], [2, 4]]))
    view.get_by_role("application").focus()
    for key in ("n", "ArrowRight"):
        lab.page.keyboard.press(key)
    lab.until("len(w.points) == 3 and sum(x for x, _ in w.points) > 6")
    view.get_by_role("button", name="Add outlier").click()
    lab.until("w.result.n_samples == 4")


def test_the_theme_is_followed(lab, axe):
    view = lab.run("pw.PCAWidget(pw.datasets.iris())")
    dark = re.compile("pw-dark")
    expect(view.locator(".pw")).not_to_have_class(dark)
    try:
        lab.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(view.locator(".pw")).to_have_class(dark)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        assert axe(lab.page) == []
    finally:
        lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(view.locator(".pw")).not_to_have_class(dark)


@pytest.mark.parametrize("host", ["notebook", "voila"])
def test_other_hosts(host, new_page, tmp_path):
    code = f"""
        import ipywidgets
        import pca_widgets as pw
        pca = pw.PCAWidget(pw.datasets.iris(), stage="reconstruct", n_components=1, details=True)
        svd = pw.SVDWidget({MATRIX.tolist()})
        link = ipywidgets.link((pca, "n_components"), (svd, "rank"))  # Through the kernel.
        sweep = pw.SweepWidget(pw.datasets.iris(), components=[1, 2, 3])
        display(pca, svd, pw.GeometryWidget(), sweep)
    """
    page = new_page(width=1300, excuse=OWN_PROBLEMS[host])
    with serve(host, tmp_path) as server:
        if host == "voila":
            page.goto(server.notebook("test.ipynb", code), timeout=120_000)
        else:
            Notebook(page, server.notebook("test.ipynb", "")).run(code)
        expect(page.locator(".pw")).to_have_count(4, timeout=120_000)
        pca, svd = page.locator(".pw").nth(0), page.locator(".pw").nth(1)
        slider(pca, "Components").press("ArrowRight")
        expect_table(pca, "R", IRIS - rebuilt(IRIS, 2))
        expect_table(svd, "Ak", truncated(MATRIX, 2))
        slider(svd, "Rank").fill("3")
        expect_table(pca, "R", IRIS - rebuilt(IRIS, 3))
        pca.get_by_role("tab", name="Data").click()
        expect(pca.get_by_role("button", name="Open a file")).to_be_visible()
        sweep = page.locator(".pw").nth(3)
        slider(sweep, "Components").press("Home")
        one = make_pipeline(PCA(1), KNeighborsClassifier())
        accuracy = cross_val_score(one, IRIS, load_iris().target).mean()
        expect(sweep.locator(".pw-readout").first).to_contain_text(f"{accuracy:.1%}")
        page.close()  # Before its server goes, which it would report.


def test_a_host_that_connects_early_as_marimo_does_gets_the_whole_state():
    states = []
    ipywidgets.Widget.on_widget_constructed(lambda widget: states.append(widget.get_state()))
    try:
        widget = pw.SVDWidget(MATRIX)
    finally:
        ipywidgets.Widget.on_widget_constructed(None)
    (state,) = [one for one in states if "rank" in one]
    assert state["_esm"]
    assert state["_scene"] == widget.get_state()["_scene"] != {}


def test_each_refusal_of_a_file_is_answered_in_the_dialog(lab, axe):
    view = lab.run("w = pw.PCAWidget(pw.datasets.iris())\nw")
    lines = ["plot;depth;mass;odd;soil"]
    lines += [
        f"p{i};{-999 if i == 7 else 3 + i % 4};1,{200 + 7 * i};{i or '<2'};{'ab'[i % 2]}"
        for i in range(12)
    ]
    with lab.page.expect_file_chooser() as asked:
        view.get_by_role("button", name="Open a file").click()
    content = "\n".join(lines).encode()
    asked.value.set_files({"name": "plots.csv", "mimeType": "text/csv", "buffer": content})
    dialog = view.get_by_role("dialog")
    refusal = dialog.get_by_role("alert")
    expect(refusal).to_contain_text("“Decimal mark” set to comma")
    dialog.get_by_label("Decimal mark").select_option("comma")
    expect(refusal).to_contain_text("'<2'")
    dialog.get_by_label("Role of odd").select_option("set aside")
    expect(refusal).to_contain_text("-999")
    expect(dialog.locator(".pw-remedy")).to_contain_text("Codes for gaps")
    assert axe(lab.page, ".pw-open") == []
    dialog.get_by_label("Codes for gaps").fill("-999")
    dialog.get_by_label("Codes for gaps").press("Enter")
    expect(refusal).to_be_hidden()
    expect(dialog.get_by_label("Role of soil")).to_have_value("label")
    dialog.get_by_role("button", name="Open").click()
    about = view.locator(".pw-about")
    expect(about).to_contain_text("plots.csv · 11 rows × 2 features")
    view.get_by_label("Gaps").select_option("fill in the mean")
    expect(about).to_contain_text("12 rows × 2 features · not standardized · no rows left out")
    assert lab.value("w.result.mean[1].item()") == pytest.approx(1.2385)
    assert 'pw.read_table("plots.csv", decimal=",", na_values=["-999"]' in lab.value("w.to_call()")


def test_the_kernel_offers_the_columns_that_the_state_leaves_out(lab):
    view = lab.run("""
        import pandas as pd
        frame = pd.DataFrame({"a": [1, 2, 4, 3], "b": [2, 1, 5, 9], "clinic": list("uvuv")})
        w = pw.PCAWidget(frame, label=False, stage="project")
        w
    """)
    view.get_by_label("Colour").select_option("clinic")
    expect(view.get_by_role("button", name="v", exact=True)).to_be_visible()
    view.get_by_label("Colour").select_option("none")
    lab.until("b'clinic' not in w._scene['json']")
