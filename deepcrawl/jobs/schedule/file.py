"""Reading a schedule file. Whatever can be checked before a job's time comes is checked here."""

import tomllib
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from w3lib.encoding import html_to_unicode

from deepcrawl import settings
from deepcrawl.crawl.plan import STRATEGIES, Plan, time_limit
from deepcrawl.crawl.seeds import read_seeds, shipped_lists
from deepcrawl.errors import DeepcrawlError, StoreError
from deepcrawl.export import ENDINGS, choose_format
from deepcrawl.export.dates import parse_moment
from deepcrawl.jobs.crawl import MAX_WORKERS
from deepcrawl.jobs.export import refuse_unknown_domains
from deepcrawl.jobs.schedule import values
from deepcrawl.jobs.schedule.cron import Cron, parse_expression, parse_zone
from deepcrawl.jobs.schedule.job import LAST_RUN, Job
from deepcrawl.jobs.schedule.values import Mistake, Reader, read_table, several, text, under
from deepcrawl.learn.dsfc import BUILT_IN
from deepcrawl.store import Store
from deepcrawl.store.database import store_url
from deepcrawl.store.labels import domain_names

LARGEST_FILE = 2**20
LONGEST_NAME = 60


def _settings(value: Any) -> dict[str, Any]:
    given = {name.upper(): item for name, item in values.table(value).items()}
    if "DEEPCRAWL_DB" in given:
        raise Mistake("DEEPCRAWL_DB", "name the store with the key db, so that exports read it too")
    Plan.from_settings(given)
    return given


CRAWL_OPTIONS: dict[str, Reader] = {
    "domains": values.names,
    "category": text,
    "max_pages": values.whole(1, 10**9),
    "max_time": lambda value: time_limit(str(value)),
    "max_hops": values.whole(0, 10**9),
    "delay": values.duration,
    "strategy": values.one_of(*STRATEGIES),
    "workers": values.whole(1, MAX_WORKERS),
    "model": text,
    "render": values.flag,
    "probe": values.flag,
    "allow_private": values.flag,
    "settings": _settings,
}


def read_schedule(
    file: str | Path, db: str | None = None, default_db: str = settings.DEEPCRAWL_DB
) -> list[Job]:
    """The file's jobs. ``db`` overrides the stores it names; ``default_db`` is for the rest."""
    path = Path(file).expanduser()
    try:
        return ScheduleFile(path, db, default_db).jobs()
    except (DeepcrawlError, tomllib.TOMLDecodeError) as error:
        raise DeepcrawlError(f"{file}: {error}") from None
    except RecursionError:
        raise DeepcrawlError(f"{file}: its values are nested too deeply") from None
    except OSError as error:
        raise DeepcrawlError(f"cannot read {file}: {error.strerror}") from None


