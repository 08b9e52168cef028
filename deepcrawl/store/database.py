"""Opening a store, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from deepcrawl.errors import StoreError
from deepcrawl.store import sqlite_file
from deepcrawl.store.sqlite_file import LOCK_TIMEOUT

REVISION = "0001"
# Links land all over the tables, so a larger cache (in KiB) and log (in pages) save many writes.
_WRITER_PRAGMAS = ("synchronous = NORMAL", "cache_size = -16000", "wal_autocheckpoint = 10000")
_SERVER_OPTIONS: dict[str, Any] = {
    "connect_args": {"connect_timeout": 10, "client_encoding": "utf8"},
    "pool_pre_ping": True,
}
_WRITE_LOCK = 0x64656570
# A node that vanishes in mid-transaction must not hold its locks for ever.
_UNLESS_IDLE = "SET LOCAL idle_in_transaction_session_timeout = '20s'"


class Store:
    """A collection in SQLite or PostgreSQL.

    In both, writers take turns and readers see a snapshot, so queries need no other locking.
    """

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else _without_password(url)
        options = sqlite_file.engine_options(self.name) if self.is_sqlite else _SERVER_OPTIONS
        try:
            self._engine = create_engine(url, hide_parameters=True, **options)
        except ImportError:
            raise StoreError("PostgreSQL needs deepcrawl's postgres extra installed") from None

    @classmethod
    def open(cls, db: str | Path, create: bool = False) -> Self:
        """Open the store at a path or URL and bring it up to date."""
        if not create and not cls.exists(db):
            name = shown_name(str(db))
            raise StoreError(f"there is no store at {name}: run `deepcrawl crawl`, or give --db")
        store = cls(store_url(db))
        try:
            store._upgrade()
        except BaseException:
            store.close()
            raise
        return store

    @classmethod
    def exists(cls, db: str | Path) -> bool:
        """Whether there is such a file, or the database has any table."""
        url = store_url(db)
        if url.get_backend_name() == "sqlite":
            return sqlite_file.exists(url.database or "")
        with cls(url) as store, store.read() as connection:
            return bool(inspect(connection).get_table_names())

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed unless the block raises."""
        with self._connect() as connection:
            if self.is_sqlite:
                for pragma in _WRITER_PRAGMAS:
                    connection.exec_driver_sql(f"PRAGMA {pragma}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(
                    f"{_UNLESS_IDLE}; SET LOCAL lock_timeout = '{LOCK_TIMEOUT}s';"
                    f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
                )
            yield connection
            connection.commit()

    def try_out_of_turn(self, write: Callable[[Connection], object]) -> bool:
        """On PostgreSQL, write a leased site's own rows beside the other writers.

        It gives way, and returns False, well before a deadlock could cost one of them its turn.
        """
        with suppress(StoreError), self._connect() as connection:
            connection.exec_driver_sql(
                f"{_UNLESS_IDLE}; SET LOCAL lock_timeout = '100ms';"
                "SET LOCAL synchronous_commit = off"  # the next ordinary commit flushes it too
            )
            write(connection)
            connection.commit()
            return True
        return False

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (DBAPIError, self._engine.dialect.loaded_dbapi.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            if self.is_sqlite:
                cause = sqlite_file.obstacle(self.name) or cause
            raise StoreError(f"cannot use the store {self.name}: {cause}") from error

    def _upgrade(self) -> None:
        with self.read() as connection:
            if self._revision(connection) == REVISION:
                return
        # Importing Alembic takes longer than most commands do.
        from deepcrawl.store.migrations import upgrade

        if self.is_sqlite:
            self._use_write_ahead_log()
        else:
            self._check_encoding()
        with self.write() as connection:
            upgrade(connection)

    def _revision(self, connection: Connection) -> str | None:
        """The schema's version, or None if the database is empty. Refuses all else."""
        tables = set(inspect(connection).get_table_names())
        if not tables:
            return None
        if not tables >= {"alembic_version", "forms", "sightings"}:
            raise StoreError(f"{self.name} is a database, but not a deepcrawl store")
        revision = str(connection.exec_driver_sql("SELECT * FROM alembic_version").scalar())
        if not (revision.isdigit() and len(revision) == len(REVISION) and revision <= REVISION):
            raise StoreError(f"{self.name} was written by a newer release: upgrade deepcrawl")
        return revision

    def _check_encoding(self) -> None:
        with self.read() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding not in ("UTF8", "SQL_ASCII"):  # the second keeps bytes as they come
            raise StoreError(f"{self.name} has the encoding {encoding}: create it with UTF8")

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for this one lock, and crawls may start at the same instant.
        deadline = time.monotonic() + LOCK_TIMEOUT
        with self._connect() as connection:
            while True:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                    return
                except DBAPIError as error:
                    busy = getattr(error.orig, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
                    if not busy or time.monotonic() > deadline:
                        raise
                    time.sleep(0.02)


def shown_name(db: str) -> str:
    """A store's path or URL as it may be printed."""
    return _without_password(store_url(db)) if db.startswith("postgres") and "://" in db else db


def _without_password(url: URL) -> str:
    return str(url.set("postgresql").difference_update_query(["password", "sslpassword"]))


def store_url(db: str | Path) -> URL:
    """Check a store's path or URL, without touching the store."""
    if "://" not in str(db):
        if not str(db).strip():
            raise StoreError("the store's path is empty")
        path = Path(os.path.expanduser(db))  # noqa: PTH111 (pathlib raises for an unknown user)
        return URL.create("sqlite", database=str(path.absolute()))
    try:
        url = make_url(str(db))
    except (ArgumentError, ValueError):
        raise StoreError("the store's URL is malformed") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set("postgresql+psycopg")
    if backend == "sqlite":
        return store_url(url.database or "")
    raise StoreError(f"a store is an SQLite file or a postgresql:// URL, not {backend}://")
