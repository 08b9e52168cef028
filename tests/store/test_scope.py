from sqlalchemy import select

from deepcrawl.forms import Link
from deepcrawl.store import frontier, scope, tables
from deepcrawl.store.batch import Batch
from deepcrawl.store.frontier import Entry, page_id
from deepcrawl.store.tables import Queue
from tests.postgres import on_both_databases

pytestmark = on_both_databases


def hops(connection, run):
    query = select(tables.scope.c["site", "hops"]).where(tables.scope.c.run_id == run)
    return dict(connection.execute(query).all())


def entry(path):
    return Entry(page_id(url := f"http://a/{path}"), "a", Link(url), score=0.5, depth=1)


def test_links_widen_each_run_as_far_as_its_hops(connection, begin):
    near, far = begin("a", max_hops=1)[0], begin("a", max_hops=2)[0]
    scope.add_edges(connection, [("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("c", "a", 1)])
    assert hops(connection, near) == {"a": 0, "b": 1}
    assert hops(connection, far) == {"a": 0, "b": 1, "c": 2}
    assert hops(connection, begin("b", max_hops=9)[0]) == {"b": 0, "c": 1, "a": 2, "d": 2}


def test_a_shorter_way_brings_in_what_lies_behind_it(connection, begin):
    run, _ = begin("a", max_hops=2)
    scope.add_edges(connection, [("a", "b", 1), ("b", "c", 1), ("c", "d", 1)])
    scope.add_edges(connection, [("a", "c", 0)])
    assert hops(connection, run) == {"a": 0, "b": 1, "c": 0, "d": 1}


def test_a_new_run_queues_stale_pages_those_with_forms_first(connection, begin):
    plain, with_form, fresh, failed = pages = [*map(entry, ["plain", "form", "fresh", "failed"])]
    batch = Batch(links=pages, sighted={with_form.id: ["form"]})
    for page, fetched_at in (plain, 10), (with_form, 10), (fresh, 30):
        batch.settle(page, Queue.DONE, fetched_at)
    batch.settle(failed, Queue.LATER, None, "HTTP 500")
    batch.write(connection, 30)
    begin("a", stale_before=20)

    def queued(queue):
        return [found.id for found in frontier.best(connection, "a", queue, 10)]

    assert queued(Queue.REVISIT) == [with_form.id, plain.id]
    assert queued(Queue.LINK) == [failed.id]
