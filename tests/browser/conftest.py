"""Chromium, and pages that fail their test on any error or outside request."""

import itertools
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

AXE = Path(__file__).parents[2] / ".nox/node/node_modules/axe-core/axe.min.js"


def missing(message):
    """Skip the test; in CI, where a skip would pass unseen, fail it."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(message)


def is_outside(url):
    parts = urlsplit(url)
    return parts.scheme not in ("file", "blob", "data", "about") and parts.hostname != "127.0.0.1"


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing("no Chromium on PATH: install one, as with `apt-get install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """``new_page(width=960, dark=False, touch=False, motion=False, **context_options)``.

    The test fails if such a page logs an error, throws, or asks for anything off this computer.
    """
    contexts, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def hear(message):
        if message.type == "error":
            problems.append(f"console error: {message.text} ({message.location['url']})")

    def make(*, width=960, dark=False, touch=False, motion=False, **options):
        context = browser.new_context(
            viewport={"width": width, "height": 900},
            color_scheme="dark" if dark else "light",
            reduced_motion="no-preference" if motion else "reduce",
            has_touch=touch,
            **options,
        )
        contexts.append(context)
        context.set_default_timeout(20_000)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("console", hear)
        page.on("pageerror", lambda error: problems.append(f"page error: {error.stack or error}"))
        return page

    yield make
    for context in contexts:
        context.close()
    assert not problems, "\n".join(problems)


@pytest.fixture
def open_widget(new_page, tmp_path):
    """``open_widget(widget, **new_page_options)``: the page of the widget's saved HTML file."""
    numbers = itertools.count()

    def show(widget, **options):
        path = tmp_path / f"widget-{next(numbers)}.html"
        widget.to_html(path)
        page = new_page(**options)
        page.goto(path.as_uri())
        page.wait_for_selector(".pw figure")
        # The first frame measures the panels, and the second draws at that size.
        page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
        return page

    return show


@pytest.fixture(scope="session")
def axe():
    """``axe(page, selector=".pw")``: the serious accessibility violations there, as text."""
    if not AXE.exists():
        missing("axe-core is not installed: run `nox -s browser`")
    source = AXE.read_text(encoding="utf-8")

    def violations(page, selector=".pw"):
        page.evaluate(source)
        found = page.evaluate("async (part) => (await axe.run(part)).violations", selector)
        return [
            f"{rule['id']}: {node['html'][:200]}\n{node['failureSummary']}"
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    return violations
