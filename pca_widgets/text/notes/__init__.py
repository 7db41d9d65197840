"""Notes: the sentences that say what was decided about the data, or found in it.

Each kind of note is worded by one function in this folder. Code that needs to know what happened
reads a note's ``kind`` and ``parameters``, never its words.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any


class Note(str):
    """A sentence about the data, with the facts behind it.

    Attributes
    ----------
    kind : str
        What happened, such as ``"rows_dropped"``.
    parameters : dict
        The names and numbers that the sentence was made from.
    shareable : bool
        Whether it tells only of the fitted features and the label. Other notes may quote a title
        or name a column that nobody picked, so they stay out of saved pages and notebooks.
    rewrites : bool
        Whether it says that the numbers analysed are not the user's cells as they stand.
    """

    kind: str
    parameters: dict[str, Any]
    shareable: bool
    rewrites: bool = False


def _making_notes[**P](words: Callable[P, str], shareable: bool) -> Callable[P, Note]:
    names = words.__code__.co_varnames[: words.__code__.co_argcount]

    @wraps(words)
    def make(*args: P.args, **kwargs: P.kwargs) -> Note:
        note = Note(words(*args, **kwargs))
        note.kind, note.shareable = words.__name__, shareable
        note.parameters = dict(zip(names, args, strict=False), **kwargs)
        return note

    return make


def private_note[**P](words: Callable[P, str]) -> Callable[P, Note]:
    """Make a function's sentence a `Note` whose kind is the function's name."""
    return _making_notes(words, shareable=False)


def shareable_note[**P](words: Callable[P, str]) -> Callable[P, Note]:
    """As `private_note`, for a sentence that a saved page may carry."""
    return _making_notes(words, shareable=True)


def rewriting[**P](make: Callable[P, Note]) -> Callable[P, Note]:
    """Mark a kind of note as one that `Note.rewrites`."""

    @wraps(make)
    def marked(*args: P.args, **kwargs: P.kwargs) -> Note:
        note = make(*args, **kwargs)
        note.rewrites = True
        return note

    return marked


def of_kind(notes: Iterable[str], *kinds: str) -> list[Note]:
    """The notes of these kinds, in order."""
    return [note for note in notes if isinstance(note, Note) and note.kind in kinds]


def shareable(notes: Iterable[str]) -> list[Note]:
    """The notes that a saved page may carry."""
    return [note for note in notes if isinstance(note, Note) and note.shareable]
