"""Copying every table from one store to another."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from typing import Any

from sqlalchemy import JSON, Connection, Table, Text, cast, func, select

from deepcrawl.errors import StoreError
from deepcrawl.store.database import Store
from deepcrawl.store.tables import metadata

Rows = list[tuple[Any, ...]]

_ROWS_AT_ONCE = 1000


def copy_store(source: Store, destination: Store) -> dict[str, int]:
    """Fill an empty store in one transaction, and give the number of rows in each table."""
    tables = metadata.sorted_tables
    counts: Counter[Table] = Counter()
    with destination.write() as connection, closing(_snapshot(source)) as snapshot:
        if any(connection.scalar(select(table.select().exists())) for table in tables):
            raise StoreError(f"{destination.name} already holds a collection: copy to a new store")
        for table, rows in snapshot:
            _insert(connection, table, rows)
            counts[table] += len(rows)
        if not destination.is_sqlite:
            for table in counts:
                _catch_up(connection, table)
    return {table.name: counts[table] for table in tables}


def _snapshot(store: Store) -> Generator[tuple[Table, Rows]]:
    with store.read() as connection:
        for table in metadata.sorted_tables:
            # JSON goes across as the text that it is.
            query = select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in table.c))
            with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as result:
                for rows in result.partitions():
                    yield table, list(map(tuple, rows))


def _insert(connection: Connection, table: Table, rows: Rows) -> None:
    names = map(connection.dialect.identifier_preparer.quote, table.c.keys())
    target = f"{table.name} ({', '.join(names)})"
    if connection.dialect.name == "sqlite":
        places = ", ".join("?" * len(table.c))
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({places})", rows)
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {target} FROM STDIN") as stream:
        for row in rows:
            stream.write_row(row)


def _catch_up(connection: Connection, table: Table) -> None:
    """PostgreSQL's sequences and statistics do not notice copied rows."""
    if (key := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, key.name)
        connection.execute(select(func.setval(sequence, func.max(key))))
    connection.exec_driver_sql(f"ANALYZE {table.name}")
