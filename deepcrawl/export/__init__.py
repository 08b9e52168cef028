"""The export formats.

Each is a module whose ``write(records, stream)`` gives the number of forms that it wrote.
"""

import importlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TextIO

from deepcrawl.errors import DeepcrawlError

Record = dict[str, Any]
Writer = Callable[[Iterable[Record], TextIO], int]

ENDINGS = {
    "jsonl": (".jsonl", ".ndjson", ".jl"),
    "csv": (".csv",),
    "html": (".html", ".htm"),
    "openapi": (".json", ".yaml", ".yml"),  # JSON is YAML too
}
# Giving these JSON lines would make a file that the program it is meant for cannot open.
FOREIGN_ENDINGS = {".xlsx", ".xls", ".ods", ".tsv", ".xml", ".pdf", ".parquet", ".gz", ".zip"}


def choose_format(name: str | None, path: Path | None) -> str:
    """The format that was asked for, or else the one that the file's ending stands for."""
    choices = ", ".join(ENDINGS)
    if name is not None:
        if name.lower() not in ENDINGS:
            raise DeepcrawlError(f"there is no format {name!r}; choose from {choices}")
        return name.lower()
    ending = path.suffix.lower() if path else ""
    if ending in FOREIGN_ENDINGS:
        raise DeepcrawlError(f"cannot write {ending} files; the formats are {choices}")
    return next((name for name, endings in ENDINGS.items() if ending in endings), "jsonl")


def writer(name: str) -> Writer:
    write: Writer = importlib.import_module(f"{__name__}.{name}").write
    return write
