"""JSON lines: one whole record a line."""

import json
import re
from collections.abc import Iterable
from typing import TextIO

from deepcrawl.export import Record

# What json leaves bare although a terminal obeys it, a reader ends a line at it or UTF-8 lacks it.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def to_json(value: object) -> str:
    text = _encode(value)
    return text if text.isascii() else _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def write(records: Iterable[Record], stream: TextIO) -> int:
    count = 0
    for record in records:
        stream.write(to_json(record) + "\n")
        count += 1
    return count
