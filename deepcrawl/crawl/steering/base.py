"""What the frontier asks of a strategy, answered breadth-first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from deepcrawl.crawl.steering.novelty import BARREN_LIMIT, Novelty
from deepcrawl.crawl.steering.pace import Pace

if TYPE_CHECKING:
    from deepcrawl.crawl.frontier import Frontier
    from deepcrawl.crawl.plan import Plan
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.learn.model import Model
    from deepcrawl.store import Connection
    from deepcrawl.store.frontier import Entry


class Steering:
    """Scores and priorities are above 0 and below 900, and compared by their ratio."""

    def __init__(self, plan: Plan, model: Model, connection: Connection) -> None:
        self.version = 0
        """Raise it to have the waiting links scored again, a few at a time."""
        self.pace = Pace()
        self._plan = plan
        self._novelty = Novelty(plan.max_hops)

    def follow(self, visit: Visit, entries: list[Entry]) -> list[Entry]:
        """Learn from a page, and score those of its new links that are to be stored."""
        site, entries = visit.site, self._choose(visit, entries)
        outward = max((entry.score for entry in entries if entry.site != site.name), default=0)
        is_better = outward >= min(visit.task.priority, 0.2) / 2
        self.pace.note_page(is_better and self._novelty.may_hop(site))
        return entries

    def missed(self, site: Site, entry: Entry) -> None:
        """Learn from a link that led to no page."""

    def score(self, site: Site, entries: Sequence[Entry]) -> None:
        for entry in entries:
            entry.score = 1 / (1 + entry.depth)

    def priority(self, site: Site, entry: Entry) -> float | None:
        """What the site's best link is worth beside other sites', or None to leave the site."""
        return entry.score if site.barren < BARREN_LIMIT else None

    def may_go(self, site: Site, frontier: Frontier) -> bool:
        """Whether a site that is due need not wait for the clearly better ones under way."""
        budget = frontier.budget
        patience = max(4, min(budget.spent // 4, budget.left // 20))
        if frontier.plan.delay:  # a large crawl would idle through the better sites' delays
            patience = max(patience, budget.spent**2 // 6000)
        rivals = frontier.turns.rivals(site.priority or 0)
        return rivals < patience and self.pace.allows(site, frontier)

    def reward(self, path: Sequence[Entry]) -> None:
        """Learn from the path to a new searchable form, which is on its first page."""

    def save(self, connection: Connection, closing: bool) -> None:
        """Keep what was learned. Called in every transaction."""
        self.pace.note_exchange()

    def _choose(self, visit: Visit, entries: list[Entry]) -> list[Entry]:
        self._novelty.note(visit, entries)
        self.score(visit.site, entries)
        return entries
