import pytest
from sqlalchemy import select

from deepcrawl.errors import StoreError
from deepcrawl.jobs.copy import copy
from deepcrawl.store import Store, runs, tables
from tests.collection import begin_run, fill
from tests.postgres import on_both_databases

SAMPLES = {
    "TEXT": ["", "图书\t\\N\n'%s"],
    "BOOLEAN": [False, True],
    "SMALLINT": [0, 4],
    "INTEGER": [3, 70],
    "BIGINT": [-(2**63), 2**63 - 1],
    "DOUBLE": [0.1 + 0.2, 1798988400.123456],
    "BLOB": [b"", bytes(range(256))],
    "JSON": ["text", {"z": [1.5, None], "a": "\0\ud800\\"}],
}


def fill_every_table(db):
    """Two rows each, the first with every optional column left out."""
    with Store.open(db, create=True) as store, store.write() as connection:
        for table in tables.metadata.sorted_tables:
            for n in 0, 1:
                kinds = {c.name: str(c.type) for c in table.c if n or not c.nullable}
                connection.execute(table.insert(), {c: SAMPLES[k][n] for c, k in kinds.items()})


def contents(db):
    with Store.open(db) as store, store.read() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in tables.metadata.tables.items()
        }


@on_both_databases
def test_every_value_survives_there_and_back(db, tmp_path):
    first, last = tmp_path / "first.db", tmp_path / "last.db"
    fill_every_table(first)
    assert copy(first, db) == copy(db, last) == dict.fromkeys(tables.metadata.tables, 2)
    assert contents(first) == contents(db) == contents(last)


@on_both_databases
def test_runs_and_workers_are_numbered_on_from_the_copied_ones(db, tmp_path):
    fill_every_table(tmp_path / "first.db")
    copy(tmp_path / "first.db", db)
    assert begin_run(db, 0) == 71
    with Store.open(db) as store, store.write() as connection:
        assert runs.join(connection, 71) == 71


@on_both_databases
def test_a_collection_is_never_overwritten(db, tmp_path):
    begin_run(fill(db), 0)
    before = contents(db)
    for source in fill(tmp_path / "first.db"), db:
        with pytest.raises(StoreError, match="already holds a collection"):
            copy(source, db)
    assert contents(db) == before


@on_both_databases
def test_a_failed_copy_leaves_no_row_and_can_be_repeated(db, tmp_path):
    source = tmp_path / "first.db"
    fill_every_table(source)
    with Store.open(source) as store:
        with store.write() as connection:
            connection.exec_driver_sql("ALTER TABLE workers RENAME TO away")
        with pytest.raises(StoreError, match=r"first\.db: no such table"):
            copy(source, db)
        assert not any(contents(db).values())
        with store.write() as connection:
            connection.exec_driver_sql("ALTER TABLE away RENAME TO workers")
    copy(source, db)
    assert contents(db) == contents(source)


def test_a_row_that_the_destination_refuses_is_reported_as_its_error(postgres, db):
    fill_every_table(db)
    with Store.open(db) as store, store.write() as connection:
        connection.execute(tables.workers.update().values(allowance=2**40))
    destination = postgres.new_database()
    with pytest.raises(StoreError, match=r"postgresql://.*out of range"):
        copy(db, destination)
    assert not any(contents(destination).values())


def test_the_command_copies_and_says_so(cli, db, tmp_path):
    assert "there is no store" in cli("copy", "new.db", check=False).stderr
    assert not (tmp_path / "new.db").exists()
    fill(db)
    assert "Copied 5 forms" in cli("copy", "new.db").stderr
    assert contents(tmp_path / "new.db") == contents(db)
