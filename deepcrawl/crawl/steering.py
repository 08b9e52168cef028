"""Which links are worth following, and which sites are worth staying on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from deepcrawl.store import Connection
from deepcrawl.store.frontier import Entry

if TYPE_CHECKING:
    from deepcrawl.crawl.plan import Plan
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.learn.model import Model

_BARREN_LIMIT = 75


class Steering:
    """Scores and priorities are above 0 and below 900, and compared by their ratio."""

    def __init__(self, plan: Plan, model: Model, connection: Connection) -> None:
        self.version = 0
        """Raise it to have the waiting links scored again, a few at a time."""

    def follow(self, visit: Visit, entries: list[Entry]) -> list[Entry]:
        """Learn from a page, and score those of its new links that are to be stored."""
        if visit.new_forms:
            visit.site.barren = 0
        self.score(visit.site, entries)
        return entries

    def missed(self, site: Site, entry: Entry) -> None:
        """Learn from a link that led to no page."""

    def score(self, site: Site, entries: Sequence[Entry]) -> None:
        for entry in entries:
            entry.score = 1 / (1 + entry.depth)

    def priority(self, site: Site, entry: Entry) -> float | None:
        """What the site's best link is worth beside other sites', or None to leave the site."""
        return entry.score if site.barren < _BARREN_LIMIT else None

    def patience(self, spent: int, left: int) -> int:
        """With how many clearly better sites under way a site has to wait, though it is due."""
        return max(4, min(spent // 4, left // 20))

    def reward(self, path: Sequence[Entry]) -> None:
        """Learn from the path to a new searchable form, which is on its first page."""

    def save(self, connection: Connection, closing: bool) -> None:
        """Keep what was learned. Called in every transaction."""
