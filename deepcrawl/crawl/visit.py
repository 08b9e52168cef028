"""The item of the pipelines: one fetched page."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deepcrawl.crawl.pages import PageTask
    from deepcrawl.crawl.site import Site
    from deepcrawl.forms import Form, Link, Page
    from deepcrawl.learn.verdict import Verdict
    from deepcrawl.store.frontier import Entry

# The `place` of an entry that is fetched whatever its type, since it is not HTML.
OPENSEARCH = "opensearch"
SITEMAP = "sitemap"


@dataclass(slots=True, eq=False, repr=False)
class Visit:
    """The stages fill in the fields below ``nofollow``, in turn."""

    task: PageTask
    site: Site
    entry: Entry
    url: str
    body: bytes
    content_type: str | None = None
    nofollow: bool = False

    page: Page | None = None  # None unless it is HTML
    links: list[Link] = field(default_factory=list)  # those not met on this site lately
    forms: list[Form] = field(default_factory=list)  # each distinct one
    new_forms: list[Form] = field(default_factory=list)  # those that the pool lacks
    verdicts: list[Verdict] = field(default_factory=list)  # of the new forms

    rendered: bool = False  # to the end, so that a form that is not among its forms is gone
    rendered_forms: Collection[str] = ()  # the ids of those that its source lacks
    pause: float = 0.0  # that the site asked for while it was rendered
    put_back: bool = False  # dropped by a stage, to be fetched again

    def __repr__(self) -> str:
        return f"<Visit {self.url}>"
