"""Opening seed files, folders and archives, and choosing a reader by what is in them."""

import bz2
import csv
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any

from w3lib.encoding import read_bom

from deepcrawl.crawl.seeds import curlie
from deepcrawl.crawl.seeds.categories import CategoryFilter
from deepcrawl.crawl.seeds.markdown import read_markdown
from deepcrawl.crawl.seeds.markup import read_html, read_xml
from deepcrawl.crawl.seeds.tables import read_lines
from deepcrawl.errors import DeepcrawlError

# A file's name, and a way to open it.
Member = tuple[str, Callable[[], AbstractContextManager[Any]]]

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNREADABLE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    RuntimeError,  # a zip with a password
    csv.Error,
)
_PIECE = 1 << 16
_XML = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex|RDF|opml|rss|feed|xbel)[\s>]")
_HTML = re.compile(r"\s*<(?:!|\?xml|[a-z][a-z0-9]*(?:\s|/?>))", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\]\(<?https?://")
# These end host names too, but whoever types "seeds.md" means a file.
_FILE_NAME = re.compile(r"(?!www\.)[^/:]*\.(?:md|zip|list|data)|[.~/].*", re.IGNORECASE)


def looks_like_a_file_name(source: str) -> bool:
    return _FILE_NAME.fullmatch(source) is not None


def read_path(path: Path, wanted: CategoryFilter) -> Iterator[str]:
    """The addresses in a file, or in all the files of a folder or an archive."""
    name = str(path)
    try:
        curlie_ids: set[str] = set()
        if wanted.active:
            for name, open_file in _members(path, curlie_structure=True):
                if curlie.is_structure(name):
                    with open_file() as stream, _text(stream) as text:
                        curlie_ids |= curlie.wanted_categories(text, wanted)
        for name, open_file in _members(path):
            with open_file() as stream, _text(stream) as text:
                yield from _read_file(name, text, wanted, curlie_ids)
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise DeepcrawlError(f"cannot read seeds from {name}: {cause}") from error


def _members(path: Path, *, curlie_structure: bool = False) -> Iterator[Member]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and not _is_clutter(file.relative_to(path)):
                yield from _members(file)
    elif re.search(r"\.(?:tar(?:\.\w+)?|tgz)$", path.name, re.IGNORECASE):
        with tarfile.open(path, "r:*") as tar:
            for entry in tar:
                if entry.isfile() and not _is_clutter(PurePath(entry.name)):
                    yield f"{path}/{entry.name}", partial(tar.extractfile, entry)  # type: ignore[misc]
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if not name.endswith("/") and not _is_clutter(PurePath(name)):
                    yield f"{path}/{name}", partial(archive.open, name)
    elif curlie_structure and (structure := curlie.structure_beside(path)):
        yield str(structure), partial(structure.open, "rb")
    else:
        yield str(path), partial(path.open, "rb")


def _is_clutter(path: PurePath) -> bool:
    """Hidden files, and the assets of a saved page."""
    return (
        any(part.startswith((".", "__MACOSX")) for part in path.parts)
        or any(part.endswith("_files") for part in path.parts[:-1])
        or path.suffix.lower() in {".css", ".js", ".svg", ".pdf"}
    )


def _text(stream: Any) -> IO[str]:
    for magic, decompress in _DECOMPRESSORS.items():
        if stream.peek(8).startswith(magic):
            stream = decompress(stream)
    encoding, mark = read_bom(stream.peek(4)[:4])
    stream.read(len(mark or b""))
    return io.TextIOWrapper(stream, encoding or "utf-8", errors="replace")


def _read_file(
    name: str, text: IO[str], wanted: CategoryFilter, curlie_ids: set[str]
) -> Iterable[str]:
    start = text.read(_PIECE) + text.readline(_PIECE)
    pieces = chain([start], iter(partial(text.read, _PIECE), ""))
    lines = chain(io.StringIO(start), text)
    suffixes = {suffix.lower() for suffix in PurePath(name).suffixes[-2:]}
    if suffixes & {".xlsx", ".xls", ".ods"} and "\0" in start:
        raise DeepcrawlError(f"{name} is a spreadsheet: save it as CSV")
    if "\0" in start[:100] or (curlie.is_structure(name) and curlie.names_categories(start)):
        return []
    if curlie.is_content(name) and curlie_ids:
        return curlie.read_content(lines, curlie_ids)
    if suffixes & {".md", ".markdown"}:
        return read_markdown("".join(pieces), wanted)
    if _HTML.match(start):
        is_xml = _XML.search(start) and not re.search("<html", start[:2000], re.IGNORECASE)
        return (read_xml if is_xml else read_html)(pieces, wanted, name)
    if not suffixes & {".csv", ".tsv"} and _MARKDOWN_LINK.search(start):
        return read_markdown("".join(pieces), wanted)
    if suffixes & {".html", ".htm"} and "<" in start:
        return read_html(pieces, wanted, name)
    return read_lines(lines, wanted, name)
