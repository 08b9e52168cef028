"""Two real Scrapyd nodes and a real PostgreSQL, set up as docs/scaling.md says."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from deepcrawl.jobs.crawl import crawl
from deepcrawl.jobs.export import records
from deepcrawl.jobs.status import status
from deepcrawl.store import Store
from tests.crawl.shared_web import add_sites, shortest_gap, wait_until
from tests.postgres import free_port, on_postgresql

pytestmark = pytest.mark.skipif(
    not (find_spec("scrapyd") and find_spec("scrapyd_client"))
    and not os.environ.get("DEEPCRAWL_CI"),
    reason="needs scrapyd and scrapyd-client",
)

CHECKOUT = Path(__file__).parents[2]
DELAY = 0.2


class Node:
    def __init__(self, folder, environment):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        self.folder = folder
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port={port}\npoll_interval=0.1\n")
        self._process = subprocess.Popen(
            [sys.executable, "-m", "scrapyd", "--logfile=scrapyd.log"],
            cwd=folder,
            env=os.environ | environment,
            start_new_session=True,
        )

    def call(self, action, **form):
        with urlopen(f"{self.url}{action}.json", urlencode(form, True).encode() or None) as reply:
            answer = json.load(reply)
        assert answer["status"] == "ok", answer["message"]
        return answer

    def is_up(self):
        assert self._process.poll() is None, "Scrapyd did not start"
        with suppress(URLError):
            return self.call("daemonstatus")

    def kill(self):
        """Scrapyd and its crawls, as when the machine loses power."""
        if self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


@pytest.fixture
def nodes(tmp_path, db, web):
    with ExitStack() as stack:
        nodes = []
        for name in "one", "two":
            nodes.append(Node(tmp_path / name, {"DEEPCRAWL_DB": db, "http_proxy": web.url}))
            stack.callback(nodes[-1].kill)
        wait_until(lambda: all(node.is_up() for node in nodes))
        yield nodes


def deploy(nodes, folder):
    """From a copy of the checkout's root, so that the nodes' addresses can be added."""
    folder.mkdir()
    for name in "scrapy.cfg", "setup.py", "pyproject.toml":
        shutil.copy(CHECKOUT / name, folder)
    config = (folder / "scrapy.cfg").read_text().replace("http://localhost:6800/", nodes[0].url)
    (folder / "scrapy.cfg").write_text(f"{config}[deploy:two]\nurl = {nodes[1].url}\n")
    command = [sys.executable, "-m", "scrapyd_client.deploy", "--deploy-all-targets"]
    replies = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    assert replies.count('"spiders": 1') == len(nodes), replies


def forms_of(db):
    same = ("id", "page_url", "request", "fields", "searchable", "domain")
    return [{key: form[key] for key in same} for form in records(db, everything=True)]


@on_postgresql
def test_two_nodes_find_every_form_though_one_dies(nodes, web, db, postgres, tmp_path):
    seeds = add_sites(web, sites=6, pages=20)
    crawl(tmp_path / "alone.db", seeds, delay=0, proxy=web.url)
    web.hits.clear()

    # The sites are slow to give robots.txt, so that a node that starts late still finds work.
    both_have_begun = threading.Event()
    web.fallback = lambda _: both_have_begun.wait(120) and ""
    deploy(nodes, tmp_path / "checkout")
    for node in nodes:
        settings = [
            f"DOWNLOAD_DELAY={DELAY}",
            f"USER_AGENT={node.folder.name}",
            "DOWNLOAD_TIMEOUT=120",
        ]
        node.call(
            "schedule", project="deepcrawl", spider="forms", seeds=",".join(seeds), setting=settings
        )
    wait_until(lambda: Store.exists(db) and postgres.execute("TABLE runs OFFSET 1", db))
    both_have_begun.set()
    wait_until(lambda: len(web.fetched) >= len(web.pages) / 2)
    victim, survivor = nodes
    victim.kill()
    wait_until(lambda: survivor.call("daemonstatus")["finished"])

    assert forms_of(db) == forms_of(tmp_path / "alone.db")
    assert len(forms_of(db)) == len(web.pages)
    assert sorted(run["outcome"] for run in status(db)["runs"]) == ["finished", "killed"]
    assert shortest_gap(web.hits) >= DELAY
    for node in nodes:  # only what the victim had not yet stored is fetched again
        urls = [hit.url for hit in web.hits if hit.headers["User-Agent"] == node.folder.name]
        pages = [url for url in urls if url in web.pages]
        assert len(pages) == len(set(pages)) > 0
    assert len(web.fetched) < 1.5 * len(web.pages)
