"""Sending the queries of ``--probe``, as errands in their sites' turns."""

from __future__ import annotations

from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from deepcrawl.crawl.tasks import Task, header
from deepcrawl.learn.probe import MOST_REQUESTS, Outcome, Probe, is_safe_to_send, is_unsure
from deepcrawl.learn.probe.queries import NONSENSE
from deepcrawl.store import Connection, probes, scope

if TYPE_CHECKING:
    from deepcrawl.crawl.frontier import Frontier
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.spider import FormsSpider
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.forms import Form
    from deepcrawl.learn.dsfc import Dsfc


class ProbeExtension:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension.spider_opened, signals.spider_opened)
        return extension

    def spider_opened(self, spider: FormsSpider) -> None:
        if spider.failure or not spider.frontier.plan.probe:
            return
        Prober(spider.frontier, spider.worker.model.dsfc)
        # Forms that an earlier run stored may be on sites with no page left to fetch.
        with spider.worker.store.write() as connection:
            sites = probes.waiting_sites(connection, spider.frontier.run_id)
            scope.offer(connection, dict.fromkeys(sites, Query.priority))


class Prober:
    """Probes the unsure forms of each site, one after the other."""

    def __init__(self, frontier: Frontier, dsfc: Dsfc) -> None:
        self._ledger = frontier.ledger
        self._dsfc = dsfc
        self._waiting: dict[str, deque[Probe]] = {}  # by site; the first is under way
        # A site often offers one search several times: as a form, and as an OpenSearch template.
        self._outcomes: dict[str, Outcome] = {}
        frontier.on_page.append(self._page_read)
        frontier.on_lease.append(self._sites_leased)

    def advance(self, site: Site, probe: Probe, endpoint: str | None) -> None:
        """Store what the last request showed, and queue the next."""
        outcome = probe.outcome()
        self._save(probe, outcome)
        if query := probe.next_query():
            site.errands.append(Query(self, site, probe, query, endpoint))
        else:
            self._outcomes[_address(probe.form)] = outcome
            self.move_on(site)

    def move_on(self, site: Site) -> None:
        self._waiting[site.name].popleft()
        self._begin(site)

    def _page_read(self, visit: Visit) -> None:
        for form, verdict in zip(visit.new_forms, visit.verdicts, strict=True):
            if is_unsure(verdict):
                self._add(visit.site, form, None)

    def _sites_leased(self, connection: Connection, sites: list[Site]) -> None:
        by_name = {site.name: site for site in sites}
        for name in by_name:
            self._waiting.pop(name, None)  # left from an earlier lease
        for name, form, progress in probes.waiting_forms(connection, by_name):
            self._add(by_name[name], form, progress)

    def _add(self, site: Site, form: Form, progress: dict[str, Any] | None) -> None:
        if is_safe_to_send(form):
            waiting = self._waiting.setdefault(site.name, deque())
            waiting.append(Probe(form.detached(), self._dsfc, progress))
            if len(waiting) == 1:
                self._begin(site)

    def _begin(self, site: Site) -> None:
        waiting = self._waiting[site.name]
        while waiting:
            probe = waiting[0]
            known = self._outcomes.get(_address(probe.form))
            if not known and (query := probe.next_query()):
                site.errands.append(Query(self, site, probe, query, None))
                return
            self._save(waiting.popleft(), known or probe.outcome())
        del self._waiting[site.name]

    def _save(self, probe: Probe, outcome: Outcome) -> None:
        self._ledger.batch.writes.append(
            partial(probes.save, form_id=probe.form.id, outcome=outcome)
        )


def _address(form: Form) -> str:
    return form.search(NONSENSE).url


class Query(Task):
    """One query. ``endpoint`` is where the form's action has turned out to redirect."""

    def __init__(
        self, prober: Prober, site: Site, probe: Probe, query: str, endpoint: str | None
    ) -> None:
        action, mark, parameters = probe.form.search(query).url.partition("?")
        super().__init__(site, f"{endpoint or action}{mark}{parameters}")
        self.tries = MOST_REQUESTS  # no retry: it would be a request that the probe cannot count
        self._prober, self._probe, self._endpoint = prober, probe, endpoint

    def redirected(self, url: str | None) -> bool:
        asked = self.url.partition("?")[2]
        if not super().redirected(url if self._probe.requests + 1 < MOST_REQUESTS else None):
            return False
        self._probe.requests += 1
        endpoint, _, parameters = self.url.partition("?")
        if asked and parameters == asked and self.redirects == 1 and not self._probe.has_begun:
            self._endpoint = endpoint
        return True

    def answered(self, response: Response) -> None:
        # Some sites answer 404 when nothing matches.
        if response.status < 300 or response.status == 404:
            self._probe.answer(response.body, header(response, "Content-Type"))
        else:
            self._probe.fail()
        self._end()

    def failed(self, problem: str) -> None:
        self._probe.fail()
        self._end()

    def refused(self, problem: str) -> None:
        if self.redirects:
            self._probe.fail(sent=False)
            self._end()
        else:
            self._prober.move_on(self.site)  # a later run may find robots.txt changed

    def _end(self) -> None:
        # Queries find no forms, and that is no reason to leave the site sooner.
        self.site.barren = max(0, self.site.barren - 1 - self.redirects)
        self._prober.advance(self.site, self._probe, self._endpoint)
