"""Scrapy wiring and every default, once. docs/settings.md explains them."""

import os
from typing import Any

from deepcrawl import __version__

DEEPCRAWL_DB = os.environ.get("DEEPCRAWL_DB") or "deepcrawl.db"
DEEPCRAWL_MAX_PAGES = 2000
DEEPCRAWL_MAX_TIME = "2h"
DEEPCRAWL_MAX_HOPS = 2
DEEPCRAWL_STRATEGY = "learned"
DEEPCRAWL_REVISIT_AFTER = "30d"
DEEPCRAWL_MODEL = None
DEEPCRAWL_RENDER = False
DEEPCRAWL_RENDER_TIMEOUT = "15s"
DEEPCRAWL_RENDER_TABS = 4
DEEPCRAWL_CHROMIUM = None
DEEPCRAWL_PROBE = False
DEEPCRAWL_ALLOW_PRIVATE = False

BOT_NAME = "deepcrawl"
USER_AGENT = f"deepcrawl/{__version__} (looks for search forms; obeys robots.txt)"
ROBOTSTXT_USER_AGENT = "deepcrawl"
DOWNLOAD_DELAY = 1.0
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_TIMEOUT = 30
CONCURRENT_REQUESTS = 256
LOG_LEVEL = "INFO"
LOG_FORMATTER = "deepcrawl.crawl.logformatter.ThriftyLogFormatter"
FEED_MODE = "append"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "deepcrawl.export.csv.FeedExporter"}

SPIDER_MODULES = ["deepcrawl.crawl.spider"]
SCHEDULER = "deepcrawl.crawl.scheduler.FrontierScheduler"
DOWNLOADER = "deepcrawl.crawl.downloader.PlainDownloader"
ITEM_PIPELINES = {
    "deepcrawl.crawl.pipelines.ExtractPipeline": 100,
    "deepcrawl.crawl.render.pipeline.RenderPipeline": 150,
    "deepcrawl.crawl.pipelines.DedupPipeline": 200,
    "deepcrawl.crawl.pipelines.GfcPipeline": 300,
    "deepcrawl.crawl.pipelines.SsctePipeline": 400,
    "deepcrawl.crawl.pipelines.DsfcPipeline": 500,
    "deepcrawl.crawl.pipelines.StorePipeline": 600,
}
EXTENSIONS = {
    "deepcrawl.crawl.tuning.ProcessTuning": 0,
    "deepcrawl.crawl.probing.ProbeExtension": 500,
    "scrapy.extensions.throttle.AutoThrottle": None,  # it adjusts slots, and there are none
}

# Only HTTP and HTTPS, and only through the address guard.
DOWNLOAD_HANDLERS_BASE = {
    "http": "deepcrawl.crawl.download.GuardedHandler",
    "https": "deepcrawl.crawl.download.GuardedHandler",
}

# Redirects, retries and robots.txt must wait their site's turn, so the frontier does that work
# in place of Scrapy's middlewares. Middlewares of your own go in the usual settings.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, Any] = {}
SPIDER_MIDDLEWARES_BASE: dict[str, Any] = {}

# No listening ports.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# A page gives one item; Scrapy would start 100 tasks for it.
CONCURRENT_ITEMS = 1
RESPONSE_MAX_ACTIVE_SIZE = 0  # the download handler bounds the bodies in memory
WARN_ON_GENERATOR_RETURN_VALUE = False
