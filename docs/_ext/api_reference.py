"""Mend three things that autodoc gets wrong about this package."""

import inspect
from annotationlib import Format
from typing import Any

from ipywidgets import Widget
from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature
from sphinx.util.typing import ExtensionMetadata


def _untyped_field(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Keep Napoleon from reading the words before a colon as a field's type."""
    if what in ("attribute", "property") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def _widget_signature(
    app: Sphinx, what: str, name: str, obj: Any, *_: Any
) -> tuple[str, None] | None:
    """Show a widget's own arguments, and not those of the ``__new__`` that it inherits."""
    if what != "class" or not issubclass(obj, Widget):
        return None
    # As strings, because an annotation may name what is imported only for the type checker.
    signature = inspect.signature(obj.__init__, annotation_format=Format.STRING)
    after_self = list(signature.parameters.values())[1:]
    return stringify_signature(inspect.Signature(after_self), show_annotation=False), None


def _unnamed_default(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, signature: str | None, *_: Any
) -> tuple[str, None] | None:
    """Show a default that only means "not given" as an ellipsis."""
    return (signature.replace("<object object>", "..."), None) if signature else None


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("autodoc-process-docstring", _untyped_field, priority=400)  # Before Napoleon.
    app.connect("autodoc-process-signature", _widget_signature)
    app.connect("autodoc-process-signature", _unnamed_default)
    return {"parallel_read_safe": True}
