"""Leasing sites: one worker at a time crawls a site, so its delay holds across all of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, or_, select

from deepcrawl.store.sql import chunks, insert_new, update_rows
from deepcrawl.store.tables import scope, sites

# A wait of this many seconds or more is not sat out.
LONG_WAIT = 60.0

_SCOPED_SITES = scope.outerjoin(sites, sites.c.name == scope.c.site)
_KEPT = ("pages", "barren", "not_before", "crawl_delay", "skipped", "memory")


@dataclass(slots=True, eq=False)
class SiteState:
    """What the store keeps of a site, and of its part in this run."""

    name: str
    pages: int = 0
    barren: int = 0
    not_before: float = 0.0
    crawl_delay: float = 0.0
    skipped: str | None = None
    memory: dict[str, Any] = field(default_factory=dict)
    hops: int = 0
    seeds: int = 0
    entered: bool = False
    set_aside: bool = False


def _is_due(horizon: float) -> ColumnElement[bool]:
    usual_wait = case((sites.c.crawl_delay < LONG_WAIT, sites.c.crawl_delay), else_=0)
    return func.coalesce(sites.c.not_before - usual_wait, 0) <= horizon


def available(
    connection: Connection, run_id: int, horizon: float, limit: int
) -> list[tuple[str, float]]:
    """The best free sites that fall due by ``horizon``, with their priorities."""
    query = (
        select(scope.c.site, scope.c.priority)
        .select_from(_SCOPED_SITES)
        .where(scope.c.run_id == run_id, scope.c.priority.is_not(None))
        .where(sites.c.worker.is_(None), _is_due(horizon))
        .order_by(scope.c.priority.desc())
        .limit(limit)
    )
    return [(name, priority) for name, priority in connection.execute(query)]


def with_news(connection: Connection, run_id: int, worker_id: int) -> list[str]:
    """The worker's sites that were handed to it, or were given pages by other sites."""
    news = exists().where(
        scope.c.site == sites.c.name, scope.c.run_id == run_id, scope.c.priority.is_not(None)
    )
    return list(connection.scalars(select(sites.c.name).where(sites.c.worker == worker_id, news)))


def take(
    connection: Connection, run_id: int, worker_id: int, names: Collection[str]
) -> list[dict[str, Any]]:
    """Lease sites, and give the fields of a ``SiteState`` for each."""
    taken = []
    for chunk in chunks(names):
        insert_new(connection, sites, [{"name": name, "memory": {}} for name in chunk])
        connection.execute(sites.update().where(sites.c.name.in_(chunk)).values(worker=worker_id))
        connection.execute(scope.update().where(scope.c.site.in_(chunk)).values(priority=None))
        query = (
            select(*sites.c[("name", *_KEPT)], *scope.c["hops", "seeds", "entered"])
            .select_from(_SCOPED_SITES)
            .where(scope.c.run_id == run_id, scope.c.site.in_(chunk))
        )
        taken += [row._asdict() for row in connection.execute(query)]
    return taken


def save(connection: Connection, run_id: int, states: Collection[SiteState]) -> None:
    if not states:
        return
    rows = [{"key": site.name} | {name: getattr(site, name) for name in _KEPT} for site in states]
    update_rows(connection, sites, rows)
    connection.execute(
        scope.update().where(scope.c.site == bindparam("name")),
        [{"name": site.name, "seeds": site.seeds} for site in states],
    )
    connection.execute(
        scope.update().where(scope.c.site == bindparam("name"), scope.c.run_id == run_id),
        [{"name": s.name, "entered": s.entered, "set_aside": s.set_aside} for s in states],
    )


def pass_on(connection: Connection, names: Sequence[str], worker_id: int | None) -> None:
    """Hand sites to another worker, or to nobody."""
    for chunk in chunks(names):
        connection.execute(sites.update().where(sites.c.name.in_(chunk)).values(worker=worker_id))


def seeds_waiting(connection: Connection, run_id: int, horizon: float, enough: int) -> int:
    """How many seeds the run has yet to fetch, counted on at most ``enough`` sites."""
    some = (
        select(scope.c.seeds)
        .select_from(_SCOPED_SITES)
        .where(scope.c.run_id == run_id, scope.c.seeds > 0, ~scope.c.set_aside)
        .where(or_(sites.c.worker.is_not(None), scope.c.priority.is_not(None) & _is_due(horizon)))
        .limit(enough)
        .subquery()
    )
    return connection.scalar(select(func.sum(some.c.seeds))) or 0


def any_leased(connection: Connection, run_id: int) -> bool:
    in_scope = exists().where(
        scope.c.site == sites.c.name, scope.c.run_id == run_id, ~scope.c.set_aside
    )
    return connection.scalar(select(sites.c.name).where(sites.c.worker > 0, in_scope)) is not None
