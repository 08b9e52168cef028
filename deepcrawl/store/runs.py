"""Runs, their page budgets, and the workers that carry them out."""

import os
import socket
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Double, Row, cast, exists, extract, func, select

from deepcrawl.store.tables import SEED_SCORE, runs, scope, sites, workers

# A worker that has been silent for this many seconds loses its sites.
LEASE = 15.0
# Reading seeds and starting a process can take this much longer.
STARTING = 120.0
# A run that was killed longer ago than this is not the one that a new run continues.
_CONTINUED_WITHIN = 3600


def clock(connection: Connection) -> float:
    """The database's time: heartbeats of several machines must be on one clock."""
    if connection.dialect.name == "sqlite":
        return float(connection.scalar(select((func.julianday("now") - 2440587.5) * 86400)) or 0)
    return connection.scalar(select(cast(extract("epoch", func.clock_timestamp()), Double))) or 0


def begin(connection: Connection, now: float, first_site: str | None, **options: Any) -> int:
    """Record a run. If it joins or continues another, what that one fetched is fresh."""
    unended = select(func.min(runs.c.fresh_since)).where(
        runs.c.ended_at.is_(None), runs.c.updated_at > now - _CONTINUED_WITHIN
    )
    if first_site is not None:
        unended = unended.where(runs.c.id.in_(select(scope.c.run_id).filter_by(site=first_site)))
    fresh_since = connection.scalar(unended) or now
    statement = runs.insert().values(
        started_at=now, updated_at=now, fresh_since=fresh_since, **options
    )
    return int(connection.execute(statement.returning(runs.c.id)).scalar_one())


def get(connection: Connection, run_id: int) -> Row[Any]:
    return connection.execute(select(runs).where(runs.c.id == run_id)).one()


def add_counts(connection: Connection, run_id: int, now: float, counts: Mapping[str, int]) -> None:
    increments = {name: runs.c[name] + count for name, count in counts.items() if count}
    connection.execute(runs.update().filter_by(id=run_id).values(updated_at=now, **increments))


def join(connection: Connection, run_id: int) -> int:
    """Register a worker, in the name of this process until it first beats."""
    statement = workers.insert().values(
        run_id=run_id, process=_this_process(), heartbeat=clock(connection) + STARTING
    )
    return int(connection.execute(statement.returning(workers.c.id)).scalar_one())


def beat(connection: Connection, worker_ids: Sequence[int], grace: float = 0) -> bool:
    """Renew the workers' leases. False if they have been taken for dead."""
    statement = workers.update().where(workers.c.id.in_(worker_ids))
    values = {"heartbeat": clock(connection) + grace, "process": _this_process()}
    return connection.execute(statement.values(values)).rowcount > 0


def others(connection: Connection, worker_id: int | None) -> Sequence[Row[Any]]:
    """The other workers of every run, each with the number of sites it holds."""
    held = select(func.count()).where(sites.c.worker == workers.c.id).scalar_subquery()
    query = select(workers, held.label("sites")).where(workers.c.id != worker_id)
    return connection.execute(query).all()


def hold_allowance(connection: Connection, worker_id: int, pages: int) -> None:
    connection.execute(workers.update().filter_by(id=worker_id).values(allowance=pages))


def reap(
    connection: Connection, others: Sequence[Row[Any]], delay: float, by_silence: bool = False
) -> list[Row[Any]]:
    """Free the sites of the dead among these workers, and give the living."""
    silent_since = clock(connection) - LEASE if others and by_silence else 0
    living = []
    for worker in others:
        if worker.heartbeat < silent_since or _has_exited(worker.process):
            leave(connection, worker.id, "killed", time.time() + delay)
        else:
            living.append(worker)
    return living


def leave(connection: Connection, worker_id: int, outcome: str, not_before: float = 0) -> None:
    """Free a worker's sites, and end its run if it was the last."""
    held = select(sites.c.name).where(sites.c.worker == worker_id)
    connection.execute(
        scope.update().where(scope.c.site.in_(held), ~scope.c.set_aside).values(priority=SEED_SCORE)
    )
    # Its last request to each of them may have gone out a moment ago.
    rested = not_before + sites.c.crawl_delay
    mine = sites.update().where(sites.c.worker == worker_id)
    connection.execute(mine.where(sites.c.not_before < rested).values(not_before=rested))
    connection.execute(mine.values(worker=None))
    connection.execute(workers.delete().filter_by(id=worker_id))
    ended = connection.scalars(
        runs.update()
        .where(runs.c.ended_at.is_(None), ~exists().where(workers.c.run_id == runs.c.id))
        .values(ended_at=runs.c.updated_at, outcome=outcome)
        .returning(runs.c.id)
    ).all()
    connection.execute(scope.delete().where(scope.c.run_id.in_(ended)))


def _process_table() -> str | None:
    """A name for the set of processes that /proc shows here, on systems that have it."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return None


_PROCESS_TABLE = _process_table()


def _this_process() -> str | None:
    return _PROCESS_TABLE and f"{_PROCESS_TABLE} {os.getpid()}"


def _has_exited(process: str | None) -> bool:
    table, _, pid = (process or "").rpartition(" ")
    if table != _PROCESS_TABLE:
        return False
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        pass  # /proc can hide the processes of other users
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
