"""Show each widget's picture to readers without JavaScript."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.typing import ExtensionMetadata

WIDGET = "application/vnd.jupyter.widget-view+json"


class WidgetPictures(SphinxPostTransform):
    """Put an output's PNG beside its widget, in a ``noscript`` element."""

    default_priority = 3  # At 4, myst-nb keeps one form of each output and drops the others.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for bundle in list(self.document.findall(nodes.container)):
            if bundle.get("nb_element") != "mime_bundle":
                continue
            forms = {form["mime_type"]: form for form in bundle if isinstance(form, nodes.Element)}
            if WIDGET in forms and "image/png" in forms:
                picture = next(forms["image/png"].findall(nodes.image)).deepcopy()
                # The last line of a widget's text is its sentence about the data.
                picture["alt"] = forms["text/plain"].astext().splitlines()[-1]
                forms[WIDGET].extend([_html("<noscript>"), picture, _html("</noscript>")])


def _html(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="html")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_post_transform(WidgetPictures)
    return {"parallel_read_safe": True}
