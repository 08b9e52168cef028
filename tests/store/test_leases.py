import time

import pytest

from deepcrawl.store import leases, runs, scope
from deepcrawl.store.tables import workers
from tests.postgres import on_both_databases

pytestmark = on_both_databases

A, B = "a.test", "b.test"


@pytest.fixture
def free(connection):
    def free(run, within=1):
        return [name for name, _ in leases.available(connection, run, time.time() + within, 10)]

    return free


def test_a_leased_site_is_offered_to_no_run(connection, begin, free):
    first, worker = begin(A, B)
    assert free(first) == [A, B]
    leases.take(connection, first, worker, [A])
    second, _ = begin(A, B)
    assert free(first) == free(second) == [B]
    assert leases.any_leased(connection, second)
    assert not leases.any_leased(connection, begin(B)[0])


def test_a_site_goes_to_its_heir_with_what_is_known_of_it(connection, begin):
    run, worker = begin(A)
    other_run, heir = begin(A)
    site = leases.SiteState(**leases.take(connection, run, worker, [A])[0])
    site.pages, site.not_before, site.memory = 3, 1798988400.25, {"topic": 0.5}
    leases.save(connection, run, [site])
    scope.offer(connection, {A: 1.0})
    leases.pass_on(connection, [A], heir)
    assert leases.with_news(connection, run, worker) == []
    assert leases.with_news(connection, other_run, heir) == [A]
    (taken,) = leases.take(connection, other_run, heir, [A])
    assert (taken["pages"], taken["not_before"], taken["memory"]) == (3, 1798988400.25, site.memory)


def test_a_silent_worker_s_sites_are_free_once_they_have_rested(connection, begin, free):
    run, silent = begin(A)
    other_run, watcher = begin(A)
    leases.take(connection, run, silent, [A])
    runs.beat(connection, [silent])
    assert runs.reap(connection, runs.others(connection, watcher), 30, by_silence=True)
    runs.beat(connection, [silent], grace=-runs.LEASE - 1)
    assert not runs.reap(connection, runs.others(connection, watcher), 30, by_silence=True)
    assert (free(other_run), free(other_run, within=31)) == ([], [A])
    assert runs.get(connection, run).outcome == "killed"
    assert not runs.beat(connection, [silent])


def test_a_worker_that_is_slow_to_start_is_not_taken_for_dead(connection, begin):
    begin(A)
    connection.execute(workers.update().values(heartbeat=workers.c.heartbeat - 2 * runs.LEASE))
    assert runs.reap(connection, runs.others(connection, None), 0, by_silence=True)


def test_a_run_ends_with_its_last_worker_whose_number_is_not_used_again(connection, begin):
    run, first = begin(A)
    second = runs.join(connection, run)
    runs.leave(connection, second, "failed")
    assert runs.get(connection, run).outcome is None
    runs.leave(connection, first, "finished")
    assert runs.get(connection, run).outcome == "finished"
    assert begin(A)[1] > second
