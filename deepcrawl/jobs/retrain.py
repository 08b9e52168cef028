"""Teaching the model what the user has labelled."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from deepcrawl.jobs.models import Switch, switch
from deepcrawl.learn.model import Model
from deepcrawl.learn.retraining import Comparison, retrained
from deepcrawl.store import Connection, Store, labels, models, pool

MOST_UNLABELLED = 5000
"""SSCTE draws fewer than two thousand forms from the pool, so a sample is enough."""


@dataclass(frozen=True)
class Retrained:
    old: str
    new: str
    comparison: Comparison
    switch: Switch | None
    """None if the new model was worse, and so was kept but not adopted."""


def retrain(db: str | Path, progress: Callable[[str], None] = lambda _: None) -> Retrained:
    """Train on the shipped examples and the labels; adopt the result if it is no worse.

    Nothing is written until the end, in one transaction.
    """
    with Store.open(db) as store:
        # The matrices are small: more threads only slow them, and vary the result.
        with store.read() as connection, threadpool_limits(1):
            old = models.active_name(connection)
            model, comparison = _train(connection, progress)
        report = {"from": old, "labels": comparison.labels.forms, **comparison.total._asdict()}

        def keep(connection: Connection) -> tuple[str, str]:
            name = models.add_model(connection, model, report)
            return name, name

        if comparison.objection:
            with store.write() as connection:
                return Retrained(old, keep(connection)[0], comparison, None)
        progress("Classifying the pool again")
        done = switch(store, model, keep)
        return Retrained(old, done.name, comparison, done)


def _train(connection: Connection, progress: Callable[[str], None]) -> tuple[Model, Comparison]:
    old = models.active_model(connection)
    labelled, unlabelled = models.training_ids(connection, MOST_UNLABELLED)
    progress(f"Training with {len(labelled):,} labelled and {len(unlabelled):,} unlabelled forms")
    answers = labels.labels_of(connection, labelled)
    known = [(form, answers[key]) for key, form in sorted(pool.stored_forms(connection, labelled))]
    names = (None, *old.dsfc.names)
    return retrained(
        old,
        [(form, label.searchable) for form, label in known],
        [
            (form, label.domain)
            for form, label in known
            if label.searchable and label.domain_given and label.domain in names
        ],
        (form for _, form in pool.stored_forms(connection, unlabelled)),
    )
