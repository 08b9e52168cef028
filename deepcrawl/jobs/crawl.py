"""Running a crawl."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deepcrawl.crawl.launch import WorkerProcess
from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.start import Start, abandon, start_run
from deepcrawl.errors import DeepcrawlError
from deepcrawl.store import Store, runs, status
from deepcrawl.wording import counted

MAX_WORKERS = 64
_PROGRESS_INTERVAL = 0.5
_QUIET_LOG = {"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(asctime)s %(levelname)s: %(message)s"}


@dataclass(frozen=True)
class Summary:
    """What a run has done so far."""

    run_id: int
    outcome: str
    """running, finished, max-pages, max-time or interrupted."""
    seconds: float
    pages: int
    max_pages: int
    sites: int
    errors: int
    new_forms: int
    new_searchable: int
    gone_forms: int
    scripted_sites: int
    skipped_sites: int
    """In the whole store, counted once the run has ended."""
    domains: dict[str, int]
    """The new searchable forms by domain."""

    def __str__(self) -> str:
        named = (f"{name} {count:,}" for name, count in self.domains.items() if name != "none")
        domains = ", ".join(named)
        return (
            f"{counted(self.pages, 'page')}, {counted(self.sites, 'site')}, "
            f"{counted(self.new_forms, 'new form')}, "
            f"{self.new_searchable:,} searchable{f' ({domains})' if domains else ''}, "
            f"{self.pages / max(self.seconds, 0.1):,.1f} pages/s"
        )


def crawl(
    db: str | Path,
    seeds: str | Path | Iterable[str | Path] = (),
    *,
    domains: str | Iterable[str] = (),
    category: str | None = None,
    max_pages: int | None = None,
    max_time: str | float | None = None,
    max_hops: int | None = None,
    delay: str | float | None = None,
    strategy: str | None = None,
    revisit_after: str | float | None = None,
    model: str | None = None,
    render: bool | None = None,
    probe: bool | None = None,
    allow_private: bool | None = None,
    workers: int = 1,
    settings: Mapping[str, Any] | None = None,
    proxy: str | None = None,
    progress: Callable[[Summary], None] | None = None,
    stop: threading.Event | None = None,
    log: int | None = None,
) -> Summary:
    """Crawl in worker processes until done or ``stop`` is set. None leaves an option's default.

    ``settings`` are Scrapy's. ``proxy`` replaces the environment's. ``log`` is the file descriptor
    that the workers log to in place of stderr.
    """
    options = {
        "DEEPCRAWL_MAX_PAGES": max_pages,
        "DEEPCRAWL_MAX_TIME": max_time,
        "DEEPCRAWL_MAX_HOPS": max_hops,
        "DOWNLOAD_DELAY": delay,
        "DEEPCRAWL_STRATEGY": strategy,
        "DEEPCRAWL_REVISIT_AFTER": revisit_after,
        "DEEPCRAWL_MODEL": model,
        "DEEPCRAWL_RENDER": render,
        "DEEPCRAWL_PROBE": probe,
        "DEEPCRAWL_ALLOW_PRIVATE": allow_private,
    }
    settings = {**_QUIET_LOG, "DEEPCRAWL_DB": str(db), **(settings or {})}
    settings |= {name: value for name, value in options.items() if value is not None}
    plan = Plan.from_settings(settings, [domains] if isinstance(domains, str) else domains)
    settings["DOWNLOAD_DELAY"] = plan.delay
    if not 1 <= workers <= MAX_WORKERS:
        raise DeepcrawlError(f"workers: {workers} is not from 1 to {MAX_WORKERS}")
    sources = [str(seed) for seed in ([seeds] if isinstance(seeds, str | Path) else seeds)]

    start = start_run(plan, sources, category, workers)
    with Store.open(plan.db) as store:
        processes = [WorkerProcess(proxy, log) for _ in range(workers)]
        try:
            for place, process in enumerate(processes):
                process.instruct(plan, settings, start, place)
            _watch(store, start, processes, progress, stop or threading.Event())
        finally:
            failure = _finish(store, start, processes)
        if failure:
            raise DeepcrawlError(failure)
        return _summary(store, start)


def _watch(
    store: Store,
    start: Start,
    processes: list[WorkerProcess],
    progress: Callable[[Summary], None] | None,
    stop: threading.Event,
) -> None:
    for process in processes:
        while not stop.is_set() and not process.wait(_PROGRESS_INTERVAL):
            if progress:
                progress(_summary(store, start))


def _finish(store: Store, start: Start, processes: list[WorkerProcess]) -> str | None:
    for process in processes:
        process.ask_to_stop()
    failures = [failure for process in processes if (failure := process.finish())]
    try:
        abandon(store, start, "failed" if failures else "interrupted")
    except DeepcrawlError as error:
        failures.append(str(error))
    return failures[0] if failures else None


def _summary(store: Store, start: Start) -> Summary:
    with store.read() as connection:
        run = runs.get(connection, start.run_id)
        domains = status.found_by_domain(connection, run.id)
        skipped = len(status.skipped_sites(connection)) if run.outcome else 0
    counts = ("pages", "max_pages", "sites", "errors", "scripted_sites")
    return Summary(
        run_id=run.id,
        outcome=run.outcome or "running",
        seconds=(run.ended_at or time.time()) - run.started_at,
        new_forms=run.new_forms,
        new_searchable=run.new_searchable,
        gone_forms=run.gone_forms,
        skipped_sites=skipped,
        domains=domains,
        **{name: getattr(run, name) for name in counts},
    )
