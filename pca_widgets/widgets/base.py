"""The shell that every widget shares: its traits are windows on its controller."""

import os
from pathlib import Path
from typing import Any

import anywidget
import traitlets
lazy import matplotlib.pyplot as plt
lazy from matplotlib.figure import Figure

from pca_widgets.controllers.base import OUTPUTS, Controller, from_browser, to_browser
from pca_widgets.data.output import PAGE, write_text


class BadValueError(traitlets.TraitError, ValueError):
    """A value that a widget refuses."""


class _Window(traitlets.Any):
    """A trait whose value the controller keeps and checks."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        controller = obj._controller
        return (controller.outputs if self.name in OUTPUTS else controller.state)[self.name]

    def set(self, obj: Any, value: Any) -> None:
        if obj._heard is not None:
            obj._heard[self.name] = from_browser(value)
            return
        try:
            obj._controller.set({self.name: value})
        except ValueError as error:
            raise BadValueError(str(error)) from None


class SceneWidget[C: Controller](anywidget.AnyWidget):
    """A widget with a trait for each control and output of its controller's class."""

    #: While the browser's changes are being read, they collect here, to be made together.
    _heard: dict[str, Any] | None = None

    def __init_subclass__(cls, controller: type[Controller] = Controller) -> None:
        super().__init_subclass__()
        for name in (*OUTPUTS, *controller.CONTROLS, *controller.PYTHON_ONLY):
            trait = _Window().tag(to_json=lambda value, _: to_browser(value))
            # A selection can be megabytes long, and the browser that made it has it already.
            trait.tag(sync=name not in controller.PYTHON_ONLY, echo_update=name != "selection")
            trait.class_init(cls, name)
            setattr(cls, name, trait)

    def __init__(self, controller: C, **options: Any) -> None:
        self._controller = controller
        with controller.lock:  # A sweep's thread may be at work already.
            super().__init__(**options)
            controller.notify, controller.send = self._notify, lambda content: self.send(content)
        self.on_msg(self._hear)

    def _notify(self, before: dict[str, Any]) -> None:
        with self.hold_sync():
            for name, old in before.items():
                new = getattr(self, name)
                self.notify_change(
                    traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                )

    def _hear(self, _: object, content: dict[str, Any], buffers: list[Any]) -> None:
        self._controller.hear(content, buffers)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take values from the browser, and send back any that are not kept as they came.

        Parameters
        ----------
        sync_data : dict
        """
        with self._controller.lock:
            self._heard = heard = dict[str, Any]()
            try:
                super().set_state(sync_data)
            finally:
                self._heard = None
            with self._lock_property(**sync_data):
                self._controller.hear_state(heard)
                for name in heard:
                    if self._should_send_property(name, getattr(self, name)):
                        self.send_state(name)

    def close(self) -> None:
        """Remove every view of the widget, and its state from the notebook."""
        if getattr(self, "comm", None) is not None:
            self.layout.close()
            self.on_msg(self._hear, remove=True)
        super().close()

    def to_call(self) -> str:
        """The call that makes this widget again, with the present choices.

        The button **Copy as code** copies the same text. It leaves out whatever has its default.

        Returns
        -------
        str
            One Python expression, for use after ``import pca_widgets as pw``. Data from a file is
            named by its path. Any other object stands as a variable, such as ``data``.
        """
        return self._controller.call().text(self._controller.controls(), private=True)

    def plot(self) -> Figure:
        """Draw what the widget now shows.

        Returns
        -------
        matplotlib Figure
        """
        # pyplot teaches a notebook to show figures; once closed, this one is shown only once.
        figure = plt.figure()
        plt.close(figure)
        return self._controller.draw(figure)

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the widget as it stands to one HTML file, which needs no kernel and no network.

        Parameters
        ----------
        path : str or path
            An earlier page there is replaced; any other kind of file is refused.

        Returns
        -------
        Path
        """
        return write_text(path, self._controller.html(), PAGE)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live widget, with a picture and a text for viewers that run no widgets."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._controller.still(), metadata

    def __repr__(self) -> str:
        return repr(self._controller)
