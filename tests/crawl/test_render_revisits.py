"""Crawls with and without rendering, one after the other on one store."""

from pytest_twisted import ensureDeferred

from deepcrawl.store import Store, runs
from tests.crawl.rendering import boxes, needs_chromium, script, show_form
from tests.loopback import LOGIN_FORM, Reply, links, search_form
from tests.postgres import on_both_databases

HOME = "http://a.test/"
APP = '<div id="root"></div><script src="/app.js"></script>'
NEWSLETTER = '<form method="post"><input name="email"><button>Subscribe</button></form>'
PROSE = "<p>" + "Nothing but words. " * 30


def with_etag(page):
    return lambda hit: (
        Reply("", 304) if hit.headers["If-None-Match"] else Reply(page, headers={"ETag": '"1"'})
    )


@ensureDeferred
async def test_the_summary_counts_each_site_that_needs_rendering_once_a_run(crawl, web, db):
    pages = [f"http://deep.test/{n}" for n in range(6)]
    needing = {
        "http://bare.test/": APP + links("/more"),
        "http://login.test/": APP + LOGIN_FORM,
        "http://newsletter.test/": APP + NEWSLETTER,
        "http://deep.test/": PROSE + links(pages[0]),
    }
    not_needing = {
        "http://search.test/": APP + search_form(),
        "http://prose.test/": PROSE + "<script>count()</script>",
        "http://empty.test/": "<p>Coming soon",
        "http://data.test/": '<script type="application/ld+json">{}</script>',
    }
    web.pages = needing | not_needing | {"http://bare.test/more": APP, pages[-1]: APP}
    web.pages |= {url: PROSE + links(pages[n + 1]) for n, url in enumerate(pages[:-1])}
    for _ in range(2):
        crawler = await crawl(*needing, *not_needing, DEEPCRAWL_REVISIT_AFTER=0)
        with Store.open(db) as store, store.read() as connection:
            assert runs.get(connection, crawler.spider.frontier.run_id).scripted_sites == 4


@needs_chromium
@on_both_databases
@ensureDeferred
async def test_a_shell_is_rendered_though_it_is_fresh_and_unchanged(crawl, web, stored):
    web.pages = {HOME: with_etag(APP), f"{HOME}app.js": script(show_form())}
    await crawl(HOME)
    assert stored() == []
    await crawl(HOME, DEEPCRAWL_RENDER=True)
    assert boxes(stored()) == {"q": True}
    await crawl(HOME)
    assert web.fetched.count(HOME) == 2


@needs_chromium
@ensureDeferred
async def test_only_a_whole_rendering_shows_that_a_rendered_form_is_gone(crawl, web, stored):
    async def revisit(app, render=True):
        web.pages[f"{HOME}app.js"] = app
        await crawl(HOME, DEEPCRAWL_RENDER=render, DEEPCRAWL_REVISIT_AFTER=0)
        return set(boxes(stored()))

    web.pages = {HOME: with_etag(APP + links("/static")), f"{HOME}static": with_etag(PROSE)}
    assert await revisit(script(show_form("old"))) == {"old"}
    assert await revisit(Reply("", 500)) == {"old"}
    assert [hit.headers["If-None-Match"] for hit in web.hits if "static" in hit.url] == [
        None,
        '"1"',
    ]
    assert await revisit(script(""), render=False) == {"old"}
    assert await revisit(script(show_form("new"))) == {"new"}
    web.pages[HOME] = PROSE  # with no script, there is nothing left to build it
    assert await revisit(script(""), render=False) == set()
