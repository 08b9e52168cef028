"""The model-written vocabulary and example forms."""

import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deepcrawl.forms import Form, read_page
from deepcrawl.learn.dsfc.domain import BUILT_IN, KINDS_OF_SITE
from deepcrawl.learn.dsfc.words import words_of

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Subject:
    words: list[str]
    names: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    """Brands, which count as they stand: the words that resemble them mean other things."""
    parent: str | None = None

    @property
    def spellings(self) -> list[str]:
        """Its words, also as host and field names have them: joined, and without accents."""
        listed = self.words + self.sites
        joined = [word.replace(" ", "") for word in listed]
        plain = {
            w: unicodedata.normalize("NFD", w).encode("ascii", "ignore").decode() for w in joined
        }
        return (
            listed + joined + [bare for word, bare in plain.items() if len(bare) == len(word) > 5]
        )


def subjects() -> dict[str, Subject]:
    built_in = {
        name: Subject(_entries(lists["words"]), sites=_entries(lists["sites"]))
        for name, lists in read_table("built_in").items()
    }
    background = read_table("background")
    return built_in | {
        name: Subject(
            _entries(text),
            _entries(background["names"].get(name, "")),
            parent=background["parents"].get(name),
        )
        for name, text in (dict.fromkeys(KINDS_OF_SITE, "") | background["words"]).items()
    }


def written_forms() -> Iterator[tuple[Form, str | None, bool]]:
    """Each made-up form, its domain, and whether it is a keyword box that names no subject."""
    for name, lines in read_table("examples").items():
        for line in lines.splitlines():
            text, _, names = line.partition("|")
            boxes = "".join(f"<input name='{field}'>" for field in names.split())
            html = f"<meta charset=utf-8><form>{boxes}<fieldset>{text}</fieldset></form>"
            (form,) = read_page(html.encode(), "http://written.test/").forms
            yield form, name if name in BUILT_IN else None, name == "bare"


def _entries(text: str) -> list[str]:
    return list(dict.fromkeys(" ".join(words_of(entry)) for entry in text.split()))


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((HERE / f"{name}.toml").read_text(encoding="utf-8"))
