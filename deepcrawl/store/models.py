"""The models that a store has used, and which one it uses now."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from deepcrawl.errors import DeepcrawlError
from deepcrawl.learn.model import SHIPPED, Model, shipped_version
from deepcrawl.store.domains import user_domains
from deepcrawl.store.sql import insert_new
from deepcrawl.store.tables import forms, labels, models

_TRAINED = models.c.data.is_not(None)


class ModelEntry(NamedTuple):
    name: str
    active: bool
    created_at: float | None = None
    """None for a shipped model."""
    report: dict[str, Any] | None = None


def list_models(connection: Connection) -> list[ModelEntry]:
    """The shipped models, then the retrained ones from oldest to newest."""
    query = select(*models.c["version", "active", "created_at", "report"]).where(_TRAINED)
    active = active_name(connection)
    trained = (ModelEntry(*row) for row in connection.execute(query.order_by(models.c.created_at)))
    return [*(ModelEntry(name, name == active) for name in SHIPPED), *trained]


def active_name(connection: Connection) -> str:
    # A shipped model's row holds its name, so that a new release's model takes its place.
    return connection.scalar(select(models.c.version).where(models.c.active)) or SHIPPED[0]


def known_name(connection: Connection, name: str) -> str:
    """The name of the model that goes by this name or version."""
    names = {entry.name: entry.name for entry in list_models(connection)}
    names |= {shipped_version(shipped): shipped for shipped in SHIPPED}
    if name not in names:
        raise DeepcrawlError(f"there is no model called {name!r}: see `deepcrawl models list`")
    return names[name]


def active_model(connection: Connection, name: str | None = None) -> Model:
    """The model in use, or the one of this name, with the user's domains."""
    name = active_name(connection) if name is None else known_name(connection, name)
    if name in SHIPPED:
        model = Model.shipped(name)
    else:
        data = connection.execute(select(models.c.data).where(models.c.version == name))
        model = Model.from_bytes(name, data.scalar_one())
    return model.with_domains(user_domains(connection))


def add_model(connection: Connection, model: Model, report: dict[str, Any]) -> str:
    """Keep a model, not yet in use, and return the name that it was given."""
    count = connection.execute(select(func.count()).where(_TRAINED)).scalar_one()
    name = f"retrained-{count + 1}"
    row = {"version": name, "created_at": time.time(), "report": report, "data": model.to_bytes()}
    connection.execute(models.insert(), row)
    return name


def activate(connection: Connection, name: str) -> None:
    insert_new(connection, models, [{"version": name, "created_at": time.time()}])
    connection.execute(models.update().values(active=models.c.version == name))


def training_ids(connection: Connection, most_unlabelled: int) -> tuple[list[str], list[str]]:
    """The labelled forms, and a sample of the others: ids are hashes, so the first are random."""
    query = select(forms.c.id).order_by(forms.c.id)
    labelled = select(labels).where(labels.c.form_id == forms.c.id).exists()
    return (
        list(connection.scalars(query.where(labelled))),
        list(connection.scalars(query.where(~labelled).limit(most_unlabelled))),
    )


def model_verdicts(connection: Connection) -> dict[str, bool]:
    """Whether each stored form is searchable, labels aside."""
    return dict(connection.execute(select(forms.c.id, forms.c.searchable)).all())
