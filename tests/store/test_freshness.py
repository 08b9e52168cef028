import pytest
from sqlalchemy import select

from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import freshness, pool
from deepcrawl.store.tables import forms
from tests.collection import FORMS
from tests.postgres import on_both_databases

pytestmark = on_both_databases

FORM = FORMS["books"]
FIRST, SECOND = -(2**63), 2**63 - 1


@pytest.fixture
def record(connection):
    """Record pages. Gives how many forms went, and when the form was last seen and went."""

    def record(sighted, now, unchanged=()):
        gone = freshness.record(connection, sighted, unchanged, now)
        return gone, *connection.execute(select(forms.c["last_seen", "gone_at"])).one()

    pool.add_forms(connection, [(FORM, Verdict(True, 0.9))])
    record({FIRST: [FORM.id], SECOND: [FORM.id]}, now=1)
    return record


def test_a_form_is_gone_when_its_last_page_loses_it_and_can_come_back(record):
    assert record({FIRST: []}, now=2) == (0, 1, None)
    assert record({SECOND: []}, now=3) == (1, 1, 3)
    assert record({SECOND: []}, now=4) == (0, 1, 3)
    assert record({FIRST: [FORM.id]}, now=5) == (0, 5, None)


def test_an_unchanged_page_still_holds_its_forms(record):
    assert record({FIRST: []}, now=2, unchanged=[SECOND]) == (0, 2, None)


def test_a_form_that_moves_to_another_page_is_not_gone(record):
    assert record({FIRST: [], SECOND: [], 0: [FORM.id]}, now=2) == (0, 2, None)
