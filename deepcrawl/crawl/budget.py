"""A worker's share of its run's page budget."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from deepcrawl.store.tables import Queue


@dataclass
class Budget:
    """Every request counts, but those for robots.txt and a seed's redirects."""

    total: int
    spent: int = 0  # by the whole run, as far as this worker knows
    allowance: int = 0  # what this worker may still spend
    spare: int = 0  # how much of that is not reserved for seeds
    revisits: int = 0  # how many more there may be while links wait

    @property
    def left(self) -> int:
        return self.total - self.spent

    def allows(self, queue: int) -> bool:
        return self.allowance > 0 and (queue == Queue.SEED or self.spare > 0)

    def spend(self, queue: int, revisit: bool, counts: Counter[str], pages: int = 1) -> None:
        """Pay for requests; -1 of them is a refund."""
        self.spent += pages
        self.allowance -= pages
        self.spare -= pages * (queue != Queue.SEED)
        self.revisits -= pages * revisit
        counts["pages"] += pages
        counts["revisits"] += pages * revisit

    def renew(self, run: Any, colleagues: Sequence[Any], seeds: int, has_work: bool) -> None:
        """Take a share of what the run has left and its other workers do not hold."""
        self.spent = run.pages
        ways = 1 + sum(1 for worker in colleagues if worker.sites)
        free = self.left - sum(worker.allowance for worker in colleagues)
        self.allowance = max(0, min(free, _share(self.left, ways))) if has_work else 0
        self.spare = _share(self.left - seeds, ways)
        self.revisits = _share(self.total // 2 - run.revisits, ways)


def _share(pages: int, ways: int) -> int:
    return -(-pages // ways)
