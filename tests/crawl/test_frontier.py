import random

import pytest
from pytest_twisted import ensureDeferred

from deepcrawl.crawl import holdings, ledger
from deepcrawl.jobs.status import status
from tests.loopback import Reply, links, redirect, search_form
from tests.postgres import on_both_databases

pytestmark = on_both_databases

HOME = "http://a.test/"


def chain_of_sites(count):
    return {f"http://s{n}.test/": links(f"http://s{n + 1}.test/") for n in range(count)}


@ensureDeferred
async def test_hops_count_moves_between_sites_and_can_be_raised_later(crawl, web):
    web.pages = chain_of_sites(5)
    for hops in 0, 2:
        await crawl("http://s0.test/", DEEPCRAWL_MAX_HOPS=hops)
        assert web.fetched == list(web.pages)[: hops + 1]


@ensureDeferred
async def test_the_budget_is_exact_and_the_next_run_continues(crawl, web, db):
    web.pages = {HOME: links(*"abcdefghij")} | {HOME + name: name for name in "abcdefghij"}
    for total, outcome in (4, "max-pages"), (8, "max-pages"), (11, "finished"), (11, "finished"):
        await crawl(HOME, DEEPCRAWL_MAX_PAGES=4)
        assert len(web.fetched) == len(set(web.fetched)) == total
        assert status(db)["runs"][0]["outcome"] == outcome


@ensureDeferred
async def test_a_crawl_ends_at_its_time_limit(crawl, web, db):
    web.pages = {HOME: links(*"abcdefghij")}
    await crawl(HOME, DOWNLOAD_DELAY=0.5, DEEPCRAWL_MAX_TIME="1s")
    assert len(web.fetched) <= 2
    assert status(db)["runs"][0]["outcome"] == "max-time"


@ensureDeferred
async def test_every_seed_goes_before_any_link(crawl, web):
    seeds = [f"http://s{n}.test/" for n in range(8)] + [f"{HOME}{n}" for n in range(8)]
    web.fallback = links("/search", "/advanced-search")
    await crawl(*seeds, DEEPCRAWL_MAX_PAGES=20)
    assert sorted(web.fetched[:16]) == sorted(seeds)
    assert len(web.fetched) == 20


@ensureDeferred
async def test_a_seed_settled_by_another_ones_redirect_frees_its_share(crawl, web, monkeypatch):
    monkeypatch.setattr(ledger.Ledger, "capacity", 2)
    seeds = [HOME + name for name in "abcd"]
    web.pages, web.fallback = {seeds[0]: redirect("/d")}, links(*"wxyz")
    await crawl(*seeds, DEEPCRAWL_MAX_PAGES=5, DEEPCRAWL_MAX_TIME=20)
    assert len(web.fetched) == 1 + 5


@ensureDeferred
async def test_without_seeds_the_stored_ones_are_used(crawl, web):
    web.pages = {HOME: links("/a")}
    await crawl(HOME, DEEPCRAWL_MAX_PAGES=1)
    await crawl()
    assert web.fetched == [HOME, HOME + "a"]


@ensureDeferred
async def test_new_seeds_do_not_continue_other_sites(crawl, web):
    web.pages = {HOME: links("/a"), "http://b.test/": "b"}
    await crawl(HOME, DEEPCRAWL_MAX_PAGES=1)
    await crawl("http://b.test/")
    assert web.fetched == list(web.pages)


@ensureDeferred
async def test_spellings_of_one_page_and_other_files_are_not_fetched(crawl, web):
    web.pages = {
        HOME: links("/a#top", "/a?utm_source=x", "/a;jsessionid=0123456789ABCDEF", "/b.pdf", "/c"),
        HOME + "a": "a",
        HOME + "c": redirect("/"),
    }
    await crawl(HOME)
    assert sorted(web.fetched) == sorted(web.pages)


