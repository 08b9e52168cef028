"""The frontier as one worker sees it: which request is next, and when a site may have another."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from scrapy.http import Response

from deepcrawl.crawl.budget import Budget
from deepcrawl.crawl.ledger import Ledger
from deepcrawl.crawl.pages import PageTask
from deepcrawl.crawl.robots import RobotsTask
from deepcrawl.crawl.tasks import REDIRECTS, Task, Trouble, location
from deepcrawl.crawl.turns import Turns
from deepcrawl.forms.urls import origin_of
from deepcrawl.store.leases import LONG_WAIT
from deepcrawl.store.tables import SEED_SCORE, Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.plan import Plan
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.steering import Steering
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.store import Connection
    from deepcrawl.store.frontier import Entry

_STRIKES_TO_SET_ASIDE = 12
_REFUSALS = (401, 403)


class Frontier:
    """A site has one request under way at most, and its delay runs from the end of that one."""

    def __init__(self, plan: Plan, run_id: int, steering: Steering, agent: str) -> None:
        self.plan = plan
        self.run_id = run_id
        self.steering = steering
        self.sites: dict[str, Site] = {}
        self.turns = Turns()
        self.budget = Budget(plan.max_pages)
        self.ledger = Ledger(run_id, steering, self.budget, plan.render)
        self.under_way = 0
        self.links_wait = False
        self.seeds_first = True
        self.on_lease: list[Callable[[Connection, list[Site]], None]] = []
        self.on_page: list[Callable[[Visit], None]] = []
        self._agent = agent

    def next_task(self) -> Task | None:
        now = time.time()
        while (site := self.turns.best(now)) and self._may_go(site):
            self.turns.begin(site)
            if task := self._task_for(site, now):
                site.busy = True
                site.barren += task.queue != Queue.SEED and not task.revisit
                self.under_way += 1
                return task
            self.offer(site)
        return None

    def offer(self, site: Site) -> None:
        """Put a site in line for a turn, if it has anything to fetch."""
        if site.busy:
            return
        priority = None if site.paused or site.parting else self.worth(site)
        if priority is None:
            self.turns.withdraw(site)
        else:
            self.turns.enter(site, priority, urgent=bool(site.tasks) and site.tasks[-1].paid)

    def worth(self, site: Site) -> float | None:
        """The priority of a site's next request."""
        if site.set_aside:
            return None
        if site.tasks or _errand_is_next(site):
            return site.tasks[-1].priority if site.tasks else site.errands[0].priority
        return choice[1] if (choice := self._choose(site)) else None

    def link_worth(self, site: Site) -> float | None:
        entry = site.best(Queue.LINK)
        return self.steering.priority(site, entry) if entry else None

    def received(self, task: Task, response: Response) -> Visit | None:
        """Deal with a response. A visit keeps its site busy until ``finish`` or ``abandon``."""
        if trouble := Trouble.of(response):
            self.troubled(task, trouble)
            return None
        site = task.site
        task.paid = False
        if response.status in REDIRECTS:
            task.redirects += 1
            self._end_turn(task, over=not task.redirected(location(response)))
            return None
        if isinstance(task, PageTask):
            site.strikes = site.strikes + 1 if response.status in _REFUSALS else 0
            self._judge(site, f"HTTP {response.status}")
        if visit := task.answered(response):
            return visit
        self._end_turn(task, over=True)
        return None

    def troubled(self, task: Task, trouble: Trouble) -> None:
        site = task.site
        # A dead subdomain says nothing about the rest of its site.
        if trouble.throttled or trouble.strikes > 2 or not isinstance(task, RobotsTask):
            site.strikes += trouble.strikes
        pause = trouble.pause(site.strikes)
        task.paid = False
        task.tries += 1
        task.waited += pause
        self._judge(site, trouble.problem)
        if pause >= LONG_WAIT:
            site.skipped = f"{trouble.problem}, and asked for a pause of {pause:.0f} s"
        over = site.set_aside or (pause < LONG_WAIT and not trouble.allows_retry(task))
        if over:
            task.failed(trouble.problem)
        self._end_turn(task, over, pause)

    def finish(self, visit: Visit) -> None:
        self.ledger.record(visit)
        for observe in self.on_page:
            observe(visit)
        self._end_turn(visit.task, over=True, pause=visit.pause)

    def abandon(self, task: Task, problem: str) -> None:
        """Give up a task whose handling raised, unless it has ended already."""
        site = task.site
        if site.busy and site.tasks[-1] is task:
            site.seen.clear()  # it may hold links that were never entered
            if not any(site.met.get(entry.id) for entry in task.entries):
                for entry in task.entries:
                    entry.etag = entry.last_modified = None
                task.failed(problem)
            self._end_turn(task, over=True)

    def drop_tasks(self, site: Site) -> None:
        """Take back what a site's unsent requests were paid. Their pages still wait."""
        for task in site.tasks:
            self._refund(task)
        site.tasks.clear()

    def _may_go(self, site: Site) -> bool:
        if site.tasks and site.tasks[-1].paid:
            return True
        priority, budget = site.priority or 0.0, self.budget
        if priority >= SEED_SCORE:
            return budget.allows(Queue.SEED)
        if self.seeds_first or not budget.allows(Queue.LINK):
            return False
        return self.steering.may_go(site, self)

    def _choose(self, site: Site) -> tuple[Entry, float] | None:
        if entry := site.best(Queue.SEED):
            return entry, max(entry.score, SEED_SCORE)
        if site.seeds and Queue.SEED in site.running_low(1):
            return None  # until the next seeds are loaded
        revisits_allowed = self.budget.revisits > 0 or not self.links_wait
        if revisits_allowed and (entry := site.best(Queue.REVISIT)):
            return entry, entry.score
        if (entry := site.best(Queue.LINK)) and (worth := self.steering.priority(site, entry)):
            return entry, worth
        return None

    def _task_for(self, site: Site, now: float) -> Task | None:
        """The site's next request, unless it turns out that it may not be sent."""
        if not site.tasks:
            if _errand_is_next(site):
                site.tasks.append(site.errands.popleft())
            elif (choice := self._choose(site)) and choice[1] >= (site.priority or 0) / 2:
                site.take(choice[0].id)
                site.tasks.append(PageTask(site, *choice, self.ledger))
            else:
                return None
        task = site.tasks[-1]
        if isinstance(task, RobotsTask):
            return task
        if not task.paid:
            self.budget.spend(task.queue, task.revisit, self.ledger.batch.counts)
            task.paid = True
        rules = site.robots.get(origin := origin_of(task.url))
        if rules is None or rules.expires <= now:
            site.tasks.append(robots := RobotsTask(task, origin, self._agent))
            return robots
        if objection := rules.objection(task.url):
            self._refund(site.tasks.pop())
            task.refused(objection)
            return None
        return task

    def _refund(self, task: Task) -> None:
        if task.paid and not isinstance(task, RobotsTask):
            self.budget.spend(task.queue, task.revisit, self.ledger.batch.counts, -1)

    def _judge(self, site: Site, problem: str) -> None:
        if site.strikes >= _STRIKES_TO_SET_ASIDE:
            site.set_aside = True
            site.skipped = f"kept failing: {problem}"

    def _end_turn(self, task: Task, over: bool, pause: float = 0.0) -> None:
        site, delay = task.site, self.plan.delay
        if over:
            site.tasks.pop()
        if isinstance(task, RobotsTask):
            task.paid = True
        # Were a long Crawl-delay to follow robots.txt too, no run would get as far as a page.
        if site.crawl_delay < LONG_WAIT or not isinstance(task, RobotsTask):
            pause = max(pause, site.crawl_delay)
        if pause >= LONG_WAIT and pause > delay:
            site.paused = True
            if pause == site.crawl_delay:
                site.skipped = f"robots.txt asks for {pause:.0f} s between pages"
        site.not_before = time.time() + max(pause, delay)
        site.busy = False
        self.under_way -= 1
        self.ledger.touched.add(site)
        if self.budget.revisits <= 0 and not self.links_wait:
            self.links_wait = self.link_worth(site) is not None
        self.offer(site)


def _errand_is_next(site: Site) -> bool:
    return bool(site.errands) and not site.best(Queue.SEED)
