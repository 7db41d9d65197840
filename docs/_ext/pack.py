"""Import the browser's part of the package, use it once, and write the archives for the worker.

This runs in Pyodide, from ``pack.mjs``. Every module that was used goes in as bytecode, since
compiling them would take most of a visitor's wait. Any other goes in as it is.
"""

import json
import marshal
import sys
import zipfile
from collections.abc import Iterable
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

WHEELS, SOURCE, TARGET = Path("/wheels"), Path("/source"), Path("/cache")
STDLIB = next(Path("/lib").glob("python*.zip"))
#: With all that they import, these are the browser's part. A sweep needs scikit-learn.
BROWSERS_PART = (
    *(f"{layer}/**/*.py" for layer in ("text", "homework", "codegen", "scene", "views")),
    *("controllers/*.py", "web/*.py", "data/readers/workbook.py", "data/readers/weka.py"),
)
UNUSED_FOLDERS = {"__pycache__", "bin", "tests", "f2py", "include", "widgets"}
UNUSED_SUFFIXES = {".pyi", ".ts", ".a", ".h", ".pxd", ".pyx", ".lock"}


def use_the_package() -> None:
    for pattern in BROWSERS_PART:
        for path in sorted((SOURCE / "pca_widgets").glob(pattern)):
            name = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
            if "sweep" not in name:
                import_module(name.removesuffix(".__init__"))

    import pca_widgets as pw
    from pca_widgets.web import cells, own_data

    rows = "".join(f"{i},{i * i % 7},{i % 3}.5\n" for i in range(2000))
    for controller in (
        own_data.table("sample.csv", f"größe,b,c\n{rows}".encode()),
        own_data.photo("sample.png", bytes(range(256)) * 16, 32, 32),
    ):
        own_data.saved_page(controller), own_data.script(controller)
    pw.check_work(pw.exercise(seed=1).data, mean=[0, 0])
    cells.run("1 / 0")


def bytecode() -> dict[str, bytes]:
    """The content of a ``.pyc`` file for each module that is loaded, by its source's path."""
    header = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # Never checked against a source.
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    return {
        spec.origin: header + marshal.dumps(spec.loader.get_code(spec.name))
        for spec in specs
        if spec and str(spec.origin).endswith(".py")
    }


def files_in(folder: Path) -> Iterable[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        unused = UNUSED_FOLDERS & set(name.parts) or path.suffix in UNUSED_SUFFIXES
        if path.is_file() and not unused:
            yield str(name), path.read_bytes()


def as_sent(root: Path, files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """The files by name, with bytecode in place of each source that has some."""
    return dict(
        (f"{name}c", code) if (code := compiled.get(str(root / name))) else (name, content)
        for name, content in files
    )


def write_stdlib() -> None:
    with (
        zipfile.ZipFile(STDLIB) as source,
        zipfile.ZipFile(TARGET / "python_stdlib.zip", "w") as out,
    ):
        files = as_sent(STDLIB, ((name, source.read(name)) for name in source.namelist()))
        for name, content in files.items():
            # A ZipInfo has a fixed date, so an unchanged archive stays in the visitor's cache.
            out.writestr(zipfile.ZipInfo(name), content)


def write_folder(archive: str, root: Path) -> None:
    """A line of JSON with the files' sizes, then their bytes: far quicker to open than a zip."""
    files = as_sent(root, files_in(root))
    sizes = json.dumps([[name, len(content)] for name, content in files.items()])
    (TARGET / archive).write_bytes(b"".join([f"{sizes}\n".encode(), *files.values()]))


sys.path += [str(WHEELS), str(SOURCE)]
sys.pycache_prefix, sys.dont_write_bytecode = "/cache/bytecode", False
use_the_package()
compiled = bytecode()
write_stdlib()
write_folder("libraries.files", WHEELS)
write_folder("pca_widgets.files", SOURCE)
# With no packages in its list, Pyodide has nothing to fetch from elsewhere.
lock = json.loads(Path("/pyodide/pyodide-lock.json").read_bytes())
(TARGET / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": {}}))
