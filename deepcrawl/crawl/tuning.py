"""Fitting the process to a broad crawl."""

import asyncio
import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_NAME_LOOKUPS_AT_ONCE = 64
_OPEN_FILES = 10_240  # each site keeps a connection between its turns


class ProcessTuning:
    """Left alone, the garbage collector takes an eighth of a crawl's time, on imported modules."""

    def __init__(self) -> None:
        self._thresholds = gc.get_threshold()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        crawler.signals.connect(extension.spider_closed, signals.spider_closed)
        return extension

    def spider_opened(self) -> None:
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        asyncio.get_event_loop().set_default_executor(ThreadPoolExecutor(_NAME_LOOKUPS_AT_ONCE))
        if sys.platform != "win32":
            import resource

            soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
            if 0 < soft < _OPEN_FILES:
                with suppress(ValueError, OSError):
                    wanted = min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

    def spider_closed(self) -> None:
        gc.set_threshold(*self._thresholds)
        gc.unfreeze()
