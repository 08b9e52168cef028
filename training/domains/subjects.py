"""The model-written vocabulary and example forms."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deepcrawl.learn.dsfc.words import words_of

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Subject:
    words: list[str]
    sites: list[str]
    """Names, which count as they stand: the words that resemble them mean other things."""


def subjects() -> dict[str, Subject]:
    built_in = {
        name: Subject(_entries(lists["words"]), _entries(lists["sites"]))
        for name, lists in _read("built_in").items()
    }
    return built_in | {
        name: Subject(_entries(text), []) for name, text in _read("background").items()
    }


def written_forms() -> list[tuple[str, str, str | None]]:
    """Each made-up form's text, field names and domain."""
    return [
        (line.partition("|")[0], line.partition("|")[2], None if name == "none" else name)
        for name, lines in _read("examples").items()
        for line in lines.splitlines()
    ]


def _entries(text: str) -> list[str]:
    return list(dict.fromkeys(" ".join(words_of(entry)) for entry in text.split()))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8"))
