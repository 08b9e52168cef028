"""robots.txt, as RFC 9309 has it."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field

from protego import Protego
from scrapy.http import Response

from deepcrawl.crawl.tasks import Task

MAX_SIZE = 500 * 1024
_MAX_REDIRECTS = 5
_KEPT_FOR = 86400
_ASKED_AGAIN_AFTER = 600
_LONGEST_DELAY = 86400


@dataclass(slots=True)
class Rules:
    """What one origin allows."""

    expires: float
    agent: str = ""
    parser: Protego | None = None
    problem: str | None = None  # why the crawler stays out altogether
    sitemaps: list[str] = field(default_factory=list)
    delay: float = 0.0

    def objection(self, url: str) -> str | None:
        if self.parser and not self.parser.can_fetch(url, self.agent):
            return "forbidden by robots.txt"
        return self.problem


class RobotsTask(Task):
    """Goes ahead of the task that needs it, and is free."""

    def __init__(self, waiting: Task, origin: str, agent: str) -> None:
        super().__init__(waiting.site, f"{origin}/robots.txt")
        self.queue, self.revisit, self.priority = waiting.queue, waiting.revisit, waiting.priority
        self.paid = True
        self._origin = origin
        self._agent = agent

    def redirected(self, url: str | None) -> bool:
        if url is None or self.redirects > _MAX_REDIRECTS:
            self._adopt(Rules(time.time() + _KEPT_FOR))
            return False
        self.url = url
        return True

    def answered(self, response: Response) -> None:
        rules = Rules(time.time() + _KEPT_FOR, self._agent)
        if 200 <= response.status < 300:
            rules.parser = Protego.parse(response.body.decode("utf-8-sig", errors="replace"))
            rules.sitemaps = list(rules.parser.sitemaps)
            delay = rules.parser.crawl_delay(self._agent) or 0.0
            rules.delay = 0.0 if math.isnan(delay) else max(0.0, min(delay, _LONGEST_DELAY))
        self._adopt(rules)

    def failed(self, problem: str) -> None:
        expires = time.time() + _ASKED_AGAIN_AFTER
        self._adopt(Rules(expires, problem=f"robots.txt could not be fetched: {problem}"))

    def _adopt(self, rules: Rules) -> None:
        site = self.site
        site.robots[self._origin] = rules
        if rules.problem is None:
            site.crawl_delay = max(known.delay for known in site.robots.values())
