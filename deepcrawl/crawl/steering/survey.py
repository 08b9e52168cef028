"""What a crawl has found out about one site. It is kept in the site's memory, across runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.site import Site
    from deepcrawl.store.frontier import Entry

_TIRING = (0.1, 0.3)  # for each barren page in a link's section, and in its folder
_NEGLIGIBLE = 0.9  # a factor that can wait for the next rescoring
_FORMS_ASSUMED = 1.5  # how many forms' worth of belief that a site is an average one
_AREAS_REMEMBERED = 200


class Survey:
    __slots__ = ("_facts", "_goal", "_site")

    def __init__(self, site: Site, goal: str) -> None:
        self._site = site
        self._goal = goal
        self._facts: dict[str, Any] = site.memory.get("survey") or site.memory.setdefault(
            "survey", {"found": 0, "expected": 0.0, "listings": 0, "barren": {}, "topic": {}}
        )

    @property
    def relevance(self) -> float | None:
        """How near the goal the site has come at best; None before that has been judged."""
        return self._facts["topic"].get(self._goal) if self._goal else 1.0

    @property
    def richness(self) -> float:
        """The forms found here, as a multiple of what the links' scores promised."""
        facts = self._facts
        return float((_FORMS_ASSUMED + facts["found"]) / (_FORMS_ASSUMED + facts["expected"]))

    @property
    def listing_rate(self) -> float:
        """The share of pages that list other sites.

        A seed is likelier to be a directory, above all if it is not itself on the topic.
        """
        assumed = (0.05 if self._site.hops else 0.5) * (1 - 0.8 * (self.relevance or 0))
        return float((assumed + self._facts["listings"]) / (3 + self._site.pages))

    def freshness(self, entry: Entry) -> float:
        """A factor on a link's worth, for the barren pages around it."""
        factor = 1.0
        if barren := self._facts["barren"]:
            for area, tiring in zip(_areas(entry.link.url), _TIRING, strict=True):
                factor /= 1 + tiring * barren.get(area, 0)
        return factor

    def note_relevance(self, relevance: float) -> None:
        if self.relevance is not None and relevance > 2 * self.relevance + 0.05:
            self._site.scored_with = None  # its waiting links were scored too low
        self._facts["topic"][self._goal] = round(max(relevance, self.relevance or 0), 3)

    def note_links(self, own: Sequence[Entry], outward: Sequence[Entry]) -> None:
        listed = len({entry.site for entry in outward})
        self._facts["listings"] += listed >= max(2, len(own) / 2)

    def note_page(self, entry: Entry, paid: bool) -> None:
        facts = self._facts
        if entry.queue == Queue.LINK and self._site.pages:
            facts["found"] += paid
            facts["expected"] = round(facts["expected"] + min(entry.score, 1), 3)

    def note_barren(self, entry: Entry, waiting: Iterable[Entry]) -> bool:
        """Count a barren page against its areas, and mark down the links in them, if any."""
        barren, (section, folder) = self._facts["barren"], _areas(entry.link.url)
        if len(barren) > _AREAS_REMEMBERED:
            barren.clear()
        counts = barren.get(section, 0), barren.get(folder, 0)
        barren[section], barren[folder] = counts[0] + 1, counts[1] + 1
        far, near = ((1 + t * n) / (1 + t * (n + 1)) for t, n in zip(_TIRING, counts, strict=True))
        if far * near > _NEGLIGIBLE:
            return False
        nearby = [other for other in waiting if section in other.link.url]
        for other in nearby:
            if (areas := _areas(other.link.url))[0] == section:
                other.score *= far * near if areas[1] == folder else far
        return bool(nearby)


@lru_cache(maxsize=20_000)
def _areas(url: str) -> tuple[str, str]:
    """A URL's section, which is its first step, and its folder."""
    host, _, path = url.partition("?")[0].partition("://")[2].partition("/")
    steps = path.rstrip("/").split("/")
    if len(steps) > 1 and steps[-1].startswith(("index", "default")):
        steps.pop()
    # A first step such as /en/ is the whole site, and no section.
    first = 2 if len(steps[0]) <= 2 else 1
    section = "/".join([host, *steps[:first]])
    return section, "/".join([host, *steps[: max(first, len(steps) - 1)], ""])
