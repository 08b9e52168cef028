"""Scrapy's downloader without its slots, since the frontier has already spaced the requests."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import build_from_crawler
from twisted.internet.defer import Deferred


class PlainDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self.active: dict[Request, Deferred[Response | Request]] = {}
        self.handlers = DownloadHandlers(crawler)
        self.middleware = build_from_crawler(DownloaderMiddlewareManager, crawler)
        self._concurrency = crawler.settings.getint("CONCURRENT_REQUESTS")

    def fetch(self, request: Request) -> Deferred[Response | Request]:
        download = self.middleware.download_async(self.handlers.download_request_async, request)
        deferred = self.active[request] = deferred_from_coro(download)
        return deferred.addBoth(self._done, request)

    def needs_backout(self) -> bool:
        return 0 < self._concurrency <= len(self.active)

    async def stop(self) -> int:
        dropped = list(self.active.values())
        for deferred in dropped:
            deferred.cancel()
        return len(dropped)

    def close(self) -> None:
        pass

    async def _close_async(self) -> None:
        await self.handlers._close()

    def _done(self, result: Any, request: Request) -> Any:
        del self.active[request]
        return result
