"""What a job remembers between processes: its lock, and when it last ran."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from deepcrawl.export.files import open_output

VERSION = 1


@dataclass(frozen=True)
class History:
    settled: float
    """Scheduled times up to this moment need no run."""
    crawled: float | None = None
    """When the last complete crawl ended."""


class JobState:
    def __init__(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._file = folder / f"{name}.json"
        self.lock: BaseFileLock = FileLock(folder / f"{name}.lock", blocking=False)

    def read(self) -> History | None:
        try:
            saved = json.loads(self._file.read_bytes())
            return History(float(saved["settled"]), saved["crawled"] and float(saved["crawled"]))
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None  # a damaged file costs one catch-up run at most

    def write(self, history: History) -> None:
        with open_output(self._file) as stream:
            stream.write(json.dumps({"version": VERSION, **asdict(history)}))
