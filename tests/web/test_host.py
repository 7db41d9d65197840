"""The worker's side of a page, driven with the page's own messages."""

import sys

import numpy as np
import pandas as pd
import pytest

import pca_widgets as pw
from pca_widgets.controllers.opening import preview
from pca_widgets.controllers.pca import PCAController
from pca_widgets.web import cells, own_data
from pca_widgets.web.host import Host, packed, unpacked
from pca_widgets.web.recipes import recipe, revived


@pytest.fixture
def ask():
    """``ask(method, *args)``: every message that the host sends for it, with its answer last."""
    sent = []
    host = Host(lambda text, buffers: sent.append(unpacked(text, buffers)))

    def request(method, *args):
        sent.clear()
        host.hear(*packed({"id": 7, "method": method, "args": args}))
        assert sent[-1]["id"] == 7
        return list(sent)

    request("open", 0, "pca_widgets.web.own_data:example", [], {})
    return request


def state_in(messages):
    return {name: value for one in messages for name, value in one.get("state", {}).items()}


def test_a_call_takes_and_gives_bytes_at_any_depth(ask):
    value = {"files": [{"content": b"\0\xff"}], "$bytes": "a column's name"}
    assert ask("call", "copy:deepcopy", [value], {})[-1]["value"] == value


def test_a_refusal_comes_in_its_own_words(ask):
    (answer,) = ask("open", 1, "pca_widgets.web.own_data:table", ["empty.csv", b""], {})
    assert answer["error"].startswith("empty.csv: ")


def test_a_control_is_sent_back_only_if_it_is_not_kept(ask):
    assert state_in(ask("set", 0, {"n_components": 3})) == {}
    refused = state_in(ask("set", 0, {"n_components": 9}))
    assert refused["n_components"] == 3
    assert "4" in refused["_error"]
    assert state_in(ask("set", 0, {"variance_target": 0.5})) == {"n_components": 1, "_error": ""}


def test_a_refit_sends_its_scene_before_its_answer(ask):
    content = {"action": "leave out", "request": "r", "arrays": ["selection"]}
    *before, done, _ = ask("send", 0, content, [np.array([3, 4], "<i4").tobytes()])
    assert state_in(before)["left_out"] == [3, 4]
    assert isinstance(state_in(before)["_scene"]["json"], bytes)
    assert done["content"] == {"action": "leave out", "request": "r", "done": True}


def test_what_needs_scipy_says_so_and_changes_nothing(monkeypatch):
    controller = PCAController(np.random.default_rng(0).normal(size=(300, 200)))
    for name in ("scipy", "scipy.special", "scipy.optimize"):
        monkeypatch.setitem(sys.modules, name, None)
    for control in ("intervals", "parallel"):
        assert not controller.hear_state({control: True})
        assert "scipy" in controller.outputs["_error"]
        assert "Jupyter" in controller.outputs["_error"]
        assert not controller.state[control]
    assert controller.hear_state({"n_components": 3})


def test_a_recipe_brings_back_the_fit_and_its_call_without_pandas(monkeypatch):
    frame = pd.DataFrame(pw.datasets.iris().values, columns=[*"abcd"]).assign(kind=[*"xy"] * 75)
    first = PCAController(frame, features=[*"abc"], standardize=True, left_out=[2], flipped=[1])
    content = recipe(first)
    monkeypatch.setitem(sys.modules, "pandas", None)
    again = revived(content)
    assert again.controls() == first.controls()
    assert again.outputs["_call"] == first.outputs["_call"]
    np.testing.assert_allclose(again.result.scores, first.result.scores)
    again.set({"features": [*"abcd"]})
    assert again.result.n_features == 4


def test_a_small_tables_script_needs_no_file():
    names = {}
    exec(own_data.script(own_data.table("pasted.txt", b"a\tb\n1\t2\n3\t5\n4\t4\n")), names)
    expected = np.linalg.eigvalsh(np.cov([[1, 3, 4], [2, 5, 4]]))[::-1]
    np.testing.assert_allclose(names["eigenvalues"], expected)