class ScheduleFile:
    def __init__(self, path: Path, db: str | None, default_db: str) -> None:
        self.path, self.db, self.default_db = path.absolute(), db, default_db
        self.readers: dict[str, Reader] = {
            "cron": lambda value: parse_expression(text(value)),
            "timezone": lambda value: parse_zone(text(value)),
            "db": lambda value: value if "://" in text(value) else str(self._place(value)),
            "state": self._place,
            "seeds": several(self._seed),
            "revisit_after": values.duration,
            "retrain": values.flag,
            "exports": several(self._export),
            **CRAWL_OPTIONS,
        }

    def jobs(self) -> list[Job]:
        shared = read_table(self._parse(), self.readers | {"jobs": lambda value: value})
        jobs: list[Job] = []
        with under("jobs"):
            for name, table in _named(shared.pop("jobs", {})):
                with under(name):
                    jobs.append(self._job(name, shared | read_table(table, self.readers)))
        if not jobs:
            raise DeepcrawlError("there is no job; begin one with a line like [jobs.weekly]")
        self._check_outputs(jobs)
        return jobs

    def _parse(self) -> dict[str, Any]:
        with self.path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise DeepcrawlError("a schedule is at most 1 MiB")
        _, source = html_to_unicode(None, content)
        return tomllib.loads(source.replace("\xa0", " "))  # as pasted from a web page

    def _job(self, name: str, given: dict[str, Any]) -> Job:
        if "cron" not in given:
            raise Mistake("cron", 'missing; say when the job runs, like cron = "30 3 * * mon"')
        db = self.db or given.get("db", self.default_db)
        with under("db"):
            store_url(db)  # refuses a malformed one
        with under("domains"):
            _check_domains(given.get("domains", []), db)
        for number, export in enumerate(given.get("exports", []), 1):
            with under(f"exports[{number}].domains"):
                _check_domains(export.get("domains", []), db)
        if given.get("render"):
            with under("render"):
                Plan.from_settings({"DEEPCRAWL_RENDER": True})  # is the extra installed?
        may_have_seeds = "://" in db or Store.exists(db)
        if not given.get("seeds") and not may_have_seeds:
            with under("seeds"):
                shipped_lists(given.get("domains", []))
        beside = self.path if "://" in db else Path(db).expanduser().absolute()
        return Job(
            name=name,
            cron=Cron(given["cron"], given.get("timezone", ZoneInfo("UTC"))),
            db=db,
            state_folder=given.get("state", beside.parent / f"{beside.name}.jobs"),
            state_name=quote(f"{self.path.stem}.{name}", safe=""),
            seeds=given.get("seeds", []),
            revisit_after=given.get("revisit_after"),
            crawl_options={key: given[key] for key in CRAWL_OPTIONS if key in given},
            retrain=given.get("retrain", False),
            exports=given.get("exports", []),
        )

    def _place(self, value: Any) -> Path:
        try:
            return self.path.parent / Path(text(value)).expanduser()
        except RuntimeError:
            raise DeepcrawlError(f"there is no home folder for {value!r}") from None

    def _seed(self, value: Any) -> str:
        beside = "://" not in text(value) and self._place(value).exists()
        source = str(self._place(value)) if beside else text(value)
        next(read_seeds([source]))
        return source

    def _export(self, value: Any) -> dict[str, Any]:
        readers: dict[str, Reader] = {
            "output": self._place,
            "format": values.one_of(*ENDINGS),
            "domains": values.names,
            "sites": values.names,
            "min_score": values.share,
            "all": values.flag,
            "gone": values.flag,
            "since": _since,
        }
        options = read_table({"output": value} if isinstance(value, str) else value, readers)
        with under("output"):
            if "output" not in options:
                raise DeepcrawlError('missing; name the file, like output = "forms.csv"')
            if options["output"].is_dir():
                raise DeepcrawlError(f"{options['output']} is a folder; name a file in it")
            choose_format(options.get("format"), options["output"])
        options["everything"] = options.pop("all", False)
        if options["everything"] and options.get("gone"):
            raise Mistake("gone", "all = true already includes the gone forms")
        return options

    def _check_outputs(self, jobs: list[Job]) -> None:
        """An export replaces its file, so that must not be one that a job reads."""
        needed = {self.path.resolve(): "this schedule"}
        for job in jobs:
            needed |= {Path(seed).resolve(): "a seed list" for seed in job.seeds}
            needed[Path(job.db).expanduser().resolve()] = "a store"
        for job in jobs:
            taken = dict(needed)
            for number, export in enumerate(job.exports, 1):
                key, output = f"jobs.{job.name}.exports[{number}]", export["output"].resolve()
                if output in taken:
                    raise Mistake(f"{key}.output", f"{output} would replace {taken[output]}")
                taken[output] = f"the file of {key}"


def _named(jobs: Any) -> Iterator[tuple[str, Any]]:
    """Jobs come as ``[jobs.NAME]``, or as ``[[jobs]]`` with a ``name``."""
    if isinstance(jobs, list):
        tables = several(values.table)(jobs)
        pairs = [(table.pop("name", None), table) for table in tables]
    else:
        pairs = list(values.table(jobs).items())
    seen = set()
    for number, (name, table) in enumerate(pairs, 1):
        with under(f"[{number}].name"):
            if name is None:
                raise DeepcrawlError('missing; give each job one, like name = "weekly"')
            if not text(name).isprintable() or len(name.encode()) > LONGEST_NAME:
                raise DeepcrawlError(f"a name is one line of at most {LONGEST_NAME} bytes")
            if name.casefold() in seen:
                raise DeepcrawlError(f"two jobs are called {name!r}")
        if not isinstance(table, dict):
            raise Mistake(name, "belongs to no job; put it under a line like [jobs.weekly]")
        seen.add(name.casefold())
        yield name, table


def _since(value: Any) -> str:
    typed = value.isoformat() if isinstance(value, date) else text(value)
    if typed.lower().replace("_", "-").replace(" ", "-") == LAST_RUN:
        return LAST_RUN
    parse_moment(typed, datetime.now(UTC))
    return typed  # "7d" counts back from each run


def _check_domains(names: list[str], db: str) -> None:
    known = list(BUILT_IN)
    if not set(names) <= set(known):
        try:
            if Store.exists(db):
                with Store.open(db) as store, store.read() as connection:
                    known = list(domain_names(connection))
        except StoreError:
            return  # no mistake of the file's: the job reports it, and the others run
    refuse_unknown_domains(names, known)
