"""Finding Chromium, before anything is crawled."""

import shutil
from importlib.util import find_spec

from deepcrawl.errors import DeepcrawlError

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_chromium(given: str | None = None) -> str:
    """The program to render with: the one ``given``, or else one on the PATH."""
    if not find_spec("scrapy_playwright"):
        raise DeepcrawlError("rendering needs the render extra: pip install 'deepcrawl[render]'")
    for name in [given] if given else NAMES:
        if path := shutil.which(name):
            return path
    if given:
        raise DeepcrawlError(f"DEEPCRAWL_CHROMIUM: {given!r} is not a program")
    raise DeepcrawlError(
        "rendering needs Chromium on the PATH: install it (apt install chromium), "
        "or name it or Chrome with -s DEEPCRAWL_CHROMIUM=PATH"
    )
