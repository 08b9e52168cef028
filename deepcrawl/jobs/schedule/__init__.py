"""Running the jobs of a schedule file, at their times or once."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime
from threading import Event, Thread

from filelock import Timeout

from deepcrawl.jobs.schedule.file import read_schedule
from deepcrawl.jobs.schedule.job import Job, Run, report_failure
from deepcrawl.jobs.schedule.state import History

__all__ = ["Job", "read_schedule", "run_due", "run_forever", "run_once"]

logger = logging.getLogger(__name__)

# Timers stand still while a machine sleeps, so the clock is read again this often.
LONGEST_WAIT = 30.0
LOCK_RETRY = 1.0


def run_once(jobs: Sequence[Job], stop: Event | None = None) -> list[str]:
    """Run each job now, in order. Gives the names of those that failed or were stopped."""
    stop = stop or Event()
    return [job.name for job in jobs if stop.is_set() or not _run_now(job, stop)]


def run_forever(jobs: Sequence[Job], stop: Event) -> None:
    """Run each job at its times, side by side, until ``stop`` is set."""
    threads = [Thread(target=_keep_running, args=(job, stop), name=job.name) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        for thread in threads:
            thread.join()
    finally:
        stop.set()


def _run_now(job: Job, stop: Event) -> bool:
    try:
        state = job.state()
        with state.lock:
            return Run(job, state, stop).carry_out()
    except Timeout:
        logger.warning("%s: skipped, because it is still running in another process", job.name)
        return True
    except Exception as error:
        report_failure(job, "keeping its state", error)
        return False


def _keep_running(job: Job, stop: Event) -> None:
    announced = None
    while not stop.is_set():
        try:
            due = run_due(job, stop)
        except Timeout:
            stop.wait(LOCK_RETRY)
            continue
        except Exception as error:
            report_failure(job, "keeping its state", error)
            _wait_until(job.cron.after(time.time()), stop)
            continue
        if due != announced and due > time.time():
            announced = due
            when = datetime.fromtimestamp(due, job.cron.zone)
            logger.info("%s: next run on %s", job.name, f"{when:%a %Y-%m-%d %H:%M:%S %Z}")
        _wait_until(due, stop)


def run_due(job: Job, stop: Event) -> float:
    """Run the job if a scheduled time, or several, have passed. Gives the time to look again."""
    state = job.state()
    with state.lock:
        now, history = time.time(), state.read()
        if history is None or history.settled > now:  # new, or the clock was set back
            state.write(history := History(now))
        due = job.cron.after(history.settled)
        if due <= now:
            Run(job, state, stop).carry_out()
        return due


def _wait_until(moment: float, stop: Event) -> None:
    while (left := moment - time.time()) > 0 and not stop.wait(min(left, LONGEST_WAIT)):
        pass
