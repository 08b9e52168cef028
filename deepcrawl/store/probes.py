"""Which forms wait to be probed, and what probing found."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, and_, func, or_, select

from deepcrawl.forms import Form
from deepcrawl.learn.probe import SURE, Outcome
from deepcrawl.store.pool import DOMAIN_SCORE, LABELLED_FORMS, SEARCHABLE
from deepcrawl.store.sql import chunks, update_rows
from deepcrawl.store.tables import forms, labels, scope

_WAITING = and_(
    SEARCHABLE,
    forms.c.gone_at.is_(None),
    labels.c.domain_given.is_not(True),
    func.coalesce(DOMAIN_SCORE, 0) < SURE,
    or_(forms.c.probe.is_(None), forms.c.probe_state.is_not(None)),
)


def waiting_sites(connection: Connection, run_id: int) -> list[str]:
    """The sites in a run's scope that have such forms."""
    in_scope = forms.c.site.in_(select(scope.c.site).filter_by(run_id=run_id))
    query = select(forms.c.site).select_from(LABELLED_FORMS).where(in_scope, _WAITING)
    return list(connection.scalars(query.distinct()))


def waiting_forms(
    connection: Connection, sites: Iterable[str]
) -> Iterator[tuple[str, Form, dict[str, Any] | None]]:
    """Each unsure form of the sites whose probe is not over: its site, itself, and its progress."""
    query = select(*forms.c["site", "state", "probe_state"]).select_from(LABELLED_FORMS)
    for chunk in chunks(sites):
        rows = connection.execute(query.where(forms.c.site.in_(chunk), _WAITING)).all()
        for site, state, progress in rows:
            yield site, Form.from_state(state), progress


def save(connection: Connection, form_id: str, outcome: Outcome) -> None:
    row = {
        "key": form_id,
        "probe": outcome.record,
        "probe_domain": outcome.domain,
        "probe_score": outcome.score,
        "probe_state": outcome.state,
    }
    update_rows(connection, forms, [row])
