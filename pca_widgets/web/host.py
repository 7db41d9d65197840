"""A kernel's part, for a page with no kernel: it keeps controllers, and calls functions by name.

A message in either direction is JSON, with its bytes in a list beside it.
``docs/_static/python/python.js`` is the other end.
"""

import json
import traceback
from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import Any

from pca_widgets.controllers.base import Controller, from_browser, to_browser
from pca_widgets.views.messages import needs_jupyter


def packed(message: object) -> tuple[str, list[bytes]]:
    """A message as JSON, and the bytes that it refers to by their place."""
    buffers: list[bytes] = []

    def plain(value: Any) -> Any:
        if not isinstance(value, bytes):
            return value.tolist()  # One of NumPy's arrays or numbers.
        buffers.append(value)
        return {"$bytes": len(buffers) - 1}

    return json.dumps(message, default=plain, allow_nan=False), buffers


def unpacked(text: str, buffers: list[bytes]) -> Any:
    """Undo `packed`."""

    def filled(fields: dict[str, Any]) -> Any:
        place = fields.get("$bytes")
        return buffers[place] if isinstance(place, int) else fields

    return json.loads(text, object_hook=filled)


class Host:
    """Answers each request of a page. ``post(text, buffers)`` sends the page a message."""

    def __init__(self, post: Callable[[str, list[bytes]], object]) -> None:
        self._port = post
        self._controllers: dict[int, Controller] = {}
        #: The controls that the page has just set. It may have moved on, so they are not echoed.
        self._heard: dict[str, Any] = {}
        #: That of the request which is being answered.
        self._number = 0

    def hear(self, text: str, buffers: list[bytes]) -> None:
        """Run the method that a request names, and answer with its value or with why it failed."""
        request = unpacked(text, buffers)
        self._number = number = request["id"]
        try:
            self._post(id=number, value=getattr(self, request["method"])(*request["args"]))
        except ModuleNotFoundError as missing:
            self._post(id=number, error=needs_jupyter(missing))
        except ValueError as refusal:
            self._post(id=number, error=str(refusal))
        except MemoryError:
            self._post(id=number, error="The browser has run out of memory. Use less data.")
        except Exception as fault:
            traceback.print_exc()
            self._post(id=number, error=f"Python failed: {fault!r}")

    def call(self, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Call the function ``"module:function"``."""
        return resolve_name(name)(*args, **keywords)

    def follow(self, name: str, args: list[Any]) -> Any:
        """As `call`, with one more argument: a function that sends the page news meanwhile."""
        return self.call(name, [*args, lambda news: self._post(id=self._number, news=news)], {})

    def open(
        self, widget: int, name: str, args: list[Any], keywords: dict[str, Any]
    ) -> dict[str, Any]:
        """Keep the controller that a call makes, and return all its state."""
        controller = self._controllers[widget] = self.call(name, args, keywords)
        controller.send = lambda content: self._post(widget=widget, content=content)
        controller.notify = lambda before: self._tell(widget, before.keys() - self._heard.keys())
        return _state(controller)

    def set(self, widget: int, changes: dict[str, Any]) -> None:
        """Take controls from the page, and send back any that are not kept as they came."""
        controller = self._controllers[widget]
        names = [name for name in changes if name in controller.CONTROLS]
        self._heard = heard = {name: from_browser(changes[name]) for name in names}
        try:
            controller.hear_state(heard)
        finally:
            self._heard = {}
            self._tell(widget, [name for name in heard if heard[name] != controller.state[name]])

    def send(self, widget: int, content: dict[str, Any], buffers: list[bytes]) -> None:
        """Pass on a message of the widget's front end."""
        self._controllers[widget].hear(content, buffers)

    def method(self, widget: int, name: str, args: list[Any], keywords: dict[str, Any]) -> Any:
        """Call a controller's method, or a ``"module:function"`` with the controller first."""
        controller = self._controllers[widget]
        function = resolve_name(name) if ":" in name else getattr(type(controller), name)
        return function(controller, *args, **keywords)

    def close(self, widget: int) -> None:
        del self._controllers[widget]

    def _post(self, **message: object) -> None:
        self._port(*packed(message))

    def _tell(self, widget: int, names: Iterable[str]) -> None:
        state = _state(self._controllers[widget])
        if changed := {name: state[name] for name in names if name in state}:
            self._post(widget=widget, state=changed)


def _state(controller: Controller) -> dict[str, Any]:
    controls = {name: to_browser(controller.state[name]) for name in controller.CONTROLS}
    return controls | controller.outputs
