from contextlib import closing
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

import pytest
from pytest_twisted import ensureDeferred

from benchmarks.probe_collections import written_collections
from benchmarks.probe_sites import BOX, Site
from deepcrawl.jobs.demo.server import Visit
from tests.loopback import Reply, redirect

HOME = "http://a.test/"
COLLECTIONS = {collection.name: collection for collection in written_collections()}


@pytest.fixture
def site(web, request):
    """A bare box at HOME, over films unless the test names another collection."""
    with closing(Site(COLLECTIONS[getattr(request, "param", "movie-a")], "list")) as site:

        def answer(hit):
            url = urlsplit(hit.url)
            status, page = site.answer(Visit("GET", "", url.path, dict(parse_qsl(url.query))))
            return Reply(page, status)

        web.fallback = answer
        yield answer


def queries(web):
    return [url for url in web.fetched if "q=" in url]


@ensureDeferred
async def test_a_stored_form_is_probed_on_request_and_only_once(web, site, crawl, stored):
    await crawl(HOME)
    assert [(form["domain"], form["probe"]) for form in stored()] == [(None, None)]
    assert not queries(web)

    await crawl(HOME, DEEPCRAWL_PROBE=True)
    (form,) = stored()
    assert (form["domain"], form["probe"]["answered"]) == ("movie", True)
    assert form["domain_score"] > 0.5

    await crawl(HOME, DEEPCRAWL_PROBE=True, DEEPCRAWL_REVISIT_AFTER=0)
    assert len(queries(web)) == form["probe"]["requests"] <= 20


@pytest.mark.parametrize("db", ["sqlite", "postgresql"], indirect=True)
@pytest.mark.parametrize("site", ["recipes-a"], indirect=True)
@ensureDeferred
async def test_a_probe_keeps_the_budget_and_goes_on_in_the_next_run(web, site, crawl, stored):
    await crawl(HOME, DEEPCRAWL_PROBE=True, DEEPCRAWL_MAX_PAGES=6)
    assert len(web.fetched) == 6
    assert not stored()[0]["probe"]["finished"]

    await crawl(HOME, DEEPCRAWL_PROBE=True)
    assert len(queries(web)) == len(set(queries(web))) == 20
    assert (stored()[0]["domain"], stored()[0]["probe"]["finished"]) == (None, True)


@ensureDeferred
async def test_queries_wait_for_the_seeds_and_keep_the_delay(web, site, crawl):
    await crawl(HOME, HOME + "2", DEEPCRAWL_PROBE=True, DEEPCRAWL_MAX_PAGES=5, DOWNLOAD_DELAY=0.05)
    assert web.fetched[:2] == [HOME, HOME + "2"]
    assert len(queries(web)) == 3
    assert all(later.time - earlier.time >= 0.05 for earlier, later in pairwise(web.hits))


@pytest.mark.parametrize(
    "page",
    [
        BOX.format("").replace("<form", "<form method=post"),
        BOX.format("").replace("/search", "/private/search"),
        BOX.format("").replace("/search", "http://b.test/search"),
        BOX.format("").replace("<button>", "<input type=email name=to><button>"),
    ],
    ids=["post", "robots", "elsewhere", "email"],
)
@ensureDeferred
async def test_what_may_not_be_sent_is_not(web, crawl, stored, page):
    web.pages[HOME] = page + BOX.format("").replace("/search", "/open")
    web.pages[HOME + "robots.txt"] = "User-agent: *\nDisallow: /private/"
    await crawl(HOME, DEEPCRAWL_PROBE=True)
    assert {url.partition("?")[0] for url in web.fetched} == {HOME, HOME + "open"}
    assert sorted(form["probe"] is None for form in stored(everything=True)) == [False, True]


@ensureDeferred
async def test_a_moved_action_is_followed_once(web, site, crawl, stored):
    web.pages[HOME] = BOX.format("").replace("/search", "/old")
    web.fallback = lambda hit: (
        redirect(hit.url.replace("/old", "/search")) if "/old" in hit.url else site(hit)
    )
    await crawl(HOME, DEEPCRAWL_PROBE=True)
    assert sum("/old" in url for url in web.fetched) == 1
    assert stored()[0]["domain"] == "movie"
    assert stored()[0]["probe"]["requests"] == len(queries(web))


@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        (Reply("", 500), 1),
        (lambda hit: redirect(hit.url + "&again") if hit.url.count("&") < 6 else "No results", 20),
    ],
    ids=["error", "redirects"],
)
@ensureDeferred
async def test_every_request_counts_toward_the_twenty(web, crawl, stored, reply, requests):
    web.pages |= {HOME: BOX.format(""), HOME + "robots.txt": ""}
    web.fallback = reply
    await crawl(HOME, DEEPCRAWL_PROBE=True)
    probe = stored()[0]["probe"]
    assert len(queries(web)) == probe["requests"] == requests
    assert (probe["finished"], probe["answered"]) == (True, False)


@ensureDeferred
async def test_two_forms_for_one_search_share_a_probe(web, site, crawl, stored):
    web.pages[HOME] = BOX.format("") + BOX.format("").replace(
        "<button>", "<input type=checkbox name=new><button>"
    )
    await crawl(HOME, DEEPCRAWL_PROBE=True)
    assert [form["domain"] for form in stored()] == ["movie", "movie"]
    assert len(queries(web)) == len(set(queries(web)))
