import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.forms import Link, read_page
from deepcrawl.forms.urls import normalize_url, site_of
from tests.forms.reading import URL

PIECES = [
    "a",
    "b.",
    ".",
    "..",
    "../",
    "./",
    "/",
    "//",
    "?",
    "#",
    "\\",
    " ",
    ":",
    "http://",
    "%2e",
    "é",
]
hrefs = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
bases = st.sampled_from(["http://a/", "http://a/a/b.", "http://a/a/a/?/x", "https://b.:8/a//a"])


@settings(max_examples=200)
@given(st.lists(st.tuples(bases, st.lists(hrefs, max_size=6)), max_size=5))
def test_skipping_what_was_seen_loses_no_link(pages):
    seen, found, expected = set(), [], set()
    for base, written in pages:
        html = "".join(f'<a href="{href}">x</a>' for href in written)
        found += (link.url for link in read_page(html, base).links(seen))
        expected |= {normalize_url(href, base) for href in written if href[0] != "#"}
    assert sorted(found) == sorted(expected - {None})


def test_no_host_is_longer_than_dns_allows():
    assert normalize_url(f"http://{'a' * 300}.test/") is None
    assert normalize_url(f"http://a.test/{'a' * 300}")


def test_links_carry_their_words_and_place():
    html = """<meta http-equiv=refresh content="0; url=/new"><iframe src=/in name=Inner></iframe>
    <ul class=main-menu><li>Our <a href="find?utm_source=x#top">catalogue</a> online</ul>
    <a href=find><img alt=Books></a><a href=a.pdf>PDF</a><a href="mailto:a@example.test">Mail</a>"""
    assert read_page(html, URL).links() == [
        Link("http://example.test/new", place="refresh"),
        Link("http://example.test/in", "Inner", place="frame"),
        Link("http://example.test/dir/find", "catalogue Books", "Our online", "main"),
    ]


@pytest.mark.parametrize(
    ("rules", "nofollow"),
    [("noindex, NOFOLLOW", True), ("none", True), ("max-image-preview: none", False)],
)
def test_robots_meta(rules, nofollow):
    assert read_page(f"<meta name=robots content='{rules}'>", URL).nofollow is nofollow


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("http://www.shop.example.co.uk:8080/", "example.co.uk"),
        ("http://a.books.test/", "books.test"),
        ("http://127.0.0.1:80/", "127.0.0.1"),
    ],
)
def test_sites(url, site):
    assert site_of(url) == site


def test_a_page_gives_few_links_to_one_host_of_another_site():
    hosts = ["example.test", "data.example.test", "other.test", "more.other.test"]
    html = "".join(f"<a href=http://{host}/{n}>x</a>" for host in hosts for n in range(80))
    found = [link.url.split("/")[2] for link in read_page(html, "http://example.test/").links()]
    assert [found.count(host) for host in hosts] == [80, 80, 50, 50]
