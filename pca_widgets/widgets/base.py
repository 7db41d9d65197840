"""What every widget shares: sending a scene, hearing the browser, and leaving the notebook."""

import base64
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import astuple
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget
import numpy as np
import traitlets

from pca_widgets.controllers.call import Call
from pca_widgets.data.output import PAGE, write_text
from pca_widgets.render import script
from pca_widgets.render.buffers import bundle, pack
from pca_widgets.render.page import page
from pca_widgets.scene.expressions import State, carries, resolve
from pca_widgets.scene.panels import Scene
from pca_widgets.views.messages import MESSAGES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: New arrays up to this many bytes travel with the scene, and the rest are not sent again.
_LARGEST_PATCH = 1_500_000


class BadValueError(traitlets.TraitError, ValueError):
    """A value that a widget refuses. As a `TraitError`, it makes traitlets undo the change."""


@contextmanager
def refusing() -> Iterator[None]:
    """Turn the core's refusal of a value into the widget's."""
    try:
        yield
    except ValueError as error:
        raise BadValueError(str(error)) from None


def one_of(name: str, value: Any, allowed: Sequence[Any]) -> Any:
    """The allowed value that equals ``value``."""
    if np.ndim(value) == 0 and value in allowed:
        return allowed[allowed.index(value)]
    some = ", ".join([*map(repr, allowed[:12]), *["..."] * (len(allowed) > 12)])
    raise BadValueError(f"{name} must be one of {some}; got {value!r}.")


def whole(name: str, value: Any, low: int, high: int) -> int:
    """``value`` as an int from ``low`` to ``high``."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise BadValueError(f"{name} must be a whole number from {low} to {high}; got {value!r}.")


class _Control(traitlets.Any):
    allow_none = False  # Or None would pass without meeting the validator.

    def default(self, obj: Any = None) -> Any:
        return copy(self.default_value)  # Each widget gets a list of its own.


class _Command(_Control):
    def set(self, obj: Any, value: Any) -> None:
        old = self.get(obj)
        super().set(obj, value)
        if self.get(obj) == old:
            obj.notify_change(
                traitlets.Bunch(name=self.name, old=old, new=old, owner=obj, type="change")
            )


def command(default: Any) -> Any:
    """The trait of a control that moves another, and does so again when given the same value."""
    return _Command(default).tag(sync=True, control=True)


def synced(default: Any = None, **metadata: Any) -> Any:
    """A control's trait. Its validator gives clearer errors than a trait type would."""
    return _Control(default).tag(sync=True, control=True, **metadata)


