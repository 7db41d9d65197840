"""Long names made short, so that they still differ."""

from collections.abc import Sequence

from pca_widgets.text.phrases import quoted

#: The most letters of a name in a sentence.
IN_A_SENTENCE = 28
_LONG_STEM = 16


def short(text: str, most: int = 28) -> str:
    """``text``, cut to so many letters in the middle: long names often differ only at the end."""
    tail = (most - 1) // 2
    return text if len(text) <= most else f"{text[: most - 1 - tail]}…{text[len(text) - tail :]}"


def _shared_start(names: list[str]) -> int:
    """The length of the start that all share, less up to three letters of an unfinished word."""
    first, count = names[0], 0
    while all(count < len(name) - 1 and name[count] == first[count] for name in names):
        count += 1
    return next((at for at in range(count, max(0, count - 4), -1) if first[at - 1] in " _"), count)


def _cores(names: list[str]) -> list[str]:
    """Names less the start and the end that they share."""
    for _ in ("start", "end"):
        count = _shared_start(names)
        names = [(f"…{name[count:]}" if count > 1 else name)[::-1] for name in names]
    return names


def abridged(names: Sequence[str], most: int) -> list[str]:
    """Shorten names so that they differ wherever the whole ones do, as ``names.js`` does.

    Parameters
    ----------
    names : sequence of str
    most : int
        The most letters in a name.

    Returns
    -------
    list of str

    Examples
    --------
    >>> abridged(["How good is the price of it all?", "How good is the speed of it all?"], 12)
    ['…price…', '…speed…']
    >>> abridged([f"I usually feel that {end}" for end in ("I am heard", "I lead", "we win")], 16)
    ['…I am heard', '…I lead', '…we win']
    """
    if all(len(name) <= most for name in names):
        return list(names)
    cut = {name: short(name, most) for name in names}

    def alike(length: int = most) -> list[list[str]]:
        groups: dict[str, list[str]] = {}
        for name, text in cut.items():
            groups.setdefault(text if text == name else short(text, length), []).append(name)
        return [group for group in groups.values() if len(group) > 1]

    def tell_apart(group: list[str]) -> None:
        for name, core in zip(group, _cores(group), strict=True):
            cut[name] = short(core.strip("…") if len(core) > most else core, most)

    # A stem that all share, as a survey's questions do, would fill half of each and say nothing.
    if len(cut) > 2 and _shared_start(list(cut)) >= _LONG_STEM:
        tell_apart(list(cut))
    # The first pass compares only 14 letters at the ends: a difference mid-name is easy to miss.
    for length in (min(most, 14), most, most):
        for group in alike(length):
            tell_apart(group)
    # Where no excerpt tells them apart, a number does.
    for i, name in enumerate([name for group in alike() for name in group], 1):
        cut[name] = short(cut[name], max(1, most - len(f"#{i}"))) + f"#{i}"
    return [cut[name] for name in names]


def mentioned(name: str, others: Sequence[str]) -> str:
    """A name as a sentence has it: abridged, and in quotes unless it is one whole word.

    Parameters
    ----------
    name : str
    others : sequence of str
        The names from which it must differ.

    Returns
    -------
    str
    """
    text = abridged([*others, name], IN_A_SENTENCE)[-1]
    return name if text.split() == [name] else quoted(text)
