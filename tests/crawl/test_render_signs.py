"""Which pages are worth a browser."""

import pytest

from deepcrawl.crawl.render.signs import PROMISING, SHELL, signs_of
from deepcrawl.crawl.site import Site
from deepcrawl.crawl.visit import Visit
from deepcrawl.forms import Link, read_page
from deepcrawl.store.frontier import Entry
from tests.loopback import LOGIN_FORM, links, search_form

SCRIPT = '<script src="/main.js"></script>'
ARTICLE = "<p>" + "Nothing but words. " * 30 + links(*"abcde")


def signs(html, path="/page", anchor="", known=""):
    url = f"http://a.test{path}"
    site = Site("a.test", pages=3, forms={form.id: 2 for form in read_page(known, url).forms})
    entry = Entry(1, site.name, Link(url, anchor), depth=int(path != "/"))
    page = read_page(html, url)
    return signs_of(Visit(None, site, entry, url, html.encode(), page=page, forms=page.forms))


@pytest.mark.parametrize(
    ("html", "where", "expected"),
    [
        ("<app-root></app-root>", {}, [SHELL]),
        ("<p>Loading…", {}, [SHELL]),
        (f'{ARTICLE}<div id="root"></div>{LOGIN_FORM}', {}, [SHELL]),
        ('<a href="/a"><img src="a.gif"></a>', {}, []),
        (ARTICLE, {}, []),
        (ARTICLE, {"path": "/"}, []),
        (ARTICLE, {"path": "/research/"}, []),
        (ARTICLE, {"path": "/catalog/item/1"}, []),
        (ARTICLE, {"path": "/catalog/index.html"}, [PROMISING]),
        (ARTICLE, {"anchor": "Erweiterte Suche"}, [PROMISING]),
        (f"<title>Find a doctor</title>{ARTICLE}", {}, [PROMISING]),
        (f"{ARTICLE}<site-search></site-search>", {}, [PROMISING]),
        (f'{ARTICLE}<div id="job-search">Loading...</div>', {}, [PROMISING]),
        (f'{ARTICLE}<div id="booking-widget"></div>', {"path": "/"}, [PROMISING]),
        (f'{ARTICLE}<div id="booking-widget"></div>', {}, []),
        (ARTICLE + search_form(), {"path": "/search"}, []),
    ],
)
def test_signs(html, where, expected):
    assert signs(html + SCRIPT, **where) == expected
    assert signs(html, **where) == []


def test_the_box_on_every_page_does_not_hide_a_search_page():
    page, room = ARTICLE + search_form() + SCRIPT, '<div id="search-app"></div>'
    assert signs(page + room, "/search", known=search_form()) == [PROMISING]
    assert signs(page, "/search", known=search_form()) == []
    assert signs(page + room, "/about", known=search_form()) == []
