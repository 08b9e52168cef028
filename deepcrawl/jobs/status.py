"""What a collection holds, and how its last runs went."""

from pathlib import Path
from typing import Any

from deepcrawl.store import Store
from deepcrawl.store import status as counts
from deepcrawl.store.browse import recent_runs
from deepcrawl.store.models import active_model

_RUNS_SHOWN = 20


def status(db: str | Path) -> dict[str, Any]:
    with Store.open(db) as store, store.read() as connection:
        return {
            "store": store.name,
            "model": active_model(connection).version,
            **counts.form_counts(connection),
            **counts.page_counts(connection),
            "skipped": counts.skipped_sites(connection),
            "runs": [counts.run_record(run) for run in recent_runs(connection, _RUNS_SHOWN)],
        }
