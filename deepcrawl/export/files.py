"""Where an export goes, so that no reader sees half of it and no store is lost to a typo."""

import codecs
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from deepcrawl.errors import DeepcrawlError

SQLITE_HEADER = b"SQLite format 3\0"
SQLITE_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")


@contextmanager
def open_output(path: Path | None, for_excel: bool = False) -> Iterator[TextIO]:
    """A UTF-8 stream to standard output, or one that replaces `path` if the block ends well."""
    if path is None and not hasattr(sys.stdout, "buffer"):  # as in a notebook
        yield sys.stdout
        return
    try:
        sys.stdout.flush()
        with _open(path) if path else nullcontext(sys.stdout.buffer) as file:
            # Excel needs the byte-order mark; a program behind a pipe would trip over it.
            encoding = (
                "utf-8-sig" if for_excel and file.seekable() and not file.isatty() else "utf-8"
            )
            yield cast(TextIO, codecs.getwriter(encoding)(file, "replace"))
            file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DeepcrawlError(f"cannot write {path or 'the export'}: {error.strerror}") from error


@contextmanager
def _open(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    if _is_database(target):
        raise DeepcrawlError(f"{path} belongs to a database; export to another file")
    draft = target.with_name(f".deepcrawl-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_database(path: Path) -> bool:
    """Whether this is an SQLite file, or one that SQLite keeps beside it."""
    main_file = Path(SQLITE_SIDE_FILE.sub("", str(path)))
    if not main_file.is_file():
        return False
    with main_file.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER
