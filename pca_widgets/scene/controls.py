"""What the user can set. ``name`` is the widget's trait.

A control with ``kernel=True`` is offered only where a kernel answers, and shows that it waits
until the kernel has made its change.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from pca_widgets.scene.expressions import Flag, Live, Node, Numbers, Text, Texts, Vector

type Controls = Sequence[Live[Control] | None]
type Options = Live[Sequence[object]]
type Settings = Sequence[tuple[str, object]]
"""Traits, each with the value that it is set to."""


class Control(Node):
    """Something that the user can set or press."""

    _: KW_ONLY
    kernel: Flag = False


class Slider(Control):
    """A range of whole numbers, or of positions among ``values``.

    Without a kernel it stops at ``sent``, if that is given, and says so.
    """

    name: str
    label: Text
    low: Numbers
    high: Numbers
    _: KW_ONLY
    readout: Text = ""
    values: Vector | None = None
    sent: Numbers | None = None


class Toggle(Control):
    """A check box."""

    name: str
    label: Text


class Select(Control):
    """One of ``values``, shown as a menu or, with ``buttons``, side by side.

    Without a kernel only the values in ``sent`` are offered, if that is given. ``shown`` is
    displayed when the trait's own value is not on offer. ``then`` lists (trait, `later` value)
    pairs to set after a choice.
    """

    name: str
    label: Text
    values: Options
    _: KW_ONLY
    labels: Texts | None = None
    buttons: Flag = False
    sent: Options | None = None
    shown: object = None
    then: Settings = ()


class Checklist(Control):
    """Any of ``values``, in a drop-down."""

    name: str
    label: Text
    values: Options


class Button(Control):
    """Sets the (trait, value) pairs in ``sets``, or sends ``action`` to the kernel.

    It is offered only while the trait ``needs``, a list of rows, holds something. The action
    carries those rows, the traits in ``sends`` and, with ``takes_text``, the text of the `Entry`
    in its row.
    """

    label: Text
    _: KW_ONLY
    sets: Settings = ()
    action: Text | None = None
    pressed: Flag | None = None
    needs: Text | None = None
    sends: Texts = ()
    takes_text: Flag = False


class Entry(Control):
    """A line of text that is sent to the kernel with ``action``."""

    label: Text
    action: Text
    _: KW_ONLY
    hint: Text = ""
    kernel: Flag = True


class Progress(Control):
    """A bar for work of which ``done`` steps in ``total`` are over."""

    label: Text
    done: Numbers
    total: Numbers


class Find(Control):
    """Picks a row by its name."""

    label: Text


class Field(Node):
    """One option in an `Upload`'s dialog: a menu of (value, label) ``choices``, or else a text.

    ``hint`` says what an empty one means, or what to type.
    """

    name: Text
    label: Text
    _: KW_ONLY
    choices: Sequence[tuple[str, str]] | None = None
    hint: Text = "automatic"


class Upload(Control):
    """Opens a file of at most ``most`` bytes; ``refusal`` is said of a larger one.

    A dialog shows its first rows, with ``fields`` to read it by and ``roles`` for its columns.
    """

    label: Text
    most: Numbers
    refusal: Text
    fields: Sequence[Field]
    _: KW_ONLY
    roles: Texts
    help: Text
    action: Text = "open"
    kernel: Flag = True
