"""Reading what a widget shows, without a browser."""

import io
import itertools

import numpy as np
import pandas as pd
from PIL import Image

import pca_widgets as pw
from pca_widgets.scene.colors import GROUPS
from pca_widgets.scene.expressions import resolve
from pca_widgets.scene.marks import Points
from pca_widgets.scene.panels import Box, Chart, Multiples
from pca_widgets.scene.tables import Grid
from pca_widgets.views.pca.options import VIEWS

PAGES = [(stage, view) for stage, views in VIEWS.items() for view in views]
AWKWARD = ["</script><b>", "$x^{", "=1+1", "키 体重"]
TOPICS = ["price", "speed", "quality", "staff", "range", "delivery", "returns", "website"]
SURVEY = [f"How satisfied are you with the {one} of the service overall (1-7)" for one in TOPICS]


def leaves(panel):
    if isinstance(panel, Box):
        return [leaf for one in panel.panels if one is not None for leaf in leaves(one)]
    return list(itertools.chain(*panel.rows)) if isinstance(panel, Multiples) else [panel]


def turn_to(widget, stage, view=None):
    widget.view, widget.details = None, True
    widget.stage = stage
    widget.view = view
    return widget._controller.page()


def panels(widget, kind):
    return [leaf for leaf in leaves(widget._controller.page().body) if isinstance(leaf, kind)]


def grid(widget, key):
    (found,) = [one for one in panels(widget, Grid) if one.key == key]
    return found


def marks(widget, kind, chart=0):
    drawn = panels(widget, Chart)[chart].marks
    return [mark for mark in drawn if isinstance(mark, kind)]


def mixed(rows, columns, seed=0):
    """Correlated columns of different spreads, away from the origin."""
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(min(columns, 30), columns)) * rng.uniform(0.5, 5, columns)
    return rng.normal(size=(rows, len(mixing))) @ mixing + rng.normal(size=(rows, columns)) + 7


def overlapping(rows):
    """A crowded square of three equal groups, one after another, and their labels."""
    data = np.random.default_rng(0).random((rows, 2))
    data[0] = np.sqrt(2e5 / rows).clip(1, 5)  # A far row crowds the rest, however few they are.
    return data, np.repeat(list("abc"), rows // 3)


def painted(png):
    """How much of the first three groups' ink each coloured pixel has, in a picture on white."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
    inks = 255 - np.array([list(bytes.fromhex(color[1:])) for color in GROUPS[:3]])
    return (255 - pixels) @ np.linalg.inv(inks) * (np.ptp(pixels, axis=2, keepdims=True) > 40)


def awkward_frame():
    frame = pd.DataFrame(mixed(12, 4), columns=AWKWARD, index=[f"<i>{i}" for i in range(12)])
    return frame.assign(label=AWKWARD * 3)


def bunched():
    """A survey whose arrows lie in two tight bunches."""
    rng = np.random.default_rng(0)
    moods = rng.normal(size=(60, 2)) @ [[1] * 8, [0, 1.5, 0, 0, 0, 0, 1.5, 0]]
    return pd.DataFrame(moods + rng.normal(0, 0.6, (60, 8)), columns=SURVEY)


def cross(a, b):
    """Whether two lines, each a pair of points, cross."""
    along = np.linalg.lstsq(np.c_[a[1] - a[0], b[0] - b[1]], b[0] - a[0])[0]
    met = np.allclose(a[0] + along[0] * (a[1] - a[0]), b[0] + along[1] * (b[1] - b[0]))
    return met and ((along > 0) & (along < 1)).all()


def frame(widget, moment, **controls):
    """The chart at a moment, as a page with no kernel would work it out."""
    state = widget._controller.controls() | {"moment": moment, "view": "cloud"} | controls
    return resolve(widget._controller.scene.page, state).body.panels[0]


def drawn(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind) and mark.opacity > 0]


def cloud(chart):
    *_, rows = (one for one in drawn(chart, Points) if one.ids is not None)
    return np.column_stack([rows.x, rows.y])


def gene_fit():
    """Counts under long names, whose longest arrows all lie along PC1."""
    table = pw.datasets.gene_counts()
    names = [f"ENSG{100_000 + 37 * j:011}_LINC{j:05}" for j in range(len(table.feature_names))]
    frame, sheet = pd.DataFrame(table.values, table.row_names, names), pw.datasets.gene_samples()
    return pw.fit_pca(
        frame, metadata=sheet, label="treatment", normalize="total", log=True, top=300,
        supplementary=["batch"],
    )  # fmt: skip
