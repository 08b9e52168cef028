"""Whether a page gave anything new, which is what keeps a crawl on its site."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from deepcrawl.forms.identity import stable_name
from deepcrawl.forms.urls import host_of
from deepcrawl.store.tables import Queue

if TYPE_CHECKING:
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.forms import Form
    from deepcrawl.learn.verdict import Verdict
    from deepcrawl.store.frontier import Entry

BARREN_LIMIT = 80
"""A site is left after this many requests that gave nothing new."""
_SECOND_CHANCE = 15  # requests, for a site that was left and has changed since
_LOOKALIKES = 5
_NEAR = 2  # clicks
_FAR_APART = 8  # pages
_LISTING = 3  # new sites that make a page a directory's
_SITES_REMEMBERED = 100_000
_SHAPES_REMEMBERED = 4096


class News(NamedTuple):
    forms: list[Verdict]
    """Of the searchable forms that are new in more than their address."""
    is_listing: bool


class Novelty:
    def __init__(self, max_hops: int) -> None:
        self._max_hops = max_hops
        self._linked: set[str] = set()

    def note(self, visit: Visit, entries: Sequence[Entry]) -> News:
        """Give the site a fresh start if the page has new forms, or ``entries`` list new sites."""
        site, entry = visit.site, visit.entry
        site.memory["depth"] = min(entry.depth, site.memory.get("depth", entry.depth))
        site.memory.setdefault("host", host_of(visit.url))
        forms = _novel_forms(visit)
        is_listing = self.may_hop(site) and self._count_new_sites(site, entries) >= _LISTING
        if forms or is_listing or (entry.queue == Queue.SEED and entry.fetched_at is None):
            site.barren = 0
        elif visit.task.revisit and entries:
            site.barren = min(site.barren, BARREN_LIMIT - _SECOND_CHANCE)
        elif visit.new_forms and clicks_to(site, entry) <= _NEAR:
            site.barren = max(0, site.barren - 1)  # the pool has a use for other forms too
        return News(forms, is_listing)

    def may_hop(self, site: Site) -> bool:
        return site.hops < self._max_hops

    def _count_new_sites(self, site: Site, entries: Sequence[Entry]) -> int:
        if len(self._linked) > _SITES_REMEMBERED:
            self._linked.clear()
        new = {entry.site for entry in entries if entry.site != site.name} - self._linked
        self._linked |= new
        return len(new)


def clicks_to(site: Site, entry: Entry) -> int:
    """How far a page is from where its site was entered."""
    return max(0, entry.depth - int(site.memory.get("depth", entry.depth)))


def _novel_forms(visit: Visit) -> list[Verdict]:
    """A trap repeats one form under endless hosts or actions, so only a few of those count.

    Lookalikes on the site's own host are believed if they are near its entrance, or far apart.
    """
    site, memory = visit.site, visit.site.memory
    found = [
        pair for pair in zip(visit.new_forms, visit.verdicts, strict=True) if pair[1].searchable
    ]
    if not found:
        return []
    apart = site.pages - memory.get("last_find", 0) >= _FAR_APART
    believed = host_of(visit.url) == memory["host"] and (
        apart or clicks_to(site, visit.entry) <= _NEAR
    )
    memory["last_find"] = site.pages
    return [
        verdict for form, verdict in found if _count_shape(site, form) <= _LOOKALIKES or believed
    ]


def _count_shape(site: Site, form: Form) -> int:
    names = sorted({stable_name(field.name) for field in form.fields if field.type != "hidden"})
    shape = f"{crc32(' '.join(names).encode()) % _SHAPES_REMEMBERED:x}"
    shapes: dict[str, int] = site.memory.setdefault("shapes", {})
    shapes[shape] = shapes.get(shape, 0) + 1
    return shapes[shape]
