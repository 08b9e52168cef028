"""The sites that a worker holds: leasing them, stocking their shortlists, and letting them go."""

import time
from collections import OrderedDict
from collections.abc import Collection, Sequence
from typing import Any

from deepcrawl.crawl.frontier import Frontier
from deepcrawl.crawl.robots import Rules
from deepcrawl.crawl.site import WAITING, Site
from deepcrawl.store import Connection, leases, scope
from deepcrawl.store import frontier as stored
from deepcrawl.store.tables import REVISIT_SCORE, SEED_SCORE, Queue

MAX_SITES = 2000
_FEW_SITES = 50
_ROTATED_AT_ONCE = 500
_RESCORED_PER_SITE = 500
_MOST_CREDIT = 5000  # links to rescore


class Holdings:
    """Every method runs when the frontier's batch has just been written."""

    def __init__(self, frontier: Frontier, worker_id: int) -> None:
        self._frontier = frontier
        self._sites = frontier.sites
        self._run_id = frontier.run_id
        self._worker_id = worker_id
        self._started = time.time()
        self._robots: OrderedDict[str, dict[str, Rules]] = OrderedDict()  # of sites let go
        self._rescoring_credit = _MOST_CREDIT

    @property
    def horizon(self) -> float:
        """A site that falls due after this is not waited for."""
        return max(time.time() + self._frontier.plan.delay + 1, self._started + leases.LONG_WAIT)

    def restock(self, connection: Connection) -> None:
        """Load what others have added to the held sites, and refill low shortlists."""
        self._lease(connection, leases.with_news(connection, self._run_id, self._worker_id))
        least = self._frontier.ledger.capacity // 2
        for site in self._sites.values():
            if low := site.running_low(least):
                self._refill(connection, site, low)
                if site.priority is None:
                    self._frontier.offer(site)
            # A redirect can settle a seed unnoticed, and the budget would be kept for it for ever.
            if site.seeds and not site.tasks and not site.best(Queue.SEED):
                site.seeds = 0
                self._frontier.ledger.touched.add(site)

    def rescore(self, connection: Connection, credit: int) -> None:
        """Score waiting links with what the steering knows now, about ``credit`` of them."""
        steering = self._frontier.steering
        self._rescoring_credit = min(self._rescoring_credit + credit, _MOST_CREDIT)
        stale = [site for site in self._sites.values() if site.scored_with != steering.version]
        for site in sorted(stale, key=lambda site: site.scored_with or -1):
            if self._rescoring_credit <= 0:
                break
            site.scored_with = steering.version
            if site.best(Queue.LINK):
                entries = stored.best(connection, site.name, Queue.LINK, _RESCORED_PER_SITE)
                steering.score(site, entries)
                stored.set_scores(connection, entries)
                self._refill(connection, site, [Queue.LINK])
                self._frontier.offer(site)
                self._rescoring_credit -= len(entries) + 30

    def release_idle(self, connection: Connection) -> None:
        frontier = self._frontier
        idle = [site for site in self._sites.values() if site.priority is None or site.paused]
        for site in idle:
            frontier.offer(site)
        spent = [
            site
            for site in idle
            if not site.busy and (site.paused or site.set_aside or self._worth(site) is None)
        ]
        self._release(connection, spent, None)

    def lease_more(self, connection: Connection) -> None:
        """Fill the room that is left, or else swap held sites for clearly better ones."""
        budget = self._frontier.budget
        room = max(0, min(MAX_SITES, max(_FEW_SITES, budget.left)) - len(self._sites))
        free = leases.available(connection, self._run_id, self.horizon, room + _ROTATED_AT_ONCE)
        if budget.spare <= 0 and self._sites:  # what is left is for seeds
            free = [(name, priority) for name, priority in free if priority >= SEED_SCORE]
        names, surplus = [name for name, _ in free[:room]], []
        if contenders := free[room:]:
            held = sorted(filter(_can_leave, self._sites.values()), key=lambda s: s.priority or 0)
            for (name, priority), site in zip(contenders, held, strict=False):
                if priority > 2 * (site.priority or 0):
                    names.append(name)
                    surplus.append(site)
        self._release(connection, surplus, None)
        self._lease(connection, names)

    def share(self, connection: Connection, others: Sequence[Any]) -> None:
        """Hand sites to workers that hold clearly fewer."""
        parting = [site for site in self._sites.values() if site.parting]
        for site in parting:
            site.parting = False
        fair = -(-(len(self._sites) + sum(other.sites for other in others)) // (len(others) + 1))
        for other in others:
            count = min(len(self._sites) - fair, fair - other.sites)
            if count > len(self._sites) // 8:
                names = scope.among(connection, other.run_id, self._worker_id)
                # Every other one, since those at the top are likelier to have much left to do.
                sites = [site for site in self._sites.values() if site.name in names]
                sites = sorted(sites[1::2] + sites[::2], key=lambda s: not _can_leave(s))[:count]
                for site in sites:
                    site.parting = site.busy
                self._release(connection, list(filter(_can_leave, sites)), other.id)
        for site in parting:
            if site.name in self._sites:
                self._frontier.offer(site)

    def release_all(self, connection: Connection) -> None:
        self.restock(connection)  # a site is offered to the others by what its shortlists show
        unfinished = {}
        for site in self._sites.values():
            if site.busy:  # its request may have gone out a moment ago
                site.not_before = time.time() + max(self._frontier.plan.delay, site.crawl_delay)
                task = site.tasks.pop()
                unfinished[site.name] = task.priority
        self._release(connection, list(self._sites.values()), None)
        scope.offer(connection, unfinished)

    def _worth(self, site: Site) -> float | None:
        """The most that any of the site's waiting pages is worth, whatever the budget allows."""
        worths = [task.priority for task in (*site.tasks, *site.errands)]
        worths.append(SEED_SCORE if site.best(Queue.SEED) else 0)
        worths.append(REVISIT_SCORE if site.best(Queue.REVISIT) else 0)
        return max(*worths, self._frontier.link_worth(site) or 0) or None

    def _lease(self, connection: Connection, names: Collection[str]) -> None:
        if not names:
            return
        frontier, sites = self._frontier, self._sites
        taken = leases.take(connection, self._run_id, self._worker_id, names)
        new = [Site(**fields) for fields in taken if fields["name"] not in sites]
        for site in new:
            site.robots = self._robots.pop(site.name, site.robots)
            sites[site.name] = site
        frontier.ledger.sites = max(1, len(sites))
        for name, key, done in stored.visited(connection, [site.name for site in new]):
            sites[name].met[key] = done
        for name, form_id, home in stored.known_forms(connection, [site.name for site in new]):
            sites[name].forms[form_id] = home
        lengths = stored.queue_lengths(connection, names, [Queue.SEED, Queue.REVISIT])
        for fields in taken:
            site = sites[fields["name"]]
            site.hops, site.seeds = fields["hops"], lengths.get((site.name, Queue.SEED), 0)
            queues = [q for q in WAITING if q == Queue.LINK or (site.name, q) in lengths]
            self._refill(connection, site, queues)
            if site.seeds != fields["seeds"]:
                frontier.ledger.touched.add(site)
        for site in new:
            site.scored_with = None if site.best(Queue.LINK) else frontier.steering.version
        for observe in frontier.on_lease:
            observe(connection, new)
        for fields in taken:
            frontier.offer(sites[fields["name"]])

    def _refill(self, connection: Connection, site: Site, queues: Collection[int]) -> None:
        limit = self._frontier.ledger.capacity
        for queue in map(Queue, queues):
            entries = stored.best(connection, site.name, queue, limit)
            site.refill(queue, entries, complete=len(entries) < limit)

    def _release(self, connection: Connection, sites: list[Site], heir: int | None) -> None:
        if not sites:
            return
        frontier = self._frontier
        worths = {site.name: worth for site in sites if (worth := self._worth(site))}
        for site in sites:
            frontier.drop_tasks(site)
            frontier.turns.withdraw(site)
            frontier.ledger.touched.discard(site)
            del self._sites[site.name]
            self._robots[site.name] = site.robots
            if len(self._robots) > MAX_SITES:
                self._robots.popitem(last=False)
        leases.save(connection, self._run_id, sites)
        if heir is not None:  # a priority is how the heir learns of them
            worths = {site.name: worths.get(site.name, 0.0) for site in sites}
        scope.offer(connection, worths)
        leases.pass_on(connection, [site.name for site in sites], heir)


def _can_leave(site: Site) -> bool:
    return not (site.busy or site.tasks or site.errands)
