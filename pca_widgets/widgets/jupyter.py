"""The two things that a sweep needs from a Jupyter kernel, and that ipywidgets does not offer."""

import sys
from collections.abc import Callable
from typing import Any


def someone_is_watching() -> bool:
    """Whether a person sent the running cell, so that the kernel will outlive it.

    By Jupyter's protocol, a client with a person at it lets the cell ask for input. nbconvert,
    myst-nb and papermill do not. This is the package's one guess about its host, and ``wait=``
    overrides it. Nothing surer exists: a program stops the kernel after the last cell, so the
    choice is due before this cell ends, and a browser says hello only after it has ended.
    """
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(getattr(shell, "kernel", None), "get_parent"):
        return False
    request = shell.kernel.get_parent()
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
