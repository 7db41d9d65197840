"""Keep Napoleon from reading the words before a colon as a field's type."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata


def _no_type(
    app: Sphinx, what: str, name: str, obj: object, options: object, lines: list[str]
) -> None:
    if what in ("attribute", "property") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("autodoc-process-docstring", _no_type, priority=400)  # Before Napoleon.
    return {"parallel_read_safe": True}
