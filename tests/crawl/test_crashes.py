import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from pytest_twisted import ensureDeferred

from deepcrawl.jobs.status import status
from tests.loopback import links, search_form

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

SEEDS = [f"http://s{site}.test/" for site in range(4)]
WORDS = [a + b for a in "bcdfg" for b in ("ane", "elt", "ish", "orm", "ust", "ype", "ack", "ead")]
FORMS = len(SEEDS) * len(WORDS)


@pytest.fixture
def start(web, db):
    """Start a crawl of four sites, each a tree of pages with a form of their own."""
    for seed in SEEDS:
        for n, word in enumerate(WORDS):
            page = search_form(word) + links(*WORDS[2 * n + 1 : 2 * n + 3])
            web.pages[seed + (word if n else "")] = page
    environment = os.environ | {
        "http_proxy": web.url,
        "DEEPCRAWL_DB": db,
        "SCRAPY_SETTINGS_MODULE": "deepcrawl.settings",
    }
    commands = {
        "deepcrawl": ["crawl", *SEEDS],
        "scrapy": ["crawl", "forms", "-a", f"seeds={','.join(SEEDS)}"],
    }

    def start(program, **options):
        command = [sys.executable, "-m", program, *commands[program], "-s", "DOWNLOAD_DELAY=0.1"]
        return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **options)

    return start


def wait_for_pages(web, count, process):
    while len(web.fetched) < count and process.poll() is None:
        time.sleep(0.005)


def is_intact(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_kills_at_random_moments_lose_nothing(start, web, db, stored):
    chance = random.Random(6)
    for program in "scrapy", "deepcrawl", "scrapy":
        with start(program) as process:
            wait_for_pages(web, len(web.fetched) + chance.randint(15, 45), process)
            time.sleep(chance.random() / 10)
            process.kill()
            process.communicate()
    with start("deepcrawl") as process:
        assert process.communicate(timeout=100) and process.returncode == 0
    assert len(stored()) == FORMS
    assert set(web.fetched) == set(web.pages)
    assert len(web.fetched) <= FORMS + 3 * 30
    assert [run["outcome"] for run in status(db)["runs"]] == [
        *("finished", "killed", "interrupted", "killed")
    ]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_crawl_cleanly(start, web, db, stored, number):
    with start("deepcrawl") as process:
        wait_for_pages(web, 20, process)
        process.send_signal(number)
        said = process.communicate(timeout=60)[1].decode()
    assert process.returncode == 130
    assert "Interrupted after" in said
    assert "Traceback" not in said
    assert len(web.fetched) - len(SEEDS) <= len(stored()) < FORMS


def test_a_full_disk_stops_the_crawl_and_leaves_the_store_intact(start, db, stored):
    import resource

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    with start("deepcrawl", preexec_fn=limit_file_size) as process:
        said = process.communicate(timeout=100)[1].decode()
    assert process.returncode == 1
    assert said.splitlines()[-1].startswith("deepcrawl: cannot use the store")
    assert "Traceback" not in said
    assert is_intact(db)
    assert 0 < len(stored()) < FORMS
    with start("deepcrawl") as process:
        process.communicate(timeout=100)
    assert len(stored()) == FORMS


class Saboteur:
    def process_item(self, item):
        if item.url.endswith("/bad"):
            raise ValueError("no")
        return item


@ensureDeferred
async def test_an_exception_costs_its_page_only_and_is_counted(crawl, web, db, stored):
    home = SEEDS[0]
    web.pages = {
        home: links("/bad", "/good"),
        home + "bad": search_form("bad") + links("/behind"),
        home + "good": search_form("good"),
        home + "behind": search_form("behind"),
    }
    crawler = await crawl(home, ITEM_PIPELINES={Saboteur: 250})
    assert [form["page_url"] for form in stored()] == [home + "good"]
    assert crawler.stats.get_value("pages/failed") == status(db)["runs"][0]["errors"] == 1
    await crawl(home)
    assert len(stored()) == 3
