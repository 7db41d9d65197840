"""The front end as one ES module, made at run time so that there is no build step."""

import json
import re
from functools import cache
from pathlib import Path

_FILES = {path.name: path for path in (Path(__file__).parents[1] / "frontend").rglob("*.*")}
_IMPORT = re.compile(r'from "[.\w/]*/([\w-]+\.js)"')


def source(name: str) -> str:
    """A front-end file without its comments and indents, which every widget would carry.

    No two files have one name, so their folders are dropped from the name and from the imports.
    """
    text = _IMPORT.sub(r'from "./\1"', _FILES[name].read_text(encoding="utf-8"))
    return re.sub(r"(?m)^\s*(/\*[\s\S]*?\*/\s*|//.*\s*)*", "", text)


@cache
def styles(*extra: str) -> str:
    """The style sheets as one, with those for narrow screens last."""
    names = ["base", "controls", "header", "panels", "legend", "tables", "footer", *extra, "narrow"]
    return "".join(source(f"{name}.css") for name in names)


@cache
def module(entry: str) -> str:
    """A module that loads ``entry`` and all that it imports.

    anywidget imports a widget's code from a Blob URL, where relative imports fail.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            text = source(name)
            for imported in _IMPORT.findall(text):
                add(imported)
            sources[name] = text  # After its imports: the loader links them in this order.

    add(entry)
    return f"const SOURCES = {json.dumps(sources)};\n{source('loader.js')}"
