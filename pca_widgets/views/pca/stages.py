"""The scene of `PCAWidget`: seven stages, for each fit that is sent."""

from collections.abc import Callable
from typing import Any

from pca_widgets.codegen.pca import numpy_steps
from pca_widgets.data.table import Table
from pca_widgets.scene.controls import Button, Select, Slider, Toggle
from pca_widgets.scene.expressions import State, Value, choose, control, join, later, pick, when
from pca_widgets.scene.panels import Rows, Scene
from pca_widgets.text.notes import of_kind
from pca_widgets.text.phrases import counted, joined, listed
from pca_widgets.views.pca.choose import choose_stage
from pca_widgets.views.pca.decompose import covariance_stage, eigen_stage
from pca_widgets.views.pca.excerpt import Excerpt
from pca_widgets.views.pca.matrices import K, Matrices
from pca_widgets.views.pca.options import CONVENTIONS, STAGES
from pca_widgets.views.pca.pictures import Pictures
from pca_widgets.views.pca.prepare import center_stage, data_stage
from pca_widgets.views.pca.project import project_stage
from pca_widgets.views.pca.reconstruct import reconstruct_stage
from pca_widgets.views.pca.tables import Tables

#: With more rows than this, hovering gives a row's position in place of its name.
_MOST_NAMES = 200_000


def _stages(fit: Matrices) -> dict[str, Any]:
    """All of a scene that depends on the fit."""
    tables, code = Tables(fit), numpy_steps(fit.result)
    pictures = Pictures(fit, tables) if fit.sample.table.image_shape else None
    # First, because it needs more scores than the stages do, and they reuse them.
    thumbnail = pictures and pictures.thumbnail()
    pages = [
        data_stage(fit, tables, pictures, code["data"]),
        center_stage(fit, tables, pictures, code["center"]),
        covariance_stage(fit, tables, code["covariance"]),
        eigen_stage(fit, tables, pictures, code["eigen"]),
        choose_stage(fit, code["choose"]),
        project_stage(fit, tables, code["project"]),
        reconstruct_stage(fit, tables, pictures, code["reconstruct"]),
    ]
    readouts = [f"{k} of {fit.m}, {kept} kept" for k, kept in enumerate(fit.kept, 1)]
    page = choose(dict(zip(STAGES, pages, strict=True)), control("stage"))
    return {"page": page, "readout": pick(readouts, K - 1), "thumbnail": thumbnail}


def _about(fit: Matrices) -> Value:
    """Which data is shown, whether it is standardized, and how many rows are left out."""
    table = fit.sample.table
    name = table.name or listed(table.feature_names, 2)
    dropped, chosen = (
        sum(note.parameters["lost"] for note in of_kind(table.notes, kind))
        for kind in ("rows_dropped", "rows_left_out")
    )
    lost = [f"{counted(chosen, 'row')} left out"] * bool(chosen)
    lost += [f"{counted(dropped, 'row')} with gaps left out"] * bool(dropped)
    return join(
        f"{name} · {counted(fit.n, 'row')} × {counted(fit.p, 'feature')} · ",
        when(control("standardize"), "standardized", "not standardized"),
        f" · {joined(lost) or 'no rows left out'}",
    )


def _part(fit: Matrices) -> str:
    """What is shown of data that is too large to send whole."""
    sample = fit.sample
    parts = [
        f"Charts draw a sample of {len(sample.drawn):,} rows." * sample.sampled,
        f"Tables list a sample of {len(fit.sheet):,} rows." * (len(fit.sheet) < fit.n),
        f"The excerpt has the {len(sample.block)} features with most weight on the first axes."
        * (len(sample.block) < fit.p),
    ]
    whole = joined([f"{fit.n:,} rows", f"{fit.p:,} features"])
    return " ".join([*filter(None, parts), f"The fit used all {whole}."]) if any(parts) else ""


def _wants(fit: Matrices) -> list[Value]:
    """What makes the kernel build a new scene, though no panel would be missing without it."""
    asked = [
        choose({False: None, fit.state[name]: None}, control(name))
        for name in ("intervals", "parallel")
    ]
    if fit.sample.complete:
        return asked
    return [*asked, choose(dict.fromkeys([None, *fit.sheet_ids.tolist()]), control("row"))]


def pca_scene(sample_for: Callable[[bool], Excerpt], state: State, new_rows: Table | None) -> Scene:
    """``sample_for(standardize)`` gives the data; a small table carries all six of its fits."""
    present = sample_for(state["standardize"])
    scalings = [False, True] if present.small else [state["standardize"]]
    conventions = list(CONVENTIONS) if present.small else [state["convention"]]
    fits = {
        (scaled, name): Matrices(
            sample_for(scaled),
            sample_for(scaled).result.with_options(ddof=CONVENTIONS[name]),
            state,
            new_rows,
        )
        for scaled in scalings
        for name in conventions
    }
    built = {key: _stages(fit) for key, fit in fits.items()}

    def of_fit(part: str, *default: Value) -> Value:
        return choose(
            {
                scaled: choose(
                    {name: built[scaled, name][part] for name in conventions},
                    control("convention"),
                    *default,
                )
                for scaled in scalings
            },
            control("standardize"),
            *default,
        )

    fit = fits[state["standardize"], state["convention"]]
    named = present.table.row_names is not None and len(present.drawn) <= _MOST_NAMES
    return Scene(
        "Principal component analysis",
        of_fit("page"),
        tabs=Select("stage", "Stages", list(STAGES), labels=[stage.title() for stage in STAGES]),
        controls=[
            Slider(
                "n_components",
                "Components",
                1,
                fit.m,
                readout=of_fit("readout", ""),
                sent=fit.depth,
            ),
            Toggle("standardize", "Standardize", kernel=not present.small),
            Select("convention", "Convention", list(CONVENTIONS), kernel=not present.small),
        ],
        on_selection=[
            Button("Leave out and refit", action="leave out", needs="selection", kernel=True),
            Button("Undo leaving out", action="undo", needs="left_out", kernel=True),
        ],
        rows=Rows(
            fit.ids,
            present.row_names(present.drawn) if named else None,
            of_fit("thumbnail", None),
            later(fit.coloring),
        ),
        about=_about(fit),
        part=_part(fit),
        wants=_wants(fit),
    )
