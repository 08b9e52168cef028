"""Servers for benchmarks to crawl, and what a command costs."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import SHARED, unpacked

# A process starts with its parent's peak memory, so a small one has to start the command.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    cpu: float
    megabytes: float  # of the largest process
    seconds: float


def cost(*arguments: object, proxy: str | None = None) -> Cost:
    """Run Python with these arguments."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    if proxy:
        environment |= {"http_proxy": proxy, "https_proxy": proxy}
    started = time.monotonic()
    cpu, megabytes = map(float, subprocess.check_output(command, env=environment).split())
    return Cost(cpu, megabytes, time.monotonic() - started)


@contextmanager
def server(*arguments: object) -> Iterator[str]:
    """Run a Python server that prints its address, and give that."""
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def replay(log: Path) -> Iterator[str]:
    """The proxy that serves the saved sites."""
    tool = SHARED / "tools" / "replay_web.py"
    with server(tool, unpacked("sites"), "--port=0", "--log", log) as address:
        yield address
