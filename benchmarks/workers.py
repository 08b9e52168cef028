"""Two workers against one, and what a page costs the store.

The ratio needs an idle machine with two cores or more. The figures of CPU time do not.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from benchmarks.processes import server
from benchmarks.report import print_table
from deepcrawl.jobs.crawl import crawl
from deepcrawl.store import Store

DATABASES = ("SQLite", "PostgreSQL")
SITES = 400

Figures = dict[str, float]


class Meter:
    """A Scrapy extension that times a worker from its first transaction to its last."""

    @classmethod
    def from_crawler(cls, crawler: Any) -> Self:
        report = Path(crawler.settings["METER_FOLDER"], f"{os.getpid()}.json")
        write, sums = Store.write, Counter[str]()

        @contextmanager
        def timed_write(store: Store) -> Iterator[Any]:
            asked, cpu = time.time(), time.process_time()
            sums.setdefault("began", asked)
            sums.setdefault("start_up", cpu)
            with write(store) as connection:
                got = time.time()
                yield connection
            sums.update(waited=got - asked, held=time.time() - got, transactions=1)
            sums.update(locked_cpu=time.process_time() - cpu)
            now = {"ended": time.time(), "cpu": time.process_time() - sums["start_up"]}
            report.write_text(json.dumps({**sums, **now}))

        Store.write = timed_write
        return cls()


def cpu_to_close(servers: ExitStack) -> float:
    """The CPU time of a child process is known once it has ended."""
    before = sum(os.times()[2:4])
    servers.close()
    return sum(os.times()[2:4]) - before


def measure(database: str, workers: int, pages: int, delay: float) -> Figures:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as web, ExitStack() as dbms:
        db = f"{folder}/deepcrawl.db"
        if database == "PostgreSQL":
            from tests.postgres import postgres_server

            db = (postgres := dbms.enter_context(postgres_server())).new_database()
            ((log_start,),) = postgres.execute("SELECT pg_current_wal_lsn()")
        summary = crawl(
            db,
            [f"http://site{number}.test/" for number in range(SITES)],
            max_pages=pages,
            delay=delay,
            workers=workers,
            proxy=web.enter_context(server("-m", "benchmarks.endless_web")),
            settings={"EXTENSIONS": {"benchmarks.workers.Meter": 0}, "METER_FOLDER": folder},
        )
        meters = [json.loads(path.read_text()) for path in Path(folder).glob("*.json")]
        figures = {name: sum(meter[name] for meter in meters) for name in meters[0]}
        figures["seconds"] = max(m["ended"] for m in meters) - min(m["began"] for m in meters)
        if database == "PostgreSQL":
            sizes = f"pg_database_size(current_database()), pg_current_wal_lsn() - '{log_start}'"
            figures["size"], figures["log"] = map(float, postgres.execute(f"SELECT {sizes}", db)[0])
        else:
            figures["size"] = Path(db).stat().st_size
        return figures | {
            "pages": summary.pages,
            "web_cpu": cpu_to_close(web),
            "database_cpu": cpu_to_close(dbms),
        }


def rows_of(run: Figures, alone: Figures) -> dict[str, str]:
    seconds, per_page = run["seconds"], 1000 / run["pages"]
    cpu = run["cpu"] + run["web_cpu"] + run["database_cpu"]
    return {
        "Pages per second": f"{run['pages'] / seconds:,.0f}",
        "Ratio to one worker": f"{alone['seconds'] / seconds:.2f}",
        "Cores used by the workers": f"{run['cpu'] / seconds:.2f}",
        "Cores used in all": f"{cpu / seconds:.2f}",
        "Share of the time that the write lock is held": f"{run['held'] / seconds:.0%}",
        "Workers' CPU per page, ms": f"{run['cpu'] * per_page:.2f}",
        "Of that, under the write lock": f"{run['locked_cpu'] * per_page:.2f}",
        "Database server's CPU per page, ms": f"{run['database_cpu'] * per_page:.2f}",
        "Test server's CPU per page, ms": f"{run['web_cpu'] * per_page:.2f}",
        "Lock held per page, ms": f"{run['held'] * per_page:.2f}",
        "Lock waited for per page, ms": f"{run['waited'] * per_page:.2f}",
        "Pages per transaction": f"{run['pages'] / run['transactions']:,.0f}",
        "Stored per page, KB": f"{run['size'] / run['pages'] / 1000:.1f}",
        "Logged per page, KB": f"{run['log'] / run['pages'] / 1000:.1f}" if "log" in run else "",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args()
    columns = {}
    for database in options.database or DATABASES:
        counts = 1, options.workers
        rounds = [
            [measure(database, count, options.pages, options.delay) for count in counts]
            for _ in range(options.rounds)
        ]
        medians = [
            {name: statistics.median(run[name] for run in runs) for name in runs[0]}
            for runs in zip(*rounds, strict=True)
        ]
        for count, run in zip(counts, medians, strict=True):
            columns[f"{database}, {count}"] = rows_of(run, medians[0])
    names = next(iter(columns.values()))
    rows = [[name, *(column[name] for column in columns.values())] for name in names]
    print_table(["Store, workers", *columns], rows)


if __name__ == "__main__":
    main()
