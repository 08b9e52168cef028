"""The pages that wait, and the paths that led to them."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, or_, select

from deepcrawl.forms import Link
from deepcrawl.forms.urls import url_key
from deepcrawl.store.sql import chunks, update_rows
from deepcrawl.store.tables import Queue, forms, pages

_LONGEST_PATH = 20


def page_id(url: str) -> int:
    digest = blake2b(url_key(url).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


@dataclass(slots=True, eq=False)
class Entry:
    """A row of the frontier: a page, and the link by which it was first found."""

    id: int
    site: str
    link: Link
    queue: int = Queue.LINK
    score: float = 0.0
    depth: int = 0
    parent: int | None = None
    promise: float | None = None
    redirects: int = 0
    attempts: int = 0
    fetched_at: float | None = None
    etag: str | None = None
    last_modified: str | None = None

    def new_row(self) -> dict[str, Any]:
        link = self.link
        return {
            "id": self.id,
            "site": self.site,
            "url": link.url,
            "text": link.text,
            "nearby": link.nearby,
            "place": link.place,
            "queue": int(self.queue),
            "score": self.score,
            "depth": self.depth,
            "parent": self.parent,
            "promise": self.promise,
            "redirects": self.redirects,
        }


_ENTRIES = select(
    *pages.c["id", "site", "url", "text", "nearby", "place", "queue", "score", "depth", "parent"],
    *pages.c["promise", "redirects", "attempts", "fetched_at", "etag", "last_modified"],
)
_IN_QUEUE = (pages.c.site == bindparam("site")) & (pages.c.queue == bindparam("queue"))
_BEST = _ENTRIES.where(_IN_QUEUE).order_by(pages.c.score.desc()).limit(bindparam("limit"))


def _entries(rows: Iterable[Any]) -> list[Entry]:
    return [Entry(row[0], row[1], Link(*row[2:6]), *row[6:]) for row in rows]


def queue_lengths(
    connection: Connection, names: Iterable[str], queues: Iterable[Queue]
) -> dict[tuple[str, int], int]:
    """How many pages are in these queues of each of these sites."""
    counts = select(pages.c.site, pages.c.queue, func.count()).group_by(pages.c.site, pages.c.queue)
    counts = counts.where(pages.c.queue.in_(queues))
    return {
        (site, queue): count
        for chunk in chunks(names)
        for site, queue, count in connection.execute(counts.where(pages.c.site.in_(chunk)))
    }


def best(connection: Connection, site: str, queue: Queue, limit: int) -> list[Entry]:
    return _entries(connection.execute(_BEST, {"site": site, "queue": queue, "limit": limit}))


def visited(connection: Connection, names: Iterable[str]) -> Iterable[tuple[str, int, bool]]:
    """Site, id and whether it is done with for this run, of every page but the new links."""
    query = select(pages.c.site, pages.c.id, pages.c.queue).where(pages.c.queue < Queue.LINK)
    for chunk in chunks(names):
        for site, key, queue in connection.execute(query.where(pages.c.site.in_(chunk))):
            yield site, key, queue < Queue.SEED


def known_forms(
    connection: Connection, names: Iterable[str]
) -> Iterable[tuple[str, str, int | None]]:
    """Site, id and home page of every form of these sites."""
    query = select(forms.c.site, forms.c.id, forms.c.page_id)
    for chunk in chunks(names):
        yield from connection.execute(query.where(forms.c.site.in_(chunk)))


def set_scores(connection: Connection, entries: Iterable[Entry]) -> None:
    update_rows(connection, pages, [{"key": entry.id, "score": entry.score} for entry in entries])


def mark_path(connection: Connection, key: int) -> list[Entry]:
    """Note that a page paid off, and so did those that led to it. Gives them, nearest first."""
    path: list[Entry] = []
    parent: int | None = key
    while parent is not None and len(path) < _LONGEST_PATH:
        step = _entries(connection.execute(_ENTRIES.where(pages.c.id == parent)))
        path += step
        parent = step[0].parent if step else None
    ids = [entry.id for entry in path]
    connection.execute(pages.update().where(pages.c.id.in_(ids)).values(paid=True))
    return path


def has_seed_at(connection: Connection, site: str, origins: Iterable[str]) -> bool:
    at_origin = or_(*(pages.c.url.startswith(f"{origin}/", autoescape=True) for origin in origins))
    found = exists().where(pages.c.site == site, pages.c.seed, at_origin)
    return bool(connection.scalar(select(found)))
