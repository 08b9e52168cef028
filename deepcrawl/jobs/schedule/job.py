"""One scheduled job: crawl, perhaps retrain, then export."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from threading import Event
from typing import Any

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.crawl import crawl
from deepcrawl.jobs.export import export
from deepcrawl.jobs.retrain import retrain
from deepcrawl.jobs.schedule.cron import Cron
from deepcrawl.jobs.schedule.state import History, JobState

logger = logging.getLogger(__name__)

LAST_RUN = "last-run"


@dataclass(frozen=True)
class Job:
    name: str
    cron: Cron
    db: str
    state_folder: Path
    state_name: str
    seeds: list[str] = field(default_factory=list)
    revisit_after: float | None = None
    crawl_options: dict[str, Any] = field(default_factory=dict)
    retrain: bool = False
    exports: list[dict[str, Any]] = field(default_factory=list)

    def state(self) -> JobState:
        return JobState(self.state_folder, self.state_name)

    def revisit_age(self, now: float, history: History | None) -> float:
        """How old a page must be for a run that starts now to fetch it again.

        Last week's run fetched its pages a little less than a week ago, so taking a week
        literally would revisit them only every other week.
        """
        interval = self.cron.interval(now)
        wanted = interval if self.revisit_after is None else self.revisit_after
        intervals = round(wanted / interval, 1)  # a day may have 23 hours, and a month 28 days
        if intervals < 0.9:
            return wanted
        age = wanted - interval / 2
        if intervals <= 1.1 and history and history.crawled:
            # That crawl may have been late, or long.
            is_due = self.cron.after(history.settled) <= now or now - history.settled > age
            if is_due:
                return max(0, min(age, now - history.crawled))
        return age


class Run:
    """One run of a job, whose lock the caller holds."""

    def __init__(self, job: Job, state: JobState, stop: Event) -> None:
        self.job, self.state, self.stop = job, state, stop
        self.started = time.time()
        self.failed = False

    def carry_out(self) -> bool:
        """Whether every step went well. A run that is stopped stays due."""
        logger.info("%s: started", self.job.name)
        history = self.state.read()
        crawled = history and history.crawled
        with self._step("the crawl"):
            self._crawl(history)
            crawled = time.time()
        if not self.failed and not self.stop.is_set():
            if self.job.retrain:
                with self._step("retraining"):
                    self._retrain()
            for options in self.job.exports:
                with self._step("an export"):
                    self._export(options, history)
        elif self.stop.is_set():
            logger.warning("%s: stopped; its next run continues the crawl", self.job.name)
            return False
        self.state.write(History(self.started, crawled))
        return not self.failed

    def _crawl(self, history: History | None) -> None:
        job = self.job
        age = job.revisit_age(self.started, history)
        summary = crawl(job.db, job.seeds, revisit_after=age, stop=self.stop, **job.crawl_options)
        logger.info("%s: %s", job.name, summary)

    def _retrain(self) -> None:
        result = retrain(self.job.db)
        fate = "adopted" if result.switch else f"kept aside, since {result.old} is better"
        logger.info("%s: trained model %s, %s", self.job.name, result.new, fate)

    def _export(self, options: dict[str, Any], history: History | None) -> None:
        if options.get("since") == LAST_RUN:
            # The store's last run may be another job's, and a failed run's finds are still news.
            since = (history.crawled or history.settled) if history else self.started
            options = options | {"since": datetime.fromtimestamp(since, UTC)}
        options["output"].parent.mkdir(parents=True, exist_ok=True)
        count = export(self.job.db, **options)
        logger.info("%s: wrote %d forms to %s", self.job.name, count, options["output"])

    @contextmanager
    def _step(self, step: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failed = True
            report_failure(self.job, step, error)


def report_failure(job: Job, step: str, error: Exception) -> None:
    expected = isinstance(error, DeepcrawlError | OSError)
    logger.error("%s: %s failed: %s", job.name, step, error, exc_info=not expected)
