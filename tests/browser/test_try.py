"""try.html on a plain server: a visitor's own table or photo, with the numbers of CPython."""

import io
import runpy
import time

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import pca_widgets as pw
from tests.browser.hosts import draw_loop
from tests.browser.static_server import serve_folder
from tests.browser.test_engines import window  # noqa: F401

RNG = np.random.default_rng(0)
VALUES = (RNG.normal(size=(400, 4)) @ RNG.normal(size=(4, 4))).round(3)
FRAME = pd.DataFrame(VALUES, columns=[*"abcd"]).assign(kind=["x", "<b>y</b>"] * 200)
CSV = FRAME.to_csv(index=False).encode()
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
DROP = """([name, type, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(bytes)], name, { type }));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def page(new_page, site_url):
    page = new_page(width=1366)
    page.goto(f"{site_url}try.html")
    return page


def pick(page, name, content):
    page.set_input_files("#try-file", {"name": name, "mimeType": "text/csv", "buffer": content})


def expect_share(page, values):
    """The share that two components keep is NumPy's."""
    variances = np.linalg.svd(values - values.mean(axis=0), compute_uv=False) ** 2
    page.get_by_role("tab", name="Project").click()
    share = variances[:2].sum() / variances.sum()
    expect(page.locator(".pw-readout").first).to_contain_text(f"{share:.1%}")


def untick(view, name):
    view.get_by_role("tab", name="Data").click()
    view.get_by_text("Features (").click()
    view.get_by_role("checkbox", name=name, exact=True).click()
    view.get_by_role("checkbox", name=name, exact=True).press("Escape")


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_a_file_is_fitted_refitted_and_taken_away(page, new_page, tmp_path, monkeypatch, axe):
    pick(page, "mine.csv", CSV)
    expect(page.locator(".pw-about")).to_contain_text("mine.csv · 400 rows × 4 features")
    expect(page.locator(".pw")).to_have_count(1)
    expect_share(page, VALUES)
    untick(page, "d")
    expect_share(page, VALUES[:, :3])
    draw_loop(page.locator(".pw"), 0.4)
    page.mouse.up()
    page.get_by_role("button", name="Leave out and refit").click()
    expect(page.locator(".pw-about")).to_contain_text("rows left out")
    expect(page.locator(".pw-about")).not_to_contain_text("no rows")
    assert not axe(page, "article")

    page.get_by_role("button", name="Undo leaving out").click()
    expect(page.locator(".pw-about")).to_contain_text("no rows")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_bytes(CSV)
    names = runpy.run_path(saved(page, "Save the Python code", tmp_path))
    np.testing.assert_allclose(names["eigenvalues"], pw.fit_pca(VALUES[:, :3]).eigenvalues)

    # The page's own scenes hold one scaling, but a saved page has no Python to ask for the other.
    kept = new_page()
    kept.goto(saved(page, "Save as a page", tmp_path).as_uri())
    kept.get_by_role("checkbox", name="Standardize").check()
    expect_share(kept, VALUES[:, :3] / VALUES[:, :3].std(axis=0))


def test_a_workbook_a_paste_and_a_photo(page, tmp_path, monkeypatch):
    FRAME[:50].to_excel(book := io.BytesIO(), index=False)
    page.evaluate(DROP, ["book.xlsx", "", list(book.getvalue())])
    expect(page.locator("#try-status")).to_have_text("book.xlsx")
    expect_share(page, VALUES[:50])

    page.evaluate(PASTE, FRAME[:9].to_csv(sep="\t", decimal=",", index=False))
    expect(page.locator("#try-status")).to_have_text("pasted.txt")
    expect_share(page, VALUES[:9])

    pixels = pw.datasets.photo(60)
    Image.fromarray(pixels).save(path := tmp_path / "palace.png")
    page.evaluate(DROP, [path.name, "image/png", list(path.read_bytes())])
    page.get_by_role("slider", name="Rank").fill("3")
    sentence = pw.SVDWidget(pixels, rank=3)._controller.page().sentence
    expect(page.locator(".pw-sentence")).to_contain_text(sentence)
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(saved(page, "Save the Python code", tmp_path))
    assert names["k"] == 3
    np.testing.assert_array_equal(names["A"], pixels)


