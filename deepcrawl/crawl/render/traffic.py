"""Answering the requests of one page in the browser, or refusing them."""

from __future__ import annotations

import asyncio
import logging
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from playwright.async_api import Error, Frame, Request, Route
from scrapy.http import Response

from deepcrawl.crawl.download import trouble_of
from deepcrawl.crawl.tasks import MAX_REDIRECTS, REDIRECTS, Trouble, header, location
from deepcrawl.forms.urls import is_http, origin_of, resolve, site_of
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.frontier import Frontier
    from deepcrawl.crawl.render.network import Network
    from deepcrawl.crawl.robots import Rules
    from deepcrawl.crawl.visit import Visit

logger = logging.getLogger(__name__)

MAX_REQUESTS = 150
MAX_BYTES = 40 * 1024 * 1024
MAX_FRAMES = 3
_AT_ONCE = 4
_LONGEST_FRAME_DELAY = 10.0

# The sandbox rules out forms, pop-ups, dialogs and downloads.
# Leaving ws: out of connect-src stops WebSockets.
_POLICY = (
    "sandbox allow-scripts allow-same-origin; form-action 'none'; connect-src http: https: data: "
    "blob:; worker-src 'none'; object-src 'none'; img-src 'none'; media-src 'none'; font-src 'none'"
)
_WANTED = frozenset({"document", "script", "xhr", "fetch"})
_COUNTERS = frozenset(
    {"google-analytics.com", "googletagmanager.com", "googlesyndication.com", "doubleclick.net"}
)
_NOT_SENT = re.compile(r"host|user-agent|accept-encoding|connection|range|(?:sec|if|proxy)-.*")
_NOT_PASSED_ON = re.compile(
    r"content-(?:enc|len|disp|sec).*|transfer-encoding|link|refresh|alt-svc"
)
_SHARED_WITH = "access-control-allow-origin"


class RefusedError(Exception):
    """The request is not to be sent, now or later."""


class UnavailableError(Exception):
    """The request may work another time, so the page may be missing something."""


