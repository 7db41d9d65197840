"""A message's keyword arguments as a command's flags, or as the names of a widget's controls."""

import re
from collections.abc import Callable, Iterable, Mapping

# A user's name or cell stands in quotes, after a space or a bracket; an apostrophe never does.
_QUOTED = r"(?<![\w=])'.*?'(?!\w)"
_VALUE = r"True|False|\[[^]]*]|'[^']*'|-?\d+|"
_TYPED = {"True": "yes", "False": "no", "[]": "none", "','": "comma", "'.'": "point"}


def flag(name: str) -> str:
    """``--na-values`` for ``na_values``."""
    return f"--{name.replace('_', '-')}"


def with_flags(message: str, keywords: Iterable[str], others: Mapping[str, str]) -> str:
    """Respell the Python in a message. Its English, and whatever it quotes, stay as they are.

    Parameters
    ----------
    message : str
    keywords : iterable of str
        The options whose ``name=value`` becomes a `flag` with its arguments.
    others : mapping of str to str
        The flags of options that are spelled in no such way.

    Returns
    -------
    str

    Examples
    --------
    >>> with_flags("Column 'a log=True' needs log=True or top=5.", ["log", "top"], {})
    "Column 'a log=True' needs --log or --top 5."
    """
    return _respelled(message, keywords, _with_arguments, others)


def with_controls(message: str, controls: Mapping[str, str]) -> str:
    """Name a control in place of each option that it stands for, as `with_flags` names a flag.

    Parameters
    ----------
    message : str
    controls : mapping of str to str
        Each control's name, by its option as a message writes it. Any other value of that option
        stays as it is, since the control may not offer it.

    Returns
    -------
    str

    Examples
    --------
    >>> with_controls("Column 'top=' needs top= or top=5.", {"top=": "the Top menu"})
    "Column 'top=' needs the Top menu or top=5."
    """

    def control(name: str, value: str) -> str:
        return controls.get(f"{name}={value}", f"{name}={value}")

    return _respelled(message, [option.partition("=")[0] for option in controls], control, {})


def with_fields(message: str, labels: Mapping[str, str]) -> str:
    """Name a form's field in place of each option, with what to choose or type in it.

    Parameters
    ----------
    message : str
    labels : mapping of str to str
        Each field's label, by its option.

    Returns
    -------
    str

    Examples
    --------
    >>> with_fields("Pass header=True, or use sep=.", {"header": "Names", "sep": "Separator"})
    'Set “Names” to yes, or use “Separator”.'
    """

    def field(name: str, value: str) -> str:
        typed = _TYPED.get(value) or value.strip("[]'") + "," * (
            name == "skiprows" and "[" in value
        )
        return f"“{labels[name]}” to {typed}" if value else f"“{labels[name]}”"

    message = _respelled(message, labels, field, {})
    message = re.sub(r"\b([Pp])ass (?=“)", lambda m: "Set " if m[1] == "P" else "set ", message)
    return re.sub(r"\b(with|or) (“[^”]*”) to ", r"\1 \2 set to ", message)


def _respelled(
    message: str,
    keywords: Iterable[str],
    spell: Callable[[str, str], str],
    others: Mapping[str, str],
) -> str:
    """Put ``spell(name, value)`` for each keyword argument, and ``others`` for bare names."""

    def one(found: re.Match[str]) -> str:
        if found["name"]:
            return spell(found["name"], found["value"])
        return others.get(found[0], found[0])

    keyword = rf"\b(?P<name>{'|'.join(keywords)})=(?P<value>{_VALUE})"
    return re.sub("|".join([_QUOTED, keyword, *(rf"\b{n}\b" for n in others)]), one, message)


def _with_arguments(name: str, value: str) -> str:
    if value in ("", "True", "False"):
        return flag(f"no_{name}" if value == "False" else name)
    if value == "[]":
        return f"{flag(name)} alone"
    if value.startswith("["):
        # A lone number would be a count of lines, so a list of them ends in a comma.
        value = f"{value[1:-1]}," if name == "skiprows" else value[1:-1].replace(", ", " ")
    return f"{flag(name)} {value}"
