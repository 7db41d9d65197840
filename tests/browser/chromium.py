"""The browser that the tests and the benchmarks drive."""

import shutil

PATH = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
ADVICE = "no Chromium on PATH: install one, as with `apt-get install chromium`"
