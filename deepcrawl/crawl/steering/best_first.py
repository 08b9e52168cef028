"""HIFI's baseline: a link is worth as much as its page is on the topic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from deepcrawl.crawl.steering.base import Steering
from deepcrawl.crawl.steering.topic import Topic

if TYPE_CHECKING:
    from deepcrawl.crawl.plan import Plan
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.learn.model import Model
    from deepcrawl.store import Connection
    from deepcrawl.store.frontier import Entry


class BestFirst(Steering):
    """Without a wanted domain, the topic is any of the known ones."""

    def __init__(self, plan: Plan, model: Model, connection: Connection) -> None:
        super().__init__(plan, model, connection)
        self._topic = Topic(model.dsfc, plan.domains or model.dsfc.names)

    def _choose(self, visit: Visit, entries: list[Entry]) -> list[Entry]:
        if entries and visit.page:
            promise = self._topic.of_page(visit.page)
            for entry in entries:
                entry.promise = promise
        return super()._choose(visit, entries)

    def score(self, site: Site, entries: Sequence[Entry]) -> None:
        for entry in entries:
            entry.score = 0.01 + (entry.promise or 0)
