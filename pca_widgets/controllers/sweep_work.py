"""A sweep that grows in a thread, so that the kernel stays free to hear the browser."""

import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any

from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.views.sweep.page import Activity


def someone_is_watching() -> bool:
    """Whether a person sent the running cell, so that the kernel will outlive it.

    By Jupyter's protocol, a client with a person at it lets the cell ask for input. nbconvert,
    myst-nb and papermill do not. This is the package's one guess about its host, and ``wait=``
    overrides it. Nothing surer exists: a program stops the kernel after the last cell, so the
    choice is due before this cell ends, and a browser says hello only after it has ended.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(getattr(shell, "kernel", None), "get_parent"):
        return False
    request = shell.kernel.get_parent()  # type: ignore[union-attr]
    # A click on a widget is a person's too.
    return bool(
        request.get("content", {}).get("allow_stdin") or request.get("msg_type") == "comm_msg"
    )


def overhear(comm: Any, listener: Callable[[dict[str, Any]], None]) -> None:
    """Show ``listener`` each message as it arrives, in another thread, even while a cell runs.

    ipykernel queues a message until the cell is over, but first asks the comm which queue it
    belongs in. With any other kernel, this does nothing.
    """
    if route := getattr(comm, "_reply_subshell_for", None):

        def look_then_route(data: dict[str, Any], default: Any) -> Any:
            listener(data.get("content", {}))
            return route(data, default)

        comm._reply_subshell_for = look_then_route


class Work:
    """The newest ``result`` of a sweep. ``changed`` is called, with ``lock`` held, at each step."""

    def __init__(self, result: SweepResult, changed: Callable[[], None]) -> None:
        self.result, self._changed = result, changed
        self.error: Exception | None = None
        self.lock = threading.Condition()
        self._running = False
        self._stop = threading.Event()
        #: What was asked for since the run under way began, and so is not in the results it gives.
        self._asked: list[tuple[tuple[int, ...] | None, bool]] = []

    @property
    def activity(self) -> Activity:
        """Whether points are on their way."""
        return "idle" if not self._running else "stopping" if self._stop.is_set() else "running"

    def add(self, components: int | Iterable[int] | None = None, *, baseline: bool = False) -> None:
        """Plan more work, or refuse it with a ValueError."""
        with self.lock:
            self.result = self.result.plan(components, baseline=baseline)
            counts = tuple(job.n_components for job in self.result.pending if job.n_components)
            self._asked.append((counts or None, baseline))

    def start(self) -> None:
        """Do what is pending in a thread."""
        with self.lock:
            self.error = None
            self._stop.clear()
            if self.result.pending and not self._running:
                self._running = True
                # A daemon, or a kernel that shuts down would first wait for the whole sweep.
                threading.Thread(target=self._run, name="pca_widgets sweep", daemon=True).start()
            self._changed()

    def finish(self) -> None:
        """Do what is pending here and now, under a progress bar."""
        with self.lock:
            self.wait()
            self._running, self.error, planned = True, None, self.result
            self._asked.clear()
            self._stop.clear()
        try:
            self._take(planned.finish(self._stop))
        finally:
            self._end()

    def signal_stop(self) -> None:
        """`stop` without a word to anyone, which is safe in any thread."""
        self._stop.set()

    def stop(self) -> None:
        """End the work as soon as the fits under way are over."""
        with self.lock:
            self._stop.set()
            self._changed()

    def wait(self) -> None:
        """Return when no work is under way. An interrupt stops the work."""
        try:
            with self.lock:
                self.lock.wait_for(lambda: not self._running)
        except KeyboardInterrupt:
            self.stop()
            raise

    def _run(self) -> None:
        while True:
            with self.lock:
                if self._stop.is_set() or not self.result.pending:
                    self._end()
                    return
                self._asked.clear()
                results = self.result.run(self._stop)
            try:
                for grown in results:
                    self._take(grown)
            except KeyboardInterrupt:  # Interrupting the kernel reaches the worker processes too.
                self._stop.set()
            except Exception as error:
                self.error = error
                self._stop.set()

    def _end(self) -> None:
        with self.lock:
            self._running = False
            self.lock.notify_all()
            self._changed()

    def _take(self, grown: SweepResult) -> None:
        with self.lock:
            for components, baseline in self._asked:
                grown = grown.plan(components, baseline=baseline)
            self.result = grown
            if grown.pending:  # The end of the work is announced anyway.
                self._changed()
