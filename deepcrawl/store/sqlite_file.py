"""A store as a file: how to connect to it, and what can stand in the way."""

# ruff: noqa: PTH110, PTH112, PTH113, PTH120 (pathlib's checks raise where access is denied)

import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import NullPool

from deepcrawl.errors import StoreError

LOCK_TIMEOUT = 120


def exists(path: str) -> bool:
    try:
        return Path(path).exists()
    except OSError as error:
        raise StoreError(f"cannot use the store {path}: {error.strerror}") from None


def engine_options(path: str) -> dict[str, Any]:
    arguments: dict[str, Any] = {"timeout": LOCK_TIMEOUT, "isolation_level": None}
    if not (os.path.isfile(path) and _is_read_only(path)):
        return {"connect_args": arguments}

    def connect() -> sqlite3.Connection:
        # To read, SQLite would create the log's files: it cannot in a read-only folder, and
        # elsewhere they would lock the owner out. With no log, nobody has the store open.
        mode = "mode=ro" if os.path.exists(f"{os.path.realpath(path)}-wal") else "immutable=1"
        return sqlite3.Connection(f"{Path(path).as_uri()}?{mode}", uri=True, **arguments)

    return {"creator": connect, "poolclass": NullPool}


def obstacle(path: str) -> str | None:
    """The cause behind SQLite's "unable to open database file", if it is a plain one."""
    folder = os.path.dirname(path)
    if os.path.isdir(path):
        return "it is a folder; name a file in it"
    if not os.path.isdir(folder):
        return f"there is no folder {folder}"
    if not os.path.exists(path) and not os.access(folder, os.W_OK):
        return "its folder is read-only"
    return None


def _is_read_only(path: str) -> bool:
    folder = os.path.dirname(os.path.realpath(path))
    return not (os.access(path, os.W_OK) and os.access(folder, os.W_OK))
