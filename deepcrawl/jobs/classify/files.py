"""The pages in files and folders. A file's content, not its name, says what it is."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader
from itertools import islice
from pathlib import Path

from deepcrawl.forms import limits
from deepcrawl.forms.urls import normalize_url
from deepcrawl.jobs.classify.gunzip import GZIP_MAGIC, gunzipped
from deepcrawl.jobs.classify.saved import (
    SNIFFED_BYTES,
    Problem,
    SavedPage,
    looks_like_a_page,
    stand_in_url,
)

STANDARD_INPUT = "-"

_BLOCK = 2**16
_PAGE_NAME = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?|php|aspx?|jsp|cfm)(?:\.gz)?$", re.I)
_WARC_NAME = re.compile(r"\.warc(?:\.gz)?$", re.I)
_MHTML = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type: *multipart/related", re.I)
_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\xfd7zXZ\0": "compressed with xz; unpack it first",
    b"BZh9": "compressed with bzip2; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"filedesc://": "an ARC file; convert it with `warcio recompress`",
    b"bplist00": "a Safari archive; save the page's source instead",
    b"SQLite format 3\0": "a database",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
}


def saved_pages(paths: Iterable[str], url: str | None) -> Iterator[SavedPage | Problem]:
    """`url` is the address of each HTML file. A WARC's records have their own."""
    for path in paths:
        if "://" in path and not os.path.exists(path):  # noqa: PTH110
            yield Problem(normalize_url(path) or path, "not a file; `deepcrawl crawl` fetches URLs")
        elif os.path.isdir(path):  # noqa: PTH112
            yield from _folder(path, url)
        else:
            yield from _file(path, url, named=True)


def _folder(path: str, url: str | None) -> Iterator[SavedPage | Problem]:
    empty = True
    for file in _files_under(path):
        for page in [file] if isinstance(file, Problem) else _file(file, url, named=False):
            empty = False
            yield page
    if empty:
        yield Problem(path, "the folder holds no HTML page")


def _files_under(path: str) -> Iterator[str | Problem]:
    """In order of name, without hidden files, pipes and links to folders."""
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield Problem(path, _cause(error))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(entry.path)
        elif entry.is_file(follow_symlinks=False) or os.path.isfile(entry):  # noqa: PTH113
            yield entry.path
        elif _PAGE_NAME.search(entry.name) and not os.path.exists(entry):  # noqa: PTH110
            yield Problem(entry.path, "the link leads nowhere")


def _file(path: str, url: str | None, named: bool) -> Iterator[SavedPage | Problem]:
    """A file that the user `named` should be a page; in a folder there are all sorts."""
    piped = path == STANDARD_INPUT
    try:
        with open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file:
            stream = gunzipped(file) if file.peek(2).startswith(GZIP_MAGIC) else file
            yield from _content(stream, path, url, named or bool(_PAGE_NAME.search(path)))
    except OSError as error:
        yield Problem(path, _cause(error))


def _content(
    stream: BufferedReader, path: str, url: str | None, expected: bool
) -> Iterator[SavedPage | Problem]:
    if _WARC_NAME.search(path) or (head := stream.peek(SNIFFED_BYTES)).startswith(b"WARC/"):
        from deepcrawl.jobs.classify.warc import warc_pages  # warcio is slow to import

        yield from warc_pages(stream, path)
    elif other := _other_format(head):
        if expected:
            yield Problem(path, f"not HTML or WARC, but {other}")
    elif expected or looks_like_a_page(head):
        body, content_type = _read_to_limit(stream), None
        if _MHTML.match(body, 0, SNIFFED_BYTES):
            body, content_type, saved_from = _unpack_mhtml(body)
            url = url or saved_from
        yield SavedPage(path, url or stand_in_url(str(Path(path).absolute())), body, content_type)


def _read_to_limit(stream: BufferedReader) -> bytes:
    """In blocks, since one read would set aside the whole limit for every small page."""
    blocks = iter(partial(stream.read, _BLOCK), b"")
    return b"".join(islice(blocks, limits.PAGE_BYTES // _BLOCK + 1))


def _other_format(head: bytes) -> str | None:
    if head[257:262] == b"ustar":
        return "a tar archive; unpack it first"
    return next((name for magic, name in _OTHER_FORMATS.items() if head.startswith(magic)), None)


def _unpack_mhtml(archive: bytes) -> tuple[bytes, str | None, str | None]:
    """The body, content type and address of a page that a browser saved as a single file."""
    from email import message_from_bytes

    for part in message_from_bytes(archive).walk():
        body = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(body, bytes):
            return body, str(part["Content-Type"]), normalize_url(str(part["Content-Location"]))
    return b"", None, None


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
