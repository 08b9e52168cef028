"""The form-focused strategy: a link is worth its chance of leading to a new, wanted form."""

from __future__ import annotations

import heapq
import time
from collections.abc import Sequence
from itertools import takewhile
from operator import attrgetter
from typing import TYPE_CHECKING

from deepcrawl.crawl.seeds.addresses import is_outlet
from deepcrawl.crawl.steering.base import Steering
from deepcrawl.crawl.steering.novelty import BARREN_LIMIT, News, clicks_to
from deepcrawl.crawl.steering.sitemaps import read_sitemap, sitemaps_to_try
from deepcrawl.crawl.steering.survey import Survey
from deepcrawl.crawl.steering.topic import Topic
from deepcrawl.crawl.visit import OPENSEARCH, SITEMAP
from deepcrawl.learn.links import LinkModel, path_rewards
from deepcrawl.store import link_models
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.plan import Plan
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.learn.model import Model
    from deepcrawl.store import Connection
    from deepcrawl.store.frontier import Entry

# The worth of what the link model does not judge, on its scale.
_NEW_SITE = 0.3
_FRONT_PAGE = 0.05
_DOCUMENTS = {OPENSEARCH: 0.1, SITEMAP: 0.03}
_SECTION = 0.03  # added for a link on a site's first page, whatever it says
_SURER_AFTER = 500  # lessons, by when that has halved
_BROAD_CATEGORY = 0.2
_LEAST = 1e-4
_DEEPER = (0.3, 0.15)  # factors for two clicks from the first page, and for more

_UNKNOWN_TOPIC = 0.3  # a link's relevance when no domain is wanted
_OFF_TOPIC = 0.005  # the least relevance, since the page classifier can be wrong
_ON_TOPIC = 0.25
_OFF_TOPIC_LIMIT = 6  # requests
_PAGES_JUDGED = 6  # of each site, besides those that link to other sites
_OTHER_DOMAIN = 0.2  # the reward for a searchable form that is not wanted
_TIRING = 0.15  # for each page since a site last paid
_EXPLORE_EVERY = 15  # barren requests
_KEPT_OF_SITEMAP = 100
_RESCORE_EVERY = 2000  # lessons, and more often at first
_SAVE_EVERY = 30.0  # seconds

_by_score = attrgetter("score")


