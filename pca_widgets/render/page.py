"""Saved widget state as one HTML file that makes no request."""

import base64
import json
from collections.abc import Mapping
from html import escape
from typing import Any

from pca_widgets.render.script import source

_CAUSES = "JavaScript is off, or the server's Content-Security-Policy forbids the page's scripts."
#: Under a widget's picture until `host.js` replaces both, so it needs no script to be seen.
STILL = f"This is a picture of the widget. If it does not come alive, {_CAUSES}"
_NO_PICTURE = f"If no widget appears here, {_CAUSES}"

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ background: Canvas; }}
body {{ max-width: clamp(75rem, 80vw, 94rem); margin: 1rem auto; padding: 0 .5rem; }}
h1 {{ font: 600 1.15rem system-ui, sans-serif; overflow-wrap: anywhere; }}
.pw-still svg {{ max-width: 100%; height: auto; }}
.pw-still p {{ font-family: system-ui, sans-serif; }}
/* The widget is usually there within a second, and the picture would only flash. */
@media (scripting: enabled) {{ .pw-still {{ animation: pw-wait 1s; }} }}
@keyframes pw-wait {{ from, to {{ visibility: hidden; }} }}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<div class="pw-still">
{picture}
<p><span class="pw-reason">{reason}</span>
To use the widget, download this page and open the file in a browser that runs JavaScript.</p>
</div>
<script type="application/vnd.jupyter.widget-view+json">{{"model_id": "widget"}}</script>
</main>
<script type="application/vnd.jupyter.widget-state+json">{state}</script>
<script>{host}</script>
</body>
</html>
"""


def page(title: str, state: Mapping[str, Any], picture: bytes | None) -> str:
    """The page for one widget's state, with any picture (a PNG) for wherever it cannot run."""
    drawing, reason = "", _NO_PICTURE
    if picture is not None:
        from pca_widgets.render.tracing import traced

        # Not an `img`: most Content-Security-Policies forbid a data: URL.
        drawing, reason = traced(picture, f'role="img" aria-label="{escape(title)}"'), STILL
    buffers: list[dict[str, Any]] = []

    def without_bytes(value: Any, path: list[str]) -> Any:
        """ipywidgets saves bytes apart from the state, with the path to where they belong."""
        if isinstance(value, bytes):
            buffers.append({"path": path, "data": base64.b64encode(value).decode()})
            return None
        if isinstance(value, Mapping):
            return {key: without_bytes(item, [*path, key]) for key, item in value.items()}
        return value

    saved = {"state": {"widget": {"state": without_bytes(state, []), "buffers": buffers}}}
    return _PAGE.format(
        title=escape(title),
        picture=drawing,
        reason=reason,
        # With no "<" in it, no text of the user's can end the script element.
        state=json.dumps(saved).replace("<", r"\u003c"),
        host=source("host.js"),
    )
