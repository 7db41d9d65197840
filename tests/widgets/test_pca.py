"""PCAWidget as Python sees it: its traits, its result, and the kernel's side of a refit."""

import base64
import io
import re

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.decomposition import PCA

import pca_widgets as pw
from pca_widgets.scene.panels import Chart
from tests.scenes import grid, mixed, panels

FRAME = pd.DataFrame(mixed(30, 4), columns=list("abcd")).assign(kind=list("xyz") * 10)
VALUES = FRAME[list("abcd")].to_numpy()


@pytest.fixture
def widget():
    return pw.PCAWidget(FRAME)


def eigenvalues(data):
    return np.linalg.eigvalsh(np.cov(np.transpose(data)))[::-1]


def test_the_result_follows_the_controls(widget):
    assert (widget.n_components, widget.label, widget.color) == (2, "kind", "kind")
    widget.standardize, widget.convention, widget.n_components = True, "R", 3
    np.testing.assert_allclose(
        widget.result.eigenvalues, eigenvalues(VALUES / VALUES.std(0, ddof=1))
    )
    before = widget.result.scores
    widget.flipped = [3]
    np.testing.assert_allclose(widget.result.scores, before * [1, 1, -1])
    names = {}
    exec(widget.to_code(), names)
    np.testing.assert_allclose(names["scores"], widget.result.scores, atol=1e-9)


