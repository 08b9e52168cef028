"""The pool: every distinct form, with its verdict."""

import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, null, or_, select

from deepcrawl.forms import Form
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store.sql import chunks, insert_new, update_rows
from deepcrawl.store.tables import forms, labels
from deepcrawl.store.words import searchable_words

_VERDICT_COLUMNS = (
    "searchable",
    "score",
    "gfc_score",
    "sscte_score",
    "domain",
    "domain_score",
    "reason",
    "model",
)

# The verdict that users see: a label overrides a probe, which overrides the model.
LABELLED_FORMS = forms.outerjoin(labels, labels.c.form_id == forms.c.id)
SEARCHABLE = func.coalesce(labels.c.searchable, forms.c.searchable)
SCORE = case((labels.c.searchable, 1.0), (~labels.c.searchable, 0.0), else_=forms.c.score)
DOMAIN = case(
    (~SEARCHABLE, null()),
    (labels.c.domain_given, labels.c.domain),
    else_=func.coalesce(forms.c.probe_domain, forms.c.domain),
)
DOMAIN_SCORE = case(
    (~SEARCHABLE, null()),
    (labels.c.domain_given, case((labels.c.domain.is_not(None), 1.0))),
    (forms.c.probe_domain.is_not(None), forms.c.probe_score),
    else_=forms.c.domain_score,
)


@dataclass(frozen=True)
class Selection:
    """Which forms to give. By default, the searchable ones that still exist."""

    domains: Sequence[str] = ()
    sites: Sequence[str] = ()  # registered domains or hosts
    min_score: float | None = None
    everything: bool = False
    gone: bool = False
    since: float | None = None  # first seen, or with `gone` gone, from this time on
    ids: Sequence[str] | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.gone:
            yield forms.c.gone_at.is_not(None)
        elif not self.everything:
            yield forms.c.gone_at.is_(None)
        if not self.everything:
            yield SEARCHABLE
        if self.domains:
            yield DOMAIN.in_(self.domains)
        if self.sites:
            yield or_(forms.c.site.in_(self.sites), forms.c.host.in_(self.sites))
        if self.min_score is not None:
            yield self.min_score - 0.00005 <= SCORE  # records round it to four places
        if self.since is not None:
            yield (forms.c.gone_at if self.gone else forms.c.first_seen) >= self.since
        if self.ids is not None:
            yield forms.c.id.in_(self.ids)


def select_records(selection: Selection) -> Select[Any]:
    """The query behind ``records``, unordered; ``record_of`` reads its rows."""
    return (
        select(
            SEARCHABLE.label("searchable"),
            SCORE.label("score"),
            DOMAIN.label("domain"),
            DOMAIN_SCORE.label("domain_score"),
            labels.c.labelled_at,
            *forms.c["gfc_score", "sscte_score", "reason", "model", "record", "page_url", "site"],
            *forms.c["rendered", "probe", "first_seen", "last_seen", "gone_at"],
        )
        .select_from(LABELLED_FORMS)
        .where(*selection.conditions())
    )


def record_of(row: Row[Any]) -> dict[str, Any]:
    values = row._mapping
    verdict = Verdict(**{name: values[name] for name in _VERDICT_COLUMNS})
    labelled = values["labelled_at"] is not None
    if labelled:
        verdict.reason = f"labelled by a user; the model said: {verdict.reason}"
    return {
        **values["record"],
        "page_url": values["page_url"],
        "site": values["site"],
        **verdict.to_record(),
        "labelled": labelled,
        "rendered": values["rendered"],
        "probe": values["probe"],
        "first_seen": timestamp(values["first_seen"]),
        "last_seen": timestamp(values["last_seen"]),
        "gone_at": timestamp(values["gone_at"]),
    }


def records(connection: Connection, selection: Selection) -> Generator[dict[str, Any]]:
    """The selected forms as users see them, streamed by site, host and id."""
    query = select_records(selection).order_by(forms.c.site, forms.c.host, forms.c.id)
    with connection.execute(query.execution_options(yield_per=200)) as rows:
        yield from map(record_of, rows)


def timestamp(seconds: float | None) -> str | None:
    return None if seconds is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def reading_of(form: Form) -> dict[str, Any]:
    """The columns that hold what was read from the page."""
    return {
        "page_url": form.page_url,
        "words": searchable_words(form),
        "record": form.to_record(),
        "state": form.to_state(),
    }


def new_row(form: Form, verdict: Verdict, seen: float) -> dict[str, Any]:
    return {
        "id": form.id,
        "site": site_of(form.page_url),
        "host": form.host,
        "first_seen": seen,
        "last_seen": seen,
        **reading_of(form),
        **_verdict_values(verdict),
    }


def add_forms(connection: Connection, classified: Iterable[tuple[Form, Verdict]]) -> None:
    """Add the forms that the pool lacks; those it has stay as they are."""
    now = time.time()
    for chunk in chunks(classified):
        ids = [form.id for form, _ in chunk]
        known = set(connection.scalars(select(forms.c.id).where(forms.c.id.in_(ids))))
        rows = []
        for form, verdict in chunk:
            if form.id not in known:
                known.add(form.id)
                rows.append(new_row(form, verdict, now))
        insert_new(connection, forms, rows)


def stored_forms(
    connection: Connection, ids: Iterable[str] | None = None
) -> Iterator[tuple[str, Form]]:
    """The id and form of these ids, or of the whole pool. Writes may come in between."""
    if ids is None:
        ids = connection.scalars(select(forms.c.id).order_by(forms.c.site, forms.c.host)).all()
    for chunk in chunks(ids):
        query = select(forms.c.id, forms.c.state).where(forms.c.id.in_(chunk))
        for form_id, state in connection.execute(query).all():
            yield form_id, Form.from_state(state)


def set_verdicts(connection: Connection, verdicts: Iterable[tuple[str, Verdict]]) -> None:
    for chunk in chunks(verdicts):
        rows = [{"key": form_id, **_verdict_values(verdict)} for form_id, verdict in chunk]
        update_rows(connection, forms, rows)


def _verdict_values(verdict: Verdict) -> dict[str, Any]:
    return {name: getattr(verdict, name) for name in _VERDICT_COLUMNS}
