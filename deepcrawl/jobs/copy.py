"""Moving a collection to another database."""

from pathlib import Path

from deepcrawl.store import Store
from deepcrawl.store.copy import copy_store


def copy(db: str | Path, destination: str | Path) -> dict[str, int]:
    """Copy the whole store to a new or empty one, and give the number of rows in each table."""
    with Store.open(db) as source, Store.open(destination, create=True) as target:
        return copy_store(source, target)