@pytest.mark.parametrize("seed", range(3))
@ensureDeferred
async def test_a_random_web_is_crawled_whole_and_once_with_little_memory(
    crawl, web, monkeypatch, seed
):
    monkeypatch.setattr(holdings, "MAX_SITES", 2)
    monkeypatch.setattr(ledger.Ledger, "capacity", 3)
    chance = random.Random(seed)
    urls = [f"http://s{site}.test/{a}{b}" for site in range(4) for a in "bcdf" for b in "aeiou"]
    targets = {url: chance.sample(urls, 6) for url in urls}
    web.pages = {url: links(*targets[url]) for url in urls}
    reachable = [urls[0]]
    for url in reachable:
        reachable += [target for target in targets[url] if target not in reachable]
    await crawl(urls[0], DEEPCRAWL_MAX_HOPS=9)
    assert sorted(url for url in web.fetched if "sitemap" not in url) == sorted(reachable)


class TestRevisits:
    @pytest.fixture
    def site(self, web):
        web.pages = {HOME: links("/a", "/b"), HOME + "a": search_form(), HOME + "b": search_form()}
        return web.pages

    @ensureDeferred
    async def test_unchanged_pages_are_asked_for_conditionally(self, crawl, web, site, stored):
        validators = {"ETag": '"v1"', "Last-Modified": "Mon, 04 Jan 2027 10:00:00 GMT"}

        def page(hit):
            sent = [hit.headers["If-None-Match"], hit.headers["If-Modified-Since"]]
            unchanged = sent == list(validators.values())
            return Reply("", 304) if unchanged else Reply(search_form("t"), 200, validators)

        site[HOME + "b"] = page
        for _ in range(3):
            await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert [bool(hit.headers["If-None-Match"]) for hit in web.hits if hit.url[-1] == "b"] == [
            *(False, True, True)
        ]
        assert len(stored()) == 2

    @pytest.mark.parametrize("removed", ["no form", Reply("", 404), Reply("", 410), redirect("/")])
    @ensureDeferred
    async def test_a_form_is_gone_when_no_page_holds_it_and_can_come_back(
        self, crawl, site, stored, db, removed
    ):
        await crawl(HOME)
        site[HOME + "a"] = removed
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert [form["page_url"] for form in stored()] == [HOME + "b"]
        site[HOME + "b"] = removed
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert (len(stored()), len(stored(gone=True))) == (0, 1)
        assert status(db)["runs"][0]["gone_forms"] == 1
        site[HOME + "a"] = search_form()
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert [(form["page_url"], form["gone_at"]) for form in stored()] == [(HOME + "a", None)]

    @pytest.mark.parametrize(
        "outage", [Reply("", 500), Reply("no", 403), None, "", redirect("/maintenance")]
    )
    @ensureDeferred
    async def test_an_outage_makes_nothing_gone(self, crawl, site, stored, outage):
        await crawl(HOME)
        site[HOME + "a"] = site[HOME + "b"] = lambda hit: outage
        site[HOME + "maintenance"] = Reply("Back soon", 500)
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert len(stored()) == 1

    @ensureDeferred
    async def test_a_changed_form_is_read_anew(self, crawl, site, stored):
        await crawl(HOME)
        site[HOME + "a"] = site[HOME + "b"] = search_form().replace("catalogue", "archive")
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0)
        assert [form["fields"][0]["label"] for form in stored()] == ["Search the archive"]

    @ensureDeferred
    async def test_revisits_leave_half_the_budget_and_forms_go_first(self, crawl, web):
        old, new = [f"/old{a}" for a in "abcdefghijkl"], [f"/new{a}" for a in "abcdefghijkl"]
        web.pages, web.fallback = {HOME: links(*old), HOME + "oldg": search_form()}, "page"
        await crawl(HOME)
        web.hits.clear()
        web.pages[HOME] = links(*old, *new)
        await crawl(HOME, DEEPCRAWL_REVISIT_AFTER=0, DEEPCRAWL_MAX_PAGES=10)
        assert web.fetched[:2] == [HOME, HOME + "oldg"]
        assert sum("new" in url for url in web.fetched) == 5
