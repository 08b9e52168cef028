"""Showing a running crawl: live on a terminal, as plain lines in a pipe."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deepcrawl.jobs.crawl import Summary

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def watched() -> Iterator[dict[str, Any]]:
    """The arguments of ``crawl`` that show its progress and let signals stop it."""
    with _live() if sys.stderr.isatty() else _plain() as display:
        stop = threading.Event()
        show = display["progress"]
        previous: dict[signal.Signals, Any] = {}

        def progress(summary: Summary) -> None:
            # Until now, as while seeds load, a signal had nothing to wait for.
            if not previous:
                for number in (signal.SIGINT, signal.SIGTERM):
                    previous[number] = signal.signal(number, lambda *_: stop.set())
            show(summary)

        try:
            yield display | {"progress": progress, "stop": stop}
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)


@contextmanager
def _plain() -> Iterator[dict[str, Any]]:
    due = time.monotonic() + 2

    def show(summary: Summary) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due += _SECONDS_BETWEEN_LINES
            print(time.strftime("%Y-%m-%d %H:%M:%S"), summary, file=sys.stderr, flush=True)

    yield {"progress": show}


@contextmanager
def _live() -> Iterator[dict[str, Any]]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    with (
        Live(Text("Loading seeds"), console=console, transient=True, auto_refresh=False) as live,
        _log_pipe(lambda line: console.print(line, soft_wrap=True)) as log,
    ):

        def show(summary: Summary) -> None:
            bar = ProgressBar(summary.max_pages, summary.pages, width=min(console.width, 60))
            live.update(Group(Text(str(summary)), bar), refresh=True)

        live.refresh()
        yield {"progress": show, "log": log}


@contextmanager
def _log_pipe(show: Callable[[str], None]) -> Iterator[int]:
    """A descriptor for the workers' logs, which have to go above the live display."""
    reading, writing = os.pipe()

    def relay() -> None:
        with os.fdopen(reading, errors="replace") as lines:
            for line in lines:
                show(line.rstrip())

    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        yield writing
    finally:
        os.close(writing)
        thread.join(5)
