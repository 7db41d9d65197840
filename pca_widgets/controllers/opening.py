"""The dialog that opens a file: what was typed in it, as options of `read_table`, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from pca_widgets.controllers.call import Origin
from pca_widgets.core.pca.covariance import fit_covariance
from pca_widgets.core.pca.result import PCAResult
from pca_widgets.data.files import about_file, cleaned, read_upload, upload_columns
from pca_widgets.data.matrix import as_observations, read_uploaded_matrix
from pca_widgets.data.preview import preview_upload
from pca_widgets.data.readers.options import ReadOptions
from pca_widgets.data.roles import assign_roles
from pca_widgets.data.table import Table
from pca_widgets.errors import DataError
from pca_widgets.text.notes import of_kind
from pca_widgets.text.phrases import counted
from pca_widgets.views.opening import in_dialog

#: In bytes. No paper prints a larger matrix, so a larger file that is refused is not read again.
_LARGEST_PRINTED = 1 << 18


def opened(
    name: str, content: bytes, reading: Mapping[str, Any]
) -> tuple[Table | PCAResult, Origin]:
    """A file's rows, or the fit of the matrix that it plainly holds; and how a call names that."""
    origin, table = Origin.of_upload(name, reading), None
    result: PCAResult | None
    try:
        table = read_upload(name, content, **reading)
        return as_observations(table), origin
    except DataError:
        if table is not None:
            table = table if reading else read_uploaded_matrix(name, content)
            result = fit_covariance(table)
        elif reading or (result := _printed_matrix(name, content)) is None:
            raise
    return result, Origin(*[f"pw.fit_covariance({origin.public})"] * 2)


def _printed_matrix(name: str, content: bytes) -> PCAResult | None:
    """The fit of a file that is no table because its lines end at the diagonal, or have stars."""
    if len(content) < _LARGEST_PRINTED:
        with suppress(DataError):
            return fit_covariance(read_uploaded_matrix(name, content))
    return None


def preview(name: str, content: bytes, form: Mapping[str, Any]) -> dict[str, Any]:
    """What the dialog shows of a file under the choices in its ``form``."""
    options: dict[str, Any] = {}
    try:
        options = _typed_options(form)
        found = preview_upload(name, content, **read_options(name, content, form))
    except DataError as error:
        found = preview_upload(name, content, **options)
        found = replace(found, refusal=str(error), options=error.options)
    if found.refusal and not options and _printed_matrix(name, content):
        found = replace(found, refusal=None, options=())
    refusal, notes = found.refusal and in_dialog(found.refusal), (*map(in_dialog, found.notes),)
    found = replace(found, refusal=refusal, notes=notes)
    rows, columns = found.shape or (0, 0)
    size = f"{counted(rows, 'row')}, {counted(columns, 'column')}" if found.shape else ""
    return asdict(found) | {"size": size}


def read_options(name: str, content: bytes, form: Mapping[str, Any]) -> dict[str, Any]:
    """The options for the dialog's ``fields``, and for the ``roles`` that were changed in it."""
    options, roles = _typed_options(form), form.get("roles")
    if not roles:
        return options
    with about_file(name):
        given = ReadOptions(**options)
        columns = cleaned(upload_columns(name, content, given), given)
        roles = {one: role for one, role in roles.items() if one in columns.names}
        # A column that cannot be read as numbers is in nobody's way once it has another role.
        faults = {one: fault for one, fault in columns.faults.items() if one not in roles}
        usual = assign_roles(replace(columns, faults=faults))
    taken = {role: column for column, role in roles.items()}
    chosen = of_kind(usual.notes, "row_names_chosen", "row_names_first")
    index = chosen[0].parameters["name"] if chosen else ""
    for option, role, before in (
        ("label", "label", usual.label_name),
        ("index", "row names", index),
    ):
        if role in taken or before in roles:
            options[option] = taken.get(role) or False
    features = dict.fromkeys(usual.feature_names, "feature") | roles
    return options | {"features": [one for one in columns.names if features.get(one) == "feature"]}


def _typed_options(form: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are filled in, as Python values."""
    options = {name: text for name, text in form.get("fields", {}).items() if text.strip()}
    for name, text in options.items():
        parts = re.split(r"[,;\s]+", text.strip(",; []"))
        if name in ("header", "transpose"):
            options[name] = text == "yes"
        elif name == "na_values":
            codes = re.split(r"\s*;\s*|,\s+", text.strip("[] "))
            options[name] = [] if codes[0].lower() in ("", "none") else codes
        elif name in ("skiprows", "nrows") and all(map(str.isdecimal, parts)):
            options[name] = list(map(int, parts)) if {*",["} & {*text} else int(parts[0])
    return options
