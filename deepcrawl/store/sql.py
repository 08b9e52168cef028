"""The few constructs that query modules share."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import (
    JSON,
    Connection,
    FromClause,
    Insert,
    Table,
    Update,
    bindparam,
    cast,
    func,
    literal,
    literal_column,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

_MANY = {"sqlite": 100, "postgresql": 10}  # rows that repay compiling a statement anew


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers ``on_conflict_do_nothing`` and ``on_conflict_do_update``."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_new(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert the rows whose key is not there yet."""
    insert = upsert(connection, table).on_conflict_do_nothing()
    if _in_bulk(connection, "postgresql", insert, rows):
        connection.execute(insert.from_select(list(rows[0]), select(_as_table(table, rows))))
    else:
        execute_many(connection, insert, rows)


def update_rows(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Set the columns that each row names, where the primary key equals its ``key``."""
    (key,) = table.primary_key
    update = table.update()
    if _in_bulk(connection, "postgresql", update, rows):
        last = {row["key"]: {**row, key.name: row["key"]} for row in rows}
        new = _as_table(table, list(last.values()))
        values = {name: new.c[name] for name in rows[0] if name != "key"}
        connection.execute(update.where(key == new.c[key.name]).values(values))
    else:
        execute_many(connection, update.where(key == bindparam("key")), rows)


def execute_many(
    connection: Connection, statement: Insert | Update, rows: list[dict[str, Any]]
) -> None:
    """Many rows of plain values go straight to SQLite, which takes less time than binding them."""
    if not _in_bulk(connection, "sqlite", statement, rows):
        if rows:
            connection.execute(statement, rows)
        return
    compiled = statement.compile(dialect=connection.dialect, column_keys=list(rows[0]))
    if constants := {name: value for name, value in compiled.params.items() if name not in rows[0]}:
        rows = [constants | row for row in rows]
    in_order = itemgetter(*compiled.positiontup or ())
    connection.exec_driver_sql(compiled.string, list(map(in_order, rows)))


def _in_bulk(
    connection: Connection, dialect: str, statement: Insert | Update, rows: list[dict[str, Any]]
) -> bool:
    """Whether these are many rows of plain values, for this database."""
    if connection.dialect.name != dialect or len(rows) < _MANY[dialect]:
        return False
    return not any(isinstance(c.type, JSON) and c.name in rows[0] for c in statement.table.c)


def _as_table(table: Table, rows: list[dict[str, Any]]) -> FromClause:
    """Rows as one parameter, so that PostgreSQL runs one statement for them all."""
    text = literal(json.dumps(rows, ensure_ascii=False))
    records = func.json_populate_recordset(literal_column(f"NULL::{table.name}"), cast(text, JSON))
    return records.table_valued(*rows[0])


def chunks(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists short enough for an IN clause."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
