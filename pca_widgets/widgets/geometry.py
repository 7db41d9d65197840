"""PCA in two dimensions, with an axis to turn and points to drag."""

from typing import Any

from pca_widgets.controllers.geometry import GeometryController
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.views.geometry.words import script
from pca_widgets.widgets.base import SceneWidget


class GeometryWidget(SceneWidget[GeometryController], controller=GeometryController):
    """PCA of two features, by hand: turn a trial axis, and drag, add or remove points.

    Everything works with no kernel. With the keyboard's focus on the points, the arrows move one
    (further with Shift), N and P pick the next and the previous, Enter adds and Delete removes.

    Parameters
    ----------
    data : table of shape (n, p) or `PCAResult`, optional
        Anything that `fit_pca` takes, with at most 2,000 rows. By default, a cloud of 16 points.
    features : two str or int, optional
        The columns to show. By default the first two; the widget says so if there are more.
    label : str, int or sequence of n values, optional
        What colours the points.
    standardize : bool, default False
        Start from the columns' z-scores. They are not scaled again when a point moves.
    missing : {"drop", "mean", "error"}, default "drop"
    angle, trial, components, regression, centered, view, hidden, points
        Where the controls start. `reset` goes back to the data's own points.
    rows : sequence of int, optional
        For each of ``points``, the row of the data that it began as, from 1; 0 if it was added.
    heading : float, optional
        PC1 takes the sign that points nearer to this angle, in degrees.

    Attributes
    ----------
    points : tuple of n (x, y)
        A two-way trait, as are all that follow. Set it to anything of shape (n, 2).
    angle : float
        Of the trial axis, in degrees from 0 to 180, counterclockwise from the x axis.
    trial, components, regression : bool
        Whether to show the trial axis, the components with their ellipse, and the regression line.
    centered : bool
        If False, the axes pass through the origin instead of the mean.
    view : {"original", "rotated", "collapsed"}
        In the last two, the trial axis lies on PC1 whatever ``angle`` is.
    hidden : tuple of str
        The groups that are greyed out. They still count.

    Examples
    --------
    >>> import pca_widgets as pw
    >>> widget = pw.GeometryWidget([[16, 28], [4, 12], [14, 17], [6, 23], [10, 20]])
    >>> widget.result.components[0].round(2)
    array([0.6, 0.8])
    >>> widget.points = [*widget.points, (40, 20)]  # One outlier pulls PC1 around.
    >>> widget.result.components[0].round(2)
    array([0.99, 0.1 ])
    """

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(GeometryController(data, **options))

    @property
    def result(self) -> PCAResult:
        """The PCA of the present points; like every PCA it is centered, whatever ``centered`` is.

        Its signs are those of the arrows: PC2 is a quarter turn counterclockwise from PC1. It
        keeps one component in the collapsed view, and else both.
        """
        return self._controller.result

    @property
    def standardize(self) -> bool:
        """Whether the points began as z-scores. It is chosen when the widget is made."""
        return self._controller.standardize

    def reset(self) -> None:
        """Put the points back as they were at the start."""
        self._controller.set(self._controller.start)

    def to_code(self) -> str:
        """A NumPy script for the PCA of the present points, and for all else that is shown.

        Returns
        -------
        str
        """
        return script(self.result, self._controller.controls())
