"""Counts of what a store holds, and of what its runs did."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from deepcrawl.store.labels import count_labels
from deepcrawl.store.pool import DOMAIN, LABELLED_FORMS, SEARCHABLE, timestamp
from deepcrawl.store.tables import Queue, forms, pages, runs, scope, sites

_RUN_COUNTS = (
    *("pages", "loaded", "revisits", "sites", "errors", "scripted_sites"),
    *("new_forms", "new_searchable", "gone_forms"),
)


def form_counts(connection: Connection) -> dict[str, Any]:
    verdict = select(
        SEARCHABLE.label("searchable"),
        DOMAIN.label("domain"),
        forms.c.gone_at.is_not(None).label("gone"),
    )
    rows = verdict.select_from(LABELLED_FORMS).subquery()
    counted = select(*rows.c, func.count()).group_by(*rows.c)
    groups: Sequence[Any] = connection.execute(counted).all()
    domains = {domain: count for searchable, domain, gone, count in groups if searchable > gone}
    return {
        "forms": sum(count for *_, count in groups),
        "searchable": sum(domains.values()),
        "domains": _by_size(domains),
        "gone": sum(count for *_, gone, count in groups if gone),
        "labels": count_labels(connection),
    }


def page_counts(connection: Connection) -> dict[str, int]:
    """A page that is due for a revisit counts both as fetched and as waiting."""
    done = pages.c.queue == Queue.DONE
    counts = func.count().filter(done | pages.c.fetched_at.is_not(None)), func.count().filter(~done)
    fetched, waiting = connection.execute(select(*counts)).one()
    return {
        "pages": fetched,
        "waiting": waiting,
        "sites": connection.scalar(select(func.count()).where(sites.c.pages > 0)) or 0,
    }


def skipped_sites(connection: Connection) -> list[dict[str, str]]:
    query = select(sites.c.name, sites.c.skipped).where(sites.c.skipped.is_not(None))
    rows = connection.execute(query.order_by(sites.c.name))
    return [{"site": name, "reason": reason} for name, reason in rows]


def run_record(run: Row[Any]) -> dict[str, Any]:
    return {
        "id": run.id,
        "started_at": timestamp(run.started_at),
        "ended_at": timestamp(run.ended_at),
        "outcome": run.outcome or "running",
        "domains": run.domains,
        "strategy": run.strategy,
        **{name: run._mapping[name] for name in _RUN_COUNTS},
    }


def found_by_domain(connection: Connection, run_id: int) -> dict[str, int]:
    """The new searchable forms of a run."""
    query = select(forms.c.domain, func.count()).where(forms.c.run_id == run_id, forms.c.searchable)
    rows = connection.execute(query.group_by(forms.c.domain))
    return _by_size(dict(rows.all()))


def unreached_seeds(connection: Connection, run_id: int, limit: int = 3) -> list[Row[str, str]]:
    """The URL and problem of a few seeds, if a run loaded no page and no seed is known to work."""
    if connection.scalar(select(runs.c.loaded).filter_by(id=run_id)):
        return []
    in_scope = pages.c.site.in_(select(scope.c.site).filter_by(run_id=run_id, hops=0))
    seeds = select(pages.c.url, pages.c.problem).where(in_scope, pages.c.depth == 0)
    loaded_before = pages.c.site.in_(select(sites.c.name).where(sites.c.pages > 0))
    working = seeds.where(pages.c.queue == Queue.DONE, pages.c.problem.is_(None), loaded_before)
    if connection.scalar(select(working.exists())):
        return []
    failed = seeds.where(pages.c.problem.is_not(None)).order_by(pages.c.score.desc())
    return list(connection.execute(failed.limit(limit)))


def _by_size(domains: dict[str | None, int]) -> dict[str, int]:
    """The largest first, but the forms of no domain last."""
    ordered = sorted(domains.items(), key=lambda item: (not item[0], -item[1], item[0]))
    return {name or "none": count for name, count in ordered}
