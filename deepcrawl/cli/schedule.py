"""``deepcrawl schedule``"""

import logging
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database
from deepcrawl.errors import DeepcrawlError

app = typer.Typer()


@app.command()
def schedule(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The jobs and their times.")],
    once: Annotated[bool, typer.Option("--once", help="Run each job now, then exit.")] = False,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Crawl, retrain and export at the times that a file gives."""
    from deepcrawl.jobs.schedule import read_schedule, run_forever, run_once

    typed = getattr(context.get_parameter_source("db"), "name", None) == "COMMANDLINE"
    jobs = read_schedule(file, db=db if typed else None, default_db=db)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("deepcrawl.jobs.schedule").setLevel(logging.INFO)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # The interrupted thread may be holding the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    if not once:
        run_forever(jobs, stop)
    elif unfinished := run_once(jobs, stop):
        raise DeepcrawlError(f"these jobs did not succeed: {', '.join(unfinished)}")
