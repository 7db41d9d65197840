"""A sweep that grows in a thread, so that the kernel stays free to hear the browser."""

import threading
from collections.abc import Callable, Iterable

from pca_widgets.core.sweeps.result import SweepResult
from pca_widgets.views.sweep.page import Activity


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
