"""The words and the fields of the dialog that opens a file."""

from pca_widgets.scene.controls import Field, Upload
from pca_widgets.text.flags import with_controls, with_fields

#: Jupyter drops the connection at 10 MiB.
LARGEST_UPLOAD = 10_000_000
_MARKS = [(".", "point"), (",", "comma")]
_YES_NO = [("yes", "yes"), ("no", "no")]

OPEN_FILE = Upload(
    "Open a file…",
    LARGEST_UPLOAD,
    f"is larger than the {LARGEST_UPLOAD // 10**6} MB that a page can hand to Python. "
    "In a notebook, pass its path to PCAWidget instead.",
    [
        Field("sheet", "Sheet", choices=[]),
        Field("header", "First row is names", choices=_YES_NO),
        Field("transpose", "Rows are variables", choices=_YES_NO, hint="no"),
        Field("skiprows", "Skip lines", hint="a count, or a list"),
        Field("nrows", "Rows to read", hint="all"),
        Field("sep", "Separator", hint="; or tab or space"),
        Field("decimal", "Decimal mark", choices=_MARKS),
        Field("thousands", "Thousands mark", choices=[*_MARKS, ("'", "apostrophe")]),
        Field("na_values", "Codes for gaps", hint="-999, or none"),
        Field("encoding", "Encoding", hint="such as cp1251"),
    ],
    roles=["feature", "label", "row names", "set aside"],
    help="The menu above each column sets its role: features=, label= or index=.",
)


_LABELS = {str(field.name): str(field.label) for field in OPEN_FILE.fields}
_MENUS = dict.fromkeys(("features=", "label=", "index="), "the menu above each column")


def with_dialog_fields(message: str) -> str:
    """A message that names the dialog's fields in place of the options of `read_table`."""
    return with_fields(message, _LABELS)


def in_dialog(message: str) -> str:
    """As `with_dialog_fields`, and with the dialog's menus in place of the columns' roles."""
    return with_dialog_fields(with_controls(message, _MENUS))
