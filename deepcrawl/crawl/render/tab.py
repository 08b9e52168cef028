"""One page in the browser: waiting until it has settled, and reading what it shows."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from typing import TYPE_CHECKING

from playwright.async_api import BrowserContext, Error, Frame
from playwright.async_api import Page as BrowserPage
from w3lib.encoding import resolve_encoding

from deepcrawl.crawl.download import describe
from deepcrawl.crawl.render.signs import announces_search
from deepcrawl.forms import Page, limits, read_page
from deepcrawl.forms.urls import is_http, normalize_url

if TYPE_CHECKING:
    from deepcrawl.crawl.render.traffic import Traffic

_SCRIPT = files(__package__).joinpath("page.js").read_text()
TO_OPEN_OR_CLOSE = 20.0  # seconds, which a page's own time limit does not include
_POLL = 0.1
_QUIET = 0.25  # seconds without a change, after which a page with nothing under way has settled
_QUIET_IF_BARE = 0.6  # with no text box yet
_PATIENCE = 3.2  # the same, for a page whose timers or requests never end
_TO_READ = 3.0  # allowed beyond the time limit
_FRAMES_READ = 10
_VIEWS_OPENED = 2


@dataclass
class Rendering:
    pages: list[Page] = field(default_factory=list)  # the main frame's first
    whole: bool = False  # whether a form that is not on them is surely gone
    frame_urls: set[str] = field(default_factory=set)
    destination: str | None = None
    problem: str | None = None


class Tab:
    def __init__(self, url: str, traffic: Traffic, seconds: float) -> None:
        self._url = url
        self._traffic = traffic
        self._seconds = seconds
        self._limit = time.time() + TO_OPEN_OR_CLOSE
        self._rendering = Rendering()

    async def render(self, context: BrowserContext) -> Rendering:
        """Give what could be read in time, which may be nothing."""
        rendering, traffic = self._rendering, self._traffic
        work = asyncio.create_task(self._work(context))
        try:
            while not work.done() and (left := self._time_left + _TO_READ) > 0:
                await asyncio.wait([work], timeout=min(left, 1))
            if not work.done():
                rendering.problem = "the page hangs"
            elif error := work.exception():
                rendering.problem = describe(error)
        finally:
            work.cancel()
            await asyncio.wait([work])
            await traffic.close()
        rendering.whole &= traffic.whole and not rendering.problem
        rendering.destination = traffic.destination and normalize_url(traffic.destination)
        return rendering

    @property
    def _time_left(self) -> float:
        return self._limit + self._traffic.waited - time.time()

    async def _work(self, context: BrowserContext) -> None:
        await context.route("**/*", self._traffic.take)
        await context.add_init_script(_SCRIPT)
        page = await context.new_page()
        self._limit = time.time() + self._seconds
        await page.goto(self._url, wait_until="commit", timeout=0)
        whole = await self._settle(page)
        await self._read(page)
        routes = await page.evaluate("__deepcrawl.routes()")
        views = dict.fromkeys(href for href, text in routes if announces_search(f"{href} {text}"))
        for href in list(views)[:_VIEWS_OPENED]:
            await page.evaluate("href => { location.hash = href.split('#')[1] }", href)
            whole &= await self._settle(page)
            await self._read(page)
        self._rendering.whole = whole

    async def _settle(self, page: BrowserPage) -> bool:
        """Wait until the controls and links stop changing. False if time ran out first."""
        seen, changed, loaded, timed = None, time.time(), time.time(), 0.0
        while self._time_left > 0:
            await asyncio.sleep(_POLL)
            states = [await page.evaluate("__deepcrawl.state()")]
            for frame in self._inner_frames(page):
                with suppress(Error):  # it was removed, or is between documents
                    states.append(await frame.evaluate("__deepcrawl.state()"))
            now, things = time.time(), [state["things"] for state in states]
            if things != seen:
                seen, changed = things, now
            if self._traffic.pending or states[0]["loading"]:
                loaded = now
            if any(state["timers"] for state in states):
                timed = now
            is_bare = not any(state["boxes"] for state in states)
            if now - max(changed, loaded, timed) > (_QUIET_IF_BARE if is_bare else _QUIET):
                return True
            # Something that polls need not be waited out, unless the page is still bare.
            since = max(changed, loaded) if is_bare else changed
            if now - since > _PATIENCE + self._traffic.waited:
                return not self._traffic.pending
        return False

    def _inner_frames(self, page: BrowserPage) -> list[Frame]:
        """Those that were fetched, and those that scripts wrote."""
        frames = [f for f in page.frames[1:] if f in self._traffic.frames or _is_written(f)]
        return frames[:_FRAMES_READ]

    async def _read(self, page: BrowserPage) -> None:
        rendering = self._rendering
        rendering.pages.append(await _read_frame(page.main_frame, self._url))
        for frame in self._inner_frames(page):
            asked, reached = self._traffic.frames.get(frame, (self._url, self._url))
            with suppress(Error):
                rendering.pages.append(await _read_frame(frame, reached))
                rendering.frame_urls.add(normalize_url(asked) or asked)


def _is_written(frame: Frame) -> bool:
    return not is_http(frame.url) and not frame.url.startswith("chrome-error:")


async def _read_frame(frame: Frame, url: str) -> Page:
    shown = await frame.evaluate("__deepcrawl.html()")
    # A form is sent in its page's encoding, so that has to survive.
    encoding = resolve_encoding(shown["encoding"]) or "utf-8"
    encoding = "utf-8" if encoding.startswith("utf") else encoding
    body = shown["html"][: limits.PAGE_BYTES].encode(encoding, "xmlcharrefreplace")
    charset = "utf-8" if encoding == "utf-8" else shown["encoding"]
    return read_page(body, normalize_url(url) or url, f"text/html; charset={charset}")