class Learned(Steering):
    def __init__(self, plan: Plan, model: Model, connection: Connection) -> None:
        super().__init__(plan, model, connection)
        self._goal = ",".join(plan.domains)
        self._topic = Topic(model.dsfc, plan.domains) if plan.domains else None
        self._key = f"{self._goal}@{LinkModel.edition()}"
        learned = link_models.load(connection, self._key)
        self.links = LinkModel.from_bytes(learned) if learned else LinkModel.shipped()
        self._paid: set[int] = set()  # pages whose paths are yet to be rewarded
        self._lessons = self._lessons_saved = 0
        self._next_rescoring = 40
        self._saved_at = time.time()

    def missed(self, site: Site, entry: Entry) -> None:
        if entry.queue == Queue.LINK:
            self._move_on(site, Survey(site, self._goal), entry)

    def score(self, site: Site, entries: Sequence[Entry]) -> None:
        if site.pages:
            self._score_inside(site, Survey(site, self._goal), entries)
        else:
            for entry in entries:
                entry.score = self._entrance(entry)

    def priority(self, site: Site, entry: Entry) -> float | None:
        survey = Survey(site, self._goal)
        off_topic = site.hops and survey.relevance is not None and survey.relevance < _ON_TOPIC
        if site.barren >= (_OFF_TOPIC_LIMIT if off_topic else BARREN_LIMIT):
            return None
        barren_pages = min(site.barren, site.pages)  # a dead link says little about a site
        return min(entry.score * survey.richness / (1 + _TIRING * barren_pages), 100)

    def reward(self, path: Sequence[Entry]) -> None:
        if path and path[0].id in self._paid:
            self._paid.remove(path[0].id)
            steps = list(takewhile(lambda step: step.site == path[0].site, path))
            # The first was learned with its page, and the last is how the site was entered.
            for step, reward in zip(steps[1:-1], path_rewards()[1:], strict=False):
                self._teach(step, reward)

    def save(self, connection: Connection, closing: bool) -> None:
        super().save(connection, closing)
        due = closing or time.time() > self._saved_at + _SAVE_EVERY
        if due and self._lessons > self._lessons_saved:
            link_models.save(connection, self._key, self.links.to_bytes())
            self._lessons_saved, self._saved_at = self._lessons, time.time()

    def _choose(self, visit: Visit, entries: list[Entry]) -> list[Entry]:
        site, survey = visit.site, Survey(visit.site, self._goal)
        if visit.entry.link.place == SITEMAP:
            self.score(site, listed := read_sitemap(visit))
            return heapq.nlargest(_KEPT_OF_SITEMAP, listed, key=_by_score)
        own = [entry for entry in entries if entry.site == site.name]
        outward = [e for e in entries if e.site != site.name and not is_outlet(e.link.url)]
        self._judge_page(visit, survey, outward)
        survey.note_links(own, outward)
        for entry in outward:
            entry.score = self._entrance(entry)
        promising = [entry for entry in outward if entry.score >= _NEW_SITE * _ON_TOPIC]
        self._learn_from(visit, survey, self._novelty.note(visit, own + promising))
        own += sitemaps_to_try(visit)
        self._score_inside(site, survey, own)
        return own + outward

    def _judge_page(self, visit: Visit, survey: Survey, outward: list[Entry]) -> None:
        undecided = survey.relevance is None or visit.site.pages < _PAGES_JUDGED
        if self._topic and visit.page and (undecided or outward):
            relevance = self._topic.of_page(visit.page)
            survey.note_relevance(relevance)
            for entry in outward:
                entry.promise = relevance

    def _learn_from(self, visit: Visit, survey: Survey, news: News) -> None:
        site, entry, domains = visit.site, visit.entry, self._plan.domains
        paid = any(not domains or verdict.domain in domains for verdict in news.forms)
        survey.note_page(entry, paid)
        if paid:
            survey.note_relevance(1)
            self._paid.add(entry.id)
        if entry.queue == Queue.LINK and site.pages:
            self._teach(entry, 1 if paid else _OTHER_DOMAIN * bool(news.forms))
            if not paid and not news.is_listing:
                self._move_on(site, survey, entry)

    def _teach(self, entry: Entry, reward: float) -> None:
        if entry.link.place not in _DOCUMENTS:
            self.links.learn([entry.link], [reward])
            self._lessons += 1
            if self._lessons >= self._next_rescoring:
                self.version += 1
                # Each lesson changes less than the one before.
                self._next_rescoring += min(max(40, self._lessons // 2), _RESCORE_EVERY)

    def _move_on(self, site: Site, survey: Survey, barren: Entry) -> None:
        """Turn from a barren page's neighbours, and now and then to any link at all."""
        waiting = site.shortlists[Queue.LINK].entries if site.best(Queue.LINK) else []
        if survey.note_barren(barren, waiting):
            waiting.sort(key=_by_score)
        if waiting and site.barren % _EXPLORE_EVERY == _EXPLORE_EVERY - 1:
            best = waiting[-1].score
            # An id is a hash, so it will do as a random number.
            waiting.append(waiting.pop(barren.id % len(waiting)))
            waiting[-1].score = best

    def _score_inside(self, site: Site, survey: Survey, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        relevance = _UNKNOWN_TOPIC if survey.relevance is None else survey.relevance
        listing_rate = survey.listing_rate if self._novelty.may_hop(site) else 0
        doubt = _SECTION / (1 + self._lessons / _SURER_AFTER)
        chances = self.links.score([entry.link for entry in entries]).tolist()
        for entry, chance in zip(entries, chances, strict=True):
            worth = _worth_inside(site, entry, chance, doubt) * max(relevance, _OFF_TOPIC)
            if listing_rate > 0.005:
                worth += listing_rate * self._toward_topic(entry)
            entry.score = worth * survey.freshness(entry)

    def _toward_topic(self, entry: Entry) -> float:
        """The worth of the sites that a link leads to, if its site is a directory."""
        if self._topic is None:
            return _NEW_SITE * _UNKNOWN_TOPIC
        # A broad category may hold the topic without saying so.
        breadth = 1 / max(1, entry.link.url.rstrip("/").count("/") - 2)
        return _BROAD_CATEGORY * breadth + self._topic.heading_for(entry.link) ** 2

    def _entrance(self, entry: Entry) -> float:
        """The worth of a link into another site."""
        link, relevance = entry.link, _UNKNOWN_TOPIC
        if self._topic:
            relevance = max(self._topic.of_listing(link), (entry.promise or 0) / 3, _OFF_TOPIC)
        is_furniture = link.place in ("nav", "header", "footer", "frame")
        return _NEW_SITE * relevance * (0.3 if is_furniture else 1)


def _worth_inside(site: Site, entry: Entry, chance: float, doubt: float) -> float:
    link, clicks = entry.link, clicks_to(site, entry)
    if link.place in _DOCUMENTS:
        return _DOCUMENTS[link.place]
    if link.url.count("/") == 3 and link.url.endswith("/"):
        return max(chance, _FRONT_PAGE)
    if clicks <= 1:
        return chance + doubt
    return _LEAST + chance * _DEEPER[clicks > 2]
