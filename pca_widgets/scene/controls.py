"""What the user can set. ``name`` is the widget's trait; every other field may be an `Expr`.

A control with ``kernel=True`` is offered only where a kernel answers, and shows that it waits
until the kernel has made its change.
"""

from dataclasses import KW_ONLY, dataclass

from pca_widgets.scene.expressions import Value


@dataclass(frozen=True)
class Slider:
    """A range of whole numbers, or of positions among ``values``.

    Without a kernel it stops at ``sent``, if that is given, and says so.
    """

    name: str
    label: Value
    low: Value
    high: Value
    _: KW_ONLY
    readout: Value = ""
    values: Value = None
    sent: Value = None


@dataclass(frozen=True)
class Toggle:
    """A check box."""

    name: str
    label: Value
    _: KW_ONLY
    kernel: Value = False


@dataclass(frozen=True)
class Select:
    """One of ``values``, shown as a menu or, with ``buttons``, side by side.

    Without a kernel only the values in ``sent`` are offered, if that is given. ``shown`` stands in
    for a trait's value that does not apply now. ``then`` lists (trait, `later` value) pairs to set
    after a choice.
    """

    name: str
    label: Value
    values: Value
    _: KW_ONLY
    labels: Value = None
    buttons: Value = False
    sent: Value = None
    shown: Value = None
    then: Value = ()
    kernel: Value = False


@dataclass(frozen=True)
class Checklist:
    """Any of ``values``, in a drop-down."""

    name: str
    label: Value
    values: Value
    _: KW_ONLY
    kernel: Value = False


@dataclass(frozen=True)
class Button:
    """Sets the (trait, value) pairs in ``sets``, or sends ``action`` to the kernel.

    It is offered only while the trait ``needs``, a list of rows, holds something. The action
    carries those rows, the traits in ``sends`` and, with ``takes_text``, the text of the `Entry`
    in its row.
    """

    label: Value
    _: KW_ONLY
    sets: Value = ()
    action: Value = None
    pressed: Value = None
    needs: Value = None
    sends: Value = ()
    takes_text: Value = False
    kernel: Value = False


@dataclass(frozen=True)
class Entry:
    """A line of text that is sent to the kernel with ``action``."""

    label: Value
    action: Value
    _: KW_ONLY
    hint: Value = ""
    kernel: Value = True


@dataclass(frozen=True)
class Progress:
    """A bar for work of which ``done`` steps in ``total`` are over."""

    label: Value
    done: Value
    total: Value


@dataclass(frozen=True)
class Find:
    """Picks a row by its name."""

    label: Value


@dataclass(frozen=True)
class Field:
    """One option in an `Upload`'s dialog: a menu of (value, label) ``choices``, or else a text.

    ``hint`` says what an empty one means, or what to type.
    """

    name: Value
    label: Value
    _: KW_ONLY
    choices: Value = None
    hint: Value = "automatic"


@dataclass(frozen=True)
class Upload:
    """Opens a file of at most ``most`` bytes; ``refusal`` is said of a larger one.

    A dialog shows its first rows, with ``fields`` to read it by and ``roles`` for its columns.
    """

    label: Value
    most: Value
    refusal: Value
    fields: Value
    _: KW_ONLY
    roles: Value
    help: Value
    kernel: Value = True
    action: Value = "open"
