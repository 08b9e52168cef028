"""Starting a run: its seeds, its scope and its workers' places."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.seeds import read_seeds, shipped_lists, shipped_seeds
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms.urls import origin_of, site_of
from deepcrawl.learn.model import Model
from deepcrawl.store import Store, rendering, runs, scope
from deepcrawl.store.frontier import page_id
from deepcrawl.store.models import active_model
from deepcrawl.store.sql import chunks
from deepcrawl.store.tables import SEED_SCORE

_SEEDS_PER_TRANSACTION = 50_000


@dataclass
class Start:
    run_id: int
    worker_ids: list[int]
    credentials: dict[str, str] = field(default_factory=dict)
    """``user:password`` by origin. They are never stored."""


def start_run(plan: Plan, sources: Sequence[str], category: str | None, workers: int) -> Start:
    """Record a run and queue what is due in it. Bad input leaves no new store behind."""
    existing = Store.exists(plan.db)
    if not existing:
        _check_domains(plan, Model.shipped(plan.model or "default"))
    if not sources and (not existing or any(map(shipped_seeds, plan.domains))):
        sources = shipped_lists(plan.domains)
    seeds = read_seeds(sources, category)
    first = list(islice(seeds, _SEEDS_PER_TRANSACTION))
    with Store.open(plan.db, create=True) as store:
        start = _begin(store, plan, site_of(first[0]) if first else None, workers)
        try:
            _add_seeds(store, start, chain(first, seeds))
            _prepare(store, plan, start, use_stored_seeds=not first)
        except BaseException:
            abandon(store, start, "failed")
            raise
    return start


def abandon(store: Store, start: Start, outcome: str) -> None:
    """Clear up after those of a run's workers that could not do so themselves."""
    with store.write() as connection:
        for worker_id in start.worker_ids:
            runs.leave(connection, worker_id, outcome)


def _check_domains(plan: Plan, model: Model) -> None:
    for name in plan.domains:
        if name not in model.dsfc.names:
            known = ", ".join(model.dsfc.names)
            raise DeepcrawlError(f"there is no domain {name!r}: add it, or choose from {known}")


def _begin(store: Store, plan: Plan, first_site: str | None, workers: int) -> Start:
    with store.read() as connection:
        _check_domains(plan, active_model(connection, plan.model))
    with store.write() as connection:
        run_id = runs.begin(
            connection,
            time.time(),
            first_site,
            domains=plan.domains,
            strategy=plan.strategy,
            max_pages=plan.max_pages,
            max_hops=plan.max_hops,
        )
        return Start(run_id, [runs.join(connection, run_id) for _ in range(workers)])


def _add_seeds(store: Store, start: Start, seeds: Iterable[str]) -> None:
    for chunk in chunks(_seed_rows(seeds, start.credentials), _SEEDS_PER_TRANSACTION):
        with store.write() as connection:
            scope.add_seeds(connection, start.run_id, chunk)
            runs.beat(connection, start.worker_ids, runs.STARTING)


def _seed_rows(seeds: Iterable[str], credentials: dict[str, str]) -> Iterator[dict[str, Any]]:
    for position, url in enumerate(seeds):
        if "@" in url and "@" in origin_of(url):
            secret = origin_of(url).partition("://")[2].rpartition("@")[0]
            url = url.replace(f"{secret}@", "", 1)
            credentials[origin_of(url)] = secret
        score = 2 * SEED_SCORE - position
        yield {"id": page_id(url), "site": site_of(url), "url": url, "score": score}


def _prepare(store: Store, plan: Plan, start: Start, use_stored_seeds: bool) -> None:
    with store.write() as connection:
        if use_stored_seeds and not scope.add_stored_seeds(connection, start.run_id):
            shipped_lists(plan.domains)  # raises, saying what is missing
        run = runs.get(connection, start.run_id)
        stale_before = min(run.started_at - plan.revisit_after, run.fresh_since)
        runs.reap(connection, runs.others(connection, None), plan.delay)
        alone = all(worker.run_id == start.run_id for worker in runs.others(connection, None))
        if plan.render:
            rendering.expire_unrendered(connection)
        scope.prepare(connection, start.run_id, stale_before, alone)
        runs.beat(connection, start.worker_ids, runs.STARTING)