@pytest.mark.parametrize("missing", ["drop", "mean", "iterative"])
def test_a_files_script_fills_its_gaps_once_and_prints(missing, tmp_path, monkeypatch, capsys):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 2)) @ rng.normal(size=(2, 5)) + rng.normal(size=(300, 5)) / 9
    values[::7, 1] = np.nan
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(values, columns=[*"abcde"]).to_csv("mine.csv", index=False)
    controller = own_data.table("mine.csv", (tmp_path / "mine.csv").read_bytes())
    controller.set({"missing": missing, "left_out": [1, 2]})
    exec(own_data.script(controller), names := {})
    np.testing.assert_allclose(names["eigenvalues"], controller.result.eigenvalues, rtol=1e-6)
    assert str(names["eigenvalues"]) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "printed", "error"),
    [
        ("x = 2\nprint('a')\nx + 1", "a\n3\n", ""),
        ("", "", ""),
        ("x", "", "Line 1: x\nNameError"),
        ("print(1)\nraise SystemExit(3)", "1\n", "Line 2: raise SystemExit(3)\nSystemExit: 3"),
        ("1\nif x", "", "line 2"),
        ("input('x')", "", "Write the value in the code"),
        ("import no_such_library", "", "That needs no_such_library"),
    ],
)
def test_a_cell_shows_its_output_or_its_own_faulty_line(code, printed, error):
    ran = cells.run(code)
    assert ran["printed"] == printed
    assert error in ran["error"]
    assert bool(error) == bool(ran["error"])


def test_a_cell_keeps_only_the_start_of_a_flood():
    printed = cells.run("for i in range(100_000): print(i)")["printed"]
    assert printed.startswith("0\n1\n")
    assert printed[cells.MOST_CHARACTERS :] == "\n… The rest is left out."


def test_a_cell_tells_what_it_prints_as_it_runs(ask):
    *news, answer = ask("follow", "pca_widgets.web.cells:run", ["print(1)\nprint(2)"])
    assert "".join(one["news"] for one in news) == answer["value"]["printed"] == "1\n2\n"


WIDE = np.corrcoef(np.random.default_rng(0).normal(size=(40, 200)))
MATRICES = {
    "whole": (",a,b,c\na,1,.5,.2\nb,.5,1,.3\nc,.2,.3,1\n", None),
    "triangle": (",a,b,c\na,1\nb,.5,1\nc,.2,.3,1\n", None),
    "stars": (",a,b,c\na,1,,\nb,.5**,1,\nc,.2,.3*,1\n", None),
    "large": (pd.DataFrame(WIDE.round(9)).add_prefix("q").add_prefix("q", axis=0).to_csv(), WIDE),
}


@pytest.mark.parametrize("form", MATRICES)
@pytest.mark.parametrize("by_dialog", [False, True])
def test_a_file_of_correlations_opens_as_a_matrix(form, by_dialog, tmp_path, monkeypatch):
    text, matrix = MATRICES[form]
    matrix = [[1, 0.5, 0.2], [0.5, 1, 0.3], [0.2, 0.3, 1]] if matrix is None else matrix
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(text)
    if by_dialog:
        assert preview("r.csv", text.encode(), {})["refusal"] is None
        controller = own_data.example()
        controller.act("open", {"name": "r.csv"}, [text.encode()])
    else:
        controller = own_data.table("r.csv", text.encode())
    call = controller.call().text(controller.controls())
    np.testing.assert_allclose(eval(call, {"pw": pw}).result.covariance, matrix, atol=1e-9)
    exec(own_data.script(controller), names := {})
    np.testing.assert_allclose(names["eigenvalues"], np.linalg.eigvalsh(matrix)[::-1], atol=1e-7)


def test_a_file_with_gaps_in_most_rows_opens_with_them_filled():
    controller = own_data.table("gaps.csv", b"a,b,c\n1,,3\n,5,1\n2,7,\n4,1,9\n")
    assert controller.state["missing"] == "mean"
    assert any("Filled 3 missing cells" in note for note in controller.result.notes)
    assert 'missing="mean"' in controller.call().text(controller.controls())


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a,b\nx,y\nz,w\n", "read it with “Rows are variables” set to yes"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n2,2,1\n", "set “Skip lines” to 2,"),
        ("a;b\n1,234;5\n2,345;7\n", "“Decimal mark” set to comma"),
        ("a,b\n1,2\n3,4\n5,oops\n7,9\n", "“Codes for gaps” set to oops"),
    ],
)
def test_a_refusal_names_the_fields_that_a_visitor_has(text, advice):
    with pytest.raises(ValueError, match="Reading options") as refusal:
        own_data.table("mine.csv", text.encode())
    for message in (str(refusal.value), preview("mine.csv", text.encode(), {})["refusal"]):
        assert advice in message
        assert "=" not in message
