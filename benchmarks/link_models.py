"""Scrapy extensions that give a crawl another link model than the shipped one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scrapy import signals
from scrapy.crawler import Crawler

from deepcrawl.crawl.spider import FormsSpider
from deepcrawl.forms import Link
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.links import LinkModel


class Replacement:
    def __init__(self, crawler: Crawler) -> None:
        self.settings = crawler.settings
        crawler.signals.connect(self.spider_opened, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def spider_opened(self, spider: FormsSpider) -> None:
        spider.frontier.steering.links = self

    def to_bytes(self) -> bytes:
        return b""


class Frozen(Replacement):
    """The shipped model, which learns nothing."""

    score = LinkModel.shipped().score

    def learn(self, links: Sequence[Link], rewards: Sequence[float]) -> None:
        pass


class HeldOut(Replacement):
    """For each site a model trained without it, from the folder ``HELD_OUT_MODELS``."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        files = Path(self.settings["HELD_OUT_MODELS"]).iterdir()
        self._models = {file.name: LinkModel.from_bytes(file.read_bytes()) for file in files}

    def score(self, links: Sequence[Link]) -> np.ndarray:
        return self._models[site_of(links[0].url)].score(links) if links else np.zeros(0)

    def learn(self, links: Sequence[Link], rewards: Sequence[float]) -> None:
        for model in self._models.values():
            model.learn(links, rewards)
