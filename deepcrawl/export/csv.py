"""CSV for spreadsheets: one row a form, and no cell that can run as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import BinaryIO, TextIO

from deepcrawl.export import Record
from deepcrawl.export.jsonl import to_json

COLUMNS = (
    *("id", "searchable", "domain", "score", "domain_score", "labelled"),
    *("site", "host", "page_title", "page_url", "index", "reason"),
    *("first_seen", "last_seen", "gone_at", "request", "fields"),
)
# Lets `label --from` tell the rows that a person changed from the model's own verdicts.
EXPORTED_AS = "exported_as"
_HEADER = (*COLUMNS, EXPORTED_AS)
CELL_LIMIT = 32_000  # Excel spills what is past 32,767 UTF-16 units into new rows

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_FORMULA = r"""(?=[\s"\\]*[-=+@－＝＋＠])"""
# Where the list separator is a semicolon, Excel starts a cell at each one, even inside quotes.
_FORMULA_IN_TEXT = re.compile(rf"(^|;){_FORMULA}")
_FORMULA_IN_JSON = re.compile(rf";{_FORMULA}")


def write(records: Iterable[Record], stream: TextIO) -> int:
    table = csv.writer(stream)
    table.writerow(_HEADER)
    count = 0
    for record in records:
        table.writerow(_row(record))
        count += 1
    return count


class FeedExporter:
    """The same table for Scrapy's feeds, whose own CSV would let formulas through."""

    def __init__(self, file: BinaryIO, **options: object) -> None:
        self._is_new = not file.seekable() or file.tell() == 0
        # Excel needs the byte-order mark to read UTF-8.
        self._table = csv.writer(codecs.getwriter("utf-8-sig" if self._is_new else "utf-8")(file))

    def start_exporting(self) -> None:
        if self._is_new:
            self._table.writerow(_HEADER)

    def export_item(self, record: Record) -> None:
        self._table.writerow(_row(record))

    def finish_exporting(self) -> None:
        pass


def _row(record: Record) -> list[object]:
    verdict = verdict_text(record["searchable"], record["domain"])
    return [*(_cell(record.get(name)) for name in COLUMNS), verdict]


def verdict_text(searchable: bool, domain: str | None) -> str:
    return f"searchable {domain or ''}".strip() if searchable else "not searchable"


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA_IN_TEXT.sub(r"\1'", _CONTROLS.sub(" ", value[: CELL_LIMIT // 2]))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return _fields_cell(value)
    if isinstance(value, dict):
        return _json_cell(value)
    return value


def _fields_cell(fields: list[Record]) -> str:
    return _json_cell(fields) or _json_cell([field | {"options": []} for field in fields])


def _json_cell(value: object) -> str:
    """The value as JSON, or nothing if a cell cannot hold it."""
    text = _FORMULA_IN_JSON.sub(r"\\u003b", to_json(value))
    return text if len(text.encode("utf-16-le")) <= 2 * CELL_LIMIT else ""
