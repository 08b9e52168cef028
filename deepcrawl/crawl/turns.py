"""Whose turn it is: the best site among those that have waited long enough."""

import math
from collections import Counter
from heapq import heappop, heappush
from itertools import count

from deepcrawl.crawl.site import Site

_RANKS_PER_DOUBLING = 4


def _rank(priority: float) -> int:
    return math.floor(_RANKS_PER_DOUBLING * math.log2(max(priority, 1e-6)))


class Turns:
    def __init__(self) -> None:
        self._resting: list[tuple[float, int, float, Site]] = []
        self._ready: list[tuple[float, int, Site]] = []
        self._tickets: dict[Site, int] = {}  # heap items with another ticket are void
        self._numbers = count()
        self._ranks: Counter[int] = Counter()  # of the sites that wait or are being fetched

    def enter(self, site: Site, priority: float, urgent: bool = False) -> None:
        self.withdraw(site)
        site.priority = priority
        self._ranks[_rank(priority)] += 1
        ticket = self._tickets[site] = next(self._numbers)
        heappush(self._resting, (site.not_before, ticket, math.inf if urgent else priority, site))
        if len(self._resting) + len(self._ready) > 4 * len(self._tickets) + 100:
            self._drop_void()

    def withdraw(self, site: Site) -> None:
        self._tickets.pop(site, None)
        if site.priority is not None:
            self._ranks[_rank(site.priority)] -= 1
            site.priority = None

    def best(self, now: float) -> Site | None:
        resting, ready, tickets = self._resting, self._ready, self._tickets
        while resting and resting[0][0] <= now:
            _, ticket, priority, site = heappop(resting)
            heappush(ready, (-priority, ticket, site))
        while ready and tickets.get(ready[0][2]) != ready[0][1]:
            heappop(ready)
        return ready[0][2] if ready else None

    def begin(self, site: Site) -> None:
        """Give a site its turn. It stays a rival of the others."""
        del self._tickets[site]

    def rivals(self, priority: float) -> int:
        """How many sites offer clearly more than this."""
        clearly_more = _rank(priority) + _RANKS_PER_DOUBLING // 2
        return sum(sites for rank, sites in self._ranks.items() if rank > clearly_more)

    @property
    def next_due(self) -> float | None:
        return self._resting[0][0] if self._resting else None

    def _drop_void(self) -> None:
        tickets = self._tickets
        self._resting = sorted(item for item in self._resting if tickets.get(item[3]) == item[1])
        self._ready = sorted(item for item in self._ready if tickets.get(item[2]) == item[1])
