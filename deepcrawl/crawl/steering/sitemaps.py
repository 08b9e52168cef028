"""Sitemaps, which pay where a site's links do not lead to its forms."""

from __future__ import annotations

import heapq
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from deepcrawl.crawl.visit import SITEMAP
from deepcrawl.forms import Link
from deepcrawl.forms.links import may_be_a_page
from deepcrawl.forms.urls import normalize_url, site_of
from deepcrawl.store.frontier import Entry, page_id

if TYPE_CHECKING:
    from deepcrawl.crawl.visit import Visit

_SITEMAPS_A_SITE = 4
_GUESS_AFTER = 20  # barren requests
_LARGEST = 10 * 1024 * 1024
_SCORED = 2000  # of a sitemap's addresses, the shortest: forms are seldom deep
_LOCATION = re.compile(r"<(?:sm:)?loc>\s*(?:<!\[CDATA\[)?([^<\s\]]{1,2000})")


def sitemaps_to_try(visit: Visit) -> list[Entry]:
    """Those that robots.txt names; or the usual address, once the links have long been barren."""
    site = visit.site
    if "sitemaps" in site.memory or not visit.page or visit.nofollow or visit.page.nofollow:
        return []
    named = [url for rules in site.robots.values() for url in rules.sitemaps]
    if not named and site.barren >= _GUESS_AFTER:
        named = ["/sitemap.xml"]
    return _sitemap_entries(visit, named) if named else []


def read_sitemap(visit: Visit) -> list[Entry]:
    addresses = _LOCATION.findall(text := _text(visit.body))
    shortest = [url.replace("&amp;", "&") for url in heapq.nsmallest(_SCORED, addresses, key=len)]
    if "sitemapindex" in text[:2000]:
        return _sitemap_entries(visit, sorted(shortest, key=lambda url: "page" not in url))
    return list(_entries(visit, shortest, ""))


def _text(body: bytes) -> str:
    if body.startswith(b"\x1f\x8b"):
        packed, body = body, b""
        with suppress(zlib.error):
            body = zlib.decompressobj(wbits=31).decompress(packed, _LARGEST)
    return body.decode(errors="replace")


def _sitemap_entries(visit: Visit, addresses: Iterable[str]) -> list[Entry]:
    memory = visit.site.memory
    taken = memory.get("sitemaps", 0)
    entries = list(islice(_entries(visit, addresses, SITEMAP), min(2, _SITEMAPS_A_SITE - taken)))
    memory["sitemaps"] = taken + len(entries)
    return entries


def _entries(visit: Visit, addresses: Iterable[str], place: str) -> Iterable[Entry]:
    site, parent = visit.site, visit.entry
    for url in dict.fromkeys(normalize_url(address, visit.url) for address in addresses):
        if not url or site_of(url) != site.name or not (place or may_be_a_page(url)):
            continue
        if site.is_new(key := page_id(url)):
            link = Link(url, place=place)
            yield Entry(key, site.name, link, depth=parent.depth + 1, parent=parent.id)
