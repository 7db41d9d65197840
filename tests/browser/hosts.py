"""Real notebook servers on this computer, and a notebook that is driven through its page."""

import ast
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
LAB_DEFAULTS = Path(__file__).parents[2] / ".config" / "jupyterlab"
JUPYTER = [
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port={port}",
    "--ServerApp.port_retries=0",
    "--ServerApp.allow_root=True",
    "--expose-app-in-browser",
    # These two would reach the internet.
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
#: Each host's module, with its options and the address of a notebook.
HOSTS = {
    # As `nox -s lab` starts it.
    "jupyterlab": (
        [*JUPYTER, f"--LabApp.app_settings_dir={LAB_DEFAULTS}"],
        "lab/tree/{name}?reset&token={token}",
    ),
    "notebook": (JUPYTER, "notebooks/{name}?token={token}"),
    "voila": (
        ["--Voila.ip=127.0.0.1", "--port={port}", "--Voila.port_retries=0", "--token={token}"],
        "voila/render/{name}?token={token}",
    ),
}


@dataclass(frozen=True)
class Server:
    folder: Path
    address: str

    def notebook(self, name, *sources):
        """Write a notebook with these cells, and give its URL."""
        cells = [new_code_cell(dedent(source).strip()) for source in sources]
        nbformat.write(
            new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), self.folder / name
        )
        return self.address.replace("{name}", name)


@contextmanager
def serve(host, home):
    """A server on the loopback address that keeps all its files, and settings, under ``home``."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token, folder, log = secrets.token_hex(), home / "work", home / "server.log"
    folder.mkdir()
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(home / name) for name in private}
    # With no answer about news, JupyterLab lays its question over the notebook.
    settings = home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    options, path = HOSTS[host]
    options = [option.format(port=port, token=token) for option in options]
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", host, "--no-browser", *options],
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{host} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield Server(folder, f"http://127.0.0.1:{port}/{path.replace('{token}', token)}")
    finally:
        process.terminate()  # It stops its kernels first.
        process.wait(60)


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Notebook:
    """A notebook with a kernel, open in JupyterLab or Notebook 7."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        page.wait_for_function(
            """() => {
              const session = window.jupyterapp?.shell.currentWidget?.sessionContext?.session;
              return session?.kernel?.connectionStatus === "connected";
            }""",
            timeout=120_000,
        )
        page.evaluate("jupyterapp.restored.then(() => null)")
        self.execute("import numpy as np\nimport pca_widgets as pw")

    def command(self, name, **arguments):
        """Do what a menu item does."""
        call = "([name, args]) => jupyterapp.commands.execute(name, args).then(() => null)"
        self.page.evaluate(call, [name, arguments])

    def kernel(self, call):
        """Call a method of the notebook's session context, such as ``restartKernel()``."""
        self.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{call}.then(() => null)")

    def save(self):
        """Save the notebook."""
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")

    def start(self, code):
        """Start the code in a new cell, and give its output without waiting for it to end."""
        output = self.write(code)
        self.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        return output

    def write(self, code):
        """Put the code in a new cell at the end, and give that cell's output area."""
        place = self.page.evaluate(
            """(source) => {
              const { content } = jupyterapp.shell.currentWidget;
              content.model.sharedModel.addCell({ cell_type: "code", source });
              return (content.activeCellIndex = content.widgets.length - 1);
            }""",
            dedent(code).strip(),
        )
        return self.page.locator(f'[data-windowed-list-index="{place}"] .jp-Cell-outputArea')

    def run(self, code):
        """Run the code in a new cell, which must raise and warn of nothing; give its output."""
        output = self.write(code)
        self.command("notebook:run-cell")
        outputs = self.page.evaluate(
            """() => jupyterapp.shell.currentWidget.content.activeCell.model.outputs.toJSON()
              .filter((one) => one.output_type === "error" || one.name === "stderr")"""
        )
        assert not outputs, json.dumps(outputs, indent=1)
        return output

    def execute(self, code, expression="None"):
        """Run code in the kernel, in no cell, and give the value of an expression of literals."""
        reply = self.page.evaluate(
            """async ([code, value]) => {
              const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
              const request = { code, user_expressions: { value }, store_history: false };
              return (await kernel.requestExecute(request).done).content;
            }""",
            # IPython would shorten a long list, but not its text.
            [dedent(code), f"repr({expression})"],
        )
        answer = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert answer["status"] == "ok", "\n".join(answer.get("traceback", []))
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def value(self, expression):
        return self.execute("", expression)

    def until(self, expression, seconds=30):
        """Wait until an expression is true in the kernel, which hears the page a little later."""
        deadline = time.monotonic() + seconds
        while not self.value(f"bool({expression})"):
            assert time.monotonic() < deadline, f"never true in the kernel: {expression}"
            self.page.wait_for_timeout(50)


def copied_call(view):
    """What the button Copy as code puts on the clipboard."""
    view.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.get_by_role("button", name="Copy as code").click()
    view.get_by_role("button", name="Copied").wait_for()
    return view.page.evaluate("navigator.clipboard.readText()")


def draw_loop(view, share):
    """Drag round this share of the first chart, from its left; the button stays down."""
    canvas = view.locator(".pw-chart .pw-area > canvas").first
    canvas.scroll_into_view_if_needed()
    box, mouse = canvas.bounding_box(), view.page.mouse
    mouse.move(box["x"] + 2, box["y"] + 2)
    mouse.down()
    for x, y in [(share, 0), (share, 1), (0, 1)]:
        mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
