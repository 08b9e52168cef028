"""Listing a store's models, and changing to another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from deepcrawl.jobs.labels import tag_overruled
from deepcrawl.learn.model import SHIPPED, Model
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Connection, Store, labels, models, pool
from deepcrawl.store.domains import user_domains
from deepcrawl.store.models import ModelEntry
from deepcrawl.store.sql import chunks


@dataclass(frozen=True)
class Switch:
    """What changing the model did to the pool."""

    name: str
    forms: int
    now_searchable: int
    no_longer_searchable: int


def list_models(db: str | Path) -> list[ModelEntry]:
    """The shipped models, then the store's own from oldest to newest."""
    if not Store.exists(db):
        return [ModelEntry(name, name == SHIPPED[0]) for name in SHIPPED]
    with Store.open(db) as store, store.read() as connection:
        return models.list_models(connection)


def use_model(db: str | Path, name: str) -> Switch:
    """Classify the pool again with this model, and use it from now on."""
    with Store.open(db) as store:
        with store.read() as connection:
            name = models.known_name(connection, name)
            model = models.active_model(connection, name)
        return switch(store, model, lambda _: (name, model.version))


def switch(store: Store, model: Model, keep: Callable[[Connection], tuple[str, str]]) -> Switch:
    """Change the model and every verdict in one transaction.

    The verdicts are worked out before it, so that crawls and reviewers wait only for the writing.
    ``keep`` runs in it, and gives the model's name and version.
    """
    with store.read() as connection:
        verdicts = _classified(connection, model)
    with store.write() as connection:
        name, version = keep(connection)
        models.activate(connection, name)
        domains = user_domains(connection)
        if [(d.name, d.description) for d in domains] != [
            (d.name, d.description) for d in model.dsfc.domains
        ]:
            model, verdicts = model.with_domains(domains), {}
        before = models.model_verdicts(connection)
        verdicts |= _classified(connection, model, before.keys() - verdicts.keys())
        for verdict in verdicts.values():
            verdict.model = version
        pool.set_verdicts(connection, verdicts.items())
        tag_overruled(connection, model, labels.overruled_rejects(connection))
    changes = [verdicts[key].searchable - was for key, was in before.items()]
    return Switch(name, len(changes), changes.count(1), changes.count(-1))


def _classified(
    connection: Connection, model: Model, ids: Iterable[str] | None = None
) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    for chunk in chunks(pool.stored_forms(connection, ids)):
        keys, forms = zip(*chunk, strict=True)
        verdicts.update(zip(keys, model.classify(forms), strict=True))
    return verdicts
