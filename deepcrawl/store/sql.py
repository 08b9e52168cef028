"""The few constructs that query modules share."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import JSON, Connection, Insert, Table, Update, bindparam
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

_MANY = 100  # rows that repay compiling a statement anew


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers ``on_conflict_do_nothing`` and ``on_conflict_do_update``."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert the rows whose key is not there yet."""
    execute_many(connection, upsert(connection, table).on_conflict_do_nothing(), rows)


def update_rows(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Set the columns that each row names, where the primary key equals its ``key``."""
    (key,) = table.primary_key
    execute_many(connection, table.update().where(key == bindparam("key")), rows)


def execute_many(
    connection: Connection, statement: Insert | Update, rows: list[dict[str, Any]]
) -> None:
    """Many rows of plain values go straight to SQLite, which takes less time than binding them."""
    if len(rows) < _MANY or connection.dialect.name != "sqlite" or _has_json(statement, rows[0]):
        if rows:
            connection.execute(statement, rows)
        return
    compiled = statement.compile(dialect=connection.dialect, column_keys=list(rows[0]))
    if constants := {name: value for name, value in compiled.params.items() if name not in rows[0]}:
        rows = [constants | row for row in rows]
    in_order = itemgetter(*compiled.positiontup or ())
    connection.exec_driver_sql(compiled.string, list(map(in_order, rows)))


def _has_json(statement: Insert | Update, row: dict[str, Any]) -> bool:
    return any(isinstance(column.type, JSON) and column.name in row for column in statement.table.c)


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for an IN clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
