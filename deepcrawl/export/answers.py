"""Reading answers back in: JSON lines, or a table as a spreadsheet saved it."""

import csv
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export.csv import EXPORTED_AS, verdict_text
from deepcrawl.store.labels import Label

Row = dict[str, Any]

SEPARATORS = ",;\t|"
HEADER_LINES = 30  # how far down a title and notes may push the header
# Spreadsheets respell true and false in their own language, but never as yes or no.
TYPED = dict.fromkeys(("yes", "y"), True) | dict.fromkeys(("no", "n"), False)
TRUE = "true t 1 1.0 wahr vrai verdadero verdadeiro vero waar sant sand tosi prawda pravda истина"
FALSE = "false f 0 0.0 falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda ложь"
TRUTH = TYPED | dict.fromkeys(TRUE.split(), True) | dict.fromkeys(FALSE.split(), False)
NO_DOMAIN = ("none", "no domain", "-")


def read_rows(path: str | Path) -> Iterator[tuple[str, Row]]:
    """Each row, by lower-case column name, with the place that an error message should name."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            assert isinstance(file, io.BufferedReader)
            start = file.peek(4)
            if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
                raise DeepcrawlError(f"{path} is a workbook; save it as CSV")
            encoding, mark = read_bom(start)
            file.read(len(mark or b""))
            with io.TextIOWrapper(file, encoding or "utf-8", "replace", newline="") as lines:
                for place, row in _rows(lines, path):
                    yield f"{path}, {place}", row
    except OSError as error:
        raise DeepcrawlError(f"cannot read {path}: {error.strerror}") from error


def label_in(row: Row, domains: list[str]) -> Label | None:
    """The row's answer. None if it has none, or is a row of an export that nobody changed."""
    if "searchable" not in row:
        raise DeepcrawlError('"searchable" is missing')
    said, domain = plain(row["searchable"]).removesuffix("."), plain(row.get("domain"))
    exported = plain(row.get(EXPORTED_AS))
    if said and said not in TRUTH:
        raise DeepcrawlError(f"searchable is {row['searchable']!r}; write yes or no")
    # An export names a domain on searchable rows only, so this tells whether it was edited.
    exported_domain = exported.partition("searchable")[2].strip()
    new_domain = "domain" in row and domain != exported_domain
    if not said and not (domain and new_domain):
        return None
    searchable = TRUTH.get(said, True)
    as_exported = exported == verdict_text(searchable, exported_domain) and said not in TYPED
    if as_exported and not new_domain:
        return None
    if domain and new_domain and domain not in (*domains, *NO_DOMAIN):
        raise DeepcrawlError(f"there is no domain {domain!r}; use {', '.join(domains)} or none")
    if not searchable:
        if as_exported and domain in domains:
            raise DeepcrawlError(f"a form of the domain {domain} must be searchable; write yes")
        return Label(False)
    return Label(True, domain if domain in domains else None, bool(domain) or new_domain)


def plain(value: object) -> str:
    """A cell without what typing adds: case, spaces, full-width letters."""
    return "" if value is None else unicodedata.normalize("NFKC", str(value)).strip().lower()


def _rows(lines: Iterator[str], path: str | Path) -> Iterator[tuple[str, Row]]:
    head = list(islice(lines, HEADER_LINES))
    start = "".join(head).lstrip()
    if not start:
        raise DeepcrawlError(f"{path} is empty")
    if re.match(r"\[\s*[{\]]", start):
        items = _parse_json(start + "".join(lines), str(path))
        return (_json_row(item, path, f"item {n}") for n, item in enumerate(items, 1))
    if re.search(r"^\s*\{", "".join(head), re.MULTILINE) and not _find_header(head):
        return _json_lines(chain(head, lines), path)
    return _table(head, lines, path)


def _json_lines(lines: Iterator[str], path: str | Path) -> Iterator[tuple[str, Row]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"line {number}"
            yield _json_row(_parse_json(line, f"{path}, {place}"), path, place)


def _parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DeepcrawlError(f"{where}: not JSON: {getattr(error, 'msg', error)}") from None


def _json_row(item: object, path: str | Path, place: str) -> tuple[str, Row]:
    if not isinstance(item, dict):
        raise DeepcrawlError(f"{path}, {place}: not a JSON object")
    return place, {plain(key): value for key, value in item.items()}


def _find_header(head: list[str]) -> tuple[int, str] | None:
    """The index of the line that names the columns, and its separator."""
    for index, line in enumerate(head):
        for separator in SEPARATORS:
            names = {plain(name.replace('"', "")) for name in line.split(separator)}
            if names >= {"id", "searchable"}:
                return index, separator
    return None


def _table(head: list[str], rest: Iterator[str], path: str | Path) -> Iterator[tuple[str, Row]]:
    header = _find_header(head)
    if header is None:
        raise DeepcrawlError(f"{path} has no header that names the columns id and searchable")
    skipped, separator = header
    table = csv.reader(
        chain(head[skipped:], rest), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        names = [plain(name) for name in next(table)]
        for name in ("id", "searchable", "domain"):
            if names.count(name) > 1:
                raise DeepcrawlError(f"{path} has two columns called {name}")
        for cells in table:
            if any(cell.strip() for cell in cells):
                padded = chain(cells, [""] * len(names))
                yield f"line {skipped + table.line_num}", dict(zip(names, padded, strict=False))
    except csv.Error as error:
        raise DeepcrawlError(f"{path}, line {skipped + table.line_num}: {error}") from None
