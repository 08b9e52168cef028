"""Which links are worth following, and which sites are worth staying on."""

from deepcrawl.crawl.steering.base import Steering
from deepcrawl.crawl.steering.best_first import BestFirst
from deepcrawl.crawl.steering.learned import Learned

__all__ = ["STEERINGS", "Steering"]

STEERINGS: dict[str, type[Steering]] = {
    "learned": Learned,
    "best-first": BestFirst,
    "breadth-first": Steering,
}
