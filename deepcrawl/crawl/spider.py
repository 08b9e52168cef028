"""The ``forms`` spider: it turns the frontier's tasks into requests, and responses into items."""

from base64 import b64encode
from collections.abc import AsyncIterator, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Self
from urllib.parse import unquote_to_bytes

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from deepcrawl import settings as defaults
from deepcrawl.crawl import robots
from deepcrawl.crawl.download import check_proxies, describe, trouble_of
from deepcrawl.crawl.frontier import Frontier
from deepcrawl.crawl.guard import Guard
from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.seeds import split_sources
from deepcrawl.crawl.start import Start, start_run
from deepcrawl.crawl.tasks import REDIRECTS, Task
from deepcrawl.crawl.visit import Visit
from deepcrawl.crawl.worker import Worker
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms.urls import origin_of, site_of
from deepcrawl.store.frontier import has_seed_at

_ARGUMENTS = ("seeds", "domain", "category")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class FormsSpider(Spider):
    """Arguments: ``seeds`` and ``domain``, each separated by commas, and ``category``."""

    name = "forms"

    seeds: str | Sequence[str] = ()
    domain: str | Sequence[str] = ()
    category: str | None = None
    started: Start | None = None
    """A run that has been started already, with this spider's place as its only worker id."""
    failure: str | None = None
    reports_failure = True
    """False if the caller will."""

    worker: Worker
    frontier: Frontier
    guard: Guard

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        if settings.get("SCHEDULER") != defaults.SCHEDULER:  # run from another project
            settings.setmodule(defaults, priority="spider")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        _complete(crawler.settings)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        crawler.signals.connect(spider._item_dropped, signals.item_dropped)
        try:
            _check_arguments(kwargs)
            check_proxies()
            spider._join_run()
        except DeepcrawlError as error:
            spider.failure = str(error)
            # A mistyped argument must not cost the user the last feed.
            crawler.settings.set("FEEDS", {}, priority="cmdline")
        return spider

    def _join_run(self) -> None:
        domains = [self.domain] if isinstance(self.domain, str) else self.domain
        seeds = split_sources(self.seeds) if isinstance(self.seeds, str) else self.seeds
        plan = Plan.from_settings(self.settings, domains)
        self.started = start = self.started or start_run(plan, seeds, self.category, workers=1)
        agent = self.settings["ROBOTSTXT_USER_AGENT"]
        self.worker = Worker(plan, start.run_id, start.worker_ids[0], agent)
        self.frontier = self.worker.frontier
        self.guard = Guard(lru_cache(maxsize=4096)(self._may_be_private))
        self._credentials = start.credentials

    async def start(self) -> AsyncIterator[Any]:
        """Every request comes from the frontier."""
        return
        yield

    def request_for(self, task: Task) -> Request:
        meta = {"task": task, "html_only": task.html_only, "verbatim_url": True}
        if isinstance(task, robots.RobotsTask):
            meta["download_maxsize"] = robots.MAX_SIZE
        headers = task.headers()
        if self._credentials and (secret := self._credentials.get(origin_of(task.url))):
            user, _, password = secret.partition(":")
            token = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
            headers["Authorization"] = f"Basic {token}"
        request = Request(task.url, self.parse, headers=headers, meta=meta, errback=self.failed)
        if task.site.cookies:
            task.site.cookies.add_cookie_header(request)
        return request

    def parse(self, response: Response, **kwargs: Any) -> Visit | None:
        task: Task = response.meta["task"]
        try:
            # Only what a redirect insists on is kept, and only while the site is leased.
            if response.status in REDIRECTS and "Set-Cookie" in response.headers:
                task.site.cookies = task.site.cookies or CookieJar()
                task.site.cookies.extract_cookies(response, response.request)  # type: ignore[arg-type]
            return self.frontier.received(task, response)
        except Exception as error:
            self.frontier.abandon(task, describe(error))
            raise

    def failed(self, failure: Failure) -> None:
        task: Task = failure.request.meta["task"]  # type: ignore[attr-defined]
        self.frontier.troubled(task, trouble_of(failure.value or Exception()))

    def _item_failed(self, item: Any, failure: Failure) -> None:
        self._item_dropped(item, failure.value or Exception())

    def _item_dropped(self, item: Any, exception: BaseException) -> None:
        if isinstance(item, Visit) and not item.put_back:
            self.crawler.stats.inc_value("pages/failed")
            self.frontier.abandon(item.task, describe(exception))

    def _may_be_private(self, host: str, port: int) -> bool:
        if self.frontier.plan.allow_private:
            return True
        host = f"[{host}]" if ":" in host else host
        origins = [
            f"{scheme}://{host}" if port == default else f"{scheme}://{host}:{port}"
            for scheme, default in _DEFAULT_PORTS.items()
        ]
        with self.worker.store.read() as connection:
            return has_seed_at(connection, site_of(host), origins)


def _complete(settings: BaseSettings) -> None:
    # A user's components are added to these, which a crawl cannot do without.
    for name in "ITEM_PIPELINES", "EXTENSIONS":
        merged = getattr(defaults, name) | settings.getdict(name)
        settings.set(name, merged, priority=settings.getpriority(name) or 0)
    # Pages pass through the pipelines, but feeds are for forms.
    feeds = {
        uri: {"item_classes": ["builtins.dict"], **options}
        for uri, options in settings.getdict("FEEDS").items()
    }
    settings.set("FEEDS", feeds, priority=settings.getpriority("FEEDS") or 0)


def _check_arguments(names: Iterable[str]) -> None:
    """Scrapy takes any argument, so a near miss would silently crawl something else."""
    for name in set(names) - set(_ARGUMENTS):
        if meant := get_close_matches(name, _ARGUMENTS, cutoff=0.8):
            raise DeepcrawlError(f"there is no argument {name}; did you mean {meant[0]}?")
        if hasattr(defaults, setting := f"DEEPCRAWL_{name.upper().replace('-', '_')}"):
            raise DeepcrawlError(f"{name} is a setting: give it as -s {setting}=…")
