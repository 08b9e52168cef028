"""The domains that users define, and the domains of the stored forms."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc import Domain
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store.pool import LABELLED_FORMS, SEARCHABLE
from deepcrawl.store.sql import update_rows
from deepcrawl.store.tables import domains, forms, labels


def user_domains(connection: Connection) -> list[Domain]:
    rows = connection.execute(select(domains).order_by(domains.c.name))
    return [
        Domain(name, description, [Form.from_state(state) for state in examples])
        for name, description, examples in rows
    ]


def save_domain(connection: Connection, domain: Domain) -> None:
    """Add the domain, or replace the one of its name."""
    connection.execute(domains.delete().where(domains.c.name == domain.name))
    examples = [form.to_state() for form in domain.examples]
    row = {"name": domain.name, "description": domain.description, "examples": examples}
    connection.execute(domains.insert(), row)


def delete_domain(connection: Connection, name: str) -> int:
    """Forget the domain wherever a probe or a label names it. Returns how many labels did."""
    connection.execute(domains.delete().where(domains.c.name == name))
    probed = forms.update().where(forms.c.probe_domain == name)
    connection.execute(probed.values(probe_domain=None, probe_score=None))
    labelled = labels.update().where(labels.c.domain == name)
    return connection.execute(labelled.values(domain=None, domain_given=False)).rowcount


def searchable_reasons(connection: Connection) -> dict[str, str]:
    """The reason for each form that the model or a label calls searchable, by id."""
    query = select(forms.c.id, forms.c.reason).select_from(LABELLED_FORMS)
    return dict(connection.execute(query.where(forms.c.searchable | SEARCHABLE)).all())


def set_tags(connection: Connection, verdicts: Iterable[tuple[str, Verdict]]) -> None:
    rows = [
        {"key": key, "domain": v.domain, "domain_score": v.domain_score, "reason": v.reason}
        for key, v in verdicts
    ]
    update_rows(connection, forms, rows)
