"""Time `retrain` and `models use` on a large collection with some labels.

python -m benchmarks.retrain
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.collection import fill
from benchmarks.processes import cost
from benchmarks.report import print_table
from deepcrawl.jobs.models import list_models
from deepcrawl.store import Store, labels, models, pool
from deepcrawl.store.labels import Label

LABELS = 400


def add_labels(db: Path) -> None:
    """They agree with the model, but for log-in forms: a lesson, so that the result is adopted."""
    with Store.open(db) as store, store.write() as connection:
        _, ids = models.training_ids(connection, LABELS)
        answers = {}
        for record in pool.records(connection, pool.Selection(everything=True, ids=ids)):
            log_in = any(field["type"] == "password" for field in record["fields"])
            answers[record["id"]] = Label(record["searchable"] or log_in, record["domain"], True)
        labels.set_labels(connection, answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forms", type=int, default=100_000)
    size = parser.parse_args().forms
    with tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch, "large.db")
        fill(db, size)
        add_labels(db)
        rows = []
        for command in "retrain", "models use default":
            seconds, megabytes, _ = cost("-m", "deepcrawl", *command.split(), "--db", db)
            in_use = next(entry.name for entry in list_models(db) if entry.active)
            rows.append([f"`{command}`", f"{seconds:.0f} s", f"{megabytes:.0f} MB", in_use])
        print_table([f"{size:,} forms", "CPU", "memory", "then in use"], rows)


if __name__ == "__main__":
    main()
