"""Reading TOML tables so that every mistake names its key."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from deepcrawl.durations import parse_duration
from deepcrawl.errors import DeepcrawlError

Reader = Callable[[Any], Any]


class Mistake(DeepcrawlError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key, self.problem = key, problem


@contextmanager
def under(key: str) -> Iterator[None]:
    """Put this key before the errors of the block."""
    try:
        yield
    except Mistake as error:
        separator = "" if error.key.startswith("[") else "."
        raise Mistake(f"{key}{separator}{error.key}", error.problem) from None
    except DeepcrawlError as error:
        raise Mistake(key, str(error)) from None


def read_table(value: Any, readers: Mapping[str, Reader]) -> dict[str, Any]:
    """The table's values, read. Keys may be spelled as the command line's options are."""
    values = {}
    for typed, item in table(value).items():
        with under(typed if typed.isprintable() else repr(typed)):
            key = typed.lower().replace("-", "_")
            key = f"{key}s" if f"{key}s" in readers else key
            if key not in readers:
                close = difflib.get_close_matches(key, readers, 1)
                hint = f"did you mean {close[0]}?" if close else f"use {', '.join(readers)}"
                raise DeepcrawlError(f"unknown key; {hint}")
            if key in values:
                raise DeepcrawlError(f"{key} is given twice")
            values[key] = readers[key](item)
    return values


def table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise DeepcrawlError("expected a table of keys and values")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise DeepcrawlError(f"expected text in quotes, not {value!r}")
    return value.strip()


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise DeepcrawlError(f"expected true or false, without quotes, not {value!r}")
    return value


def duration(value: Any) -> float:
    return parse_duration(str(value))


def share(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise DeepcrawlError(f"expected a number from 0 to 1, not {value!r}")
    return float(value)


def whole(least: int, most: int) -> Reader:
    def read(value: Any) -> int:
        if isinstance(value, str) and re.fullmatch(r"[0-9]{1,12}", value):
            value = int(value)
        if type(value) not in (int, float) or value % 1 or not least <= value <= most:
            raise DeepcrawlError(f"expected a whole number from {least} to {most:,}, not {value!r}")
        return int(value)

    return read


def one_of(*choices: str) -> Reader:
    def read(value: Any) -> str:
        if text(value).lower() not in choices:
            raise DeepcrawlError(f"expected one of {', '.join(choices)}, not {value!r}")
        return text(value).lower()

    return read


def several(reader: Reader) -> Reader:
    """A list of such values, or just one."""

    def read(value: Any) -> list[Any]:
        if not isinstance(value, list):
            return [reader(value)]
        items = []
        for number, item in enumerate(value, 1):
            with under(f"[{number}]"):
                items.append(reader(item))
        return items

    return read


def names(value: Any) -> list[str]:
    """``["book", "job"]``, or ``"book, job"`` as on the command line."""
    return [name.strip().lower() for item in several(text)(value) for name in item.split(",")]
