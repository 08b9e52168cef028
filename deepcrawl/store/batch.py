"""What a worker has done since it last wrote.

A page counts as done only in the transaction that stores its forms and links.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from deepcrawl.store import freshness, scope
from deepcrawl.store.frontier import Entry
from deepcrawl.store.sql import chunks, insert_new, update_rows
from deepcrawl.store.tables import Queue, forms, pages


@dataclass
class Batch:
    links: list[Entry] = field(default_factory=list)
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    new_forms: list[dict[str, Any]] = field(default_factory=list)
    readings: list[dict[str, Any]] = field(default_factory=list)  # of forms read anew
    sighted: dict[int, Collection[str]] = field(default_factory=dict)  # all forms, by page
    unchanged: list[int] = field(default_factory=list)
    paid: list[int] = field(default_factory=list)
    edges: set[tuple[str, str, int]] = field(default_factory=set)
    offers: dict[str, float] = field(default_factory=lambda: defaultdict(float))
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

    def write(self, connection: Connection, now: float) -> None:
        insert_new(connection, pages, [entry.new_row() for entry in self.links])
        update_rows(connection, pages, self.outcomes)
        insert_new(connection, forms, self.new_forms)
        update_rows(connection, forms, self.readings)
        self.counts["gone_forms"] += freshness.record(connection, self.sighted, self.unchanged, now)
        scope.add_edges(connection, self.edges)
        scope.offer(connection, self.offers)
        for write in self.writes:
            write(connection)


def unknown(connection: Connection, entries: list[Entry]) -> list[Entry]:
    """Those of the entries that the store does not have."""
    known = {
        key
        for chunk in chunks(entry.id for entry in entries)
        for key in connection.scalars(select(pages.c.id).where(pages.c.id.in_(chunk)))
    }
    return [entry for entry in entries if entry.id not in known]
