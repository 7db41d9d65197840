"""The stages Covariance and Eigen."""

from dataclasses import replace

import numpy as np

from pca_widgets.codegen.pca import svd_lines
from pca_widgets.scene.colors import DIVERGING
from pca_widgets.scene.expressions import Value, control, given, join, later, pick, when
from pca_widgets.scene.marks import Cells
from pca_widgets.scene.panels import Axis, Box, Chart, Grid, Number, Page, Trace, formula
from pca_widgets.text.numbers import fixed, number, percent
from pca_widgets.text.phrases import joined
from pca_widgets.views.pca import clouds
from pca_widgets.views.pca.matrices import Matrices
from pca_widgets.views.pca.options import one_view
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.tables import I, Tables

#: Up to this many features the table itself is the heat map, and the ellipse comes first.
_FEW_FEATURES = 6


def _divisor(fit: Matrices) -> str:
    return "n" if fit.result.divisor == fit.n else "n - 1"


def heat_map(fit: Matrices) -> Chart:
    """The covariance as colours."""
    names, reach = fit.block_names, float(np.diag(fit.covariance).max())
    spec = fixed(reach) if np.median(np.diag(fit.covariance)) > reach / 100 else ".2g"
    side = Axis("", (0.5, len(names) + 0.5), names=names)
    cells = Cells(
        fit.sent_covariance, palette=DIVERGING, ends=(-reach, reach), format=spec, traces="C"
    )
    part = "" if len(names) == fit.p else f" of the {len(names)} leading features"
    return Chart(f"Covariance{part}", side, side, [cells])


def _about_covariance(fit: Matrices) -> str:
    diagonal = "The diagonal holds each feature's variance"
    if fit.result.standardize:
        one = fit.result.scale_divisor / fit.result.divisor
        why = f", not 1, since scaling divided by n and C by n − 1 ({fit.n:,} / {fit.n - 1:,})"
        diagonal = (
            f"The diagonal reads {number(one, '.5g' if fit.n > 999 else '.4g')}{why * (one != 1)}"
        )
    spreads = np.sqrt(np.diag(fit.covariance))
    spreads[spreads == 0] = np.inf
    correlations = np.triu(fit.covariance / spreads / spreads[:, None], 1)
    # Among pixels, the highest correlations are between two that are almost always blank.
    closeness = np.triu(fit.covariance, 1) if fit.sample.table.image_shape else correlations
    a, b = np.unravel_index(np.abs(closeness).argmax(), closeness.shape)
    r = correlations[a, b]
    if abs(r) < 0.005:
        return f"{diagonal}. No two features vary together, so each is already an axis."
    how = "rise and fall together" if r > 0 else "move in opposite directions"
    pair = f"{fit.block_names[a]} and {fit.block_names[b]}"
    return f"{diagonal}. Most closely tied are {pair}: they {how}, with r = {number(r, '.2f')}."


def covariance_stage(fit: Matrices, tables: Tables, code: str) -> Value:
    """How the features vary together."""
    few = fit.p <= _FEW_FEATURES
    numbers = Box(
        "column", [tables.covariance, tables.centered if few else None], [0 if few else 1, 1]
    )
    page = Page(
        Box("row", [clouds.ellipse_cloud(fit), numbers]),
        tools=clouds.feature_menus(fit),
        sentence=_about_covariance(fit),
        formula=formula(rf"C = \frac{{1}}{{{_divisor(fit)}}} Z^{{\top}} Z"),
        code=code,
    )
    colors = replace(
        page, body=Box("row", [heat_map(fit), numbers], [1, 1] if few else [5, 3]), tools=[]
    )
    return one_view(
        {"ellipse": page, "heat-map": colors} if few else {"heat-map": colors, "ellipse": page}
    )


