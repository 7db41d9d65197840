"""The classifiers of a sweep, from what the user passed as ``model``."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

BUILT_IN = ("knn", "forest")
TREES = 10


def named_models(model: Any, random_state: int | None) -> dict[str, Any]:
    """Each model by its name: an unfitted, seeded classifier, or None for ``"knn"``."""
    if not (
        random_state is None or (isinstance(random_state, Integral) and 0 <= random_state < 2**32)
    ):
        raise ValueError(
            f"random_state={random_state!r} must be None or a whole number from 0 to 2**32 - 1."
        )
    if isinstance(model, Mapping):
        pairs = [(str(name), each) for name, each in model.items()]
    else:
        several = model if isinstance(model, list | tuple) else [model]
        pairs = [(each if isinstance(each, str) else type(each).__name__, each) for each in several]
    if not pairs:
        raise ValueError('model is empty. Give "knn", "forest" or a scikit-learn classifier.')
    models: dict[str, Any] = {}
    for name, each in pairs:
        unique, copies = name, 1
        while unique in models:
            copies += 1
            unique = f"{name} {copies}"
        models[unique] = _classifier(each, random_state)
    return models


def _classifier(model: Any, random_state: int | None) -> Any:
    from sklearn.base import clone, is_classifier

    if isinstance(model, str) and model in BUILT_IN:
        if model == "knn":
            return None
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(TREES, random_state=random_state)
    if isinstance(model, type):
        raise ValueError(f"model is the class {model.__name__}. Pass {model.__name__}() instead.")
    if not (hasattr(model, "__sklearn_tags__") and is_classifier(model)):
        raise ValueError(
            f'model={model!r} is not a classifier. Give "knn", "forest", a scikit-learn '
            "classifier such as LogisticRegression(), or a list or dict of these."
        )
    unseeded = [
        name
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(model).set_params(**dict.fromkeys(unseeded, random_state))
