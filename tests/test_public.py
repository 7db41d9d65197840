"""What holds for every public function and method."""

import inspect

import pytest

import pca_widgets as pw


def is_ours(function):
    home = function.__module__
    is_method = "." in function.__qualname__
    return home.startswith("pca_widgets") and (
        is_method or home == "pca_widgets.datasets" or function.__name__ in pw.__all__
    )


def public_functions():
    things = [getattr(pw, name) for name in pw.__all__]
    owners = [thing for thing in things if inspect.isclass(thing) or inspect.ismodule(thing)]
    for owner in owners:
        for part in getattr(owner, "__mro__", [owner]):
            things += [member for name, member in vars(part).items() if not name.startswith("_")]
    return [thing for thing in things if inspect.isfunction(thing) and is_ours(thing)]


@pytest.mark.parametrize("function", public_functions(), ids=lambda one: one.__qualname__)
def test_a_signature_can_be_shown_and_its_parameters_are_described(function):
    # This fails on an annotation whose name is imported only for mypy, unless it is quoted.
    signature = inspect.signature(function)
    text = inspect.getdoc(function)
    assert "Parameters" in text or not set(signature.parameters) - {"self", "cls"}
    assert "Returns" in text or signature.return_annotation is None


def test_every_note_of_a_sweep_has_a_kind():
    result = pw.sweep(pw.datasets.iris(), components=[1, 2])
    assert [note.kind for note in result.notes] == ["best_is_optimistic"]