def made_of(fit: Matrices, component: int) -> str:
    """The few features that make up most of an axis, in words that hold for either sign."""
    weights = fit.result.eigenvectors[:, component] ** 2
    order = np.argsort(-weights.round(12), kind="stable")
    count = int(np.searchsorted(np.cumsum(weights[order]), 0.6)) + 1
    names = [fit.result.feature_names[j] for j in order[:3]]
    if fit.p > 1 and weights.max() < 1.5 / fit.p and weights.min() > 0.5 / fit.p:
        return "drawing about evenly on every feature"
    if count <= 3:
        return f"mostly {joined(names[:count])}"
    return f"a mix of many features, led by {joined(names[:2])}"


def _about_axes(fit: Matrices) -> str:
    shares = fit.result.variance_ratio
    if fit.sample.table.image_shape:
        return (
            "Each eigenvector has one weight for each pixel, so it is a picture too: a pattern in "
            f"which the rows differ from the mean. PC1 alone carries {percent(shares[0])}."
        )
    first = f"PC1 alone carries {percent(shares[0])} of the variance, {made_of(fit, 0)}."
    if fit.result.rank < 2:
        return first
    return f"{first} PC2, at right angles to it, carries {percent(shares[1])}, {made_of(fit, 1)}."


def _from_svd(fit: Matrices, tables: Tables) -> Box:
    """The SVD's numbers beside the eigenproblem's. They are computed anew where that is quick."""
    result, sample = fit.result, fit.sample
    singular, vectors = result.singular_values, fit.vectors
    if sample.small and fit.p <= 30:
        _, singular, rows = np.linalg.svd(result.centered, full_matrices=False)
        singular[result.rank :] = 0
        vectors = rows.T * np.copysign(1, (rows.T * result.eigenvectors).sum(axis=0)) * fit.signs
    values = np.column_stack([singular, singular**2 / result.divisor, result.eigenvalues])
    sigma, quotient, value = (Number(pick(values[:, j], I)) for j in range(3))
    line = [
        pick(fit.components, I),
        ": ",
        sigma,
        f"² / {tables.divisor} = ",
        quotient,
        ", and λ = ",
        value,
    ]
    columns = ["σ", f"σ² / {tables.divisor}", "λ"]
    spectrum = Grid(
        "sigma", "Singular values of Z", values, fit.components, columns, shape="",
        trace=later(Trace([line], [])),
    )  # fmt: skip
    axes = replace(
        tables.eigenvectors, key="Vsvd", title="V from the SVD of Z", values=vectors, trace=None
    )
    return Box("column", [spectrum, axes])


def eigen_stage(fit: Matrices, tables: Tables, pictures: Pictures | None, code: str) -> Value:
    """The directions that C only stretches."""
    matrix = tables.covariance if fit.p <= 5 else None
    numbers = Box("column", [tables.eigenvalues, tables.eigenvectors, matrix], [0, 1, 1])
    cloud, flipped = clouds.axes_cloud(fit), control("flipped")
    shadows = (
        "" if fit.p <= 2 else "The arrows leave this plane, so they need not look perpendicular. "
    )
    page = Page(
        Box("row", [cloud, numbers]),
        tools=clouds.feature_menus(fit),
        sentence=_about_axes(fit),
        formula=formula(r"C \, v_j = \lambda_j v_j"),
        code=when(given(flipped), join(code, "\nV[:, np.array([", flipped, "]) - 1] *= -1"), code),
        hint=f"{shadows}Click ± to flip a sign: either is right.",
    )
    divisor = _divisor(fit)
    over = divisor if divisor == "n" else f"({divisor})"
    svd = replace(
        page,
        body=Box("row", [cloud, _from_svd(fit, tables)]),
        sentence="The SVD of Z finds the same axes without forming C. Its right singular vectors "
        f"are the eigenvectors, and each singular value σ gives λ = σ² / {over.replace('-', '−')}.",
        formula=formula(
            rf"Z = U \Sigma V^{{\top}} \qquad \lambda_j = \frac{{\sigma_j^2}}{{{divisor}}}"
        ),
        code=svd_lines(fit.result),
        hint=None,
    )
    gallery = pictures and replace(
        page, body=Box("row", [pictures.eigen(), numbers], [5, 3]), tools=[], hint=None
    )
    return one_view({"pictures": gallery, "axes": page, "svd": svd})
