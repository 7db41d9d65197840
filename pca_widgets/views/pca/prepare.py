"""The stages Data and Center."""

import numpy as np

from pca_widgets.data.inputs import column_choices
from pca_widgets.scene.controls import Button, Checklist, Select
from pca_widgets.scene.expressions import Value, given, unsaved, when
from pca_widgets.scene.marks import Bars
from pca_widgets.scene.panels import Axis, Box, Chart, Notes, Page, formula
from pca_widgets.text.notes import of_kind, shareable
from pca_widgets.text.numbers import number, percent
from pca_widgets.text.phrases import counted
from pca_widgets.views.opening import OPEN_FILE
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import MISSING, on_screen, one_view
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.tables import Tables

_MOST_TICKED = 1000
_MOST_BARS = 6


def _refit_tools(fit: Matrices) -> list[Value]:
    table = fit.sample.table
    features, labels = column_choices(table)
    tools: list[Value] = []
    if len(labels) <= _MOST_TICKED and not table.image_shape:
        tools += [
            Checklist("features", "Features", unsaved(features, []), kernel=True),
            Select(
                "label",
                "Label",
                unsaved([None, *labels], []),
                labels=unsaved(["none", *labels], []),
                kernel=True,
            ),
        ]
    if hint := table.label_hint:
        tools.append(Button(f"Make {hint} the label", sets=[("label", hint)], kernel=True))
    if fit.sample.has_gaps:
        labels = ["leave the rows out", "fill in the mean", "refuse"]
        tools.append(Select("missing", "Gaps", MISSING, labels=labels, kernel=True))
    return [*tools, OPEN_FILE]


def _about_data(fit: Matrices) -> str:
    result, names = fit.result, fit.result.feature_names
    size = f"{counted(fit.n, 'row')} of {counted(fit.p, 'feature')}"
    if shape := fit.sample.table.image_shape:
        return (
            f"{size}: each row is a picture of {shape[0]} × {shape[1]} pixels, laid out in a line."
        )
    if fit.p == 1:
        return f"{size}. With one feature there is only one direction to find."
    most, least = result.std.argmax(), result.std.argmin()
    spread = (
        "Every feature has the same spread."
        if np.isclose(result.std[most], result.std[least], rtol=1e-9, atol=0)
        else f"The spreads run from {number(result.std[least], '.3g')} for {names[least]} to "
        f"{number(result.std[most], '.3g')} for {names[most]}."
    )
    return f"{size}, so each row is a point in {fit.p:,} dimensions. {spread}"


def data_stage(fit: Matrices, tables: Tables, pictures: Pictures | None, code: str) -> Value:
    """The table, a cloud or the pictures, and what was decided about the data."""
    lines = unsaved(
        *([*map(on_screen, some)] for some in (fit.result.notes, shareable(fit.result.notes)))
    )
    notes = when(given(lines), Notes("Notes", lines))
    numbers = Box("column", [tables.data, tables.stats, notes], [1, 0, 0])
    refit = _refit_tools(fit)

    def page(picture: Value, tools: list[Value]) -> Page:
        return Page(
            Box("row", [picture, numbers]),
            tools=[*tools, *refit],
            sentence=_about_data(fit),
            formula=formula(r"\bar{x}_j = \frac{1}{n} \sum_{i=1}^{n} x_{ij}"),
            code=code,
            hint="Click a row to follow it through the stages.",
        )

    cloud = page(clouds.raw_cloud(fit), list(clouds.feature_menus(fit)))
    return one_view({"pictures": pictures and page(pictures.samples(), []), "cloud": cloud})


def _shares(fit: Matrices) -> Chart:
    """Each column's share of the total variance, with the smallest ones together."""
    shares = fit.result.variances / fit.result.variances.sum()
    order = np.argsort(-shares.round(12), kind="stable")
    top = order if fit.p <= _MOST_BARS else order[: _MOST_BARS - 1]
    names, values = [fit.result.feature_names[j] for j in top], list(shares[top])
    if len(top) < fit.p:
        names.append(f"{fit.p - len(top):,} others")
        values.append(shares[order[len(top) :]].sum())
    return Chart(
        "Each column's share of the total variance",
        Axis("", (0, 1.14), scale="percent"),
        Axis("", (0.4, len(names) + 0.6), names=names),
        [
            Bars(
                np.array(values),
                horizontal=True,
                format=".1%" if values[0] < 0.9995 or fit.p == 1 else ".4%",
                kept=len(top),
            )
        ],
    )


def _about_centering(fit: Matrices) -> str:
    variances, names = fit.result.variances, fit.result.feature_names
    if fit.result.standardize:
        varying = int(np.count_nonzero(variances))
        each = "each" if varying == fit.p else f"each of the {varying:,} that vary"
        return (
            "Each column loses its mean and is divided by its spread. Units no longer matter: "
            f"{each} holds {percent(1 / varying)} of the variance."
        )
    share = variances.max() / variances.sum()
    name = names[variances.argmax()]
    top = f"The largest share of the variance, {percent(share)}, belongs to {name}"
    if (share > 0.8 and fit.p > 1) or of_kind(fit.result.notes, "dominant_column"):
        top += ", which will swamp the other columns unless you tick Standardize"
    return (
        f"Each column loses its mean, so the cloud keeps its shape and sits on the origin. {top}."
    )


def center_stage(fit: Matrices, tables: Tables, pictures: Pictures | None, code: str) -> Value:
    """The cloud moving to the origin, and who holds the variance."""
    scaled = fit.result.standardize
    latex = r"z_{ij} = \frac{x_{ij} - \bar{x}_j}{s_j}" if scaled else r"z_{ij} = x_{ij} - \bar{x}_j"
    shares = None if pictures else _shares(fit)
    weights = [0, 1, min(fit.p + 2.5, 8) / 8]
    numbers = Box("column", [tables.stats, tables.centered, shares], weights)

    def page(picture: Value, tools: list[Value]) -> Page:
        return Page(
            Box("row", [picture, numbers]),
            tools=tools,
            sentence=_about_centering(fit),
            formula=formula(latex),
            code=code,
            hint="Click any number to see where it comes from.",
        )

    cloud = page(clouds.moving_cloud(fit), list(clouds.feature_menus(fit)))
    return one_view({"pictures": pictures and page(pictures.centered(), []), "cloud": cloud})
