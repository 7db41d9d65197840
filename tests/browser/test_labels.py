"""The words on a chart are whole, and stand clear of what they must not cover."""

import itertools

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import pca_widgets as pw
from tests.browser.test_painting import written
from tests.browser.test_pca import cell, download, go
from tests.scenes import SURVEY, TOPICS, bunched, cross, gene_fit

#: Keeps, on each canvas, the texts and the lines' points of its last drawing.
LAST_DRAWING = """() => {
  const { clearRect, fillText, lineTo } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...box) {
      this.canvas.drawn = { texts: [], points: [] };
      clearRect.apply(this, box);
    },
    fillText(text, x, y) {
      // The axes' words are placed by moving the pen, and stand outside the frame.
      const { e, f } = this.getTransform();
      const entry = [text, this.textAlign, x, y, this.measureText(text).width];
      if (!e && !f) this.canvas.drawn?.texts.push(entry);
      fillText.call(this, text, x, y);
    },
    lineTo(x, y) {
      this.canvas.drawn?.points.push([this.lineWidth, x, y]);
      lineTo.call(this, x, y);
    },
  });
}"""


def stands_for(text, whole):
    return text == whole or ("…" in text and all(part in whole for part in text.split("…")))


def gaps(points, label):
    """How far each point is from a label."""
    x, y, width = label
    return np.hypot(*np.maximum(np.abs(points - [x, y]) - [width / 2, 6.5], 0).T)


@pytest.mark.parametrize("width", [340, 400, 960])
@pytest.mark.parametrize("data", [bunched(), pw.datasets.wine()], ids=["bunched", "wine"])
def test_each_label_leads_to_its_own_arrow_and_covers_none(open_widget, data, width):
    result = pw.fit_pca(data, standardize=True)
    page = open_widget(pw.PCAWidget(result, stage="project"), width=width)
    page.evaluate(LAST_DRAWING)
    # The longest arrow is drawn first.
    order = np.argsort(-np.hypot(*np.asarray(result.loadings)[:, :2].T))
    for view in ("Biplot", "Circle"):
        go(page, "Project", view)
        drawn = page.locator(".pw-arrows .pw-area > canvas").evaluate("(el) => el.drawn")
        points = np.array(drawn["points"])
        leaders = points[points[:, 0] == 1, 1:].reshape(-1, 2, 2)
        # Each arrow is five points, of which the first is the origin and the third its tip.
        arrows = points[points[:, 0] == 2, 1:][-5 * len(order) :]
        origin, tips = arrows[0], arrows[2::5]
        shafts = np.linspace(origin, tips, 200).reshape(-1, 2)
        key = [text for text, align, *_ in drawn["texts"] if align == "start"]
        key = dict(zip(key[::2], key[1::2], strict=True))
        labels = {key.get(text, text): at for text, how, *at in drawn["texts"] if how == "center"}
        assert not any(cross(a, b) for a, b in itertools.combinations(leaders, 2))
        for own, j in enumerate(order):
            whole = result.feature_names[j]
            (label,) = [at for text, at in labels.items() if stands_for(text, whole)]
            assert gaps(shafts, label).min() > 1, whole
            to_tips, ending = gaps(tips, label), leaders[gaps(leaders[:, 1], label) < 2]
            if len(ending):
                assert ending[:, 0].tolist() == [tips[own].tolist()], whole
            else:
                assert to_tips[own] + 8 < np.delete(to_tips, own).min(), whole


def test_on_a_phone_a_title_is_whole_and_is_saved_so(open_widget):
    widget = pw.PCAWidget(bunched(), standardize=True, view="biplot")
    page = open_widget(widget, width=400)
    assert page.locator(".pw-arrows .pw-title").evaluate("(e) => e.scrollWidth <= e.clientWidth")
    written(page, "Project")
    download(page, page.get_by_label("Save this picture").first)
    assert "Covariance biplot, loadings × 2.5" in page.evaluate("written")


@pytest.mark.parametrize("width", [400, 1366])
def test_a_tables_names_are_whole_words_and_a_hidden_row_is_dim(open_widget, width):
    floors = [f"North side shopping centre, {one} floor" for one in ("first", "ground")]
    names = [name.replace("speed", "friendliness") for name in SURVEY]
    frame = pd.DataFrame(bunched().to_numpy(), [f"P{i}" for i in range(60)], names)
    page = open_widget(pw.PCAWidget(frame, label=floors * 30, hidden=floors[:1]), width=width)
    expect(page.locator("[data-key=X] tbody th")).to_contain_text(["…first…", "…ground…"])
    headers = page.locator("[data-key=X] thead th > span")
    expect(headers).to_contain_text([TOPICS[0], "friendliness"])
    assert headers.evaluate_all("(all) => all.every((e) => e.offsetHeight < 20)")
    expect(cell(page, "X", 0, -1)).to_have_css("text-decoration-line", "none")
    expect(cell(page, "X", 0, 0)).to_have_css("color", "rgb(89, 99, 110)")
    expect(cell(page, "X", 1, 0)).not_to_have_css("color", "rgb(89, 99, 110)")


def test_a_menu_never_shortens_the_widgets_own_words(open_widget):
    page = open_widget(pw.PCAWidget(pw.datasets.iris(), view="contributions"))
    options = page.get_by_role("combobox", name="Table").locator("option")
    expect(options).to_contain_text(["Contributions of features", "Contributions of rows"])


@pytest.mark.parametrize("width", [800, 900])
def test_a_biplots_labels_are_whole_and_keep_off_the_origin(open_widget, width):
    widget = pw.PCAWidget(pw.datasets.wine(), standardize=True, stage="project")
    page = open_widget(widget, width=width)
    labels = written(page, "Project", "Biplot")
    lines = np.array(page.evaluate("lines"))
    # Each of the 13 arrows is five points, of which the first is the origin.
    origin = lines[lines[:, 0] == 2, 1:][-5 * 13]
    for name in ("proanthocyanins", "nonflavanoid_phenols"):
        x, y, length = labels[name]
        assert np.hypot(*np.maximum(np.abs(origin - [x, y]) - [length / 2, 6.5], 0)) > 20


def test_the_value_of_a_full_bar_is_inside_the_chart(open_widget):
    page = open_widget(pw.PCAWidget(pw.datasets.diet(), details=True), width=800)
    x, _, length = written(page, "Center")["99.9998%"]
    assert x + length <= page.locator(".pw-area > canvas").last.bounding_box()["width"]


@pytest.mark.parametrize("width", [340, 960])
def test_a_gene_biplot_has_the_leaders_of_both_axes_and_no_words_overlap(open_widget, width):
    result = gene_fit()
    page = open_widget(pw.PCAWidget(result, stage="project", names="all"), width=width)
    page.evaluate(LAST_DRAWING)
    go(page, "Project", "Biplot")
    texts = page.locator(".pw-arrows .pw-area > canvas").evaluate("(el) => el.drawn.texts")
    for j in abs(result.loadings[:, :2]).argmax(axis=0):
        assert any(stands_for(text, result.feature_names[j]) for text, *_ in texts)
    back = {"center": 0.5, "right": 1}
    boxes = [(x - size * back.get(align, 0), y, size) for _, align, x, y, size in texts]
    for (x, y, size), (other_x, other_y, other_size) in itertools.combinations(boxes, 2):
        assert abs(y - other_y) > 10 or x + size < other_x or other_x + other_size < x
