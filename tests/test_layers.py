"""Each layer of the package imports only from those before it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "pca_widgets"
LAYERS = [
    "text",
    "data",
    "datasets",
    "core",
    "views",
    "render",
    "figures",
    "controllers",
    "widgets",
    "cli",
]
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def imports(node, package, function=None):
    """Each name that is imported below the node, with the function that imports it."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, function) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from ((f"{module}.{alias.name}", function) for alias in node.names)
    inside = node.name if isinstance(node, ast.FunctionDef) else function
    for child in ast.iter_child_nodes(node):
        yield from imports(child, package, inside)


def forbidden(source, path):
    """What the module at this path, inside the package, imports but may not."""
    layer = path.parts[0].removesuffix(".py")
    allowed = [*LAYERS[: LAYERS.index(layer) + 1], "__version__"]
    if layer == LAYERS[-1]:
        allowed.append(None)  # `import pca_widgets` reaches every layer.
    found = []
    for name, function in imports(ast.parse(source), ".".join([PACKAGE.name, *path.parts[:-1]])):
        top, target, *_ = [*name.split("."), None]
        result_plots = (layer, function, target) == ("core", "plot", "figures")
        if top == PACKAGE.name and target not in allowed and not result_plots:
            found.append(name)
    return found


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_before_it(layer):
    paths = [module.relative_to(PACKAGE) for module in MODULES]
    found = {
        str(path): forbidden((PACKAGE / path).read_text(encoding="utf-8"), path)
        for path in paths
        if path.parts[0].removesuffix(".py") == layer
    }
    assert found
    assert {path: names for path, names in found.items() if names} == {}


def test_every_module_is_in_a_layer():
    tops = {module.relative_to(PACKAGE).parts[0].removesuffix(".py") for module in MODULES}
    assert tops == set(LAYERS)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from pca_widgets.data import table", []),
        ("import pca_widgets.views.scene", ["pca_widgets.views.scene"]),
        ("from ..widgets import base", ["pca_widgets.widgets.base"]),
        ("from pca_widgets import PCAWidget", ["pca_widgets.PCAWidget"]),
        ("def plot():\n    from pca_widgets.figures import plot_pca", []),
        ("def fit():\n    from pca_widgets import figures", ["pca_widgets.figures"]),
    ],
)
def test_the_rule_catches_each_way_to_import(source, expected):
    assert forbidden(source, Path("core/example.py")) == expected
