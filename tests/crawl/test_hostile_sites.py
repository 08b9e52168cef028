import itertools
import os
import sys
import time
import zlib
from base64 import b64encode
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred

from benchmarks.processes import cost
from deepcrawl.jobs.status import status
from tests.loopback import Reply, links, redirect, search_form

HOME = "http://a.test/"

TRAPS = {
    "calendar": lambda url, n: links(f"/calendar?month={n}", f"/calendar/{n}/day"),
    "growing query": lambda url, n: links(f"{url}{'&' if '?' in url else '?'}filter{n % 7}=x"),
    "repeating path": lambda url, n: links("a/", "b/"),
    "session id": lambda url, n: links(f"/page?visitor={n * 7919:x}z", f"/v{n * 7919:x}/page"),
    "subdomains": lambda url, n: links(f"http://s{n}.a.test/", f"http://t{n}.a.test/"),
    "numbered forms": lambda url, n: links("a/", "b/") + search_form(f"q{n}"),
    "redirects": lambda url, n: redirect(f"/r{n}") if n % 3 else links(f"/a{n}", f"/b{n}"),
}


@pytest.mark.parametrize("trap", TRAPS.values(), ids=TRAPS)
@ensureDeferred
async def test_a_trap_costs_at_most_150_requests(crawl, web, trap):
    def page(hit):
        if hit.url.endswith("/robots.txt"):
            return ""
        body = trap(hit.url, len(web.hits))
        return body + search_form() if isinstance(body, str) else body

    web.fallback = page
    crawler = await crawl(HOME)
    assert crawler.stats.get_value("finish_reason") == "finished"
    assert 2 < len(web.hits) <= 150


@ensureDeferred
async def test_redirect_loops_end(crawl, web):
    def onward(hit):
        return redirect(f"http://s{len(web.hits)}.test/") if hit.url.endswith("/") else ""

    web.pages = {HOME: links("/a"), HOME + "a": redirect("/b"), HOME + "b": redirect("/a")}
    web.fallback = onward
    await crawl(HOME, "http://s.test/")
    assert len(web.fetched) <= 1 + 11 + 12


@pytest.mark.parametrize("detour", ["/", "/set-cookie"])
@ensureDeferred
async def test_a_redirect_that_sets_a_cookie_works(crawl, web, stored, detour):
    give_cookie = redirect("/", **{"Set-Cookie": "ok=1; Path=/"})
    without = give_cookie if detour == "/" else redirect(detour)
    web.pages = {
        HOME: lambda hit: search_form() if hit.headers["Cookie"] == "ok=1" else without,
        HOME + "set-cookie": give_cookie,
    }
    await crawl(HOME)
    assert len(stored()) == 1


@pytest.mark.parametrize(
    "seed",
    [redirect("http://b.test/"), '<meta http-equiv=refresh content="0; url=http://b.test/">'],
)
@ensureDeferred
async def test_a_seed_that_moved_to_another_site_is_followed(crawl, web, stored, seed):
    web.pages = {
        HOME: seed,
        "http://b.test/": links("/find", "/out"),
        "http://b.test/find": search_form(),
        "http://b.test/out": redirect("http://c.test/"),
    }
    await crawl(HOME, DEEPCRAWL_MAX_HOPS=0)
    assert sorted(web.fetched) == sorted(web.pages)
    assert [form["host"] for form in stored()] == ["b.test"]


@ensureDeferred
async def test_bad_links_and_replies_cost_only_themselves(crawl, web, stored):
    bad = ["http://[", "http://a b.test/", "http://a.test:99999/", "/%zz\0", "/" + "x" * 9000]
    other_schemes = ["file:///etc/hostname", "ftp://a.test/", "data:text/html,x", "s3://a/b"]
    replies = {
        "no-location": Reply("", 302),
        "to-file": redirect("file:///etc/hostname"),
        "to-nowhere": redirect("http://["),
        "bad-gzip": Reply("plain", headers={"Content-Encoding": "gzip"}),
        "cut-short": Reply([b"<html>"], headers={"Content-Length": "500"}),
        "odd-headers": Reply(
            "x", headers={"ETag": "\xff\x01", "Content-Type": "text/html; charset=x"}
        ),
        "odd-pause": Reply("", 500, {"Retry-After": "nan"}),
        "good": search_form(),
    }
    web.pages = {HOME + path: reply for path, reply in replies.items()}
    web.pages[HOME] = links(*bad, *other_schemes, *replies)
    crawler = await crawl(HOME)
    assert len(stored()) == 1
    assert set(web.fetched) >= set(web.pages)
    assert not crawler.stats.get_value("log_count/ERROR")


@ensureDeferred
async def test_a_drip_fed_reply_is_cut_off(crawl, web, db, stored):
    drops = (time.sleep(0.05) or b" " for _ in range(200))
    web.pages = {HOME: links("/slow", "/b"), HOME + "slow": Reply(drops), HOME + "b": search_form()}
    await crawl(HOME, DOWNLOAD_TIMEOUT=1)
    assert len(stored()) == 1
    assert status(db)["runs"][0]["errors"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux reports it")
def test_bombs_and_endless_bodies_leave_memory_under_500_mb(web, db, stored):
    packer = zlib.compressobj(9, wbits=31)
    start = packer.compress(search_form().encode()) + packer.flush(zlib.Z_FULL_FLUSH)
    megabyte = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    bomb = Reply(start + megabyte * 2000, headers={"Content-Encoding": "gzip"})
    web.pages = {f"http://bomb{n}.test/": bomb for n in range(12)} | {
        "http://endless.test/": Reply(itertools.repeat(b"<b>a</b><i>" * 10_000)),
        "http://video.test/": Reply(itertools.repeat(b"0" * 10_000), 200, {"Content-Type": "a/b"}),
    }
    spent = cost("-m", "deepcrawl", "crawl", *web.pages, "--db", db, "--delay", 0, proxy=web.url)
    assert spent.megabytes < 500
    assert len(stored()) == 12


def test_credentials_go_to_their_origin_and_nowhere_else(cli, web, tmp_path):
    web.pages = {HOME: search_form() + links("http://b.a.test/", "http://bob:hunter2@a.test/x")}
    crawled = cli(
        *("crawl", "http://ann:s3cr%40t@a.test/", "--delay", "0", "-s", "LOG_LEVEL=DEBUG"),
        env=os.environ | {"http_proxy": web.url},
    )
    sent = {hit.url: hit.headers["Authorization"] for hit in web.hits}
    assert sent[HOME] == f"Basic {b64encode(b'ann:s3cr@t').decode()}"
    assert sent["http://b.a.test/"] is None
    kept = crawled.stderr.encode() + b"".join(map(Path.read_bytes, tmp_path.iterdir()))
    assert b"a.test" in kept
    assert b"s3cr" not in kept
    assert b"hunter2" not in kept
