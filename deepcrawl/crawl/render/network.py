"""The browser's only way out: the crawler's own handler, behind robots.txt."""

from __future__ import annotations

import asyncio
import time
from collections import OrderedDict
from dataclasses import replace
from typing import TYPE_CHECKING

from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler

from deepcrawl.crawl.download import GuardedHandler, trouble_of
from deepcrawl.crawl.robots import RobotsTask, Rules
from deepcrawl.crawl.site import Site
from deepcrawl.crawl.tasks import REDIRECTS, Task, Trouble, location
from deepcrawl.forms.urls import origin_of, site_of

if TYPE_CHECKING:
    from deepcrawl.crawl.spider import FormsSpider

_ORIGINS_KEPT = 500
_BYTES_KEPT = 32 * 1024 * 1024
_FILES_KEPT = 2000
_LEAST_PAUSE = 2.0


class Network:
    """Shared by all renderings, so that a script or a robots.txt is fetched once."""

    def __init__(self, spider: FormsSpider) -> None:
        self._spider = spider
        self._handler = build_from_crawler(GuardedHandler, spider.crawler)
        self._rules: OrderedDict[str, asyncio.Task[Rules]] = OrderedDict()
        self._pauses: dict[str, float] = {}  # by site: until when it wants no requests
        self._files: OrderedDict[tuple[str, str], Response] = OrderedDict()
        self._bytes = 0

    async def close(self) -> None:
        for asking in self._rules.values():
            asking.cancel()
        await asyncio.gather(*self._rules.values(), return_exceptions=True)
        await self._handler.close()

    async def rules_for(self, url: str) -> Rules:
        origin, now = origin_of(url), time.time()
        site = self._spider.frontier.sites.get(site_of(url))
        if site and (rules := site.robots.get(origin)) and rules.expires > now:
            return rules
        asking = self._rules.pop(origin, None)
        if asking is None or (asking.done() and asking.result().expires <= now):
            asking = asyncio.create_task(self._ask_for_rules(origin))
        self._rules[origin] = asking
        if len(self._rules) > _ORIGINS_KEPT:
            self._rules.popitem(last=False)[1].cancel()
        return await asyncio.shield(asking)

    def pause_of(self, url: str) -> float:
        """For how many more seconds this address's site has asked to be left alone."""
        return max(0.0, self._pauses.get(site_of(url), 0.0) - time.time())

    async def get(self, site: Site, url: str, headers: dict[str, str], own: bool) -> Response:
        """One request. Only a page's ``own`` origin is sent the password that its seed had."""
        request = self._spider.request_for(Task(site, url))
        if not own:
            request.headers.pop("Authorization", None)
        request.headers.update(headers)
        response = await self._handler.download_request(request)
        if (trouble := Trouble.of(response)) and trouble.throttled:
            now = time.time()
            self._pauses = {name: until for name, until in self._pauses.items() if until > now}
            self._pauses[site_of(url)] = now + (trouble.retry_after or _LEAST_PAUSE)
        return response

    def recall(self, origin: str, url: str) -> Response | None:
        """What a page of ``origin`` was given for this address before."""
        if response := self._files.get((origin, url)):
            self._files.move_to_end((origin, url))
        return response

    def keep(self, origin: str, url: str, response: Response) -> None:
        if (origin, url) not in self._files:
            self._files[origin, url] = response
            self._bytes += len(response.body)
        while self._bytes > _BYTES_KEPT or len(self._files) > _FILES_KEPT:
            self._bytes -= len(self._files.popitem(last=False)[1].body)

    async def _ask_for_rules(self, origin: str) -> Rules:
        site = Site(
            site_of(origin)
        )  # a stand-in: the real one may be another worker's, or nobody's
        agent = self._spider.settings["ROBOTSTXT_USER_AGENT"]
        task = RobotsTask(Task(site, origin), origin, agent)
        while origin not in site.robots:
            try:
                response = await self._handler.download_request(self._spider.request_for(task))
            except Exception as error:
                task.failed(trouble_of(error).problem)
                break
            if trouble := Trouble.of(response):
                task.failed(trouble.problem)
            elif response.status in REDIRECTS:
                task.redirects += 1
                task.redirected(location(response))
            else:
                task.answered(response)
        return replace(site.robots[origin], sitemaps=[])
