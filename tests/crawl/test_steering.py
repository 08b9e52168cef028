import gzip
import re

import pytest
from pytest_twisted import ensureDeferred

from benchmarks.generated_web import DIRECTORY, GeneratedWeb
from deepcrawl.api import add_domain
from deepcrawl.jobs.demo.server import Visit
from tests.loopback import Reply, links, search_form

SITE = "http://shop.test/"


def anchors(pairs):
    return "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in pairs)


def number_in(hit):
    return int((re.findall(r"\d+", hit.url) or [0])[0])


def lookalike(number):
    shelf = "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number))
    return search_form().replace("/search", f"/{shelf}/search")


@pytest.mark.parametrize(("strategy", "found"), [("learned", 1), ("breadth-first", 0)])
@ensureDeferred
async def test_a_form_two_steps_away_is_found_first(web, crawl, stored, strategy, found):
    stories = [(f"/story-of-the-day-{n}", f"The story of day {n}") for n in range(30)]
    web.pages[SITE] = anchors([*stories, ("/r", "Resources")])
    web.pages[f"{SITE}r"] = anchors([("/t", "Terms"), ("/c", "Search the catalogue")])
    web.pages[f"{SITE}c"] = search_form()
    await crawl(SITE, DEEPCRAWL_MAX_PAGES=3, DEEPCRAWL_STRATEGY=strategy)
    assert len(stored()) == found


TRAPS = {
    "calendar": lambda n: links(f"/day/{2 * n + 1}", f"/day/{2 * n + 2}"),
    "calendar with forms": lambda n: lookalike(n) + links(f"/day/{n + 1}"),
    "subdomains with forms": lambda n: search_form() + links(f"http://h{n + 1}.shop.test/"),
}


@pytest.mark.parametrize(
    ("trap", "strategy"), [*((trap, "learned") for trap in TRAPS), ("calendar", "breadth-first")]
)
@ensureDeferred
async def test_a_trap_is_left_and_stays_left(web, crawl, trap, strategy):
    web.fallback = lambda hit: TRAPS[trap](number_in(hit))
    for _ in range(2):
        await crawl(SITE, DEEPCRAWL_STRATEGY=strategy, DEEPCRAWL_MAX_PAGES=300)
    assert 50 <= len(web.hits) <= 110


@ensureDeferred
async def test_a_site_that_keeps_paying_is_crawled_whole(web, crawl, stored):
    for n in range(1, 200):
        web.pages[f"{SITE}{n}"] = links(f"/{n + 1}") + (lookalike(n) if n % 15 == 0 else "")
    web.pages[SITE] = links("/1")
    await crawl(SITE)
    assert len(stored()) == 13


@ensureDeferred
async def test_an_index_of_lookalike_forms_is_crawled_whole(web, crawl, stored):
    web.pages |= {f"{SITE}{n}": lookalike(n) for n in range(100)}
    web.pages[SITE] = links(*web.pages)
    await crawl(SITE)
    assert len(stored()) == 100


@ensureDeferred
async def test_a_left_site_that_changed_gets_another_chance(web, crawl, stored):
    web.fallback = lambda hit: TRAPS["calendar"](number_in(hit))
    await crawl(SITE)
    web.pages[SITE] = anchors([("/new", "Advanced search")])
    web.pages[f"{SITE}new"] = search_form()
    await crawl(SITE, DEEPCRAWL_REVISIT_AFTER=0, DEEPCRAWL_MAX_PAGES=120)
    assert len(stored()) == 1


@ensureDeferred
async def test_a_sitemap_leads_to_an_unlinked_form(web, crawl, stored):
    listed = [f"{SITE}post/{n}" for n in range(500)] + [f"{SITE}search?a=1&amp;b=2"]
    listed += ["http://other.test/search", f"{SITE}search.pdf"]
    urlset = "".join(f"<url><loc>{url}</loc></url>" for url in listed)
    web.pages |= {
        SITE: "<p>Welcome",
        f"{SITE}robots.txt": f"Sitemap: {SITE}all.xml",
        f"{SITE}all.xml": f"<sitemapindex><sitemap><loc>{SITE}a.gz</loc></sitemap></sitemapindex>",
        f"{SITE}a.gz": Reply(
            gzip.compress(f"<urlset>{urlset}</urlset>".encode()),
            headers={"Content-Type": "application/gzip"},
        ),
        f"{SITE}search?a=1&b=2": search_form(),
    }
    await crawl(SITE, DEEPCRAWL_MAX_PAGES=4)
    assert len(stored()) == 1


@ensureDeferred
async def test_a_word_learned_in_one_run_steers_the_next(web, crawl):
    words = ["bako", "dimu", "gopa", "kive", "mudo", "pazi", "tebu", "zoltu"]
    sites = [f"http://site{n}.test/" for n in range(7)]
    for site in sites:
        web.pages[site] = anchors((f"/{word}", word) for word in words)
        web.pages |= {site + word: search_form() if word == "zoltu" else "<p>" for word in words}
    await crawl(*sites[:-1])
    await crawl(sites[-1], DEEPCRAWL_MAX_PAGES=2)
    assert web.fetched[-2:] == [sites[-1], f"{sites[-1]}zoltu"]


@ensureDeferred
async def test_an_off_topic_site_gets_few_pages(web, crawl):
    about = {"inn": "Hotel rooms, suites and resorts", "soup": "Recipes for soup and baking"}
    web.pages[SITE] = anchors((f"http://{name}.test/", text) for name, text in about.items())
    for name, text in about.items():
        web.pages[f"http://{name}.test/"] = f"<title>{text}</title>{links(*map(str, range(30)))}"
    await crawl(SITE, domain="hotel")
    assert sum("inn.test" in url for url in web.fetched) > 30
    assert sum("soup.test" in url for url in web.fetched) <= 7


@ensureDeferred
async def test_a_directory_is_followed_toward_the_topic(web, crawl, tmp_path):
    generated = GeneratedWeb()

    def answer(hit):
        host, _, path = hit.url.removeprefix("http://").partition("/")
        status, text = generated.answer(Visit("GET", host, f"/{path}", {}))
        return Reply(text, status)

    web.fallback = answer
    found = {}
    for strategy in "learned", "best-first":
        web.hits.clear()
        options = {"DEEPCRAWL_STRATEGY": strategy, "DEEPCRAWL_DB": f"{tmp_path}/{strategy}.db"}
        await crawl(DIRECTORY, domain="book", DEEPCRAWL_MAX_PAGES=160, **options)
        found[strategy] = sum(
            f"http://{host}{path}" in web.fetched
            for (host, path), subject in generated.forms.items()
            if subject == "book"
        )
    assert found["learned"] >= max(6, 1.4 * found["best-first"])


@ensureDeferred
async def test_a_domain_of_the_users_own_steers(web, crawl, db):
    add_domain(db, "recipe", "recipes for cooking and baking")
    about = {"a": "Used cars and vans", "b": "Court rulings", "c": "Soup and cake recipes"}
    web.pages[SITE] = anchors((f"http://{name}.test/", text) for name, text in about.items())
    await crawl(SITE, domain="recipe", DEEPCRAWL_MAX_PAGES=2)
    assert web.fetched == [SITE, "http://c.test/"]
