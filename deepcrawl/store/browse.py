"""What the review page asks of the store."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from deepcrawl.store.tables import runs


def recent_runs(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    return connection.execute(select(runs).order_by(runs.c.id.desc()).limit(limit)).all()
