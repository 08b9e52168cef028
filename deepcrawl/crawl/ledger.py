"""Entering what became of each page in the batch that will be written next."""

from __future__ import annotations

import logging
import time
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from deepcrawl.crawl.render.memory import forms_held, note_unrendered
from deepcrawl.crawl.tasks import MAX_REDIRECTS, MAX_URL_LENGTH
from deepcrawl.forms.urls import site_of
from deepcrawl.store.batch import Batch
from deepcrawl.store.frontier import Entry, page_id
from deepcrawl.store.pool import new_row, reading_of
from deepcrawl.store.tables import REVISIT_SCORE, SEED_SCORE, Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.budget import Budget
    from deepcrawl.crawl.pages import PageTask
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.steering import Steering
    from deepcrawl.crawl.visit import Visit

logger = logging.getLogger(__name__)

_RUNS_TO_GIVE_UP = 5
_LARGEST_BATCH = 20_000  # links
_SHORTLISTED = 30_000  # entries in memory, over all sites
_SEEN = 300_000  # likewise the links that are remembered as seen


class Ledger:
    def __init__(self, run_id: int, steering: Steering, budget: Budget, renders: bool) -> None:
        self.batch = Batch()
        self.touched: set[Site] = set()  # whose state is to be saved with the batch
        self.sites = 1  # how many share the memory for shortlists
        self._run_id = run_id
        self._steering = steering
        self._budget = budget
        self._renders = renders

    @property
    def capacity(self) -> int:
        """How many entries a shortlist is filled with."""
        return max(12, min(200, _SHORTLISTED // self.sites))

    @property
    def is_full(self) -> bool:
        """Early batches are small, since what they bring decides where the crawl goes."""
        batch = self.batch
        if len(batch.outcomes) >= 10 + self._budget.spent // 8 and self._budget.spare > 0:
            return True
        return len(batch.links) + len(batch.outbound) > _LARGEST_BATCH

    def record(self, visit: Visit) -> None:
        """Enter a page that has been through every stage."""
        site, entry = visit.site, visit.entry
        # Whatever can raise comes first, so that a page is entered whole or not at all.
        rows = self._form_rows(visit)
        readings = [
            {"key": form.id, "page_id": entry.id, **reading_of(form)}
            for form in visit.forms
            if site.forms.get(form.id, 0) in (None, entry.id)
        ]
        links = self._steering.follow(visit, self._entries_for(visit))

        batch = self.batch
        batch.new_forms += rows
        batch.readings += readings
        site.forms.update(dict.fromkeys([row["id"] for row in rows], entry.id))
        site.forms.update(dict.fromkeys([row["key"] for row in readings], entry.id))
        if searchable := sum(verdict.searchable for verdict in visit.verdicts):
            batch.paid.append(entry.id)
        batch.counts.update(new_forms=len(rows), new_searchable=searchable)
        self._add_links(site, entry, links)
        self._note_success(site)
        if not self._renders and note_unrendered(visit, self._run_id):
            batch.counts["scripted_sites"] += 1
        self._end(visit.task, None, forms_held(visit))

    def unchanged(self, task: PageTask) -> None:
        self.batch.unchanged.append(task.entry.id)
        self._note_success(task.site)
        self._end(task, None, None)

    def settle(self, task: PageTask, problem: str | None = None, keep_forms: bool = False) -> None:
        """End a task that led to no page."""
        self._steering.missed(task.site, task.entry)
        if not keep_forms:
            task.entry.etag = task.entry.last_modified = None
        self._end(task, problem, None if keep_forms else ())

    def postpone(self, task: PageTask, problem: str, attempted: bool) -> None:
        """Leave a task's pages for the next run. What is known of them stays."""
        first = task.entries[0]
        level = logging.WARNING if first.depth == 0 else logging.DEBUG
        logger.log(level, "Skipped %s: %s", first.link.url, problem)
        if not attempted and task.site.pages == 0:
            task.site.skipped = problem
        self.batch.counts["errors"] += attempted
        for entry in task.entries:
            entry.attempts += attempted
            if entry.attempts >= _RUNS_TO_GIVE_UP and entry.depth > 0:
                self._settle_entry(task, entry, Queue.DONE, time.time(), problem)
            else:
                self._settle_entry(task, entry, Queue.LATER, entry.fetched_at, problem)

    def add_redirect(self, site: Site, target: Entry) -> None:
        """Follow a redirect to another site. A seed's is no hop: its target is a seed too."""
        self.batch.edges.add((site.name, target.site, int(target.depth > 0)))
        if target.depth == 0:
            target.queue, target.score = Queue.SEED, max(target.score, SEED_SCORE)
            self.batch.moved_seeds.append(target)
            self._budget.spend(Queue.SEED, False, self.batch.counts, -1)
        else:
            target.score = target.score if target.score < REVISIT_SCORE else 0.5
            self.batch.outbound.append(target)

    def _form_rows(self, visit: Visit) -> list[dict[str, Any]]:
        origin = {
            "page_id": visit.entry.id,
            "run_id": self._run_id,
            "run_page": self._budget.spent,
        }
        found = zip(visit.new_forms, visit.verdicts, strict=True)
        return [
            new_row(form, verdict, time.time())
            | origin
            | {"rendered": form.id in visit.rendered_forms}
            for form, verdict in found
        ]

    def _entries_for(self, visit: Visit) -> list[Entry]:
        parent, site = visit.entry, visit.site
        if len(site.seen) > max(500, min(20_000, _SEEN // self.sites)):
            site.seen.clear()
        entries = {}
        for link in visit.links:
            if len(link.url) <= MAX_URL_LENGTH and site.is_new(key := page_id(link.url)):
                entry = Entry(key, site_of(link.url), link, Queue.LINK, 0.0, parent.depth + 1)
                entry.parent = parent.id
                entries[key] = entry
        return list(entries.values())

    def _add_links(self, site: Site, parent: Entry, links: list[Entry]) -> None:
        own = []
        for entry in links:
            if entry.site == site.name:
                own.append(entry)
            elif parent.depth == 0 and entry.link.place == "refresh":
                entry.depth, entry.redirects = 0, parent.redirects + 1
                if entry.redirects <= MAX_REDIRECTS:
                    self._budget.spend(Queue.SEED, False, self.batch.counts)  # it was a page
                    self.add_redirect(site, entry)
            else:
                self.batch.outbound.append(entry)
                self.batch.edges.add((site.name, entry.site, 1))
        if own:
            self.batch.links += own
            site.add_links(own, self.capacity)

    def _note_success(self, site: Site) -> None:
        site.pages += 1
        site.skipped = None
        self.batch.counts["loaded"] += 1
        if not site.entered:
            site.entered = True
            self.batch.counts["sites"] += 1

    def _end(self, task: PageTask, problem: str | None, forms: Collection[str] | None) -> None:
        now = time.time()
        for entry in task.entries:
            holds = forms if entry is task.entry else ()
            if entry is not task.entry:
                entry.etag = entry.last_modified = None
            if holds is not None:
                self.batch.sighted[entry.id] = holds
            entry.attempts = 0
            self._settle_entry(task, entry, Queue.DONE, now, problem)

    def _settle_entry(
        self, task: PageTask, entry: Entry, queue: Queue, at: float | None, problem: str | None
    ) -> None:
        site = task.site
        if entry is not task.entries[0]:
            self.batch.links.append(entry)
        self.batch.settle(entry, queue, at, problem)
        site.met[entry.id] = True
        if entry.queue == Queue.SEED:
            site.seeds = max(0, site.seeds - 1)
        self.touched.add(site)
