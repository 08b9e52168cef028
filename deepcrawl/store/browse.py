"""What the review page asks of the store. Each query can be answered from an index."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, func, or_, select, true, tuple_

from deepcrawl.store.pool import DOMAIN, LABELLED_FORMS, SEARCHABLE
from deepcrawl.store.tables import forms, labels, runs
from deepcrawl.store.words import folded

MOST_WORDS = 20
SHELVES: dict[str, ColumnElement[bool]] = {
    "searchable": and_(SEARCHABLE, forms.c.gone_at.is_(None)),
    "rejected": ~SEARCHABLE,
    "labelled": labels.c.form_id.is_not(None),
    "gone": and_(SEARCHABLE, forms.c.gone_at.is_not(None)),
    "all": true(),
}
NO_DOMAIN = "-"
_ORDER = forms.c.site, forms.c.host, forms.c.id


@dataclass(frozen=True)
class Search:
    """The forms on a shelf that have all the words, or whose id the text is."""

    text: str = ""
    shelf: str = "searchable"
    domain: str = ""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        yield SHELVES[self.shelf]
        for word in folded(self.text).split()[:MOST_WORDS]:
            word = word.rpartition("://")[2]
            yield or_(forms.c.words.contains(word, autoescape=True), forms.c.id == word)


def count_by_domain(connection: Connection, search: Search) -> Counter[str]:
    """How many forms the search would find in each domain."""
    domain = func.coalesce(DOMAIN, NO_DOMAIN).label("name")
    found = select(domain).select_from(LABELLED_FORMS).where(*search.conditions()).subquery()
    query = select(found.c.name, func.count()).group_by(found.c.name)
    return Counter(dict(connection.execute(query).all()))


def find(connection: Connection, search: Search, after: str, limit: int) -> list[str]:
    """The ids that the search finds, in the order of exports, from the one that follows `after`."""
    query = select(forms.c.id).select_from(LABELLED_FORMS).where(*search.conditions())
    if search.domain:
        query = query.where(func.coalesce(DOMAIN, NO_DOMAIN) == search.domain)
    if last := connection.execute(select(*_ORDER).where(forms.c.id == after)).first():
        query = query.where(tuple_(*_ORDER) > tuple(last))
    return list(connection.scalars(query.order_by(*_ORDER).limit(limit)))


def recent_runs(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    return connection.execute(select(runs).order_by(runs.c.id.desc()).limit(limit)).all()


def finds_by_page(connection: Connection, run_id: int, domains: Sequence[str]) -> dict[int, int]:
    """For each count of pages fetched, how many searchable forms the run found at that point."""
    page = forms.c.run_page
    query = select(page, func.count()).where(forms.c.run_id == run_id, page.is_not(None))
    query = query.where(forms.c.searchable == true())
    if domains:
        query = query.where(forms.c.domain.in_(domains))
    return dict(connection.execute(query.group_by(page).order_by(page)).all())
