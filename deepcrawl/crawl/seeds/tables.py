"""Plain lists, and tables with the address in any column."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from deepcrawl.crawl.seeds.addresses import has_scheme, read_address
from deepcrawl.crawl.seeds.categories import CategoryFilter
from deepcrawl.errors import DeepcrawlError

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 300
_COMMENT = re.compile(r"\s*(?:#|//\s|;\s|$)")
_HASH_VALUE = re.compile(r"#(?:\d*|N/A|[A-Z/0]+[!?])")  # a rank, or a spreadsheet's error
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.):]?)\s+")
_URL_IN_TEXT = re.compile(r"(?:https?://|(?<![\w@./-])www\.)[^\s<>\"“”]+", re.IGNORECASE)
_BETWEEN_URLS = re.compile(r"[,;|](?=https?://)|[,;|]?\s+")
_NAMED_HOST = re.compile(r"(?::|\s[-–—|=])\s+(\S+)\s*$|\((\S+)\)\s*$")
_URL_WITH_PATH = re.compile(r"\s*https?://[^\s/,;|]+/[^\s,;|]\S*\s*")
_ADDRESS_HEADING = re.compile(r"url|link|site|domain|host|address|home ?page|seed|web", re.I)
_OTHER_HEADING = re.compile(r"name|title|descr|note|logo|icon|image|source|refer|mail", re.I)
_CATEGORY_HEADING = re.compile(r"categor|topic|folder|subject|label", re.IGNORECASE)


def read_lines(lines: Iterator[str], wanted: CategoryFilter, name: str) -> Iterator[str]:
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = _delimiter(sample, is_csv=".csv" in name.lower())
    if delimiter:
        rows = _rows(chain(sample, lines), delimiter, name)
        entries = _read_table(rows, wanted)
    elif wanted.active:
        return
    else:
        entries = (addresses_in(line) for line in chain(sample, lines) if not _COMMENT.match(line))
    skipped = 0
    started = False  # what comes before the first address is a heading
    for urls in entries:
        started |= bool(urls)
        skipped += started and not urls
        yield from urls
    if skipped:
        logger.warning("%s: skipped %d line(s) without a web address", name, skipped)


def addresses_in(line: str) -> list[str]:
    """The addresses that a line of text lists, without those its description mentions."""
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    words = _BETWEEN_URLS.split(line.strip())
    if len(words) == 1:
        if url := read_address(words[0].rstrip(",;")):
            return [url]
    # "Cars.com - https://www.cars.com/" begins with a name.
    elif has_scheme(words[0]) or "://" not in words[-1] or not _NAMED_HOST.search(line):
        leading = takewhile(bool, (read_address(_trim(word)) for word in words))
        if urls := list(filter(None, leading)):
            return urls
    candidates = _URL_IN_TEXT.findall(line)
    if not candidates and (named := _NAMED_HOST.search(line)):
        candidates = [named[1] or named[2]]
    return [url for candidate in candidates if (url := read_address(_trim(candidate)))]


def _trim(word: str) -> str:
    """Without the punctuation of the sentence around it."""
    word = word.rstrip(".,;:!'`")
    while word.endswith((")", "]")) and sum(map(word.count, ")]")) > sum(map(word.count, "([")):
        word = word[:-1].rstrip(".,;:!'")
    return word


def _delimiter(sample: list[str], *, is_csv: bool) -> str | None:
    """The separator that most often sets an address apart as a cell; None for a plain list."""
    lines = [line for line in sample if not _COMMENT.match(line)]
    # Commas and semicolons also occur inside URLs.
    if not is_csv and all(_URL_WITH_PATH.fullmatch(line) for line in lines):
        return None
    with_address = [line for line in lines if "." in line or "://" in line]
    counts = {
        delimiter: sum(
            len(row) > 1 and any(map(_cell_address, row))
            for row in csv.reader(with_address, delimiter=delimiter, skipinitialspace=True)
        )
        for delimiter in "\t;,|"
    }
    best = max(counts, key=counts.__getitem__)
    plain = sum(best not in line and bool(addresses_in(line)) for line in with_address)
    if counts[best] > plain:
        return best
    return None


def _rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    if delimiter == "\t":  # dumps leave quotes unescaped
        yield from (line.rstrip("\n").split("\t") for line in lines)
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    last_good = 0
    try:
        for row in reader:
            last_good = reader.line_num
            yield row
    except csv.Error as error:
        raise DeepcrawlError(f"{name}, line {last_good + 1}: bad quoting ({error})") from error


def _cell_address(cell: str) -> str | None:
    return None if " " in cell.strip() else read_address(cell)


def _read_table(rows: Iterator[list[str]], wanted: CategoryFilter) -> Iterator[list[str]]:
    rows = (row for row in rows if any(row) and not _is_comment(row))
    sample = list(islice(rows, _SAMPLE_LINES))
    above = list(takewhile(lambda row: not any(map(_cell_address, row)), sample))
    header = max(reversed(above), key=lambda row: sum(map(bool, row)), default=[])
    body = sample[len(above) :]
    only_addresses = not header and all(
        _cell_address(cell) for row in body for cell in row if cell.strip()
    )
    column = _address_column(header, body)
    category = _category_column(header, body, column)
    for row in chain(body, rows):
        if wanted.active and not (category is not None and wanted(_cell(row, category))):
            continue
        if only_addresses:
            yield [url for cell in row if (url := _cell_address(cell))]
        else:
            yield addresses_in(_cell(row, column)) or _stray_address(row)


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and not _HASH_VALUE.fullmatch(row[0])


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _stray_address(row: list[str]) -> list[str]:
    """The address of a row that has it in another column than the rest."""
    cells = sorted(row, key=has_scheme, reverse=True)
    return [url for cell in cells if (url := _cell_address(cell))][:1]


def _address_column(header: list[str], body: list[list[str]]) -> int:
    votes: Counter[int] = Counter()
    for row in body:
        for column, cell in enumerate(row):
            if _cell_address(cell):
                heading = _cell(header, column)
                weight = 3 if has_scheme(cell) else 2
                weight *= 4 if _ADDRESS_HEADING.search(heading) else 1
                votes[column] += weight * (1 if _OTHER_HEADING.search(heading) else 4)
    return max(sorted(votes), key=votes.__getitem__, default=0)


def _category_column(header: list[str], body: list[list[str]], address: int) -> int | None:
    for column, heading in enumerate(header):
        if _CATEGORY_HEADING.search(heading):
            return column
    paths = Counter(
        column
        for row in body
        for column, cell in enumerate(row)
        if column != address and "/" in cell and not has_scheme(cell)
    )
    return next((column for column, n in paths.most_common(1) if 2 * n > len(body)), None)
