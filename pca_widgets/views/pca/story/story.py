"""The story as one chart that follows the time, and the timeline that plays it."""

from dataclasses import replace

from pca_widgets.scene.controls import Select, Settings
from pca_widgets.scene.expressions import Live, Numbers
from pca_widgets.scene.motion import of
from pca_widgets.scene.operations import choose, control, later, pick, when
from pca_widgets.scene.panels import Chart, Timeline
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import CLOUDS
from pca_widgets.views.pca.story import finding, turning
from pca_widgets.views.pca.story.cloud import MOMENT, Cloud, OfFit
from pca_widgets.views.pca.tabled_fit import K


def _acts(cloud: Cloud) -> Live[Chart]:
    turn = turning.Turn(cloud)
    still = [finding.data, finding.center, finding.covariance, finding.eigen, finding.choice]
    acts = [*(act(cloud) for act in still), turning.projection(turn), turning.reconstruction(turn)]
    return pick(acts, of("ceil", MOMENT))


def story(matrices: Matrices, of_fit: OfFit | None = None) -> Live[Chart]:
    """The cloud at any moment, in two dimensions or three. By default it has only this one fit."""
    on_slider = of_fit is not None
    of_fit = of_fit or (lambda part: choose({0: part(matrices)}, 0))
    charts = {d: _acts(Cloud(matrices, d, of_fit, on_slider)) for d in matrices.dimensions}
    return choose(charts, control("dimensions"))


def _to_cloud(matrices: Matrices) -> Settings:
    """What leads from any page to the cloud. It comes first, in most data."""
    return [("view", later(choose(CLOUDS, control("stage")) if matrices.cloud_hidden else None))]


def dimension_switch(matrices: Matrices) -> Select | None:
    """The switch between a flat cloud and a solid one, for data that has three dimensions."""
    switch = Select("dimensions", "Dimensions", [2, 3], labels=["2-D", "3-D"], buttons=True)
    switch = replace(switch, sent=matrices.dimensions, then=_to_cloud(matrices))
    return switch if matrices.solid else None


def timeline(matrices: Matrices) -> Timeline:
    """How long each act takes, and how to bring the cloud into view from any other page."""
    d = control("dimensions")
    turn = (1.6 if matrices.p > 2 else 0.6) * d * 2 + when(d - 1 >= K, 2, 0.6)
    seconds: list[Numbers] = [when(control("standardize"), 4.5, 3), 6, 8, 2.5, turn, 7]
    glides = ["standardize", "dimensions"]
    return Timeline("moment", seconds, sets=_to_cloud(matrices), glides=glides)
