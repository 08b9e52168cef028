"""What the tests of rendering share."""

import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from deepcrawl.crawl.render.chromium import NAMES
from tests.loopback import Reply, search_form

BUNDLES = Path(__file__).parents[2] / "build" / "node_modules"

needs_chromium = pytest.mark.skipif(
    not (find_spec("scrapy_playwright") and any(map(shutil.which, NAMES)))
    and not os.environ.get("DEEPCRAWL_CI"),
    reason="needs Chromium and the render extra",
)


def script(source):
    return Reply(source, headers={"Content-Type": "text/javascript"})


def bundle(path):
    if not BUNDLES.exists() and not os.environ.get("DEEPCRAWL_CI"):
        pytest.skip("needs: npm install --prefix build react@18 react-dom@18 vue@3")
    return script((BUNDLES / path).read_bytes())


def shell(code="", around=""):
    return f'<!doctype html><title>Shop</title>{around}<div id="root"></div><script>{code}</script>'


def show(html):
    return "root.innerHTML = " + json.dumps(html).replace("</", r"<\/") + ";"


def show_form(name="q"):
    return show(search_form(name))


def boxes(records):
    """Whether each form was found by rendering, by the name of its first field."""
    return {record["fields"][0]["name"]: record["rendered"] for record in records}
