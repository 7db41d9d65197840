"""The plain scikit-learn script that repeats a sweep."""

import sys
from collections.abc import Sequence
from inspect import signature
from numbers import Integral
from typing import Any

import numpy as np

from pca_widgets.codegen.data import INLINE, as_ranges, data_lines, wrapped_list
from pca_widgets.core.sweeps import Job
from pca_widgets.core.sweeps.study import Study

_IMPORTS = (
    "from sklearn.decomposition import PCA",
    "from sklearn.model_selection import cross_val_score",
    "from sklearn.pipeline import make_pipeline",
)

_LOOP = """\
scores = {{}}  # each fold's accuracy, by model and number of components
for name, model in models.items():
    for k in components:
        pca = {pca}
        # In a pipeline, PCA is fitted on each fold's training rows only.
        pipeline = make_pipeline({scaler}pca, model)
        scores[name, k] = folds = cross_val_score(pipeline, X, y, cv=cv)
        print(name, k, f"{{folds.mean():.4f}} +/- {{folds.std():.4f}}")
"""


class _NoSourceError(Exception):
    """A value, such as a lambda, that no importable expression makes."""


def script(study: Study, jobs: Sequence[Job]) -> str:
    """A script that leaves each fold's accuracy in ``scores[name, k]``."""
    imports = set(_IMPORTS)
    counts = sorted({job.n_components for job in jobs}, key=lambda k: k or np.inf)
    setting = [_models(study, imports), _cv(study, imports)]
    setting.append(wrapped_list("components = [", [repr(k) for k in counts], "]"))
    pca, scaler = 'PCA(k, svd_solver="full")', ""
    if None in counts:
        pca += ' if k else "passthrough"  # None is the baseline'
    if study.standardize:
        imports.add("from sklearn.preprocessing import StandardScaler")
        scaler = "StandardScaler(), "
    blocks = [["import numpy as np", *sorted(imports)], [data_lines(study.pca), *_labels(study)]]
    blocks += [setting, [_LOOP.format(pca=pca, scaler=scaler)]]
    return "\n\n".join("\n".join(block) for block in blocks)


def _labels(study: Study) -> list[str]:
    table = study.table
    if np.prod(table.values.shape) <= INLINE:
        return [
            wrapped_list(
                "y = np.array([", list(map(repr, study.classes[study.codes].tolist())), "])"
            )
        ]
    lines = ["# Set y to the class of each row of your data."]
    if table.positions is None:
        return lines
    return [
        *lines,
        wrapped_list(
            "y = np.array(np.asarray(y)[np.r_[", as_ranges(table.positions), "]].tolist())"
        ),
    ]


def _models(study: Study, imports: set[str]) -> str:
    entries, lines = [], []
    for number, (name, model) in enumerate(study.models.items(), 1):
        if model is None:
            imports.add("from sklearn.neighbors import KNeighborsClassifier")
            for count in study.neighbors:
                key = f"{name} ({count})" if len(study.neighbors) > 1 else name
                entries.append(f"    {key!r}: KNeighborsClassifier(n_neighbors={count}),")
            continue
        needs: set[str] = set()
        try:
            entries.append(f"    {name!r}: {_source(model, needs)},")
            imports |= needs
        except _NoSourceError:
            lines.append(f"# Set model_{number} first: it has a part that cannot be written out.")
            entries.append(f"    {name!r}: model_{number},")
    return "\n".join([*lines, "models = {", *entries, "}"])


def _cv(study: Study, imports: set[str]) -> str:
    """The splitter where it gives the same folds again; otherwise the folds themselves."""
    cv = study.cv
    if cv is None or isinstance(cv, Integral):
        return f"cv = {len(study.splits)}"
    name = type(cv).__name__
    random = getattr(cv, "shuffle", hasattr(cv, "random_state"))
    seeded = not random or isinstance(cv.random_state, Integral)
    if type(cv).__module__.startswith("sklearn.") and name != "PredefinedSplit" and seeded:
        imports.add(f"from sklearn.model_selection import {name}")
        return f"cv = {cv!r}"
    lines = ["cv = []  # the training and test rows of each fold"]
    for train, test in study.splits:
        lines += [wrapped_list("train = np.r_[", as_ranges(train), "]")]
        lines += [wrapped_list("test = np.r_[", as_ranges(test), "]"), "cv.append((train, test))"]
    return "\n".join(lines)


def _source(value: Any, imports: set[str]) -> str:
    """An expression for a model or one of its parameters. Its repr may be cut short."""
    if isinstance(value, np.ndarray):
        return f"np.array({_source(value.tolist(), imports)})"
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is float and not np.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, str, slice, range):
        return repr(value)
    if isinstance(value, list | tuple):
        items = ", ".join(_source(item, imports) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (f"{_source(k, imports)}: {_source(v, imports)}" for k, v in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, type) or not hasattr(value, "get_params"):
        return _imported(value, imports)
    defaults = signature(type(value)).parameters
    changed = [
        f"{name}={_source(given, imports)}"
        for name, given in value.get_params(deep=False).items()
        if name not in defaults or repr(given) != repr(defaults[name].default)
    ]
    return f"{_imported(type(value), imports)}({', '.join(changed)})"


def _imported(value: Any, imports: set[str]) -> str:
    """The name of a class or function, imported from the public package that offers it."""
    name = getattr(value, "__name__", "")
    module = str(getattr(value, "__module__", "")).split("._")[0]
    if module == "__main__" or getattr(sys.modules.get(module), name, None) is not value:
        raise _NoSourceError
    imports.add(f"from {module} import {name}")
    return name
