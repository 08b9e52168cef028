import csv
import json

from pytest_twisted import ensureDeferred

from tests.loopback import LOGIN_FORM, Reply, links, redirect, search_form

HOME = "http://a.test/"


@ensureDeferred
async def test_each_form_is_stored_once_and_never_sent(crawl, web, stored):
    web.pages = {
        HOME: search_form() + LOGIN_FORM + links("/about", "/advanced"),
        HOME + "about": search_form() + LOGIN_FORM,
        HOME + "advanced": search_form() + search_form("title"),
    }
    stats = (await crawl(HOME)).stats.get_stats()
    assert sorted(web.fetched) == sorted(web.pages)
    assert {(hit.method, hit.headers["User-Agent"][:10]) for hit in web.hits} == {
        ("GET", "deepcrawl/")
    }
    assert sorted(form["request"]["url"] for form in stored()) == [
        HOME + "search?q={searchTerms}",
        HOME + "search?title={searchTerms}",
    ]
    assert len(stored(everything=True)) == 3
    counted = {"extract/forms": 6, "dedup/new": 3, "dedup/repeated": 3, "sscte/searchable": 2}
    assert counted.items() <= stats.items()
    assert stats.get("gfc/rejected", 0) + stats["gfc/passed"] == stats["store/forms"] == 3
    assert sum(count for name, count in stats.items() if name.startswith("dsfc/")) == 2
    assert stats["finish_reason"] == "finished"


@ensureDeferred
async def test_feeds_get_each_new_form_as_export_gives_it(crawl, web, stored, tmp_path):
    web.pages = {HOME: search_form() + links("/b"), HOME + "b": search_form() + LOGIN_FORM}
    feed = tmp_path / "forms.jsonl"
    await crawl(HOME, FEEDS={str(feed): {"format": "jsonlines"}})
    fed = {form["id"]: form["request"] for form in map(json.loads, feed.read_text().splitlines())}
    assert len(feed.read_text().splitlines()) == 2
    assert fed == {form["id"]: form["request"] for form in stored(everything=True)}


@ensureDeferred
async def test_a_declared_opensearch_description_is_fetched(crawl, web, stored):
    description = (
        "<OpenSearchDescription><ShortName>Books</ShortName>"
        '<Url type="text/html" template="http://a.test/find?t={searchTerms}"/>'
        "</OpenSearchDescription>"
    )
    web.pages = {
        HOME: '<link rel="search" type="application/opensearchdescription+xml" href="/os.xml">',
        HOME + "os.xml": Reply(description, headers={"Content-Type": "application/xml"}),
    }
    await crawl(HOME)
    assert [form["request"]["url"] for form in stored()] == [HOME + "find?t={searchTerms}"]


@ensureDeferred
async def test_a_csv_feed_holds_no_formula(crawl, web, tmp_path):
    web.pages = {HOME: "<title>=1+1</title>" + search_form()}
    feed = tmp_path / "forms.csv"
    await crawl(HOME, FEEDS={str(feed): {"format": "csv"}})
    [row] = csv.DictReader(feed.read_text().splitlines())
    assert (row["page_title"], row["searchable"]) == ("'=1+1", "true")


@ensureDeferred
async def test_a_redirect_s_bytes_are_sent_back_as_they_came(web, crawl):
    web.pages = {"http://a.test/": redirect("/caf\xe9"), "http://a.test/caf%E9": "here"}
    await crawl("http://a.test/")
    assert "http://a.test/caf%E9" in web.fetched
