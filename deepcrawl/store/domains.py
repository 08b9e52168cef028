"""The domains that users define."""

from sqlalchemy import Connection, select

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc import Domain
from deepcrawl.store.tables import domains


def user_domains(connection: Connection) -> list[Domain]:
    rows = connection.execute(select(domains).order_by(domains.c.name))
    return [
        Domain(name, description, [Form.from_state(state) for state in examples])
        for name, description, examples in rows
    ]
