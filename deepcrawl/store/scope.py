"""Which sites a run may crawl: those of its seeds, and those within its hops of them.

Links to every site are stored, so a later run with more hops goes on from where this one ended.
"""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    ScalarSelect,
    bindparam,
    case,
    exists,
    func,
    literal,
    or_,
    select,
    true,
)

from deepcrawl.store.sql import chunks, execute_many, insert_new, upsert
from deepcrawl.store.tables import (
    REVISIT_SCORE,
    Queue,
    edges,
    pages,
    runs,
    scope,
    sightings,
    sites,
)


def add_seeds(connection: Connection, run_id: int, seeds: list[dict[str, Any]]) -> None:
    """Store seeds, each given as its id, site, url and score."""
    insert = upsert(connection, pages).values(queue=Queue.SEED, seed=true())
    execute_many(
        connection,
        insert.on_conflict_do_update(
            index_elements=[pages.c.id],
            set_={
                "url": insert.excluded.url,
                "score": insert.excluded.score,
                "seed": true(),
                "depth": 0,
                "queue": case((pages.c.fetched_at.is_(None), Queue.SEED), else_=pages.c.queue),
            },
        ),
        sorted(seeds, key=lambda seed: seed["id"]),
    )
    execute_many(
        connection,
        upsert(connection, scope).values(run_id=run_id, hops=0).on_conflict_do_nothing(),
        [{"site": site} for site in sorted({seed["site"] for seed in seeds})],
    )


def add_stored_seeds(connection: Connection, run_id: int) -> bool:
    """Start from every seed that was ever given. False if there is none."""
    stored = select(pages.c.site, literal(run_id), literal(0)).where(pages.c.seed).distinct()
    connection.execute(scope.insert().from_select(["site", "run_id", "hops"], stored))
    return bool(connection.scalar(select(exists().where(scope.c.run_id == run_id))))


def prepare(connection: Connection, run_id: int, stale_before: float, alone: bool) -> None:
    """Widen a new run's scope by the known links, and queue what is due in it."""
    _spread(connection, scope.c.run_id == run_id)
    in_scope = pages.c.site.in_(select(scope.c.site).where(scope.c.run_id == run_id))
    if alone:  # an earlier run may have queued revisits that are not due for this one
        connection.execute(
            pages.update()
            .where(in_scope, pages.c.queue.in_([Queue.SEED, Queue.REVISIT]))
            .where(pages.c.fetched_at >= stale_before)
            .values(queue=Queue.DONE)
        )
    holds_forms = exists().where(sightings.c.page_id == pages.c.id)
    worth = case((pages.c.paid, 300), (holds_forms, 200), else_=100) - pages.c.depth / 100.0
    is_seed, is_new = pages.c.depth == 0, pages.c.fetched_at.is_(None)
    connection.execute(
        pages.update()
        .where(in_scope, pages.c.queue <= Queue.LATER)
        .where(or_(pages.c.queue == Queue.LATER, pages.c.fetched_at < stale_before))
        .values(
            queue=case((is_seed, Queue.SEED), (is_new, Queue.LINK), else_=Queue.REVISIT),
            score=case(
                (is_seed, pages.c.score), (is_new, pages.c.score / 2), else_=REVISIT_SCORE + worth
            ),
        )
    )
    seeds = select(func.count()).where(pages.c.site == scope.c.site, pages.c.queue == Queue.SEED)
    connection.execute(
        scope.update()
        .where(scope.c.run_id == run_id)
        .values(priority=_best_score(scope.c.site), seeds=seeds.scalar_subquery())
    )


def add_edges(connection: Connection, found: Collection[tuple[str, str, int]]) -> None:
    """Record links between sites, and bring their targets into the open runs they now belong to."""
    rows = [{"source": source, "target": target, "hops": hops} for source, target, hops in found]
    insert_new(connection, edges, rows)
    for chunk in chunks(rows):
        sources, targets = ({row[end] for row in chunk} for end in ("source", "target"))
        _spread(connection, scope.c.site.in_(sources) & edges.c.target.in_(targets))


def offer(connection: Connection, priorities: Mapping[str, float]) -> None:
    """Tell every open run that pages of this worth wait on these sites."""
    if priorities:
        execute_many(
            connection,
            scope.update()
            .where(scope.c.site == bindparam("name"), ~scope.c.set_aside)
            .where(or_(scope.c.priority.is_(None), scope.c.priority < bindparam("worth")))
            .values(priority=bindparam("worth")),
            [{"name": name, "worth": worth} for name, worth in priorities.items()],
        )


def among(connection: Connection, run_id: int, worker_id: int) -> set[str]:
    """Those of a worker's sites that a run may crawl."""
    held = select(sites.c.name).where(sites.c.worker == worker_id)
    query = select(scope.c.site).where(scope.c.site.in_(held), scope.c.run_id == run_id)
    return set(connection.scalars(query.where(~scope.c.set_aside)))


def _best_score(site: ColumnElement[str]) -> ScalarSelect[Any]:
    waiting = (pages.c.site == site) & (pages.c.queue >= Queue.SEED)
    return select(func.max(pages.c.score)).where(waiting).scalar_subquery()


def _spread(connection: Connection, start: ColumnElement[bool]) -> None:
    hops = scope.c.hops + edges.c.hops
    steps = [start]
    while steps:
        reached = (
            select(edges.c.target, scope.c.run_id, func.min(hops), _best_score(edges.c.target))
            .join_from(scope, edges, edges.c.source == scope.c.site)
            .join(runs, runs.c.id == scope.c.run_id)
            .where(steps.pop(), hops <= runs.c.max_hops)
            .group_by(edges.c.target, scope.c.run_id)
        )
        insert = upsert(connection, scope).from_select(
            ["site", "run_id", "hops", "priority"], reached
        )
        nearer = insert.on_conflict_do_update(
            index_elements=[scope.c.site, scope.c.run_id],
            set_={"hops": insert.excluded.hops},
            where=insert.excluded.hops < scope.c.hops,
        )
        changed = connection.scalars(nearer.returning(scope.c.site)).all()
        steps += [scope.c.site.in_(chunk) for chunk in chunks(changed)]
