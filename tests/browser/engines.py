"""Firefox and WebKit as the system has them. Playwright drives only its own builds of these."""

import base64
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection

from websockets.sync.client import connect

from tests.browser.hosts import _answers

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT, XVFB = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
WIDTH, HEIGHT = 1000, 900


@dataclass(frozen=True)
class Window:
    """One page of a browser."""

    visit: Callable
    #: Takes an expression, and gives its value once any promise is kept.
    evaluate: Callable
    #: Takes WebDriver's list of input sources.
    perform: Callable
    screenshot: Callable

    def drag(self, *points):
        """Press the mouse at the first point and let go at the last; one point is a click."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.perform([{"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}])


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(home):
    """Headless, through WebDriver BiDi, for which it needs no driver."""
    options = ["--headless", "--no-remote", "--profile", home, "--remote-debugging-port=0"]
    with running(FIREFOX, *options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        found = (re.search(r"ws://127\.0\.0\.1:\d+", line) for line in process.stdout)
        with connect(f"{next(filter(None, found))[0]}/session", max_size=None, proxy=None) as line:
            numbers = itertools.count()

            def call(method, **params):
                line.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
                reply = json.loads(line.recv(timeout=120))
                assert reply["type"] == "success", reply
                return reply["result"]

            def evaluate(expression):
                reply = call(
                    "script.evaluate",
                    expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
                    target=tab,
                    awaitPromise=True,
                )
                assert reply["type"] == "success", reply["exceptionDetails"]["text"]
                return json.loads(reply["result"]["value"])

            call("session.new", capabilities={})
            tab = {"context": call("browsingContext.create", type="tab")["context"]}
            call("browsingContext.setViewport", viewport={"width": WIDTH, "height": HEIGHT}, **tab)
            yield Window(
                lambda url: call("browsingContext.navigate", url=url, wait="complete", **tab),
                evaluate,
                lambda actions: call("input.performActions", actions=actions, **tab),
                lambda: base64.b64decode(call("browsingContext.captureScreenshot", **tab)["data"]),
            )


@contextmanager
def webkit(home):
    """WebKitGTK, the engine of Safari. It has no headless mode, so it gets a screen of its own."""
    screen = ["-displayfd", "1", "-screen", "0", f"{WIDTH + 200}x{HEIGHT + 200}x24"]
    with running(XVFB, *screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        own = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]

        def call(path, content=None, method="POST"):
            with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as line:
                line.request(method, f"/session{path}", content and json.dumps(content))
                reply = line.getresponse()
                value = json.load(reply)["value"]
            assert reply.status == 200, value
            return value

        with running(
            WEBKIT, f"--port={port}", env=os.environ | own | {"HOME": str(home)}
        ) as driver:
            while driver.poll() is None and not _answers(port):
                time.sleep(0.05)
            at = "/" + call("", {"capabilities": {}})["sessionId"]
            try:
                call(f"{at}/window/rect", {"width": WIDTH, "height": HEIGHT})
                yield Window(
                    lambda url: call(f"{at}/url", {"url": url}),
                    lambda js: call(f"{at}/execute/sync", {"script": f"return ({js})", "args": []}),
                    lambda actions: call(f"{at}/actions", {"actions": actions}),
                    lambda: base64.b64decode(call(f"{at}/screenshot", method="GET")),
                )
            finally:
                call(at, method="DELETE")


#: How each is started, the programs that it needs, and the Debian packages that have them.
ENGINES = {
    "firefox": (firefox, [FIREFOX], "firefox-esr"),
    "webkit": (webkit, [WEBKIT, XVFB], "webkit2gtk-driver xvfb"),
}
