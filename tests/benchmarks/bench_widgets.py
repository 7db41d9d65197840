"""The widgets in real JupyterLab, from an input to the frame that shows it."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import Row, digits
from tests.browser import chromium
from tests.browser.hosts import Notebook, draw_loop, serve

FRAME = 1 / 60
STAGES = ["Data", "Center", "Covariance", "Eigen", "Choose", "Project", "Reconstruct"]
STEPS, JUMPS = range(21, 42), [220, 20] * 5
# The peers decompose once, as the widget does, and draw only one of its six panels.
FACTORS = """
    import ipywidgets
    import matplotlib.pyplot as plt
    planes = pw.datasets.photo().transpose(2, 0, 1).astype(np.float32) / 255
    u, s, vt = np.linalg.svd(planes, full_matrices=False)
    def picture(k):
        return (u[..., :k] * s[:, None, :k] @ vt[:, :k]).transpose(1, 2, 0).clip(0, 1)
"""
INTERACT = """
    @ipywidgets.interact(k=ipywidgets.IntSlider(20, min=1, max=427))
    def show(k):
        plt.imshow(picture(k))
        plt.show()
"""
IPYMPL = """
    %matplotlib widget
    with plt.ioff():
        image = plt.imshow(picture(20))
    def show(change):
        image.set_data(picture(change.new))
        image.figure.canvas.draw_idle()
    rank = ipywidgets.IntSlider(20, min=1, max=427)
    rank.observe(show, "value")
    ipywidgets.VBox([rank, image.figure.canvas])
"""
POINTS = """
    rng = np.random.default_rng(0)
    labels = rng.integers(5, size=1_000_000)
    data = rng.normal(size=(1_000_000, 20)) + rng.normal(size=(5, 20))[labels]
"""


def seconds(view, action, *arguments):
    call = "(view, [action, rest]) => stopwatch[action](view, ...rest)"
    return view.evaluate(call, [action, arguments])


def sliding(view, values, action="slide"):
    return median(seconds(view, action, value) for value in values)


def show(lab, code):
    """Run a cell in place of any before it; give its output, its seconds and its megabytes."""
    lab.execute("import ipywidgets\nipywidgets.Widget.close_all()")
    view, before = lab.write(code), lab.page.evaluate("received")
    taken = seconds(view, "run")
    lab.execute("")
    return view, taken, (lab.page.evaluate("received") - before) / 1e6


def first_paint(lab):
    code = "pw.PCAWidget(pw.datasets.iris())"
    view = lab.write(code)
    yield Row("cell run to first paint, iris, with the imports", seconds(view, "run"), limit=1)
    yield Row("the same, run again", median(show(lab, code)[1] for _ in range(5)), limit=1)


def rank_slider(lab):
    view, _, _ = show(lab, "pw.SVDWidget(pw.datasets.photo(), rank=20)")
    step, jump = sliding(view, STEPS), sliding(view, JUMPS)
    drag = median(seconds(view, "slide", *range(21, 221), 20) for _ in range(5))
    lab.execute(FACTORS)
    view = lab.run(INTERACT)
    view.locator("img").wait_for()
    interact, far = (sliding(view, values, "slidePeer") for values in (STEPS, JUMPS))
    view = lab.run(IPYMPL)
    view.locator("canvas").first.wait_for()
    lab.page.wait_for_timeout(2000)  # It draws more than once as it settles on a size.
    ipympl = sliding(view, STEPS, "slidePeer")
    yield Row("Rank slider, 427 x 640 colour", step, interact, 20, FRAME, peer_name="interact")
    yield Row("the same", step, ipympl, 12, peer_name="ipympl")
    yield Row("a jump of 200 ranks", jump, far, 6, peer_name="interact")
    yield Row("200 moves of the slider within one frame", drag, limit=2 * FRAME)


def tour(view):
    """The seconds to reach each stage from the one before, starting and ending at the first."""
    return np.roll([seconds(view, "stage", (i + 1) % 7) for i in range(7)], 1)


def stage_row(work, tours):
    stages = np.median(tours, axis=0)
    note = f"{STAGES[stages.argmax()]}, the slowest; the median is {1000 * median(stages):.0f} ms"
    return Row(work, stages.max(), limit=2 * FRAME, note=note)


def large_table(lab, name, setup, options="", *, seconds_limit=None, mb_limit=None):
    lab.execute(setup)
    code = f"w = pw.PCAWidget(data, label=labels{options})\nw"
    runs = []
    for _ in range(5):
        view, taken, size = show(lab, code)
        runs.append((taken, size, tour(view)))
    times, sizes, first_tours = zip(*runs, strict=True)
    yield Row(f"cell run to first paint, {name}", median(times), limit=seconds_limit)
    yield Row(f"bytes sent, {name}", median(sizes), limit=mb_limit, unit="MB")

    yield stage_row(f"change of stage, first visit, {name}", first_tours)
    yield stage_row(f"change of stage, later visits, {name}", [tour(view) for _ in range(5)])
    for stage in ("Choose", "Reconstruct", "Project"):
        seconds(view, "stage", STAGES.index(stage))
        taken = sliding(view, [*range(3, 12), *range(10, 1, -1)])
        yield Row(f"Components slider in {stage}, {name}", taken, limit=2 * FRAME)

    lassos = []
    for width in (0.5, 0.45, 0.55, 0.4, 0.6):
        draw_loop(view, width)
        lassos.append(seconds(view, "release"))
        lab.page.mouse.up()
        lab.until("w.selection")
    yield Row(f"lasso, {name}", median(lassos), limit=2 * FRAME)


def run(data):
    if chromium.PATH is None:
        raise SystemExit(chromium.ADVICE)
    with (
        tempfile.TemporaryDirectory() as home,
        serve("jupyterlab", Path(home)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium.PATH)
        images, labels = digits(data)
        np.savez(server.folder / "digits.npz", images=images, labels=labels)

        def notebook(name):
            """A new page and a new kernel, so that no part slows the next."""
            for context in browser.contexts:
                context.close()
            page = browser.new_page(viewport={"width": 1400, "height": 1000})
            page.emulate_media(reduced_motion="reduce")
            page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
            return Notebook(page, server.notebook(f"{name}.ipynb", ""))

        yield from first_paint(notebook("iris"))
        yield from rank_slider(notebook("photo"))
        setup, shape = "data, labels = np.load('digits.npz').values()", ", image_shape=(28, 28)"
        lab = notebook("digits")
        yield from large_table(lab, "42,000 digits", setup, shape, seconds_limit=2, mb_limit=10)
        yield from large_table(notebook("points"), "1,000,000 x 20", POINTS)
