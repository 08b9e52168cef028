"""A worker as a process of its own, since Twisted's reactor cannot be restarted.

It reads its orders from one line of stdin and stops when stdin closes, so it cannot outlive the
command that started it. If it fails, it says why on stdout.
"""

import asyncio
import json
import os
import sys
import threading
from typing import Any

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings
from scrapy.utils.defer import deferred_from_coro

from deepcrawl.crawl.spider import FormsSpider
from deepcrawl.crawl.start import Start


def main() -> None:
    if not (line := sys.stdin.buffer.readline()):
        return
    orders = json.loads(line)
    result, sys.stdout = sys.stdout, sys.stderr  # a component of the user's may print
    try:
        failure = _crawl(orders)
    except (ValueError, TypeError, OSError, ImportError) as error:
        failure = f"Scrapy cannot start with these settings: {error}"
    if failure:
        print(failure, file=result, flush=True)
        sys.exit(1)


def _crawl(orders: dict[str, Any]) -> object:
    """Run to the end, and give the failure if there was one."""
    settings = Settings()
    settings.setmodule("deepcrawl.settings", priority="project")
    settings.setdict(orders["settings"], priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(FormsSpider)

    def watch_stdin() -> None:
        loop = asyncio.get_event_loop()
        threading.Thread(target=_stop_at_eof, args=(crawler, loop), daemon=True).start()

    crawler.signals.connect(watch_stdin, signals.engine_started)
    started = Start(**orders["start"])
    crawl = process.crawl(crawler, domain=orders["domains"], started=started, reports_failure=False)
    process.start()
    return crawl.exception() or getattr(crawler.spider, "failure", None)


def _stop_at_eof(crawler: Crawler, loop: asyncio.AbstractEventLoop) -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass

    def stop() -> None:
        assert crawler.engine
        deferred_from_coro(crawler.engine.close_spider_async(reason="interrupted", mode="fast"))

    if not loop.is_closed():
        loop.call_soon_threadsafe(stop)


if __name__ == "__main__":
    main()
