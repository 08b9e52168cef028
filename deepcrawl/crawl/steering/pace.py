"""How many sites go at once. Every site that is due could, but then no order would matter."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deepcrawl.crawl.frontier import Frontier
    from deepcrawl.crawl.site import Site

_PROMISING = 0.01  # a priority


class Pace:
    def __init__(self) -> None:
        self._pages = self._pages_stored = 0
        self._last_page = time.time()
        self._better_sites_known = False

    @property
    def wants_exchange(self) -> bool:
        """New sites come by way of the store. A young crawl cannot wait for that."""
        return self._better_sites_known and self._pages > 1.05 * self._pages_stored + 2

    def note_page(self, names_better_sites: bool) -> None:
        self._pages += 1
        self._last_page = time.time()
        self._better_sites_known |= names_better_sites

    def note_exchange(self) -> None:
        self._pages_stored, self._better_sites_known = self._pages, False

    def allows(self, site: Site, frontier: Frontier) -> bool:
        budget = frontier.budget
        slack = 10 * (time.time() - self._last_page)  # slow sites must not hold up the rest
        # Enough of the budget is kept to follow up on the sites that are entered.
        if not site.pages and frontier.under_way >= max(8, budget.left / 20) + slack:
            return False
        if frontier.plan.delay:
            return True
        # Without a delay the best sites can go again at once, so few are needed at first.
        enough = 2 + budget.spent**2 / 10_000 + slack
        return frontier.turns.rivals(max(site.priority or 0, _PROMISING)) < int(enough)