def test_each_refusal_names_its_remedy_and_keeps_the_widget(page):
    problem = page.locator("#try-problem")
    for name, content, words in [
        ("big.csv", b"1,2\n" * 2_500_001, "limit of 10 MB"),
        ("cells.csv", (b"1," * 999 + b"2\n") * 1100, "1,000,000"),
        ("frame.parquet", FRAME.to_parquet(), "Run it in Jupyter"),
        ("rows.json", FRAME.to_json(orient="records").encode(), "It is JSON"),
        ("gaps.csv", CSV + b"-999,1,2,3,x\n" * 5, "“Codes for gaps” set to -999"),
    ]:
        pick(page, name, content)
        expect(problem).to_contain_text(words)
        expect(page.locator(".pw-about")).to_contain_text("iris")

    page.get_by_role("button", name="Reading options for gaps.csv").click()
    page.get_by_label("Codes for gaps").fill("-999")
    page.keyboard.press("Enter")
    expect(page.locator(".pw-refusal")).to_be_hidden()
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("#try-status")).to_have_text("gaps.csv")
    expect(problem).to_be_hidden()
    expect_share(page, VALUES)


def test_a_correlation_matrix_is_analysed_and_another_file_can_follow(page, tmp_path):
    matrix = FRAME.corr(numeric_only=True)
    pick(page, "r.csv", matrix.to_csv().encode())
    expect(page.locator(".pw-about")).to_contain_text("r.csv · 4 features · correlations")
    names = runpy.run_path(saved(page, "Save the Python code", tmp_path))
    np.testing.assert_allclose(names["eigenvalues"], np.linalg.eigvalsh(matrix)[::-1])

    page.get_by_role("button", name="Reading options").click()
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".pw-about")).to_contain_text("r.csv · 4 features · correlations")
    pick(page, "mine.csv", CSV)
    expect(page.locator("#try-status")).to_have_text("mine.csv")
    expect_share(page, VALUES)


def test_python_shows_its_progress_and_comes_once_in_22_mb(browser, site):
    # Playwright turns the cache off for a page whose requests it watches.
    with serve_folder(site) as served, browser.new_context() as context:
        page = context.new_page()
        for _ in range(2):
            page.goto(f"{served.url}try.html")
            expect(page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
            page.evaluate("pw.python.start()")
            expect(page.get_by_role("progressbar", name="Loading Python")).to_have_count(0)
    files = [name for name in served.sent if name.startswith("_static/python/")]
    assert files.count("_static/python/libraries.files.zlib") == 1
    assert len(set(files)) == len(files)
    assert sum((site / name).stat().st_size for name in files) <= 22e6


@pytest.mark.parametrize("cause", ["download", "sign-in page", "WebAssembly", "disk"])
def test_without_python_the_page_says_why_and_its_example_works(new_page, site, site_url, cause):
    page = new_page(excuse="Failed to load resource")
    remedy = {"WebAssembly": "needs WebAssembly", "disk": "http.server"}.get(cause, "connection")
    if cause == "WebAssembly":
        page.add_init_script("delete globalThis.WebAssembly")
    elif cause == "download":
        page.context.route("**/pyodide.asm.wasm*", lambda route: route.abort())
    elif cause == "sign-in page":
        page.context.route("**/libraries.files*", lambda route: route.fulfill(body="<p>Sign in"))
    page.goto((site / "try.html").as_uri() if cause == "disk" else f"{site_url}try.html")
    expect(page.locator("#try-problem")).to_contain_text(remedy)
    expect(page.locator(".pw-loading")).to_have_count(0)

    untick(page, "petal width (cm)")
    expect(page.locator(".pw-alert")).to_contain_text(remedy)
    expect(page.get_by_text("Features (4 of 4)")).to_be_visible()
    expect_share(page, pw.datasets.iris().values)
    if cause == "download":
        page.context.unroute("**/pyodide.asm.wasm*")
        untick(page, "petal width (cm)")
        expect_share(page, pw.datasets.iris().values[:, :3])
        expect(page.locator(".pw-alert")).to_be_hidden()


def test_firefox_and_webkit_fit_a_file(window, site_url):  # noqa: F811
    window.visit(f"{site_url}try.html")
    window.evaluate(f"(({DROP})(['mine.csv', 'text/csv', {list(CSV)}]), null)")
    text = "['#try-problem', '.pw-about'].map((s) => document.querySelector(s)?.textContent ?? '')"
    deadline = time.monotonic() + 90
    while "mine.csv · 400 rows" not in (said := window.evaluate(text))[1]:
        assert not said[0]
        assert time.monotonic() < deadline
        time.sleep(0.2)
