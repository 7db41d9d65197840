import io
import itertools

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import pca_widgets as pw
from pca_widgets.render.figure import draw_panel
from pca_widgets.scene.marks import Bars
from pca_widgets.scene.panels import Axis, Chart
from tests.scenes import (
    AWKWARD,
    SURVEY,
    TOPICS,
    awkward_frame,
    gene_fit,
    mixed,
    overlapping,
    painted,
    panels,
)

KINDS = [
    "scree",
    "cumulative",
    "scores",
    "biplot",
    "circle",
    "covariance",
    "loadings",
    "contributions",
    "outliers",
    "reconstruction",
    "error",
]
WINE = pw.fit_pca(pw.datasets.wine(), standardize=True)


def axes():
    return Figure(layout="constrained").add_subplot()


def saved(ax, kind):
    file = io.BytesIO()
    ax.figure.savefig(file, format=kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_saves_cleanly_and_changes_no_setting(kind):
    before, ax = dict(mpl.rcParams), axes()
    frame = awkward_frame().replace("키 体重", "ok").rename(columns={"키 体重": "ok"})
    assert pw.fit_pca(frame).plot(kind, ax=ax) is ax
    for form, start in [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]:
        assert saved(ax, form).startswith(start)
    assert dict(mpl.rcParams) == before
    assert not plt.get_fignums()


def test_what_is_drawn_is_the_result():
    heights = [bar.get_height() for bar in WINE.plot("scree", ax=axes()).patches]
    np.testing.assert_allclose(heights, WINE.eigenvalues)
    flipped = WINE.with_signs([2])
    ax = flipped.plot("scores", ax=axes(), components=(1, 3), color=None)
    np.testing.assert_allclose(ax.collections[0].get_offsets(), flipped.scores[:, [0, 2]])
    assert (ax.get_ylabel(), ax.get_aspect()) == ("PC3 (11.1%)", 1)
    image = WINE.plot("covariance", ax=axes()).images[0].get_array()
    np.testing.assert_allclose(image, WINE.covariance)


@pytest.mark.parametrize("kind", ["biplot", "circle"])
def test_arrow_labels_do_not_overlap(kind):
    ax = WINE.plot(kind, ax=axes())
    ax.figure.draw_without_rendering()
    labels = [text for text in ax.texts if text.get_text() and text.get_visible()]
    assert {text.get_text() for text in labels} == set(WINE.feature_names)
    for a, b in itertools.combinations(map(Text.get_window_extent, labels), 2):
        assert not a.overlaps(b)


def test_the_users_style_is_followed():
    with mpl.rc_context({"axes.prop_cycle": mpl.cycler(color=["#123456", "#abcdef", "#00ff00"])}):
        bar = WINE.plot("scree", ax=axes()).patches[0]
        dots = WINE.plot("scores", ax=axes()).collections[0]
    assert to_hex(bar.get_facecolor()) == "#123456"
    assert set(map(to_hex, dots.get_facecolor())) == {"#123456", "#abcdef", "#00ff00"}


def test_names_stay_text_in_a_font_that_has_them():
    if not any("CJK" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("no CJK font is installed")
    ax = pw.fit_pca(awkward_frame()).plot("biplot", ax=axes())
    saved(ax, "png")  # A missing glyph would warn, and bad TeX would raise.
    assert [text.get_text() for text in ax.get_legend().get_texts()] == AWKWARD


def test_without_ax_it_makes_a_pyplot_figure():
    ax = WINE.plot()
    assert plt.get_fignums() == [ax.figure.number]
    plt.close(ax.figure)


@pytest.mark.parametrize(
    ("kind", "options", "error", "message"),
    [
        ("pie", {}, ValueError, "'scree', 'cumulative'"),
        ("scree", {"colour": "a"}, TypeError, "no option 'colour'"),
        ("scores", {"components": (0, 1)}, ValueError, "from 1 to 13"),
        ("scores", {"color": "nope"}, ValueError, "name of a column"),
        ("reconstruction", {"features": ["ash"]}, ValueError, "two features"),
    ],
)
def test_bad_options(kind, options, error, message):
    with pytest.raises(error, match=message):
        WINE.plot(kind, **options)
    assert not plt.get_fignums()


def test_svd_figures():
    photo = pw.datasets.photo(width=60)
    result = pw.fit_svd(photo)
    shown = result.plot("approximation", rank=4, ax=axes()).images[0].get_array()
    np.testing.assert_allclose(shown, np.clip(result.approximation(4) / 255, 0, 1), atol=1e-6)
    spectrum = result.plot(ax=axes())
    assert spectrum.get_yscale() == "log"
    np.testing.assert_allclose(spectrum.lines[1].get_ydata(), result.singular_values[1])
    for kind in ("error", "original", "residual", "layer"):
        assert saved(result.plot(kind, ax=axes()), "pdf").startswith(b"%PDF")
    with pytest.raises(ValueError, match="from 1 to 40"):
        result.plot("layer", rank=41)


@pytest.mark.parametrize("rows", [390, 4500, 30_000, 300_000])
def test_no_group_lies_over_another(rows):
    data, labels = overlapping(rows)
    ax = pw.fit_pca(data, label=labels).plot("scores", ax=axes())
    ax.get_legend().remove()
    amounts = painted(saved(ax, "png")).sum(axis=(0, 1))
    assert 100 < max(amounts) < 1.3 * min(amounts)


@pytest.mark.parametrize("dpi", [100, 250])
def test_very_many_points_are_where_their_scores_are(dpi):
    centers = np.array([[0, 0], [9, 1], [3, 5]])
    data = np.tile(centers, (2000, 1)) + np.random.default_rng(0).normal(0, 0.05, (6000, 2))
    result = pw.fit_pca(data, label=list("abc") * 2000)
    ax = result.plot("scores", ax=Figure(dpi=dpi).add_subplot())
    ax.get_legend().remove()
    inks = painted(saved(ax, "png"))[::-1]
    for group, score in enumerate(result.transform(centers)):
        found = np.argwhere(inks[..., group] > 0.5)
        np.testing.assert_allclose(found.mean(axis=0)[::-1], ax.transData.transform(score), atol=3)
    assert b"<image" in saved(ax, "svg")
    assert b"/Image" in saved(ax, "pdf")


def test_every_bar_is_named_and_no_names_overlap():
    names = [f"feature {i}" for i in range(60)]
    x, y = Axis("", (0, 60)), Axis("", (0.4, 60.6), names=names)
    ax = draw_panel(Chart("", x, y, [Bars(np.arange(60), horizontal=True)]), axes(), {})
    ax.figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_yticklabels()] == names
    for a, b in itertools.pairwise(map(Text.get_window_extent, ax.get_yticklabels())):
        assert not a.overlaps(b)


def test_a_figure_says_what_it_leaves_out():
    result = pw.fit_pca(mixed(120, 100))
    ax = result.plot("covariance", ax=axes())
    assert (ax.get_xlabel(), len(ax.get_xticks())) == ("1 name in 5 is shown", 20)
    ax = result.plot("circle", ax=Figure((1.5, 0.9)).add_subplot())
    ax.figure.draw_without_rendering()
    *labels, note = [text.get_text() for text in ax.texts if text.get_text() and text.get_visible()]
    assert note == f"The 15 leading of 100 arrows;\n{15 - len(labels)} not named here"


def test_long_names_stay_distinct():
    result = pw.fit_pca(pd.DataFrame(mixed(24, 8), columns=SURVEY), label=SURVEY * 3)
    expected = {f"…{topic}…" for topic in TOPICS}
    biplot, bars = (result.plot(kind, ax=axes()) for kind in ("biplot", "loadings"))
    for texts in (biplot.texts, biplot.get_legend().get_texts(), bars.get_yticklabels()):
        assert {text.get_text() for text in texts} - {""} == expected


def test_every_mark_of_a_hidden_row_hides():
    widget = pw.PCAWidget(pw.datasets.iris(), stage="reconstruct", row=0, hidden=["setosa"])
    ax = draw_panel(panels(widget, Chart)[0], axes(), widget._controller.controls())
    segments, *points = ax.collections
    assert len(segments.get_segments()) == 100
    # The one stack is of two virginica with the same measurements.
    assert [len(one.get_offsets()) for one in points] == [100, 0, 100, 1, 0]


def test_a_new_figure_grows_to_name_its_bars():
    ax = pw.fit_pca(mixed(80, 60)).plot("loadings")
    plt.close(ax.figure)
    assert [label.get_size() >= 7 for label in ax.get_yticklabels()] == [True] * 60


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_draws_a_fit_that_keeps_few_components(kind):
    assert WINE.with_components(2).plot(kind, ax=axes()).has_data()


@pytest.mark.parametrize("names", [None, "all"])
@pytest.mark.parametrize("legend", [None, "upper right"])
def test_no_words_of_a_small_biplot_cover_others(names, legend):
    figure = Figure((4.5, 3.5), dpi=90, layout="constrained")
    ax = gene_fit().plot("biplot", ax=figure.add_subplot(), names=names)
    if legend:
        ax.legend(ax.get_legend().legend_handles[:2], ["one", "two"], loc=legend)
    figure.savefig(io.BytesIO(), format="png")
    texts = [text for text in ax.texts if text.get_text() and text.get_visible()]
    # Outlined text is drawn as curves, which are wider than its box.
    assert not any(text.get_path_effects() for text in texts)
    assert any(text.get_text().startswith("ENSG") for text in texts)
    boxes = [*map(Text.get_window_extent, texts), ax.get_legend().get_window_extent()]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_biplot_of_many_features_draws_the_leaders_of_both_axes():
    result = gene_fit()
    drawn = {text.get_text() for text in result.plot("biplot", ax=axes()).texts}
    leaders = np.argsort(-abs(result.loadings[:, :2]), axis=0)[:5].ravel()
    assert {result.feature_names[j] for j in leaders} <= drawn


def test_a_scree_plot_has_a_scale_of_shares():
    ax = WINE.plot("scree", ax=axes())
    ax.figure.draw_without_rendering()
    (shares,) = ax.child_axes
    np.testing.assert_allclose(shares.get_ylim(), np.divide(ax.get_ylim(), WINE.total_variance))
