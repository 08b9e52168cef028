"""People's answers, which override the model's verdicts."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, Row, func, select

from deepcrawl.learn.dsfc import BUILT_IN
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store.sql import chunks, update_rows
from deepcrawl.store.tables import domains, forms, labels


class Label(NamedTuple):
    searchable: bool
    domain: str | None = None
    domain_given: bool = False  # tells "no domain" from "not said"


def domain_names(connection: Connection) -> list[str]:
    """The built-in domains, then the user's."""
    own = connection.scalars(select(domains.c.name).order_by(domains.c.name))
    return list(dict.fromkeys([*BUILT_IN, *own]))


def known_ids(connection: Connection, ids: Iterable[str]) -> set[str]:
    """Those of the ids that the pool has."""
    return {
        form_id
        for chunk in chunks(ids)
        for form_id in connection.scalars(select(forms.c.id).where(forms.c.id.in_(chunk)))
    }


def labels_of(connection: Connection, ids: Iterable[str]) -> dict[str, Label]:
    query = select(*labels.c["form_id", "searchable", "domain", "domain_given"])
    return {
        form_id: Label(*answer)
        for chunk in chunks(ids)
        for form_id, *answer in connection.execute(query.where(labels.c.form_id.in_(chunk)))
    }


def count_labels(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(labels)).scalar_one()


def set_labels(connection: Connection, answers: Mapping[str, Label | None]) -> None:
    """Replace these forms' labels. None takes a label away."""
    now = time.time()
    for chunk in chunks(answers):
        connection.execute(labels.delete().where(labels.c.form_id.in_(chunk)))
        rows = [
            {"form_id": form_id, "labelled_at": now, **label._asdict()}
            for form_id in chunk
            if (label := answers[form_id])
        ]
        if rows:
            connection.execute(labels.insert(), rows)


def overruled_rejects(connection: Connection) -> list[str]:
    """The forms that only a label makes searchable, and that nothing has given a domain yet."""
    labelled = select(labels.c.form_id).where(labels.c.searchable, ~labels.c.domain_given)
    query = select(forms.c.id).where(
        forms.c.id.in_(labelled), ~forms.c.searchable, forms.c.domain.is_(None)
    )
    return list(connection.scalars(query))


def set_domains(connection: Connection, verdicts: Iterable[tuple[str, Verdict]]) -> None:
    rows = [{"key": key, "domain": v.domain, "domain_score": v.domain_score} for key, v in verdicts]
    update_rows(connection, forms, rows)


def uncertain_forms(connection: Connection, limit: int) -> list[Row[str, float, str]]:
    """The id, score and site of the unlabelled forms nearest to one half, nearest first."""
    query = (
        select(forms.c.id, forms.c.score, forms.c.site)
        .where(~select(labels).where(labels.c.form_id == forms.c.id).exists())
        .limit(limit)
    )
    # Two walks along the index of scores, in place of sorting the pool.
    score = forms.c.score
    above = connection.execute(query.where(score >= 0.5).order_by(score)).all()
    below = connection.execute(query.where(score < 0.5).order_by(score.desc())).all()
    return sorted([*above, *below], key=lambda row: (abs(row[1] - 0.5), row[0]))[:limit]
