import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from pytest_twisted import ensureDeferred

from deepcrawl.crawl import robots
from deepcrawl.jobs.status import status
from tests.loopback import Reply, links, redirect, search_form

HOME = "http://a.test/"
ROBOTS = HOME + "robots.txt"


def gaps(hits):
    return [after.time - before.time for before, after in pairwise(hits)]


def in_turn(*replies):
    """Answers with each reply once, and then with the last one."""
    left = list(replies)
    return lambda hit: left.pop(0) if len(left) > 1 else left[0]


def skipped(db):
    return {site["site"]: site["reason"] for site in status(db)["skipped"]}


@ensureDeferred
async def test_robots_rules_for_deepcrawl_beat_the_general_ones(crawl, web):
    web.pages = {
        ROBOTS: "\ufeffUser-agent: DeepCrawl\nDisallow: /private\nAllow: /private/open\n"
        "Disallow: /*.php$\n\nUser-agent: *\nDisallow: /\n",
        HOME: links("/private/x", "/private/open", "/a.php", "/moved"),
        HOME + "moved": redirect("/private/y"),
    }
    await crawl(HOME)
    assert sorted(web.fetched) == [HOME, HOME + "moved", HOME + "private/open"]


@pytest.mark.parametrize("reply", [Reply("", 500), Reply("", 503, {"Retry-After": "0.1"}), None])
@ensureDeferred
async def test_a_failing_robots_txt_keeps_the_crawler_out_for_now(crawl, web, db, stored, reply):
    web.pages = {ROBOTS: lambda hit: reply, HOME: search_form()}
    await crawl(HOME)
    assert web.fetched == []
    assert list(skipped(db)) == ["a.test"]
    del web.pages[ROBOTS]
    await crawl(HOME)
    assert len(stored()) == 1
    assert skipped(db) == {}


@pytest.mark.parametrize("reply", [Reply("Disallow: /", 403), redirect("/robots.txt")])
@ensureDeferred
async def test_an_unavailable_robots_txt_allows_everything(crawl, web, reply):
    web.pages = {ROBOTS: reply, HOME: "home"}
    await crawl(HOME)
    assert web.fetched == [HOME]


@ensureDeferred
async def test_robots_txt_is_followed_to_another_host_and_holds_per_origin(crawl, web):
    web.pages = {
        ROBOTS: redirect("http://cdn.test/robots.txt"),
        "http://cdn.test/robots.txt": "User-agent: *\nDisallow: /x",
        HOME: links("/x", "http://shop.a.test/x"),
    }
    await crawl(HOME)
    assert web.fetched == [HOME, "http://shop.a.test/x"]


@ensureDeferred
async def test_robots_txt_is_read_again_once_it_is_old(crawl, web, monkeypatch):
    monkeypatch.setattr(robots, "_KEPT_FOR", 0.2)
    web.pages = {
        ROBOTS: in_turn("", "User-agent: *\nDisallow: /late"),
        HOME: lambda hit: time.sleep(0.25) or links("/late"),
    }
    await crawl(HOME)
    assert web.fetched == [HOME]


@ensureDeferred
async def test_the_delay_covers_subdomains_redirects_and_retries(crawl, web):
    web.pages = {
        HOME: links("/moved", "http://shop.a.test/"),
        HOME + "moved": redirect("/flaky"),
        HOME + "flaky": in_turn(None, None, "fine"),
    }
    await crawl(HOME, DOWNLOAD_DELAY=0.1)
    assert len(web.hits) == 8
    assert min(gaps(web.hits)) >= 0.1


@ensureDeferred
async def test_the_delay_holds_from_one_run_to_the_next(crawl, web):
    web.pages = {HOME: links("/b")}
    for _ in range(2):
        await crawl(HOME, DOWNLOAD_DELAY=0.4, DEEPCRAWL_MAX_PAGES=1)
    assert len(web.fetched) == 2
    assert min(gaps(web.hits)) >= 0.4


@ensureDeferred
async def test_crawl_delay_is_kept(crawl, web):
    web.pages = {ROBOTS: "User-agent: *\nCrawl-delay: 0.2", HOME: links("/a", "/b")}
    await crawl(HOME)
    assert len(web.hits) == 4
    assert min(gaps(web.hits)) >= 0.2


@ensureDeferred
async def test_a_long_crawl_delay_gives_one_page_and_is_not_sat_out(crawl, web, db):
    web.pages = {ROBOTS: "User-agent: *\nCrawl-delay: 600", HOME: links("/a", "/b")}
    await crawl(HOME)
    await crawl(HOME)
    assert [hit.url for hit in web.hits] == [ROBOTS, HOME]
    assert "600 s" in skipped(db)["a.test"]


@pytest.mark.parametrize(
    "home",
    [
        '<meta name="ROBOTS" content="noindex, NOFOLLOW">' + links("/a"),
        '<meta name="deepcrawl" content="none">' + links("/a"),
        Reply(links("/a"), headers={"X-Robots-Tag": "noarchive, nofollow"}),
    ],
)
@ensureDeferred
async def test_nofollow_is_obeyed(crawl, web, home):
    web.pages = {HOME: home}
    await crawl(HOME)
    assert web.fetched == [HOME]


@pytest.mark.parametrize(
    ("code", "retry_after", "least"),
    [
        (429, lambda: "1", 1),
        (503, lambda: formatdate(time.time() + 2, usegmt=True), 1),
        (429, str, 2),
    ],
)
@ensureDeferred
async def test_a_throttled_site_is_paused_and_asked_again(
    crawl, web, stored, code, retry_after, least
):
    def first_throttled(hit):
        if len(web.fetched) == 2:
            return Reply("", code, {"Retry-After": retry_after()})
        return search_form(hit.url[-1])

    web.pages, web.fallback = {ROBOTS: "", HOME: links("/a", "/b")}, first_throttled
    await crawl(HOME)
    assert gaps(web.hits)[2] >= least
    assert len(stored()) == 2


@ensureDeferred
async def test_a_long_pause_is_left_for_a_later_run(crawl, web, db):
    web.pages = {
        HOME: links("/busy"),
        HOME + "busy": Reply("", 429, {"Retry-After": "3600"}),
        "http://b.test/": "other",
    }
    for _ in range(2):
        crawler = await crawl(HOME, "http://b.test/")
        assert crawler.stats.get_value("finish_reason") == "finished"
    assert sorted(web.fetched) == sorted(web.pages)
    assert "3600 s" in skipped(db)["a.test"]
    assert status(db)["waiting"] == 1


@ensureDeferred
async def test_a_site_that_keeps_failing_is_set_aside_until_the_next_run(crawl, web, db):
    web.pages = {ROBOTS: "", HOME: links(*(f"/{name}" for name in "abcdefghijklmnopqrstuvwxyz"))}
    web.fallback = Reply("", 500)
    await crawl(HOME)
    assert len(web.fetched) == 13
    assert skipped(db) == {"a.test": "kept failing: HTTP 500 Internal Server Error"}
    web.fallback = "fine"
    await crawl(HOME)
    assert len([url for url in web.fetched if "sitemap" not in url]) == 13 + 26
    assert skipped(db) == {}
