"""PostgreSQL refuses NUL and long index keys, and both databases refuse half a character."""

import random

from pytest_twisted import ensureDeferred

from deepcrawl.jobs.status import status
from deepcrawl.store import Store, browse
from tests.loopback import Reply, links, redirect, search_form
from tests.postgres import on_both_databases

pytestmark = on_both_databases

HOME = "http://a.test/"
ODD = "a\0b &#0; &#xD800; %00 %s :name \\u0000 \\ ' 图书 \U0001f4da \uffff"
LONG = random.Random(0).randbytes(1000).hex()  # PostgreSQL would compress a repeated letter


@ensureDeferred
async def test_what_sites_send_is_stored(crawl, web, stored, db):
    declared = (
        '<script type="application/ld+json">{"@type": "WebSite", "name": "\\u0000\\ud800", '
        '"potentialAction": {"@type": "SearchAction", "query-input": "required name=q", '
        '"target": "http://a.test/s\\u0000\\ud800?q={q}"}}</script>'
    )
    page = (
        f'<title>{ODD}</title>{declared}<form action="/{ODD}"><label>{ODD}<input name="{ODD}" '
        f'value="{ODD}"></label><select name=s><option>{ODD}</select><button>Search</button></form>'
        f'<p>{ODD} <a href="/{ODD}" title="{ODD}">{ODD}<img alt="{ODD}"></a> {ODD}</p>'
    )
    web.pages = {
        HOME: Reply(
            page + links("/moved", "/seven", "/wide", "/etag", "http://b.test/"),
            headers={"Content-Type": "text/html; charset=utf-8"},
        ),
        HOME + "robots.txt": "User-agent: *\nDisallow: /\0x\nSitemap: http://a.test/\0.xml",
        HOME + "moved": redirect("/to\0\xff"),
        HOME + "etag": Reply(search_form("e"), headers={"ETag": "\0\xff"}),
        HOME + "seven": Reply(
            "<a href=/x>+2AA- +AAA-</a>" + search_form("+2AA-"),
            headers={"Content-Type": "text/html; charset=utf-7"},
        ),
        HOME + "wide": Reply(b"\xff\xfe" + page.encode("utf-16-le") + b"\x00\xd8"),
        "http://b.test/": search_form(),
    }
    crawler = await crawl(HOME)
    assert crawler.spider.failure is None
    assert status(db)["runs"][0]["outcome"] == "finished"
    forms = stored(everything=True)
    assert {HOME, HOME + "seven", "http://b.test/"} <= {form["page_url"] for form in forms}
    assert any("图书 \U0001f4da" in field["name"] for form in forms for field in form["fields"])
    with Store.open(db) as store, store.read() as connection:
        assert browse.find(connection, browse.Search("图书\0", "all"), after="", limit=5)


@ensureDeferred
async def test_very_long_host_names_do_not_stop_a_crawl(crawl, web, stored):
    first, second = f"http://{LONG}.test/", f"http://{LONG[::-1]}.test/"
    web.pages = {HOME: search_form() + links(first, "/moved"), HOME + "moved": redirect(second)}
    web.pages |= dict.fromkeys([first, second], search_form())
    crawler = await crawl(HOME)
    assert crawler.spider.failure is None
    assert [form["page_url"] for form in stored()] == [HOME]
