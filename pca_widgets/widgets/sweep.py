"""Accuracy against the number of components, drawn as the points finish."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

lazy from IPython.display import display
lazy from matplotlib.figure import Figure

from pca_widgets.controllers.call import given
from pca_widgets.controllers.checks import one_of
from pca_widgets.controllers.sweep import SweepController
from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.widgets.base import SceneWidget
from pca_widgets.widgets.jupyter import overhear, someone_is_watching


class SweepWidget(SceneWidget[SweepController], controller=SweepController):
    """How many components a classifier needs: `sweep`, drawn as its points finish.

    In a notebook the cell ends at once and the points follow. Anywhere else, as in a script or
    under nbconvert or myst-nb, the sweep is finished first. Either way `result`, `plot` and
    `to_html` wait for the work under way. A finished sweep needs no kernel.

    The work pauses when the widget's last view goes, as when its cell is run again. It carries on
    when the widget is shown again, or its result is asked for.

    Parameters
    ----------
    data : table of shape (n, p), or `SweepResult`
    n_components, n_neighbors : int, optional
        Where the sliders start. By default they end up on ``result.fewest``.
    close_up : bool
    wait : bool, optional
        True finishes the sweep, and each refinement, before going on. False never does.
    **options
        The arguments of `sweep`, such as ``label``, ``components``, ``model`` and ``neighbors``.
        With a `SweepResult` there is only ``model``, the name of the one to show first.

    Attributes
    ----------
    n_components : int
        The Components slider: one of the counts that were swept. `refine` adds more.
    model : str
        The model whose spread, baseline and confusion matrix are shown.
    n_neighbors : int or None
        The Neighbors slider; None unless a model is ``"knn"``.
    close_up : bool
        Narrow the accuracy axis to the scores near the best.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.SweepWidget(pw.datasets.digits(), components=[5, 15, 25])
    >>> widget.refine(range(10, 13))
    >>> widget.n_components = 11
    >>> widget.result.components
    (5, 10, 11, 12, 15, 25)
    """

    def __init__(
        self,
        data: Any,
        *,
        n_components: int | None = None,
        n_neighbors: int | None = None,
        close_up: bool = False,
        wait: bool | None = None,
        **options: Any,
    ) -> None:
        one_of("wait", wait, [None, True, False])

        def waits() -> bool:
            return not someone_is_watching() if wait is None else wait

        controls = given(n_components=n_components, n_neighbors=n_neighbors, close_up=close_up)
        self._displays: list[Any] = []
        super().__init__(SweepController(data, options, controls, waits))
        overhear(self.comm, self._stop_at_once)
        self.observe(self._replace_pictures, "_scene")

    @property
    def result(self) -> SweepResult:
        """The sweep, once the work under way is over. It warns if that work was stopped."""
        return self._controller.result

    def refine(
        self, components: int | Iterable[int] | None = None, *, baseline: bool = False
    ) -> None:
        """Score more points. Finished ones are not computed again.

        Parameters
        ----------
        components : int or several, optional
        baseline : bool, default False
            Whether to score the models without PCA too.
        """
        self._controller.work.add(components, baseline=baseline)
        self.resume()

    def stop(self) -> None:
        """Stop the work, and keep the finished points."""
        self._controller.stop()

    def resume(self) -> None:
        """Carry on with the work that was stopped."""
        self._controller.resume()

    def close(self) -> None:
        """Stop the work, and remove every view of the widget."""
        super().close()
        if hasattr(self, "_controller"):
            self._controller.work.signal_stop()

    def plot(self) -> Figure:
        """Wait for the work under way, and draw what the widget shows.

        Returns
        -------
        matplotlib Figure
        """
        _ = self.result
        return super().plot()

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Wait for the work under way, and write one HTML file that needs no kernel or network.

        Parameters
        ----------
        path : str or path

        Returns
        -------
        Path
        """
        _ = self.result
        return super().to_html(path)

    def to_code(self) -> str:
        """A scikit-learn script that gives the same scores.

        Returns
        -------
        str
        """
        return self._controller.work.result.to_code()

    def _stop_at_once(self, content: dict[str, Any]) -> None:
        """A cell that waits for the result would otherwise never let Stop be heard."""
        if content.get("action") == "stop":
            self._controller.work.signal_stop()

    def _replace_pictures(self, _: object) -> None:
        work = self._controller.work
        while self._displays and work.activity == "idle" and not work.result.pending:
            data, metadata = self._repr_mimebundle_()
            self._displays.pop().update(data, metadata=metadata, raw=True)

    def _ipython_display_(self) -> None:
        """Show the widget so that its picture, saved for GitHub, can be replaced once complete."""
        with self._controller.lock:
            if self._controller.work.activity == "idle":
                raise NotImplementedError  # IPython then shows it in the usual way.
            data, metadata = self._repr_mimebundle_()
            self._displays.append(display(data, metadata=metadata, raw=True, display_id=True))
