"""The few constructs that query modules share."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers ``on_conflict_do_nothing`` and ``on_conflict_do_update``."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert the rows whose key is not there yet."""
    if rows:
        connection.execute(upsert(connection, table).on_conflict_do_nothing(), rows)


def update_rows(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Set the columns that each row names, where the primary key equals its ``key``."""
    if rows:
        (key,) = table.primary_key
        connection.execute(table.update().where(key == bindparam("key")), rows)


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for an IN clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