class SceneWidget(anywidget.AnyWidget):
    """A widget that shows the scene which `_build` returns.

    The browser follows every control by itself. Python builds a new scene only when the data
    changes (`_send_scene`), or when a control asks for a part that the last scene did not carry.
    """

    #: The front-end module that shows the scene, and its own style sheets.
    _entry: ClassVar[str] = "widget.js"
    _styles: ClassVar[tuple[str, ...]] = ()

    _opened = False
    _last_still: tuple[Any, dict[str, str]] | None = None

    _esm = traitlets.Unicode().tag(sync=True)
    _css = traitlets.Unicode().tag(sync=True)
    _scene = traitlets.Dict().tag(sync=True)
    _bulk = traitlets.Dict().tag(sync=True)
    _names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _error = traitlets.Unicode().tag(sync=True)
    _call = traitlets.Dict().tag(sync=True)
    _messages = traitlets.Dict(MESSAGES).tag(sync=True)

    def _build(self) -> Scene:
        """The scene, carrying at least what the controls now ask for."""
        raise NotImplementedError

    def _make_call(self) -> Call:
        """The call that makes this widget again. It may change only when the scene does."""
        raise NotImplementedError

    def _in_words_of_screen(self, message: str) -> str:
        """A refusal as the browser shows it."""
        return message

    def _set_in_view(self, in_view: bool) -> None:
        """Hear that a view is open, or that one has closed; any other then says that it is open."""

    def _act(self, action: str, content: dict[str, Any], buffers: list[Any]) -> None:
        """Do what a button or a form in the browser asks."""
        raise BadValueError(f"{type(self).__name__} has no action {action!r}.")

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
        """The synced traits, with a scene built when a host first asks for all of them."""
        # Not in `open`: marimo connects before that is called.
        if key is None and not self._opened:
            self._names = self.trait_names(control=True)
            self._send_scene()
            self._esm, self._css = script.module(self._entry), script.styles(*self._styles)
            self.on_msg(self._hear)
            self._opened = True
        return super().get_state(key, drop_defaults)

    def close(self) -> None:
        """Remove every view of the widget, and its state from the notebook."""
        if getattr(self, "comm", None) is not None:
            self.layout.close()
            self.on_msg(self._hear, remove=True)
        super().close()

    def _controls(self) -> State:
        return {name: getattr(self, name) for name in self.trait_names(control=True)}

    def _send_scene(self, *, same_data: bool = False) -> None:
        """Build and send a scene. Arrays of other data never stay behind in the saved state."""
        self._shown = self._build()
        text, arrays, self._unsaved = pack(self._shown)
        self._shown_call = self._make_call()
        self._unsaved["_origin"] = astuple(self._shown_call.origin)  # A folder's name is private.
        in_bulk = dict(self._bulk.get("ends", ()))
        new = {key: content for key, content in arrays.items() if key not in in_bulk}
        if self._opened:
            self._send_unsaved()
        with self.hold_sync():
            if not same_data or sum(map(len, new.values())) > _LARGEST_PATCH:
                self._bulk, new = bundle(arrays), {}
            self._scene = {"json": text, "arrays": bundle(new)}
            self._call = self._shown_call.template()

    def _send_unsaved(self) -> None:
        """Send what the scene shows only while a kernel runs. No host saves a message."""
        self.send({"action": "unsaved", "values": self._unsaved})

    def _current(self) -> Scene:
        if not carries(self._shown, self._controls()):
            self._send_scene(same_data=True)
        return self._shown

    @traitlets.observe(traitlets.All)
    def _follow(self, change: traitlets.Bunch) -> None:
        if self.comm is not None and change.name in self._names:
            self._current()

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take values from the browser; if they are refused, say why and put the old ones back."""
        try:
            super().set_state(sync_data)
        except (ValueError, traitlets.TraitError) as error:
            self._error = self._in_words_of_screen(str(error))
            self.send_state([name for name in sync_data if name in self._names])
        else:
            self._error = ""

    def _hear(self, _: object, content: dict[str, Any], buffers: list[Any]) -> None:
        """Answer every message, whatever comes of it: a control may be waiting."""
        action = content["action"]
        answer = {"action": action, "request": content.get("request")}
        try:
            if action == "hello":
                self._send_unsaved()
                self._set_in_view(True)
            elif action == "bye":
                self._set_in_view(False)
            elif action == "still":
                answer["still"] = self._still()
            elif action != "ping":
                answer["done"] = self._obey(action, content, buffers)
        finally:
            self.send(answer)

    def _obey(self, action: str, content: dict[str, Any], buffers: list[Any]) -> bool:
        """Do what the browser asks, or else say there why not."""
        for name in reversed(content.get("arrays", ())):
            content[name] = np.frombuffer(buffers.pop(), "<i4").tolist()
        try:
            if action == "set":
                with self.hold_sync(), self.hold_trait_notifications():
                    for name in content["changes"].keys() & self._names:
                        setattr(self, name, content["changes"][name])
            else:
                self._act(action, content, buffers)
        except ValueError as error:
            self._error = self._in_words_of_screen(str(error))
        except Exception as error:
            self._error = f"{MESSAGES['not_made']} {error!r}"
            raise
        else:
            self._error = ""
        return not self._error

    def to_call(self) -> str:
        """The call that makes this widget again, with the present choices.

        The button **Copy as code** copies the same text. It leaves out whatever has its default.

        Returns
        -------
        str
            One Python expression, for use after ``import pca_widgets as pw``. Data from a file is
            named by its path. Any other object stands as a variable, such as ``data``.
        """
        return self._make_call().text(self._controls(), private=True)

    def plot(self) -> Figure:
        """A matplotlib figure of what the widget now shows."""
        import matplotlib.pyplot as plt

        from pca_widgets.render.figure import draw_page

        # pyplot teaches a notebook to show figures; once closed, this one is shown only once.
        figure = plt.figure()
        plt.close(figure)
        return draw_page(self._page(), figure, self._controls(), self._about())

    def _page(self) -> Any:
        return resolve(self._current().page, self._controls())

    def _about(self) -> str:
        """Which data a figure shows, and what part of it."""
        scene = self._current()
        return " ".join(
            filter(None, resolve([scene.about, scene.about and scene.part], self._controls()))
        )

    def _png(self) -> bytes:
        from pca_widgets.render.figure import png

        return png(self._page(), self._controls(), self._about())

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the widget as it stands to one HTML file, which needs no kernel and no network."""
        # Built anew, so that the file holds nothing that was only shown earlier.
        scene = self._build()
        text, arrays, _ = pack(scene)
        state = self.get_state() | {
            "_scene": {"json": text, "arrays": bundle({})},
            "_bulk": bundle(arrays),
            "_error": "",
        }
        return write_text(path, page(scene.title, state, self._png()), PAGE)

    def _still(self) -> dict[str, str]:
        """A picture and a text of the present state, by their media types."""
        page, call = self._page(), self._shown_call.text(self._controls())
        text = f"{self!r}\n{page.sentence}\n{call}"
        key = (self._scene, text)
        if self._last_still is None or self._last_still[0] != key:
            picture = base64.b64encode(self._png()).decode()
            self._last_still = key, {"image/png": picture, "text/plain": text}
        return self._last_still[1]

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live widget, with a picture and a text for viewers that run no widgets."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._still(), metadata