class Traffic:
    def __init__(self, visit: Visit, network: Network, frontier: Frontier) -> None:
        self.pending = 0
        self.waited = 0.0  # for the site's delay
        self.whole = True
        self.destination: str | None = None  # where a script tried to send the browser
        self.frames: dict[Frame, tuple[str, str]] = {}  # the address asked for, and that reached
        self._visit, self._network, self._frontier = visit, network, frontier
        self._origin = origin_of(visit.url)
        self._begun = False
        self._requests = self._bytes = self._frames = 0
        self._last_page = time.time()
        self._slots, self._turn = asyncio.Semaphore(_AT_ONCE), asyncio.Lock()
        self._answering: set[asyncio.Task[None]] = set()

    def take(self, route: Route) -> None:
        self.pending += 1
        task = asyncio.create_task(self._answer(route))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def close(self) -> None:
        self._requests = MAX_REQUESTS
        for task in self._answering:
            task.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)

    async def _answer(self, route: Route) -> None:
        with suppress(Error):  # the page has gone
            try:
                response = await self._response_to(route.request)
                headers = _headers_for_browser(response)
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            except Exception as error:
                logger.debug("Not loaded for %s: %r", self._visit.url, error)
                await route.abort("aborted")
        self.pending -= 1

    async def _response_to(self, request: Request) -> Response:
        url, kind, visit = resolve(request.url) or "", request.resource_type, self._visit
        if request.method != "GET" or not is_http(url) or _is_prefetch(request):
            raise RefusedError("not a plain GET")
        if kind == "document" and request.frame.parent_frame is None:
            if not self._begun:
                self._begun = True
                headers = {"Content-Type": visit.content_type or "text/html"}
                return Response(url, headers=headers, body=visit.body)
            self.destination = self.destination or url
            return Response(url, 204)  # the browser stays, and the frontier gets a link
        if kind == "stylesheet":  # applications wait for theirs, but no form depends on one
            return Response(url, headers={"Content-Type": "text/css", _SHARED_WITH: "*"})
        if kind not in _WANTED or site_of(url) in _COUNTERS:
            raise RefusedError("not needed")
        self._requests += 1
        self._frames += kind == "document" and site_of(url) == visit.site.name
        if self._requests > MAX_REQUESTS or (kind == "document" and self._frames > MAX_FRAMES):
            raise RefusedError("too many requests")
        try:
            response = self._network.recall(self._origin, url) or await self._follow(request, url)
        except UnavailableError:
            # Somebody else's counter or advert is often down, and no form goes with it.
            self.whole &= kind != "script" and site_of(url) != visit.site.name
            raise
        if kind in ("script", "document") and response.status == 200:
            self._network.keep(self._origin, url, response)
        if kind == "document":
            self.frames[request.frame] = url, response.url
        return response

    async def _follow(self, request: Request, url: str) -> Response:
        """Redirects are followed here: the browser would follow them without asking."""
        headers = {k: v for k, v in request.headers.items() if not _NOT_SENT.fullmatch(k)}
        kind, origin = request.resource_type, origin_of(url)
        for _ in range(MAX_REDIRECTS):
            if moved := origin_of(url) != origin:
                headers = {"accept": headers.get("accept", "*/*")}
            if kind == "document":
                response = await self._get_frame(url, headers)
            else:
                await self._check_rules(url)
                response = await self._get(url, headers)
            if response.status not in REDIRECTS:
                if moved and kind in ("xhr", "fetch") and not header(response, _SHARED_WITH):
                    raise RefusedError("a redirect to what the page may not read")
                return response
            if not (url := location(response) or ""):
                break
        raise RefusedError("a redirect that cannot be followed")

    async def _get_frame(self, url: str, headers: dict[str, str]) -> Response:
        """A frame is a page: it waits the site's delay and is paid for. Else it stays a link."""
        frontier, site = self._frontier, self._visit.site
        if site_of(url) != site.name:
            raise RefusedError("another site's frame")
        delay = max(frontier.plan.delay, site.crawl_delay, (await self._check_rules(url)).delay)
        if delay > _LONGEST_FRAME_DELAY:
            raise UnavailableError("the delay is too long to wait")
        async with self._turn:
            wait = max(0.0, self._last_page + delay - time.time())
            self.waited += wait
            await asyncio.sleep(wait)
            if not frontier.budget.allows(Queue.LINK):
                raise UnavailableError("the budget is spent")
            frontier.budget.spend(Queue.LINK, False, frontier.ledger.batch.counts)
            try:
                return await self._get(url, headers)
            finally:
                self._last_page = time.time()

    async def _check_rules(self, url: str) -> Rules:
        rules = await self._network.rules_for(url)
        if objection := rules.objection(url):
            raise (UnavailableError if rules.problem else RefusedError)(objection)
        return rules

    async def _get(self, url: str, headers: dict[str, str]) -> Response:
        async with self._slots:
            if self._bytes > MAX_BYTES:
                raise RefusedError("too much has been loaded")
            if self._network.pause_of(url):
                raise UnavailableError("the site asked for a pause")
            own = origin_of(url) == self._origin
            try:
                response = await self._network.get(self._visit.site, url, headers, own)
            except Exception as error:
                raise UnavailableError(trouble_of(error).problem) from error
        self._bytes += len(response.body)
        if trouble := Trouble.of(response):
            raise UnavailableError(trouble.problem)
        return response


def _is_prefetch(request: Request) -> bool:
    return any(
        "prefetch" in name or (name.endswith("purpose") and "prefetch" in value)
        for name, value in request.headers.items()
    )


def _headers_for_browser(response: Response) -> dict[str, str]:
    # Playwright would share an answer with any origin unless it says otherwise.
    headers = {_SHARED_WITH: "nobody"}
    for key, values in response.headers.items():
        name = key.decode("latin-1").lower()
        if not _NOT_PASSED_ON.fullmatch(name):
            headers[name] = (
                (b"\n" if name == "set-cookie" else b", ").join(values).decode("latin-1")
            )
    return headers | {"content-security-policy": _POLICY}
