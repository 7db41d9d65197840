"""Where the browser repeats something that Python does, the two agree."""

import base64
from dataclasses import is_dataclass

import numpy as np
import pytest

import pca_widgets as pw
from pca_widgets.data.output import spreadsheet_safe
from pca_widgets.render import script
from pca_widgets.render.buffers import bundle, pack
from pca_widgets.scene.expressions import Expr, parts, resolve
from pca_widgets.text.names import abridged
from pca_widgets.text.numbers import number
from tests.scenes import AWKWARD, PAGES, mixed, turn_to

#: Views that a scene carries only once they are asked for; `test_analysis.py` checks them.
ON_REQUEST = ("rotation", "adequacy", "associations")
LOAD = """async ([name, text]) => {
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  window[name] = await (await import(url)).default().loaded;
}"""
START = """([json, bytes, ends, unsaved]) => {
  const view = (text) => new DataView(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
  const bulk = { ends, bytes: view(bytes) };
  const sent = { _scene: { json: view(json), arrays: bulk }, _bulk: bulk, _names: [] };
  window.scene = store.connect({ get: (name) => sent[name], on() {}, send() {} }, () => {}).scene();
  const control = (name) => unsaved[name] ?? window.state[name];
  window.resolve = values.resolver(control, new AbortController().signal);
}"""
PAGE = """(state) => {
  window.state = state;
  const plain = (key, value) => {
    if (value?.op) return "later";
    return ArrayBuffer.isView(value?.data) ? Array.from(value.data) : value;
  };
  return JSON.parse(JSON.stringify(resolve(scene.page), plain));
}"""


@pytest.fixture
def page(new_page, tmp_path):
    """A blank page with some of the front end's modules as globals."""
    page = new_page()
    (tmp_path / "blank.html").write_text("<!doctype html>")
    page.goto((tmp_path / "blank.html").as_uri())
    for name in ("values", "store", "format", "save", "names"):
        page.evaluate(LOAD, [name, script.module(f"{name}.js")])
    return page


def assert_same(ours, theirs, where):
    if isinstance(ours, Expr):
        assert theirs == "later", where
    elif is_dataclass(ours):
        assert theirs["kind"] == type(ours).__name__, where
        for name, value in parts(ours).items():
            assert_same(value, theirs[name], f"{where}.{name}")
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs), where
        for i, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{where}[{i}]")
    elif ours is None or isinstance(ours, str):
        assert ours == theirs, where
    else:
        ours = np.ravel(ours).astype(float)
        slack = 1e-5 * np.abs(ours).max(initial=1e-6)
        np.testing.assert_allclose(np.ravel(theirs).astype(float), ours, atol=slack, err_msg=where)


def send(page, widget):
    text, arrays, unsaved = pack(widget._controller.scene)
    bulk = bundle(arrays)
    encoded = [base64.b64encode(content).decode() for content in (text, bulk["bytes"])]
    page.evaluate(START, [*encoded, [list(end) for end in bulk["ends"]], unsaved])


def check(page, widget):
    state = widget._controller.controls()
    assert_same(
        resolve(widget._controller.scene.page, state), page.evaluate(PAGE, state), str(state)
    )


@pytest.mark.parametrize("pictures", [False, True])
def test_every_pca_page_resolves_alike(page, pictures):
    data = mixed(25, 6)
    widget = pw.PCAWidget(
        data,
        label=list("abcde") * 5,
        new_rows=data[:2] + 1,
        image_shape=(2, 3) if pictures else None,
    )
    send(page, widget)
    changes = [
        {"ellipses": True},
        {"n_components": 4, "flipped": [1, 3], "y_component": 3, "row": 20, "table": "row_cos2"},
        {"standardize": True, "convention": "R", "selection": [2, 5], "x_feature": "x4"},
        {"n_components": 1, "color": None},
    ]
    for change in changes:
        for name, value in change.items():
            setattr(widget, name, value)
        for one in (one for one in PAGES if one[1] not in ON_REQUEST):
            turn_to(widget, *one)
            check(page, widget)


@pytest.mark.parametrize("matrix", [mixed(4, 3), mixed(20, 30), pw.datasets.photo(width=30)])
def test_every_svd_page_resolves_alike(page, matrix):
    widget = pw.SVDWidget(matrix)
    send(page, widget)
    for widget.rank in (2, 1, 3):
        check(page, widget)


def test_numbers_and_cells_are_written_alike(page):
    rng = np.random.default_rng(0)
    values = [0, 1, 999.96, *(rng.normal(size=300) * 10.0 ** rng.integers(-12, 12, 300))]
    for spec in (".12g", ".7g", ".4g", ".3g", ".2g", ".0f", ".3f", ".1%"):
        theirs = page.evaluate("([all, f]) => all.map((x) => format.number(x, f))", [values, spec])
        assert theirs == [number(value, spec) for value in values]
    texts = [*AWKWARD, "-2", " +a", "@b", "\tc", "a=b", "-1.5e-7", "-1+1", "-1\n", "-٣"]
    assert page.evaluate("(all) => all.map(save.spreadsheetSafe)", texts) == list(
        map(spreadsheet_safe, texts)
    )


def test_ties_round_alike(page):
    rng = np.random.default_rng(0)
    # A binary fraction ends in 5, so it is an exact tie at some number of digits.
    ties = rng.integers(-4000, 4000, 600) / 2.0 ** rng.integers(0, 14, 600)
    large = (rng.integers(10, 999, 200) * 10 + 5) * 10.0 ** rng.integers(0, 24, 200)
    values = [*ties, *(ties / 100), *np.nextafter(ties, 0), *large, 1e-4, 9.9996e-5, 1e308, 5e-324]
    for spec in [f".{digits}{kind}" for kind in "fg%" for digits in (0, 1, 2, 3, 4, 7, 12, 15)]:
        if spec != ".0g":
            write = "([all, f]) => all.map((x) => format.number(x, f))"
            assert page.evaluate(write, [values, spec]) == [number(x, spec) for x in values], spec


@pytest.mark.parametrize(
    ("value", "spec", "place", "text"),
    [
        (1234567808, ".0f", 4, "1.23457e9"),
        (-57.0000029, ".7f", -4, "−57.0000"),
        (3e-8, ".4g", -5, "0"),
        (0.12345678, ".6%", -6, "12.3457%"),
        (1.23456e-20, ".7g", -22, "1.23e−20"),
        (4.228241, ".4g", -5, "4.228"),
    ],
)
def test_a_number_stops_at_the_last_place_that_it_holds(page, value, spec, place, text):
    assert page.evaluate("(args) => format.held(...args)", [value, spec, place]) == text


def test_names_are_abridged_alike_and_stay_distinct(page):
    rng = np.random.default_rng(0)
    words = ["a", "aa", " ", "_", "price of the ", "ENSG000001", "0", "1", "키", "😀", "…"]
    cases = [
        (["".join(rng.choice(words, rng.integers(12))) for _ in range(30)], int(most))
        for most in rng.integers(5, 40, 150)
    ]
    cases += [([f"I usually feel that {name}" for name in names], most) for names, most in cases]
    ours = [abridged(*case) for case in cases]
    assert page.evaluate("(all) => all.map((one) => names.abridged(...one))", cases) == ours
    for (whole, most), short in zip(cases, ours, strict=True):
        assert len(set(short)) == len(set(whole))
        assert max(map(len, short)) <= most
