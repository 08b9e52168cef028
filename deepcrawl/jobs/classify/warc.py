"""The pages in a WARC file, streamed.

warcio reads each record. Its iterator stops at the first damaged one, so finding them is done here.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import count
from typing import Any

import brotli
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from deepcrawl.forms import limits, urls
from deepcrawl.jobs.classify.gunzip import DamagedGzipError
from deepcrawl.jobs.classify.saved import SNIFFED_BYTES, Problem, SavedPage, looks_like_a_page

_RECORD_START = re.compile(rb"WARC/[01]\.\d+\r?\n")
_PAGE_TYPE = re.compile(r"html|opensearchdescription", re.I)
_VAGUE_TYPE = re.compile(r"$|(?:text|application)/(?:xml|unknown|octet-stream)", re.I)
_BLOCK = 2**16


class _BadRecordError(Exception):
    pass


def warc_pages(stream: BufferedReader, source: str) -> Iterator[SavedPage | Problem]:
    """The HTML of every successful response, and a problem for every damaged stretch."""
    loader = ArcWarcRecordLoader(verify_http=False)
    after_damage = False
    for number in count(1):
        try:
            first_line = _next_record(stream, after_damage)
            if first_line is None:
                return
            page = _read_record(loader, stream, first_line, source)
        except (_BadRecordError, DamagedGzipError) as error:
            yield Problem(source, f"record {number}: {error}")
            after_damage = True
        else:
            after_damage = False
            if page:
                yield page


def _next_record(stream: BufferedReader, after_damage: bool) -> bytes | None:
    """The line that starts the next record, or None at the end."""
    while line := stream.readline(_BLOCK):
        if start := _RECORD_START.search(line):
            return start[0]
        if line.strip() and not after_damage:
            raise _BadRecordError("not a WARC record")
    return None


def _read_record(
    loader: Any, stream: BufferedReader, first_line: bytes, source: str
) -> SavedPage | None:
    try:
        record = loader.parse_record_stream(stream, first_line, "warc", no_record_parse=True)
    except ArchiveLoadFailed:
        raise _BadRecordError("an unknown version of WARC") from None
    if not record.rec_headers.get_header("Content-Length", "").isdecimal():
        raise _BadRecordError("it has no valid Content-Length")
    start = stream.tell() if stream.seekable() else None
    try:
        return _page_of(record, loader, source)
    finally:
        _skip_to_end(record, stream, start)


def _skip_to_end(record: Any, stream: BufferedReader, start: int | None) -> None:
    while record.raw_stream.read(_BLOCK):
        pass
    cut_short = record.raw_stream.limit > 0
    following = b"" if cut_short else stream.peek(1)[:1]
    if cut_short or following not in b"\r\n":
        if start is not None:
            stream.seek(start)  # a length too great has swallowed the records behind
        raise _BadRecordError("it is cut short" if cut_short else "its Content-Length is wrong")


def _page_of(record: Any, loader: Any, source: str) -> SavedPage | None:
    if record.rec_type not in ("response", "resource") or not record.length:
        return None
    target = record.rec_headers.get_header("WARC-Target-URI", "")
    url = urls.resolve(target)
    if url is None:
        raise _BadRecordError("it has no valid WARC-Target-URI")
    if not urls.is_http(url):
        return None
    content_type, compression = record.content_type or "", ""
    if record.rec_type == "response" and not _PAGE_TYPE.search(content_type):
        try:
            headers = record.http_headers = loader.http_parser.parse(record.raw_stream)
        except EOFError:
            return None
        if not headers.protocol.upper().startswith("HTTP/"):
            raise _BadRecordError("it holds no HTTP response")
        if not headers.get_statuscode().startswith("2"):
            return None
        content_type = headers.get_header("Content-Type", "")
        compression = headers.get_header("Content-Encoding", "").lower()
    declared = _PAGE_TYPE.search(content_type)
    if not declared and not _VAGUE_TYPE.match(content_type):
        return None
    body = _decompressed(record.content_stream().read(limits.PAGE_BYTES + 1), compression)
    return (
        SavedPage(source, url, body, content_type) if declared or looks_like_a_page(body) else None
    )


def _decompressed(body: bytes, compression: str) -> bytes:
    """warcio has undone gzip and deflate. Some archivers undo the rest, but keep the header."""
    if compression == "br":
        with suppress(brotli.error):
            return bytes(brotli.Decompressor().process(body, output_buffer_limit=limits.PAGE_BYTES))
    still_packed = b"\0" in body[:SNIFFED_BYTES] or not body[:SNIFFED_BYTES].isascii()
    if compression in ("br", "zstd", "gzip") and still_packed and not looks_like_a_page(body):
        raise _BadRecordError(f"its {compression} content cannot be unpacked")
    return body
