from datetime import date

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.export import records
from tests.collection import begin_run, change, fill, names

DAY = 86400


@pytest.fixture
def db(db):
    db = fill(db)
    change(db, "books", first_seen=1 * DAY, score=0.97996)
    change(db, "jobs", first_seen=5 * DAY)
    change(db, "hostile", first_seen=1 * DAY, gone_at=5 * DAY)
    begin_run(db, 0)
    begin_run(db, 4 * DAY)
    return db


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "books jobs"),
        ({"everything": True}, "books filter hostile jobs login"),
        ({"domains": ["Job", "music"]}, "jobs"),
        ({"sites": "books.example"}, "books"),
        ({"sites": ["https://WWW.books.example/a", "odd.example"]}, "books"),
        ({"min_score": 0.98}, "books"),
        ({"gone": True}, "hostile"),
        ({"since": date(1970, 1, 3)}, "jobs"),
        ({"since": "last-run"}, "jobs"),
        ({"since": "last-run", "gone": True}, "hostile"),
        ({"since": "1970-01-07", "gone": True}, ""),
    ],
)
def test_filters(db, filters, expected):
    assert sorted(names(records(db, **filters))) == expected.split()


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"domains": ["books"]}, "no domain 'books'"),
        ({"min_score": 80}, "between 0 and 1"),
        ({"min_score": float("nan")}, "between 0 and 1"),
        ({"everything": True, "gone": True}, "exclude each other"),
        ({"sites": ["a b"]}, "not a site"),
    ],
)
def test_mistakes_are_named(db, filters, cause):
    with pytest.raises(DeepcrawlError, match=cause):
        list(records(db, **filters))
