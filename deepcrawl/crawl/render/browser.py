"""The browser's life: started with no network of its own, and again if it dies."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from playwright.async_api import Browser, BrowserContext, Error
from scrapy_playwright.handler import Config
from scrapy_playwright.provider import PlaywrightBrowserProvider

from deepcrawl.crawl.render.network import Network
from deepcrawl.crawl.render.tab import TO_OPEN_OR_CLOSE, Rendering, Tab
from deepcrawl.crawl.render.traffic import Traffic
from deepcrawl.errors import DeepcrawlError

if TYPE_CHECKING:
    from deepcrawl.crawl.spider import FormsSpider
    from deepcrawl.crawl.visit import Visit

_FLAGS = (
    # Whatever escapes interception finds no host: this holds for numeric addresses too.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
    "--disable-gpu",
)


class Renderer:
    """Each page gets a context of its own, so nothing of it is left for the next."""

    def __init__(self, spider: FormsSpider, program: str) -> None:
        self._spider = spider
        self._program = program
        config = Config.from_settings(spider.settings)
        options = {
            "executable_path": program,
            "chromium_sandbox": os.name != "posix" or os.geteuid() != 0,  # root cannot have one
            "handle_sigint": False,
            **config.launch_options,
            "args": [*config.launch_options.get("args", ()), *_FLAGS],
        }
        # The flags would not hold for a browser that runs elsewhere.
        self._provider = PlaywrightBrowserProvider(
            replace(config, launch_options=options, cdp_url=None, connect_url=None)
        )
        self._network = Network(spider)
        self._browser: Browser | None = None
        self._launching = asyncio.Lock()
        self._tabs = asyncio.Semaphore(spider.frontier.plan.render_tabs)

    async def start(self) -> None:
        await self._provider.start()
        await self._running()

    async def close(self) -> None:
        await self._network.close()
        await self._provider.close()  # which ends the browser too

    async def render(self, visit: Visit) -> Rendering:
        async with self._tabs:
            for _ in range(2):  # it may have been another page that took the browser down
                browser = await self._running()
                rendering = await self._render_in(browser, visit)
                if not rendering.problem or browser is self._browser:
                    break
        visit.pause = self._network.pause_of(visit.url)
        return rendering

    async def _running(self) -> Browser:
        async with self._launching:
            if self._browser is None:
                try:
                    self._browser = await self._provider.launch_browser()
                except Error as error:
                    raise DeepcrawlError(_why_not_started(error, self._program)) from None
                self._browser.on("disconnected", self._forget)
            return self._browser

    def _forget(self, browser: Browser) -> None:
        if browser is self._browser:
            self._browser = None

    async def _render_in(self, browser: Browser, visit: Visit) -> Rendering:
        frontier = self._spider.frontier
        context: BrowserContext | None = None
        try:
            async with asyncio.timeout(TO_OPEN_OR_CLOSE):
                context = await browser.new_context(
                    user_agent=self._spider.settings["USER_AGENT"],
                    service_workers="block",
                    accept_downloads=False,
                )
            traffic = Traffic(visit, self._network, frontier)
            return await Tab(visit.url, traffic, frontier.plan.render_timeout).render(context)
        except (Error, TimeoutError):
            await self._discard(browser)
            return Rendering(problem="the browser does not answer")
        finally:
            try:
                if context:
                    await asyncio.wait_for(context.close(), TO_OPEN_OR_CLOSE)
            except (Error, TimeoutError):
                await self._discard(browser)

    async def _discard(self, browser: Browser) -> None:
        self._forget(browser)
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(browser.close(), TO_OPEN_OR_CLOSE)


def _why_not_started(error: Error, program: str) -> str:
    if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
        return (
            "Chromium cannot use its sandbox here: allow user namespaces, or do without it with "
            """-s 'PLAYWRIGHT_LAUNCH_OPTIONS={"chromium_sandbox": false}'"""
        )
    return f"Chromium did not start: try running {program} --headless"
