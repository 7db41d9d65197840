"""Put a Python for the browser into the site, and its scripts into the pages that use it.

``nox -s docs`` fetches Pyodide and the wheels. A page names scripts and styles of its own, from
``_static``, in its front matter: ``python_page: try.js try.css``.
"""

import json
import subprocess
import zlib
from pathlib import Path
from typing import Any

from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util.typing import ExtensionMetadata

import pca_widgets

HERE = Path(__file__).resolve().parent
PYODIDE = HERE.parents[1] / ".nox" / "node" / "node_modules" / "pyodide"
WHEELS = HERE.parents[1] / ".nox" / "wasm"
#: Where the files go in the site: beside the worker.
FOLDER = Path("_static", "python")
_OWN = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_PACKED = ("pyodide-lock.json", "python_stdlib.zip", "libraries.files", "pca_widgets.files")


def assemble(package: Path, target: Path, cache: Path) -> dict[str, Any]:
    """Write all that the worker loads, and return each file's address and size.

    It fails if Pyodide cannot import the browser's part of the package.
    """
    if not (PYODIDE.exists() and WHEELS.exists()):
        raise ExtensionError("Pyodide and its wheels are not installed. Build with `nox -s docs`.")
    for folder in (target, cache):
        folder.mkdir(parents=True, exist_ok=True)
    folders = [path.resolve() for path in (PYODIDE, WHEELS, package, cache)]
    done = subprocess.run(["node", HERE / "pack.mjs", *folders], capture_output=True, text=True)
    if done.returncode:
        raise ExtensionError(f"The package does not run in Pyodide.\n{done.stderr}")
    files = {}
    for path in [*(PYODIDE / name for name in _OWN), *(cache / name for name in _PACKED)]:
        # Many servers would not compress them, and a browser inflates faster than its Python does.
        content, name = zlib.compress(path.read_bytes()), f"{path.name}.zlib"
        (target / name).write_bytes(content)
        files[path.name] = {"address": _address(name, content), "size": len(content)}
    return files


def _address(name: str, content: bytes) -> str:
    """The checksum keeps a browser from mixing the files of two builds."""
    return f"{name}?v={zlib.crc32(content):08x}"


def _assemble(app: Sphinx) -> None:
    package, cache = Path(pca_widgets.__file__).parent, Path(app.doctreedir, "pyodide")
    files = assemble(package, Path(app.outdir, FOLDER), cache)
    worker = _address("worker.js", (HERE.parent / FOLDER / "worker.js").read_bytes())
    attributes = {"data-files": json.dumps(files), "data-worker": worker}

    def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
        own = app.env.metadata.get(page, {}).get("python_page", "").split()
        has_widgets = "ipywidgets_state" in NbMetadataCollector.get_js_files(app.env, page)
        if not (own or has_widgets):
            return
        if not has_widgets:
            app.add_js_file("host.js")
        app.add_css_file("python/python.css")
        app.add_js_file("python/python.js", loading_method="defer", **attributes)
        for name in ("python/hosted.js", *own):
            if name.endswith(".css"):
                app.add_css_file(name)
            else:
                app.add_js_file(name, loading_method="defer")

    app.connect("html-page-context", add_scripts)
    # A page holds the files' addresses, so it is written again even if its source is unchanged.
    app.connect("env-updated", lambda _, env: env.found_docs)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", _assemble)
    return {"parallel_read_safe": True}
