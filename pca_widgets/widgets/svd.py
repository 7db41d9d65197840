"""The SVD of a matrix or an image, with a Rank slider."""

from dataclasses import replace
from typing import Any

import numpy as np
import traitlets

from pca_widgets.controllers.call import Call, Origin, literal
from pca_widgets.core.svd import SVDResult, fit_svd
from pca_widgets.scene.panels import Scene
from pca_widgets.views.svd.page import first_rank, svd_scene
from pca_widgets.widgets.base import BadValueError, SceneWidget, synced, whole


class SVDWidget(SceneWidget):
    """Low-rank approximation of a matrix or an image.

    Parameters
    ----------
    matrix : array of shape (h, w) or (h, w, 3), the path of an image, or `SVDResult`
    rank : int, optional
        Where the slider starts: by default 1 for a matrix, and up to 20 for an image.

    Attributes
    ----------
    rank : int
        The slider, as a two-way trait.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.SVDWidget([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    >>> widget.rank = 2
    >>> widget.result.error(widget.rank)
    0.0
    """

    rank = synced(1)

    def __init__(self, matrix: Any, *, rank: int | None = None) -> None:
        self._result = matrix if isinstance(matrix, SVDResult) else fit_svd(matrix)
        self._origin = Origin.of(matrix, "matrix")
        super().__init__(rank=first_rank(self._result) if rank is None else rank)

    @property
    def result(self) -> SVDResult:
        """The decomposition of the whole matrix, with any edits made in the widget."""
        return self._result

    def to_code(self) -> str:
        """A NumPy script that makes the approximation now shown."""
        return self._result.to_code(self.rank)

    @traitlets.validate("rank")
    def _valid_rank(self, proposal: traitlets.Bunch) -> int:
        return whole("rank", proposal.value, 1, self._result.singular_values.shape[-1])

    def _build(self) -> Scene:
        return svd_scene(self._result, self.rank)

    def _make_call(self) -> Call:
        defaults = {"rank": first_rank(self._result)}
        return Call("pw.SVDWidget", self._origin, [self._origin.public], defaults)

    def _act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        if action != "edit":
            return super()._act(action, content, buffers)
        values = self._result.matrix.values.copy()
        values[content["i"], content["j"]] = _typed_number(content["text"])
        self._result = fit_svd(replace(self._result.matrix, values=values))
        # Only a matrix that is small enough to show whole can be edited.
        self._origin = Origin(*[literal(values)] * 2)
        return self._send_scene()

    def __repr__(self) -> str:
        return f"SVDWidget({self._result!r}, rank={self.rank})"


def _typed_number(text: str) -> float:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise BadValueError(f"{text!r} is not a number. Type one such as 2 or -0.5.")
    return number
