import pytest
from sqlalchemy import select

from deepcrawl.store.sql import insert_new, update_rows
from deepcrawl.store.tables import Queue, pages
from tests.postgres import on_both_databases


@on_both_databases
@pytest.mark.parametrize("count", [2, 150])
def test_few_rows_and_many_are_written_alike(connection, count):
    same = {"site": "a", "url": '图书 "\\u0000" %s', "queue": Queue.LINK, "promise": None}
    rows = [{"id": 2**63 - 1 - n, "score": 1 / (n + 3), **same} for n in range(count)]
    insert_new(connection, pages, rows + [row | {"site": "too late"} for row in rows])
    changes = [{"key": row["id"], "etag": tag, "paid": True} for tag in "12" for row in rows]
    update_rows(connection, pages, changes)
    found = select(pages.c["id", "score", *same, "etag", "paid", "depth"])
    assert connection.execute(found.order_by(pages.c.id.desc())).mappings().all() == [
        row | {"etag": "2", "paid": True, "depth": 0} for row in rows
    ]
