"""The processes that a process has started, as Linux's /proc shows them."""

import re
from contextlib import suppress
from pathlib import Path


def family(pid: int) -> dict[int, bytes]:
    """The command lines of all descendants, by id."""
    found = {}
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(OSError):
                for child in map(int, children.read_text().split()):
                    found |= {child: command_of(child)} | family(child)
    return found


def command_of(pid: int) -> bytes:
    """Empty once the process has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    return b""


def megabytes_of(pid: int) -> float:
    """A process's own memory and its part of what it shares, so that these can be added up."""
    with suppress(OSError):
        if found := re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text()):
            return int(found[1]) / 1024
    return 0.0
