"""Mistakes in a scene that mypy must catch.

mypy checks this file, and in strict mode it reports any ``type: ignore`` that is not needed.
"""

import numpy as np

from pca_widgets.scene.controls import Toggle
from pca_widgets.scene.marks import Bars, Points
from pca_widgets.scene.operations import choose, control, join, pick, when
from pca_widgets.scene.panels import Axis, Box, Chart, Page

numbers, text, flag = pick(np.eye(2), control("k")), join("k = ", control("k")), control("on")
axis = Axis(text, numbers)
chart = Chart(text, axis, axis, [when(numbers <= 1, Points(numbers, numbers * 2))])
page = Page(Box("row", [when(flag, chart)]), tools=[Toggle("on", text)])

Points(text, numbers)  # type: ignore[arg-type]
Bars("123")  # type: ignore[arg-type]
Axis(numbers, numbers)  # type: ignore[arg-type]
Axis(text, when(flag, numbers, text))  # type: ignore[arg-type]
Chart(text, axis, axis, [when(flag, chart)])  # type: ignore[arg-type]
Box("row", [choose({1: Bars(numbers)}, flag)])  # type: ignore[dict-item]
Page(page.body, tools=[chart])  # type: ignore[list-item]
when(text, 1, 2)  # type: ignore[arg-type]
doubled = numbers * text  # type: ignore[arg-type]
