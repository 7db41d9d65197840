"""Saved widget state as one HTML file that makes no request."""

import base64
import json
from collections.abc import Mapping
from html import escape
from typing import Any

from pca_widgets.render.script import source

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 68rem; margin: 1rem auto; padding: 0 .5rem; background: Canvas; }}
h1 {{ font: 600 1.15rem system-ui, sans-serif; overflow-wrap: anywhere; }}
img {{ max-width: 100%; }}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<noscript><img alt="{title}" src="data:image/png;base64,{picture}"></noscript>
<script type="application/vnd.jupyter.widget-view+json">{{"model_id": "widget"}}</script>
</main>
<script type="application/vnd.jupyter.widget-state+json">{state}</script>
<script>{host}</script>
</body>
</html>
"""


def page(title: str, state: Mapping[str, Any], picture: bytes) -> str:
    """The page for one widget's state, with a PNG for readers with no scripts."""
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
        picture=base64.b64encode(picture).decode(),
        # With no "<" in it, no text of the user's can end the script element.
        state=json.dumps(saved).replace("<", r"\u003c"),
        host=source("host.js"),
    )