def test_a_fraction_a_rule_or_a_target_moves_the_slider():
    widget = pw.PCAWidget(pw.datasets.wine().values[:, :10], standardize=True, n_components=0.95)
    assert widget.n_components == 8
    widget.n_components = "kaiser"
    assert widget.n_components == 3
    widget.variance_target = 0.95  # As it already was.
    assert widget.n_components == 8
    widget.variance_target = 0.5
    assert widget.n_components == 2


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("stage", "scree", "one of 'data', 'center'"),
        ("n_components", 5, "from 1 to 4"),
        ("n_components", 0, "from 1 to 4"),
        ("n_components", None, "from 1 to 4"),
        ("standardize", "yes", "False or True"),
        ("convention", "SAS", "'FactoMineR'"),
        ("flipped", [0], "from 1 to 4"),
        ("flipped", 1, "must be a list"),
        ("selection", [30], "from 0 to 29"),
        ("selection", [0.5], "row positions"),
        ("selection", [True] * 31, "for each row"),
        ("row", "nobody", "row"),
        ("features", ["a", "nope"], "nope"),
        ("features", [], "feature"),
        ("label", "nope", "nope"),
        ("left_out", range(29), "row"),
        ("x_feature", "kind", "one of 'a'"),
        ("color", "nope", "one of None, 'kind'"),
        ("variance_target", 95, "fraction"),
        ("new_rows", pd.DataFrame({"a": [1]}), "lacks"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(widget, name, value, message):
    before, result = widget.get_state(), widget.result
    with pytest.raises(ValueError, match=message):
        setattr(widget, name, value)
    assert widget.get_state() == before
    assert widget.result is result


def test_a_bad_argument_leaves_no_widget_behind():
    before = set(ipywidgets.widgets.widget._instances)
    with pytest.raises(TypeError, match="Did you mean 'standardize'"):
        pw.PCAWidget(FRAME, standardise=True)
    with pytest.raises(TypeError, match="by its name"):
        pw.PCAWidget(FRAME, "kind")
    for bad in ({"stage": "nope"}, {"n_components": 9}, {"left_out": [99]}):
        with pytest.raises(ValueError, match="must"):
            pw.PCAWidget(FRAME, **bad)
    pw.PCAWidget(FRAME).close()
    assert set(ipywidgets.widgets.widget._instances) == before


def test_observe_and_link(widget):
    slider, seen = ipywidgets.IntSlider(1, min=1, max=4), []
    ipywidgets.link((slider, "value"), (widget, "n_components"))
    widget.observe(lambda change: seen.append(change.new), "n_components")
    slider.value = 3
    widget.set_state({"n_components": 4})
    assert (seen, slider.value) == ([3, 4], 4)


def test_a_finished_result_keeps_its_options_and_signs():
    result = pw.fit_pca(FRAME, standardize=True, ddof=0, n_components=3).with_signs([1])
    widget = pw.PCAWidget(result)
    assert (widget.convention, widget.flipped, widget.n_components) == ("FactoMineR", [2], 3)
    np.testing.assert_allclose(widget.result.scores, result.scores)
    with pytest.raises(TypeError, match="finished result"):
        pw.PCAWidget(result, label="a")


@pytest.mark.parametrize("make", [lambda: PCA(3), lambda: pw.PCA(3, standardize=True)])
def test_a_fitted_model_with_its_data(make):
    model = make().fit(VALUES)
    for widget in (pw.PCAWidget(VALUES, model), pw.PCAWidget(model, VALUES)):
        np.testing.assert_allclose(widget.result.scores, model.transform(VALUES), atol=1e-9)
    with pytest.raises(TypeError, match="Pass both"):
        pw.PCAWidget(model)


def test_features_and_label_refit_in_place(widget):
    widget.n_components, widget.x_feature = 4, "d"
    widget.features = ["a", "b", "c"]
    np.testing.assert_allclose(widget.result.eigenvalues, eigenvalues(VALUES[:, :3]))
    assert (widget.n_components, grid(widget, "X").columns) == (3, ["a", "b", "c"])
    widget.label = "c"
    assert (widget.features, widget.color) == (["a", "b"], "c")
    widget.features = list("abcd")
    assert widget.label is None
    np.testing.assert_allclose(widget.result.eigenvalues, eigenvalues(VALUES))
    widget.label = "kind"
    assert list(widget.result.labels) == list(FRAME.kind)


def test_unticking_a_column_brings_back_the_rows_that_it_cost():
    widget = pw.PCAWidget(FRAME.assign(d=FRAME.d.where(FRAME.index > 4)))
    assert widget.result.n_samples == 25
    widget.selection = FRAME.kind == "x"
    assert widget.selection == list(range(6, 30, 3))
    widget.features = ["a", "b"]
    assert widget.result.n_samples == 30


def test_editing_the_array_afterwards_changes_nothing():
    data = VALUES.copy()
    widget = pw.PCAWidget(data)
    data[:] = 0
    widget.features, widget.standardize = ["x0", "x1"], True
    np.testing.assert_allclose(grid(widget, "X").values, VALUES[:, :2])


def test_a_failed_refit_from_the_browser_shows_its_message(widget):
    widget.set_state({"features": []})
    assert "feature" in widget._error
    assert widget.features == list("abcd")
    widget._hear(None, {"action": "open", "name": "bad.csv"}, [b"a,b\n1,2\n3,oops\n5,6\n7,9\n"])
    assert "oops" in widget._error
    assert widget.result.n_samples == 30
    widget.set_state({"stage": "center"})
    assert widget._error == ""


def test_opening_a_file_replaces_the_data(widget):
    widget.n_components, widget.selection, widget.flipped, widget.left_out = 4, [20], [4], [3]
    widget._hear(None, {"action": "open", "name": "new.csv"}, [b"p;q\n1,5;2\n3;5,5\n4;4\n"])
    assert (widget.features, widget.label, widget.n_components) == (["p", "q"], None, 2)
    assert (widget.selection, widget.flipped, widget.left_out) == ([], [], [])
    np.testing.assert_array_equal(grid(widget, "X").values, [[1.5, 2], [3, 5.5], [4, 4]])


def test_leaving_out_holds_the_signs_steady_and_can_be_undone():
    # Without its last row, the largest entry of the first axis is the other, negative one.
    data = np.array([[-2, 2.2], [-1, 1], [1, -1.1], [2, -2.1], [0.1, 0.2], [9, -7.0]])
    widget = pw.PCAWidget(data, selection=[5])
    first = widget.result.components
    widget._hear(None, {"action": "leave out"}, [])
    np.testing.assert_allclose(widget.result.eigenvalues, eigenvalues(data[:5]))
    assert (
        first[0] @ pw.fit_pca(data[:5]).components[0] < 0 < first[0] @ widget.result.components[0]
    )
    assert "Left out 1 row by your choice." in widget.result.notes
    widget.selection = [0]
    widget._hear(None, {"action": "leave out"}, [])
    assert (widget.left_out, list(widget.result.positions)) == ([0, 5], [1, 2, 3, 4])
    for remaining in ([5], []):
        widget._hear(None, {"action": "undo"}, [])
        assert widget.left_out == remaining
    np.testing.assert_allclose(widget.result.components, first)


def test_a_long_selection_travels_as_bytes():
    widget = pw.PCAWidget(mixed(15_000, 2))
    sent = {"int32": base64.b64encode(np.arange(12_000, dtype="<i4").tobytes()).decode()}
    widget.set_state({"selection": sent})
    assert widget.selection == list(range(12_000))
    assert widget.get_state("selection")["selection"] == sent


def test_a_row_by_name_and_a_view_by_name():
    widget = pw.PCAWidget(FRAME.set_axis([f"r{i}" for i in range(30)]), row="r7", view="biplot")
    assert (widget.row, widget.stage) == (7, "project")
    widget.view = "outliers"
    assert widget.stage == "reconstruct"


def test_viewers_without_widgets_get_a_picture_and_words(widget):
    widget.stage = "choose"
    bundle, _ = widget._repr_mimebundle_()
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert np.asarray(picture.convert("L")).std() > 10
    assert "2 components of 4 keep" in bundle["text/plain"]
    assert [ax.get_title() for ax in widget.plot().axes] == [c.title for c in panels(widget, Chart)]


def test_a_saved_page_holds_only_what_it_shows(tmp_path):
    salary = np.arange(30, dtype=np.float32) * 1000 + 31_415
    mails = [f"user{i % 20}@example.org" for i in range(30)]
    frame = FRAME.assign(salary=salary, mail=mails, site=["north", "south"] * 15)
    widget = pw.PCAWidget(frame, features=list("abcd"), label="kind", color="salary")

    def saved():
        text = widget.to_html(tmp_path / "page.html").read_text()
        return b"".join(map(base64.b64decode, re.findall(r'"data": "([^"]*)"', text)))

    assert salary.tobytes() in saved()
    widget.color = "kind"
    assert b"north" not in saved()
    assert salary.tobytes() not in saved()
    assert b"example.org" not in saved()
    widget._hear(None, {"action": "open", "name": "new.csv"}, [b"p,q\n1,2\n3,5\n4,4\n"])
    assert len(widget._bulk["bytes"]) < 3000
    assert VALUES.tobytes() not in widget._bulk["bytes"]


def test_new_rows_wait_while_they_lack_a_feature():
    widget = pw.PCAWidget(FRAME, features=["a", "b"], new_rows=FRAME[["a", "b"]], stage="project")
    widget.features = ["a", "b", "c"]
    assert "not drawn. The new data lacks 'c'" in widget._controller.scene.part
    widget.features = ["a", "b"]
    assert "new rows" in [mark.name for mark in panels(widget, Chart)[0].marks if mark]


def test_hidden_rows_leave_the_selection_and_are_never_left_out():
    iris = pw.datasets.iris()
    assert pw.PCAWidget(iris, selection=[0, 60], hidden=["setosa"]).selection == [60]
    widget = pw.PCAWidget(iris, selection=[0, 60, 120])
    widget.hidden = ["setosa"]
    assert widget.selection == [60, 120]
    widget.selection = [1, 61]
    assert widget.selection == [61]
    rows = np.array([2, 62], "<i4").tobytes()
    widget._hear(None, {"action": "leave out", "arrays": ["selection"]}, [rows])
    assert (widget.left_out, widget.hidden) == ([62], ["setosa"])


@pytest.mark.parametrize("name", ["label", "color"])
def test_a_group_of_another_column_is_not_hidden(name):
    frame = FRAME.assign(first=["0", "1"] * 15, second=["0", "0", "1"] * 10)
    widget = pw.PCAWidget(frame, features=list("abcd"), label="first", hidden=["0"])
    setattr(widget, name, "second")
    assert (widget.color, widget.hidden) == ("second", [])


@pytest.mark.parametrize("kept", [0, 1])
def test_leaving_out_every_row_says_that_too_few_would_remain(kept):
    holed = FRAME.assign(a=FRAME.a.where(FRAME.index < 27))  # The last three are of no use.
    widget = pw.PCAWidget(holed, selection=range(kept, 27))
    widget._hear(None, {"action": "leave out"}, [])
    assert "fewer than 2 rows" in widget._error
    assert widget.left_out == []


def test_the_cloud_has_two_features_again_after_it_had_one(widget):
    widget.features = ["a"]
    widget.features = ["a", "b"]
    assert {widget.x_feature, widget.y_feature} == {"a", "b"}
