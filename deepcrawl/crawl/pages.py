"""Fetching a page of the frontier, and what each kind of answer means for it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy.http import Response

from deepcrawl.crawl.tasks import MAX_REDIRECTS, Task, header, status_line
from deepcrawl.crawl.visit import OPENSEARCH, SITEMAP, Visit
from deepcrawl.forms.urls import normalize_url, site_of
from deepcrawl.store.frontier import Entry, page_id
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.ledger import Ledger
    from deepcrawl.crawl.site import Site

_NOFOLLOW = re.compile(rb"(?:deepcrawl\s*:)?[^:]*\b(?:nofollow|none)\b", re.I)


class PageTask(Task):
    """The pages on a chain of redirects are settled together, when it ends."""

    def __init__(self, site: Site, entry: Entry, priority: float, ledger: Ledger) -> None:
        super().__init__(site, entry.link.url)
        self.entry = entry
        self.entries: list[Entry] = [entry]
        self.queue = entry.queue
        self.revisit = entry.fetched_at is not None
        self.priority = priority
        self.html_only = entry.link.place not in (OPENSEARCH, SITEMAP)
        self._ledger = ledger

    def headers(self) -> dict[str, str]:
        known = {"If-None-Match": self.entry.etag, "If-Modified-Since": self.entry.last_modified}
        return {name: value for name, value in known.items() if value}

    def redirected(self, url: str | None) -> bool:
        address = url and normalize_url(url)
        if not url or not address:
            self._ledger.settle(self, "a redirect that cannot be followed", keep_forms=True)
        elif self.redirects + self.entry.redirects > MAX_REDIRECTS:
            self.failed("too many redirects")
        elif site_of(address) != self.site.name:
            self._ledger.add_redirect(self.site, self._next_entry(address, self.redirects))
            self._ledger.settle(self)
        elif self.site.met.get(page_id(address)):
            self._ledger.settle(self)
        else:
            self._move_to(address)
            self.url = url  # with its session id, which the site may insist on
            self.paid = self.queue == Queue.SEED
            return True
        return False

    def answered(self, response: Response) -> Visit | None:
        entry, status = self.entry, response.status
        if status == 304 and self.headers():
            self._ledger.unchanged(self)
        elif status in (404, 410):
            self._ledger.settle(self, status_line(response))
        elif not 200 <= status < 300:
            if entry.depth == 0:  # a seed is asked for again in the next run
                self.failed(status_line(response))
            else:
                self._ledger.settle(self, status_line(response), keep_forms=True)
        elif "not html" in response.flags or not response.body:
            # An empty answer is more often an outage than a page without its forms.
            self._ledger.settle(self, "not an HTML page", keep_forms=True)
        else:
            entry.etag = header(response, "ETag")
            entry.last_modified = header(response, "Last-Modified")
            return Visit(
                self,
                self.site,
                entry,
                normalize_url(response.url) or entry.link.url,
                response.body,
                header(response, "Content-Type"),
                nofollow=any(map(_NOFOLLOW.match, response.headers.getlist("X-Robots-Tag"))),
            )
        return None

    def failed(self, problem: str) -> None:
        self._ledger.postpone(self, problem, attempted=True)

    def refused(self, problem: str) -> None:
        self._ledger.postpone(self, problem, attempted=False)

    def _move_to(self, address: str) -> None:
        key = page_id(address)
        entry = next((entry for entry in self.entries if entry.id == key), None)
        if entry is None:
            entry = self.site.take(key) or self._next_entry(address, 0)
            entry.depth = min(entry.depth, self.entry.depth)
            self.entries.append(entry)
        self.entry = entry

    def _next_entry(self, address: str, redirects: int) -> Entry:
        """A redirect's target inherits the link that led to it."""
        entry = self.entry
        return Entry(
            page_id(address),
            site_of(address),
            replace(entry.link, url=address),
            Queue.LINK,
            entry.score,
            entry.depth,
            entry.parent,
            entry.promise,
            entry.redirects + redirects,
        )
