"""One process's part in a run, and its regular exchange with the store."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

from deepcrawl.crawl.frontier import Frontier
from deepcrawl.crawl.holdings import Holdings
from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.steering import STEERINGS
from deepcrawl.errors import DeepcrawlError, StoreError
from deepcrawl.store import Connection, Store, leases, runs, status
from deepcrawl.store.batch import Batch
from deepcrawl.store.frontier import mark_path
from deepcrawl.store.models import active_model

# For this many seconds nothing overtakes a seed. After that, slow seeds hold nobody up.
_SEEDS_FIRST = 3.0
_MOST_SEEDS_COUNTED = 10_000


class Worker:
    def __init__(self, plan: Plan, run_id: int, worker_id: int, agent: str) -> None:
        self.store = Store.open(plan.db)
        with self.store.read() as connection:
            self.model = active_model(connection, plan.model)
            steering = STEERINGS[plan.strategy](plan, self.model, connection)
        self.frontier = Frontier(plan, run_id, steering, agent)
        self.outcome: str | None = None
        """Why there is nothing more to do, once that is so."""
        self.committed: list[str] = []
        """The ids of the new forms that are safely stored, for the caller to take."""
        self._id = worker_id
        self._holdings = Holdings(self.frontier, worker_id)
        self._started = self._last_beat = self._steady_since = time.time()

    def exchange(self) -> None:
        """In one transaction, write what was done and fetch what is to be done.

        All workers wait for that one, so on a server the bulk of the work is done beside it.
        """
        frontier, holdings, store = self.frontier, self._holdings, self.store
        batch, on_server = frontier.ledger.batch, not store.is_sqlite
        if on_server and batch.links and store.try_out_of_turn(batch.write_links):
            batch.links.clear()
        with store.write() as connection:
            self._write_batch(connection, closing=False)
            others = self._living_others(connection)
            holdings.restock(connection)
            frontier.links_wait = any(map(frontier.link_worth, frontier.sites.values()))
            holdings.release_idle(connection)
            holdings.lease_more(connection)
            holdings.share(connection, others)
            if not on_server:
                self._rescore(batch, connection)
            frontier.links_wait = any(map(frontier.link_worth, frontier.sites.values()))
            self._save_state(connection)
            self._renew_budget(connection, others)
            self.outcome = self._reason_to_end(connection)
            unreached = status.unreached_seeds(connection, frontier.run_id) if self.outcome else []
        self.committed += [row["id"] for row in batch.new_forms]
        if unreached:
            examples = "; ".join(f"{url}: {problem}" for url, problem in unreached)
            raise DeepcrawlError(f"no seed could be reached. {examples}")
        if on_server and frontier.sites:
            store.try_out_of_turn(partial(self._rescore, batch))

    def give_up(self) -> None:
        """Free the sites, if the store allows. What is in memory may not match it any more."""
        with suppress(StoreError), self.store.write() as connection:
            runs.leave(connection, self._id, "failed", time.time() + self.frontier.plan.delay)

    def leave(self, outcome: str) -> None:
        with self.store.write() as connection:
            batch = self._write_batch(connection, closing=True)
            self._holdings.release_all(connection)
            self._save_state(connection)
            runs.leave(connection, self._id, outcome)
        self.committed += [row["id"] for row in batch.new_forms]

    def _write_batch(self, connection: Connection, closing: bool) -> Batch:
        if not runs.beat(connection, [self._id]):
            raise StoreError("this crawl stalled and another took over its sites: run it again")
        ledger, steering = self.frontier.ledger, self.frontier.steering
        batch, ledger.batch = ledger.batch, Batch()
        batch.write(connection, time.time())
        ledger.batch.counts = batch.counts
        for key in batch.paid:
            steering.reward(mark_path(connection, key))
        steering.save(connection, closing)
        return batch

    def _rescore(self, batch: Batch, connection: Connection) -> None:
        budget = self.frontier.budget
        if budget.spare > 0 or not budget.spent:  # links may be followed
            self._holdings.rescore(connection, 200 + 4 * len(batch.outcomes))

    def _save_state(self, connection: Connection) -> None:
        ledger, run_id = self.frontier.ledger, self.frontier.run_id
        leases.save(connection, run_id, ledger.touched)
        runs.add_counts(connection, run_id, time.time(), ledger.batch.counts)
        ledger.touched.clear()
        ledger.batch.counts.clear()

    def _living_others(self, connection: Connection) -> list[Any]:
        now = time.time()
        # If the store kept this worker waiting, it kept the others from beating too.
        if now - self._last_beat > runs.LEASE / 3:
            self._steady_since = now
        self._last_beat = now
        others = runs.others(connection, self._id)
        steady = now - self._steady_since > runs.LEASE / 3
        return runs.reap(connection, others, self.frontier.plan.delay, by_silence=steady)

    def _renew_budget(self, connection: Connection, others: list[Any]) -> None:
        frontier = self.frontier
        run = runs.get(connection, frontier.run_id)
        seeds = leases.seeds_waiting(
            connection, run.id, self._holdings.horizon, _MOST_SEEDS_COUNTED
        )
        frontier.seeds_first = seeds > 0 and time.time() < self._started + _SEEDS_FIRST
        seeds -= sum(site.seeds > 0 and bool(site.tasks) for site in frontier.sites.values())
        if others:
            others = list(runs.others(connection, self._id))
        colleagues = [worker for worker in others if worker.run_id == run.id]
        frontier.budget.renew(run, colleagues, max(0, seeds), has_work=bool(frontier.sites))
        runs.hold_allowance(connection, self._id, frontier.budget.allowance)

    def _reason_to_end(self, connection: Connection) -> str | None:
        frontier = self.frontier
        if any(site.tasks and site.tasks[0].paid for site in frontier.sites.values()):
            return None
        if not frontier.sites and not leases.any_leased(connection, frontier.run_id):
            return "finished"
        return "max-pages" if frontier.budget.left <= 0 and not frontier.under_way else None
