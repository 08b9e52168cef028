"""The stage that adds to a page what a browser finds on it. Its site waits meanwhile."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING, Self

from scrapy import signals
from scrapy.core.engine import EngineState
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.utils.defer import deferred_from_coro

from deepcrawl.crawl.pipelines import Stage
from deepcrawl.crawl.plan import renders
from deepcrawl.crawl.render.memory import RENDERING_RUN, Trials, put_off, rendered_before
from deepcrawl.crawl.render.signs import SHELL, offers_search, signs_of
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import Link
from deepcrawl.forms.urls import site_of
from deepcrawl.store import Connection
from deepcrawl.store.frontier import page_id
from deepcrawl.store.rendering import forget_validators

if TYPE_CHECKING:
    from deepcrawl.crawl.render.browser import Renderer
    from deepcrawl.crawl.render.tab import Rendering
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit

logger = logging.getLogger(__name__)

_LOOK_UP_EVERY = 0.2  # seconds, to see whether the crawl is ending


class RenderPipeline(Stage):
    _renderer: Renderer | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not renders(crawler.settings):
            raise NotConfigured
        stage = cls(crawler)
        crawler.signals.connect(stage._start, signals.spider_opened)
        crawler.signals.connect(stage._stop, signals.spider_closed)
        return stage

    async def process_item(self, item: Visit) -> Visit:
        signs, trials = signs_of(item), Trials(item.site)
        if not signs and not (item.page and rendered_before(item)):
            return item
        # Its scripts may change while it does not, and it may be rendered another time.
        item.entry.etag = item.entry.last_modified = None
        if not trials.allow(signs) and not rendered_before(item):
            self.count("render/skipped")
            return item
        rendering = await self._render(item)
        self.count("render/pages")
        if rendering.problem:
            logger.warning("Could not render %s: %s", item.url, rendering.problem)
            self.count("render/failed")
        paid = _add(rendering, item, links_pay=SHELL in signs)
        failed = not paid and (bool(rendering.problem) or (SHELL in signs and not rendering.whole))
        if failed:
            put_off(item)
        trials.note(signs, paid, failed)
        self.count("render/paid", paid)
        self.count("render/forms", len(item.rendered_forms))
        return item

    async def _start(self) -> None:
        if self.spider.failure:
            return
        from deepcrawl.crawl.render.browser import Renderer  # needs the render extra

        self.spider.frontier.on_lease.append(self._sites_leased)
        try:
            self._renderer = Renderer(self.spider, self.spider.frontier.plan.chromium)
            await self._renderer.start()
        except Exception as error:
            self._fail(error)

    async def _stop(self) -> None:
        if self._renderer:
            await self._renderer.close()

    async def _render(self, visit: Visit) -> Rendering:
        """If the crawl ends first, the page is left waiting as if it had not been fetched."""
        assert self._renderer and self._crawler.engine
        work = asyncio.create_task(self._renderer.render(visit))
        while not work.done() and self._crawler.engine.state is not EngineState.SPIDER_CLOSING:
            await asyncio.wait([work], timeout=_LOOK_UP_EVERY)
        if not work.done():
            work.cancel()
            await asyncio.wait([work])
        elif isinstance(error := work.exception(), DeepcrawlError):
            self._fail(error)
        else:
            return work.result()
        visit.put_back = True
        raise DropItem("the crawl ended before it was rendered", log_level="DEBUG")

    def _fail(self, error: Exception) -> None:
        assert self._crawler.engine
        self.spider.failure = str(error)
        if self.spider.reports_failure:
            logger.error("%s", error)
        closing = self._crawler.engine.close_spider_async(reason="failed", mode="fast", error=True)
        deferred_from_coro(closing)

    def _sites_leased(self, connection: Connection, sites: list[Site]) -> None:
        frontier = self.spider.frontier
        # Only the validators that this stage has let stand may be used.
        unchecked = [site for site in sites if RENDERING_RUN not in site.memory]
        forget_validators(connection, [site.name for site in unchecked])
        for entry in (entry for site in unchecked for entry in site.listed.values()):
            entry.etag = entry.last_modified = None
        for site in sites:
            if site.memory.get(RENDERING_RUN) != frontier.run_id:
                site.memory[RENDERING_RUN] = frontier.run_id
                site.memory.pop("unrendered", None)  # they were made due when the run began
                frontier.ledger.touched.add(site)


def _add(rendering: Rendering, visit: Visit, links_pay: bool) -> bool:
    """Add the forms and links that the source lacked, and say whether that was worth it."""
    site, static = visit.site, {form.id for form in visit.forms}
    forms = [form for page in rendering.pages for form in page.forms if form.id not in static]
    links = []
    if not visit.nofollow and visit.page and not visit.page.nofollow:
        if rendering.destination:
            links.append(Link(rendering.destination, place="refresh"))
        links += [link for p in rendering.pages if not p.nofollow for link in p.links(site.seen)]
    known = rendered_before(visit)
    visit.page = rendering.pages[0] if rendering.pages else visit.page
    visit.forms = visit.forms + forms
    visit.links = [link for link in visit.links + links if link.url not in rendering.frame_urls]
    visit.rendered = rendering.whole
    visit.rendered_forms = {form.id for form in forms}
    if offers_search(form for form in forms if form.id not in site.forms or form.id in known):
        return True
    own = (link.url for link in links if site_of(link.url) == site.name)
    return links_pay and any(site.is_new(page_id(url)) for url in own)
