"""The requests of a site's turns, and the manners that all of them keep."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from typing import TYPE_CHECKING
from urllib.parse import quote_from_bytes

from scrapy.http import Response

from deepcrawl.forms.urls import is_http, resolve, site_of
from deepcrawl.store.leases import LONG_WAIT
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.store.frontier import Entry

MAX_REDIRECTS = 10
MAX_URL_LENGTH = 2083
REDIRECTS = frozenset({301, 302, 303, 307, 308})
_THROTTLES = frozenset({429, 503})
_LONGEST_PAUSE = 7 * 86400
_ASCII = bytes(range(128))


@dataclass(frozen=True, slots=True)
class Trouble:
    """Why a request brought nothing, and what follows from that."""

    problem: str
    tries: int = 1  # how many the request gets in all
    strikes: int = 0  # against the site
    throttled: bool = False
    retry_after: float | None = None

    @classmethod
    def of(cls, response: Response) -> Trouble | None:
        if response.status in _THROTTLES:
            return cls(status_line(response), 3, 2, True, _retry_after(response))
        if response.status >= 500 or response.status == 408:
            return cls(status_line(response), 2, 1)
        return None

    def pause(self, strikes: int) -> float:
        """How long the whole site is to be left alone."""
        if self.retry_after is not None:
            return self.retry_after
        return 2.0 ** (strikes // 2) if self.throttled else 0.0

    def allows_retry(self, task: Task) -> bool:
        told_when = self.retry_after is not None and task.waited < LONG_WAIT
        return task.tries < self.tries * (2 if told_when else 1)


def header(response: Response, name: str) -> str | None:
    """A header's value, if it is printable and short enough to store and to send back."""
    value = (response.headers.get(name) or b"").decode("latin-1").strip()
    return value if 0 < len(value) <= 500 and value.isascii() and value.isprintable() else None


def location(response: Response) -> str | None:
    """Where a redirect leads, unless that cannot be fetched."""
    # Browsers send the bytes back as they came, whatever their encoding.
    written = quote_from_bytes(response.headers.get("Location") or b"", safe=_ASCII)
    url = resolve(written, response.url) if written else None
    return url.partition("#")[0] if url and is_http(url) and len(url) <= MAX_URL_LENGTH else None


def status_line(response: Response) -> str:
    return f"HTTP {response.status} {responses.get(response.status, '')}".strip()


def _retry_after(response: Response) -> float | None:
    value = header(response, "Retry-After") or ""
    try:
        seconds = float(value)
    except ValueError:
        if (until := _http_date(value)) is None:
            return None
        # By the site's own clock, which may be wrong.
        seconds = until - (_http_date(header(response, "Date") or "") or time.time())
    return min(seconds, _LONGEST_PAUSE) if seconds > 0 else None


def _http_date(text: str) -> float | None:
    try:
        return mktime_tz(parts) if (parts := parsedate_tz(text)) else None
    except (ValueError, OverflowError):
        return None


class Task:
    """One address to fetch, through its redirects and retries, each in a turn of its own."""

    queue: int = Queue.LINK  # whose share of the budget pays
    revisit = False
    priority = 900.0
    html_only = False
    entries: Sequence[Entry] = ()

    def __init__(self, site: Site, url: str) -> None:
        self.site = site
        self.url = url
        self.paid = False  # whether the budget has been charged for the next request
        self.redirects = 0
        self.tries = 0
        self.waited = 0.0

    def headers(self) -> dict[str, str]:
        return {}

    def redirected(self, url: str | None) -> bool:
        """Move on to ``url`` and return True, or else end."""
        if url is None or self.redirects > MAX_REDIRECTS or site_of(url) != self.site.name:
            self.failed("a redirect that cannot be followed")
            return False
        self.url = url
        return True

    def answered(self, response: Response) -> Visit | None:
        """End with this response. A visit is for the item pipelines."""
        raise NotImplementedError

    def failed(self, problem: str) -> None:
        """End without an answer."""
        raise NotImplementedError

    def refused(self, problem: str) -> None:
        """End without having been sent."""
        self.failed(problem)
