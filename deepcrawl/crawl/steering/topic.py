"""The page classifier: how much a page or a link is about the wanted domains."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from deepcrawl.forms import Link, Page
from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.dsfc.lexicon import lexicon, unit
from deepcrawl.learn.dsfc.words import words_of
from deepcrawl.learn.links.features import url_parts
from deepcrawl.learn.predictors import Array

_CLEARLY = 0.5  # the share of a text's subjects at which it is wholly on the topic
_UNRELATED, _SYNONYM = 0.15, 0.7  # cosines between a word and the topic
_PAGE_TEXT = 1000


class Topic:
    """Every answer is between 0 and 1."""

    def __init__(self, dsfc: Dsfc, domains: Sequence[str]) -> None:
        self._dsfc = dsfc
        self._domains = domains
        words = (" ".join(dsfc.telling_words(domain, 8)) for domain in domains)
        self._centres = unit(np.array([_vectors(text).sum(axis=0) for text in words]))
        self._nearness = lru_cache(50_000)(self._word_nearness)

    def of_page(self, page: Page) -> float:
        about = page.context
        return self._of_text(f"{about.title} {about.description} {page.text[:_PAGE_TEXT]}")

    def of_listing(self, link: Link) -> float:
        """Judge a site by what a link says of it."""
        host, path, _ = url_parts(link.url)
        return self._of_text(f"{link.text} {link.nearby} {host.rpartition('.')[0]} {path}")

    def heading_for(self, link: Link) -> float:
        """How nearly a category leads toward the topic, as Travel does toward hotels."""
        above, _, name = url_parts(link.url)[1].rpartition("/")
        own, inherited = (
            max(map(self._nearness, words_of(text)), default=0.0)
            for text in (f"{link.text[:60]} {name}", above)
        )
        return max(own, (own + 2 * inherited) / 3)

    def _of_text(self, text: str) -> float:
        shares = self._dsfc.topics(text)
        return min(1.0, sum(shares[domain] for domain in self._domains) / _CLEARLY)

    def _word_nearness(self, word: str) -> float:
        cosine = float((_vectors(word) @ self._centres.T).max(initial=0))
        return min(1.0, max(0.0, cosine - _UNRELATED) / (_SYNONYM - _UNRELATED))


def _vectors(text: str) -> Array:
    return lexicon().vectors(np.array(lexicon().find(text), np.intp))
