"""A leased site, and the best of its waiting pages."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from deepcrawl.store.frontier import Entry
from deepcrawl.store.leases import SiteState
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from scrapy.http.cookies import CookieJar

    from deepcrawl.crawl.robots import Rules
    from deepcrawl.crawl.tasks import Task
    from deepcrawl.forms import PageContext

WAITING = (Queue.SEED, Queue.REVISIT, Queue.LINK)


@dataclass(slots=True)
class Shortlist:
    """The top of one queue. The rest is in the store only, which keeps memory flat."""

    entries: list[Entry] = field(default_factory=list)  # the best is last
    floor: float | None = None  # the rest scores at most this; None if there is no rest


@dataclass(slots=True, eq=False)
class Site(SiteState):
    shortlists: dict[int, Shortlist] = field(default_factory=dict)
    listed: dict[int, Entry] = field(default_factory=dict)  # all shortlists' entries, by id
    met: dict[int, bool] = field(default_factory=dict)  # pages that are no new links: done yet?
    seen: set[Any] = field(default_factory=set)  # for Page.links
    forms: dict[str, int | None] = field(default_factory=dict)  # with the page each was read from
    context: PageContext | None = None  # of the page that declared an OpenSearch description
    scored_with: int | None = None  # the steering's version

    tasks: list[Task] = field(default_factory=list)  # under way; the last goes first
    errands: deque[Task] = field(default_factory=deque)  # go before any new page
    robots: dict[str, Rules] = field(default_factory=dict)  # by origin
    cookies: CookieJar | None = None
    strikes: int = 0

    priority: float | None = None  # None while it is not waiting for a turn or taking one
    busy: bool = False
    paused: bool = False  # for too long to be sat out
    parting: bool = False  # to be handed to another worker

    def best(self, queue: Queue) -> Entry | None:
        if shortlist := self.shortlists.get(queue):
            entries = shortlist.entries
            while entries and self.listed.get(entries[-1].id) is not entries[-1]:
                entries.pop()
            if entries:
                return entries[-1]
        return None

    def take(self, key: int) -> Entry | None:
        """Take a page in hand, and give its entry if it was on a shortlist."""
        self.met[key] = False
        return self.listed.pop(key, None)

    def is_new(self, key: int) -> bool:
        return key not in self.met and key not in self.listed

    def add_links(self, links: list[Entry], capacity: int) -> None:
        shortlist = self.shortlists.setdefault(Queue.LINK, Shortlist())
        if (floor := shortlist.floor) is not None:
            links = [entry for entry in links if entry.score > floor]
        if not links:
            return
        self.listed.update((entry.id, entry) for entry in links)
        entries = shortlist.entries
        entries[:0] = reversed(links)  # among equals, the first found goes first
        entries.sort(key=attrgetter("score"))
        if len(entries) > 2 * capacity:
            shortlist.floor = entries[-capacity - 1].score
            self._unlist(entries[:-capacity])
            del entries[:-capacity]

    def refill(self, queue: Queue, best_first: list[Entry], complete: bool) -> None:
        """Replace a shortlist with what the store holds."""
        if old := self.shortlists.get(queue):
            self._unlist(old.entries)
        in_hand = {entry.id for task in self.tasks for entry in task.entries}
        entries = [entry for entry in reversed(best_first) if entry.id not in in_hand]
        self.shortlists[queue] = Shortlist(entries, None if complete else best_first[-1].score)
        self.listed.update((entry.id, entry) for entry in entries)

    def running_low(self, least: int) -> list[int]:
        """The queues that have few entries here and more in the store."""
        return [
            queue
            for queue, shortlist in self.shortlists.items()
            if shortlist.floor is not None and len(shortlist.entries) < least
        ]

    def _unlist(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if self.listed.get(entry.id) is entry:
                del self.listed[entry.id]
