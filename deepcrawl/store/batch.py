"""What a worker has done since it last wrote.

A page counts as done only in the transaction that stores its forms, and never before its links.
"""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, select

from deepcrawl.store import freshness, scope
from deepcrawl.store.frontier import Entry
from deepcrawl.store.sql import chunks, insert_new, update_rows, upsert
from deepcrawl.store.tables import Queue, forms, pages


@dataclass
class Batch:
    links: list[Entry] = field(default_factory=list)  # within their sites
    outbound: list[Entry] = field(default_factory=list)  # to other sites
    moved_seeds: list[Entry] = field(default_factory=list)  # where seeds redirect to other sites
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    new_forms: list[dict[str, Any]] = field(default_factory=list)
    readings: list[dict[str, Any]] = field(default_factory=list)  # of forms read anew
    sighted: dict[int, Collection[str]] = field(default_factory=dict)  # all forms, by page
    unchanged: list[int] = field(default_factory=list)
    paid: list[int] = field(default_factory=list)
    edges: set[tuple[str, str, int]] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)  # to add to the run's
    writes: list[Callable[[Connection], object]] = field(default_factory=list)  # anything else

    def settle(
        self, entry: Entry, queue: Queue, fetched_at: float | None, problem: str | None = None
    ) -> None:
        self.outcomes.append(
            {
                "key": entry.id,
                "queue": queue,
                "fetched_at": fetched_at,
                "attempts": entry.attempts,
                "etag": entry.etag,
                "last_modified": entry.last_modified,
                "problem": problem,
            }
        )

    def write_links(self, connection: Connection) -> None:
        """Links within sites are most of a batch, and it does no harm to store them early."""
        _add_pages(connection, self.links)

    def write(self, connection: Connection, now: float) -> None:
        outbound = _unknown(connection, self.outbound)
        _add_pages(connection, self.links + outbound)
        _add_moved_seeds(connection, self.moved_seeds)
        update_rows(connection, pages, self.outcomes)
        insert_new(connection, forms, self.new_forms)
        update_rows(connection, forms, self.readings)
        self.counts["gone_forms"] += freshness.record(connection, self.sighted, self.unchanged, now)
        scope.add_edges(connection, self.edges)
        by_score = sorted(outbound + self.moved_seeds, key=lambda entry: entry.score)
        scope.offer(connection, {entry.site: entry.score for entry in by_score})
        for write in self.writes:
            write(connection)


def _add_pages(connection: Connection, entries: list[Entry]) -> None:
    # In the order of the table, and a few at a time, the work stays in the processor's cache.
    for chunk in chunks(sorted(entries, key=attrgetter("id")), 2000):
        insert_new(connection, pages, [entry.new_row() for entry in chunk])


def _add_moved_seeds(connection: Connection, entries: list[Entry]) -> None:
    if entries:
        insert = upsert(connection, pages)
        promoted = {name: insert.excluded[name] for name in ("queue", "score", "depth")}
        connection.execute(
            insert.on_conflict_do_update(
                index_elements=[pages.c.id], set_=promoted, where=pages.c.queue == Queue.LINK
            ),
            list({entry.id: entry.new_row() for entry in entries}.values()),
        )


def _unknown(connection: Connection, entries: list[Entry]) -> list[Entry]:
    """Those of the entries that the store does not have."""
    known = {
        key
        for chunk in chunks(entry.id for entry in entries)
        for key in connection.scalars(select(pages.c.id).where(pages.c.id.in_(chunk)))
    }
    return [entry for entry in entries if entry.id not in known]
