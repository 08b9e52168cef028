"""The stages that every page goes through. They annotate it and never drop it."""

from functools import cached_property
from typing import Self, cast

from scrapy.crawler import Crawler

from deepcrawl.crawl.spider import FormsSpider
from deepcrawl.crawl.visit import OPENSEARCH, Visit
from deepcrawl.forms import Link, read_opensearch, read_page
from deepcrawl.learn.verdict import Verdict


class Stage:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def spider(self) -> FormsSpider:
        return cast(FormsSpider, self._crawler.spider)

    def count(self, stat: str, count: int = 1) -> None:
        if count and self._crawler.stats:
            self._crawler.stats.inc_value(stat, count)


class ExtractPipeline(Stage):
    """Reads the forms and links."""

    def process_item(self, item: Visit) -> Visit:
        if item.entry.link.place == OPENSEARCH:
            item.forms = read_opensearch(item.body, item.url, item.site.context)
        elif item.task.html_only:
            item.page = page = read_page(item.body, item.url, item.content_type)
            item.forms = page.forms
            if not item.nofollow and not page.nofollow:
                item.links = page.links(item.site.seen)
                if item.site.context is None and page.opensearch_urls:
                    item.site.context = page.context
                    item.links += [Link(url, place=OPENSEARCH) for url in page.opensearch_urls]
        self.count("extract/pages")
        self.count("extract/forms", len(item.forms))
        return item


class DedupPipeline(Stage):
    """Picks out the forms that the pool lacks, so that only those are classified."""

    def process_item(self, item: Visit) -> Visit:
        if found := len(item.forms):
            first = {form.id: form for form in reversed(item.forms)}
            item.forms = list(reversed(first.values()))
            item.new_forms = [form for form in item.forms if form.id not in item.site.forms]
            item.verdicts = [Verdict() for _ in item.new_forms]
            self.count("dedup/new", len(item.new_forms))
            self.count("dedup/repeated", found - len(item.new_forms))
        return item


class GfcPipeline(Stage):
    """The gate: stops the forms that are plainly not searchable."""

    def process_item(self, item: Visit) -> Visit:
        if item.new_forms:
            self.spider.worker.model.gate(item.new_forms, item.verdicts)
            for verdict in item.verdicts:
                self.count("gfc/rejected" if verdict.reason else "gfc/passed")
        return item


class SsctePipeline(Stage):
    """Decides the forms that passed the gate."""

    def process_item(self, item: Visit) -> Visit:
        if item.new_forms:
            self.spider.worker.model.decide(item.new_forms, item.verdicts)
            for verdict in item.verdicts:
                if verdict.sscte_score is not None:
                    self.count("sscte/searchable" if verdict.searchable else "sscte/not_searchable")
        return item


class DsfcPipeline(Stage):
    """Tags the searchable forms with their domains."""

    def process_item(self, item: Visit) -> Visit:
        if item.new_forms:
            self.spider.worker.model.tag(item.new_forms, item.verdicts)
            for verdict in item.verdicts:
                self.count(f"dsfc/{verdict.domain or 'none'}", verdict.searchable)
        return item


class StorePipeline(Stage):
    """Adds the page, its forms and its links to the next transaction, and frees its site."""

    def process_item(self, item: Visit) -> Visit:
        self.spider.frontier.finish(item)
        self.count("store/pages")
        self.count("store/forms", len(item.new_forms))
        # Scrapy keeps many finished items for a moment, and a tree is many times its page's size.
        item.page, item.forms, item.new_forms = None, [], []
        return item
