"""The words on a chart are whole, and stand clear of what they must not cover."""

import numpy as np
import pytest

import pca_widgets as pw
from tests.browser.test_painting import written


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
    page = open_widget(pw.PCAWidget(pw.datasets.diet()), width=800)
    x, _, length = written(page, "Center")["99.9998%"]
    assert x + length <= page.locator(".pw-area > canvas").last.bounding_box()["width"]
