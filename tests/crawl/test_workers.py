"""Several workers on one store. Most tests run them in this process, which is cheaper."""

import os
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.defer import Deferred, gatherResults

from deepcrawl.crawl import spider
from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.scheduler import EXCHANGE_INTERVAL
from deepcrawl.crawl.start import Start, start_run
from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs import crawl as job
from deepcrawl.jobs.status import status
from deepcrawl.store import Store, leases, runs, tables
from tests.crawl.shared_web import add_sites, shortest_gap, wait_until
from tests.loopback import redirect
from tests.postgres import on_both_databases, on_postgresql

DELAY = 0.1


def together(*crawls):
    return gatherResults([Deferred.fromCoroutine(crawl) for crawl in crawls], consumeErrors=True)


def agents(web):
    return Counter(hit.headers["User-Agent"] for hit in web.hits)


@pytest.fixture
def share_a_run(crawl, db, monkeypatch):
    """What ``--workers`` does, in this process."""

    def share(seeds, workers, **settings):
        start = start_run(
            Plan.from_settings({"DEEPCRAWL_DB": db, **settings}), seeds, None, workers
        )
        places = [Start(start.run_id, [worker]) for worker in start.worker_ids]
        monkeypatch.setattr(spider, "start_run", lambda *_, **__: places.pop())
        return together(*(crawl(USER_AGENT=str(n), **settings) for n in range(workers)))

    return share


@on_both_databases
@ensureDeferred
async def test_crawls_share_the_sites_fetch_no_page_twice_and_keep_the_delay(crawl, web, db):
    seeds = add_sites(web, sites=6, pages=15)
    await together(*(crawl(*seeds, USER_AGENT=name, DOWNLOAD_DELAY=DELAY) for name in "abc"))
    assert sorted(web.fetched) == sorted(web.pages)
    assert shortest_gap(web.hits) >= DELAY
    assert agents(web).keys() == set("abc")
    report = status(db)
    assert {run["outcome"] for run in report["runs"]} == {"finished"}
    assert sum(run["new_forms"] for run in report["runs"]) == report["forms"] == len(web.pages)


@on_both_databases
@ensureDeferred
async def test_a_crawl_keeps_to_its_own_sites_and_waits_for_those_it_shares(crawl, web):
    first, shared, last = add_sites(web, sites=3, pages=7)
    options = {"DEEPCRAWL_MAX_HOPS": 0, "DOWNLOAD_DELAY": DELAY}
    await together(
        crawl(first, shared, USER_AGENT="short", DEEPCRAWL_MAX_PAGES=4, **options),
        crawl(shared, last, USER_AGENT="long", **options),
    )
    assert len(web.fetched) == len(set(web.fetched))
    assert {url for url in web.pages if not url.startswith(first)} <= set(web.fetched)
    crawled = {(hit.headers["User-Agent"], hit.url[: len(first)]) for hit in web.hits}
    assert not crawled & {("short", last), ("long", first)}


@on_both_databases
@pytest.mark.parametrize("budget", [2, 61])
@ensureDeferred
async def test_workers_meet_one_budget_exactly(share_a_run, web, db, budget):
    seeds = add_sites(web, sites=6, pages=15)
    web.pages[seeds[0] + "robots.txt"] = "User-agent: *\nDisallow: /b"
    web.pages[seeds[1] + "belt"] = redirect("/gead")
    await share_a_run(seeds, workers=3, DEEPCRAWL_MAX_PAGES=budget, DOWNLOAD_DELAY=DELAY)
    assert len(web.fetched) == len(set(web.fetched)) == budget
    assert set(web.fetched[: len(seeds)]) <= set(seeds)
    (run,) = status(db)["runs"]
    assert (run["pages"], run["outcome"]) == (budget, "max-pages")


@on_both_databases
@ensureDeferred
async def test_simultaneous_crawls_revisit_each_page_once(crawl, web):
    seeds = add_sites(web, sites=4, pages=3)
    await crawl(*seeds)
    web.hits.clear()
    await together(*(crawl(*seeds, DEEPCRAWL_REVISIT_AFTER=0) for _ in range(2)))
    assert sorted(web.fetched) == sorted(web.pages)


@ensureDeferred
async def test_the_page_that_a_stopped_crawl_had_in_hand_goes_to_another(crawl, web, stored):
    (seed,) = add_sites(web, sites=1, pages=1)
    page, over = web.pages[seed], threading.Event()
    web.pages[seed] = lambda hit: page if hit.headers["User-Agent"] == "b" or over.wait(60) else ""
    await together(crawl(seed, USER_AGENT="a", DEEPCRAWL_MAX_TIME=1), crawl(seed, USER_AGENT="b"))
    over.set()
    assert len(stored(everything=True)) == 1


@on_both_databases
@ensureDeferred
async def test_the_sites_of_a_machine_that_fell_silent_are_taken_over(crawl, web, db, monkeypatch):
    seeds = add_sites(web, sites=2, pages=3)
    lost = start_run(Plan.from_settings({"DEEPCRAWL_DB": db}), seeds, None, workers=1)
    with Store.open(db) as store, store.write() as connection:
        leases.take(connection, lost.run_id, lost.worker_ids[0], ["s0.test"])
        connection.execute(tables.workers.update().values(process="elsewhere 1", heartbeat=0))
    monkeypatch.setattr(runs, "LEASE", 4 * EXCHANGE_INTERVAL)
    await crawl(*seeds, DEEPCRAWL_MAX_TIME=120)
    assert sorted(web.fetched) == sorted(web.pages)
    assert [run["outcome"] for run in status(db)["runs"]] == ["finished", "killed"]


def test_commands_started_at_once_share_a_new_file_that_can_be_read_meanwhile(cli, web, db, stored):
    seeds = add_sites(web, sites=4, pages=7)
    last, page, gate = seeds[0] + "bust", web.pages[seeds[0] + "bust"], threading.Event()
    web.pages[last] = lambda _: gate.wait(120) and page
    command = ["crawl", *seeds, "--delay", DELAY, "-s", "DOWNLOAD_TIMEOUT=120"]
    environment = os.environ | {"http_proxy": web.url}
    with ThreadPoolExecutor() as threads:
        crawls = [threads.submit(cli, *command, env=environment) for _ in range(2)]
        try:
            wait_until(lambda: last in web.fetched and stored(everything=True))
            assert "running" in {run["outcome"] for run in status(db)["runs"]}
        finally:
            gate.set()
    assert all("Finished" in crawl.result().stderr for crawl in crawls)
    assert sorted(web.fetched) == sorted(web.pages)
    assert shortest_gap(web.hits) >= DELAY
    assert len(stored(everything=True)) == len(web.pages)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker by its /proc identity")
@on_postgresql
def test_a_killed_worker_s_sites_are_finished_by_the_other(web, db, stored):
    seeds = add_sites(web, sites=4, pages=15)
    killed = []

    def kill_one(summary):
        with Store.open(db) as store, store.read() as connection:
            pids = [int(w.process.split()[-1]) for w in runs.others(connection, None) if w.sites]
        if summary.pages and not killed and len(pids) == 2 and os.getpid() not in pids:
            killed.append(pids[0])
            os.kill(pids[0], signal.SIGKILL)

    with pytest.raises(DeepcrawlError, match="a worker died"):
        job.crawl(db, seeds, workers=2, delay=0.3, proxy=web.url, progress=kill_one)
    assert len(stored(everything=True)) == len(web.pages)
    assert shortest_gap(web.hits) >= 0.3
    assert status(db)["runs"][0]["outcome"] == "finished"
