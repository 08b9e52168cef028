import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, func, select
from sqlalchemy.schema import CreateIndex, CreateTable

from deepcrawl.errors import StoreError
from deepcrawl.store import Store, link_models
from deepcrawl.store.database import REVISION
from deepcrawl.store.tables import domains, metadata
from tests.postgres import free_port, on_both_databases, on_postgresql


def count(connection):
    return connection.scalar(select(func.count()).select_from(domains))


def add(connection, name):
    connection.execute(domains.insert().values(name=name, description=name, examples=[]))


@on_both_databases
def test_the_migrations_build_the_declared_tables(db):
    def schema():
        found = MetaData()
        found.reflect(connection)
        tables = found.tables.values()
        indexes = [CreateIndex(index) for table in tables for index in table.indexes]
        return {str(ddl.compile(connection)) for ddl in [*map(CreateTable, tables), *indexes]}

    with Store.open(db, create=True) as store, store.write() as connection:
        assert MigrationContext.configure(connection).get_current_revision() == REVISION
        migrated = schema()
        metadata.drop_all(connection)
        metadata.create_all(connection)
        assert migrated == schema()


@on_both_databases
def test_a_missing_store_is_not_created_by_looking(db):
    with pytest.raises(StoreError, match="there is no store"):
        Store.open(db)
    assert not Store.exists(db)


@on_both_databases
@pytest.mark.parametrize("revision", ["9999", "3f2a9c"])
def test_a_newer_release_s_store_is_refused(db, revision):
    with Store.open(db, create=True) as store:
        with store.write() as connection:
            connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = '{revision}'")
        with pytest.raises(StoreError, match="newer release"):
            Store.open(db, create=True)
        with store.read() as connection:
            assert MigrationContext.configure(connection).get_current_revision() == revision


@pytest.mark.parametrize("kind", ["text", "database"])
def test_another_file_is_refused_untouched(db, kind):
    path = Path(db)
    if kind == "text":
        path.write_text("http://a.test/\n" * 100)
    else:
        with closing(sqlite3.connect(db)) as other:
            other.execute("CREATE TABLE forms (name)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"not a (database|deepcrawl store)"):
        Store.open(db, create=True)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@on_postgresql
def test_another_program_s_database_is_refused_untouched(db, postgres):
    postgres.execute("CREATE TABLE invoices (id int)", db)
    with pytest.raises(StoreError, match="not a deepcrawl store"):
        Store.open(db, create=True)
    assert postgres.execute("SELECT relname FROM pg_stat_user_tables", db) == [("invoices",)]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("", "path is empty"),
        (".", "it is a folder"),
        ("no/folder/x.db", "there is no folder"),
        ("mysql://127.0.0.1/x", "not mysql://"),
        ("postgresql://u:secret@127.0.0.1:port/x", "malformed"),
    ],
)
def test_an_unusable_place_gets_one_line(where, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match=f"^[^\n]*{cause}[^\n]*$"):
        Store.open(where, create=True)


@on_postgresql
def test_errors_hide_the_password(db):
    with_password = db.replace("@", ":secret@")
    closed = re.sub(r":\d+/", f":{free_port()}/", with_password)
    cases = {with_password: "no store", with_password + "x": "does not exist", closed: "refused"}
    for url, cause in (cases | {db + "?password=secret": "no store"}).items():
        with pytest.raises(StoreError, match=cause) as raised:
            Store.open(url)
        assert "secret" not in str(raised.value)
        assert "\n" not in str(raised.value)


@on_both_databases
def test_processes_may_create_a_store_at_the_same_instant(db):
    script = f"""if True:
        import os, sys
        from deepcrawl.store import Store, link_models, migrations
        gate, opener = os.pipe()
        for number in range(4):
            if not os.fork():
                os.close(opener)
                os.read(gate, 1)
                with Store.open({db!r}, create=True) as store, store.write() as connection:
                    link_models.save(connection, str(number), b"here")
                sys.exit()
        os.close(opener)
        sys.exit(any([os.wait()[1] for _ in range(4)]))
    """
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
    with Store.open(db) as store, store.read() as connection:
        assert [link_models.load(connection, str(number)) for number in range(4)] == [b"here"] * 4


@on_both_databases
def test_threads_may_create_stores_at_the_same_instant(db, tmp_path):
    def create(where):
        with Store.open(where, create=True) as store, store.read() as connection:
            return count(connection)

    with ThreadPoolExecutor() as threads:
        assert list(threads.map(create, [db, tmp_path / "a.db", db, tmp_path / "b.db"])) == [0] * 4


@on_both_databases
def test_writers_take_turns(db):
    def count_up(_):
        with store.write() as connection:
            add(connection, str(count(connection)))

    with Store.open(db, create=True) as store:
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(count_up, range(20)))
        with store.read() as connection:
            assert count(connection) == 20


@on_both_databases
def test_a_reader_keeps_its_snapshot_and_holds_no_writer_up(db):
    with Store.open(db, create=True) as store, store.read() as reader:
        assert count(reader) == 0
        with store.write() as writer:
            add(writer, "boats")
        assert count(reader) == 0


@on_both_databases
def test_a_failed_transaction_leaves_nothing(db):
    with Store.open(db, create=True) as store:
        with pytest.raises(StoreError, match=r"(?i)unique"), store.write() as connection:
            for name in "boats", "boats":
                add(connection, name)
        with store.read() as connection:
            assert count(connection) == 0


@on_postgresql
def test_a_write_out_of_turn_passes_a_writer_unless_they_want_one_row(db):
    with Store.open(db, create=True) as store:
        with store.write() as writer:
            add(writer, "boats")
            assert store.try_out_of_turn(lambda other: add(other, "bikes"))
            assert not store.try_out_of_turn(lambda other: [add(other, n) for n in ("x", "boats")])
        with store.read() as connection:
            assert count(connection) == 2


@on_postgresql
def test_a_connection_that_the_server_dropped_is_replaced(db, postgres):
    with Store.open(db, create=True) as store:
        with store.read() as connection:
            backend = connection.scalar(select(func.pg_backend_pid()))
        postgres.execute(f"SELECT pg_terminate_backend({backend}, 10000)")
        with store.write() as connection:
            assert count(connection) == 0


def test_a_database_without_an_encoding_keeps_any_text(postgres):
    db = postgres.new_database("TEMPLATE template0 ENCODING SQL_ASCII")
    with Store.open(db, create=True) as store, store.write() as connection:
        add(connection, "图书")
        assert connection.scalar(select(domains.c.name)) == "图书"


def test_an_encoding_that_cannot_hold_every_page_is_refused(postgres):
    with pytest.raises(StoreError, match=r"LATIN1.*UTF8"):
        Store.open(postgres.new_database("TEMPLATE template0 ENCODING LATIN1"), create=True)


def test_a_read_only_store_is_read_and_left_as_it_was(tmp_path, monkeypatch):
    path = tmp_path / "100% mine?.db"
    Store.open(path, create=True).close()
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions do not bind root
    with Store.open(path) as store:
        with store.read() as connection:
            assert connection.exec_driver_sql("SELECT count(*) FROM forms").scalar() == 0
            assert list(tmp_path.iterdir()) == [path]
        with pytest.raises(StoreError, match="readonly"), store.write() as connection:
            connection.exec_driver_sql("DELETE FROM forms")
