"""The frontier behind Scrapy's scheduler interface."""

import asyncio
import logging
import time
from collections import deque
from typing import Self, cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from deepcrawl.crawl.download import describe
from deepcrawl.crawl.spider import FormsSpider
from deepcrawl.errors import DeepcrawlError
from deepcrawl.store.pool import Selection, records
from deepcrawl.store.sql import chunks

logger = logging.getLogger(__name__)

# At most this many seconds of pages are fetched again after a crash.
EXCHANGE_INTERVAL = 1.0


class FrontierScheduler(BaseScheduler):
    spider: FormsSpider

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._direct: deque[Request] = deque()  # those that came through the engine
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_time = 0.0
        self._next_exchange = 0.0
        self._deadline = 0.0
        self._opened = self._closing = False
        self._feeding: set[Deferred[None]] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> Deferred[None] | None:
        self.spider = cast(FormsSpider, spider)
        if self.spider.failure:
            self._note_failure(DeepcrawlError(self.spider.failure))
            return self.stop("failed")
        self._opened = True
        self._deadline = time.time() + self.spider.frontier.plan.max_time
        return None

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close(reason))

    def has_pending_requests(self) -> bool:
        return True  # the frontier says when a crawl is over, and this then closes the spider

    def enqueue_request(self, request: Request) -> bool:
        self._direct.append(request)
        return True

    def next_request(self) -> Request | None:
        if self._direct:
            return self._direct.popleft()
        if self._closing:
            return None
        try:
            return self._from_frontier()
        except Exception as error:  # the store failed, so nothing more can be kept
            self._note_failure(error)
            self.stop("failed")
            return None

    def stop(self, reason: str) -> Deferred[None] | None:
        if self._closing:
            return None
        self._closing = True
        close = self._crawler.engine.close_spider_async
        return deferred_from_coro(close(reason=reason, mode="fast", error=reason == "failed"))

    def _from_frontier(self) -> Request | None:
        frontier = self.spider.frontier
        self._keep_time()
        task = None if self._closing else frontier.next_task()
        starved = not frontier.under_way and not frontier.turns.next_due
        if task is None and starved and not self._closing and frontier.ledger.touched:
            self._exchange()
            task = None if self._closing else frontier.next_task()
        if task is None:
            self._set_alarm(
                min(frontier.turns.next_due or self._next_exchange, self._next_exchange)
            )
            return None
        self._set_alarm(self._next_exchange)
        return self.spider.request_for(task)

    def _keep_time(self) -> None:
        now, frontier = time.time(), self.spider.frontier
        pressing = frontier.ledger.is_full or frontier.steering.pace.wants_exchange
        if now >= self._deadline:
            self.stop("max-time")
        elif now >= self._next_exchange or pressing:
            self._exchange()

    def _exchange(self) -> None:
        worker = self.spider.worker
        worker.exchange()
        self._next_exchange = time.time() + EXCHANGE_INTERVAL
        self._feed()
        if worker.outcome:
            self.stop(worker.outcome)

    def _set_alarm(self, when: float) -> None:
        """An idle engine asks for requests only every few seconds, and a full one never."""
        if self._alarm and self._alarm_time <= when:
            return
        if self._alarm:
            self._alarm.cancel()
        self._alarm_time = when
        self._alarm = asyncio.get_event_loop().call_later(when - time.time(), self._ring)

    def _ring(self) -> None:
        self._alarm = None
        engine = self._crawler.engine
        if self._closing or not engine:
            return
        if not engine.needs_backout() and not engine.paused and not self._direct:
            if request := self.next_request():
                engine.crawl(request)
            return
        try:
            self._keep_time()
        except Exception as error:
            self._note_failure(error)
            self.stop("failed")
        self._set_alarm(self._next_exchange)

    def _feed(self) -> None:
        """Send the forms that have just been committed to Scrapy's feeds."""
        worker = self.spider.worker
        ids, worker.committed = worker.committed, []
        if ids and self._crawler.settings.getdict("FEEDS"):
            feeding = deferred_from_coro(self._send(ids))
            self._feeding.add(feeding)
            feeding.addBoth(lambda _: self._feeding.discard(feeding))

    async def _send(self, ids: list[str]) -> None:
        for chunk in chunks(ids):
            with self.spider.worker.store.read() as connection:
                found = list(records(connection, Selection(everything=True, ids=chunk)))
            for record in found:
                await self._crawler.signals.send_catch_log_async(
                    signals.item_scraped, item=record, response=None, spider=self.spider
                )

    async def _close(self, reason: str) -> None:
        self._closing = True
        if self._alarm:
            self._alarm.cancel()
        if not self._opened:
            return
        worker = self.spider.worker
        try:
            if self.spider.failure:
                worker.give_up()
            else:
                worker.leave("interrupted" if reason == "shutdown" else reason)
                self._feed()
        except DeepcrawlError as error:
            self._note_failure(error)
        while self._feeding:
            await asyncio.sleep(0.01)
        worker.store.close()

    def _note_failure(self, error: Exception) -> None:
        expected = isinstance(error, DeepcrawlError)
        self.spider.failure = str(error) if expected else describe(error)
        if not expected or self.spider.reports_failure:
            logger.error("%s", self.spider.failure, exc_info=not expected)
