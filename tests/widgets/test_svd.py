import numpy as np
import pytest

import pca_widgets as pw
from tests.scenes import grid

MATRIX = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize("bad", [0, 4, 1.5, "2", True])
def test_a_bad_rank_is_refused(bad):
    widget = pw.SVDWidget(MATRIX, rank=2)
    with pytest.raises(ValueError, match="rank must be a whole number from 1 to 3"):
        widget.rank = bad
    assert widget.rank == 2
    with pytest.raises(ValueError, match="from 1 to 3"):
        pw.SVDWidget(MATRIX, rank=bad)


def test_editing_a_cell_refits_and_leaves_the_input_alone():
    matrix = np.array(MATRIX)
    widget = pw.SVDWidget(matrix)
    widget._hear(None, {"action": "edit", "i": 2, "j": 2, "text": "−1.5"}, [])
    assert (widget.result.rank, grid(widget, "A").values[2, 2], matrix[2, 2]) == (3, -1.5, 9)
    widget._hear(None, {"action": "edit", "i": 0, "j": 0, "text": "inf"}, [])
    assert "'inf' is not a number" in widget._error
    assert grid(widget, "A").values[0, 0] == 1
    widget._hear(None, {"action": "edit", "i": 0, "j": 0, "text": "1/4"}, [])
    assert grid(widget, "A").values[0, 0] == 0.25


def test_the_code_makes_what_is_shown():
    widget, names = pw.SVDWidget(pw.fit_svd(MATRIX), rank=1), {}
    exec(widget.to_code(), names)
    np.testing.assert_allclose(names["approximation"], grid(widget, "Ak").values)


def test_a_matrix_of_zeros_can_be_shown(tmp_path):
    for shape in [(2, 2), (20, 30)]:
        widget = pw.SVDWidget(np.zeros(shape))
        assert "rank 0" in widget._controller.page().sentence
        assert widget.to_html(tmp_path / "zeros.html").stat().st_size > 10_000


def test_a_page_that_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(ValueError, match="folder does not exist"):
        pw.SVDWidget(MATRIX).to_html(tmp_path / "nowhere" / "page.html")
