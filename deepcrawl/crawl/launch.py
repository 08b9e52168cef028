"""Starting and watching worker processes. This side of them needs no Scrapy."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from deepcrawl.crawl.plan import Plan
from deepcrawl.crawl.start import Start

_SECONDS_TO_STOP = 20
_TUNING = {
    # Numerical libraries would otherwise keep a thread spinning on every core.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would otherwise give each page's tree back to the system, and ask for it again.
    "MALLOC_TOP_PAD_": str(32 * 2**20),
    "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
}


class WorkerProcess:
    def __init__(self, proxy: str | None, log: int | None) -> None:
        """``log`` is a file descriptor to use in place of stderr."""
        environment = {**_TUNING, **os.environ}
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        if proxy:
            environment = {k: v for k, v in environment.items() if not k.lower().endswith("_proxy")}
            environment |= {"http_proxy": proxy, "https_proxy": proxy}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "deepcrawl.crawl.process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the command, which then closes stdin
        )

    def instruct(self, plan: Plan, settings: Mapping[str, Any], start: Start, place: int) -> None:
        """Orders go through a pipe, since they may hold passwords."""
        start = replace(start, worker_ids=[start.worker_ids[place]])
        orders = {"settings": settings, "domains": plan.domains, "start": asdict(start)}
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(orders, default=str).encode() + b"\n")
            self._process.stdin.flush()

    def wait(self, seconds: float) -> bool:
        """Whether the process ended within this time."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def ask_to_stop(self) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def finish(self) -> str | None:
        """See the process out, and say why it failed if it did."""
        self.ask_to_stop()
        if not self.wait(_SECONDS_TO_STOP):
            self._process.kill()
        status = self._process.wait()
        assert self._process.stdout
        with self._process.stdout as output:
            said = output.read().decode(errors="replace").strip()
        if status == 0:
            return None
        return said or f"a worker died with status {status}; run the crawl again to continue it"
