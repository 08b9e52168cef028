"""A directory of databases by domain: one page that loads nothing else."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TextIO

from jinja2 import Environment, PackageLoader

from deepcrawl.export import Record
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES
from deepcrawl.store.sql import chunks

FIELDS_SHOWN = 8
FORMS_PER_ENTRY = 50  # a host with more has several entries, so memory stays flat
# Domain names have no spaces, so these cannot be taken for one.
OTHER, REJECTED = "other subjects", "not searchable"

_templates = Environment(
    loader=PackageLoader(__package__, "directory"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Listing(NamedTuple):
    """What the directory shows of a form."""

    page_url: str
    page_title: str
    id: str
    gone: bool
    asked_for: list[str]


def write(records: Iterable[Record], stream: TextIO) -> int:
    macros: Any = _templates.get_template("entry.html").module
    hosts: Counter[str] = Counter()
    total = 0
    with ExitStack() as stack:
        # Records come by site, so each section waits in a file of its own, a host to a line.
        sections: dict[str, IO[str]] = defaultdict(
            lambda: stack.enter_context(TemporaryFile("w+", encoding="utf-8", errors="replace"))
        )
        for name, host, listings in _entries(records):
            print(*str(macros.entry(host, listings)).split(), file=sections[name])
            hosts[name] += 1
            total += len(listings)
        for section in sections.values():
            section.seek(0)
        names = sorted(sections, key=lambda name: (name == REJECTED, name == OTHER, name))
        for piece in _templates.get_template("page.html").generate(
            sections=[(name, hosts[name], sections[name]) for name in names],
            total=total,
            style=_inline("style.css"),
            script=_inline("script.js"),
        ):
            stream.write(piece)
    return total


def _entries(records: Iterable[Record]) -> Iterator[tuple[str, str, list[Listing]]]:
    """A section, a host, and the host's forms that belong in that section."""
    hosts = groupby(records, itemgetter("host"))
    for host, forms in (
        (host, part) for host, run in hosts for part in chunks(run, FORMS_PER_ENTRY)
    ):
        by_section = defaultdict(list)
        for form in forms:
            name = form["domain"] or (OTHER if form["searchable"] else REJECTED)
            where = form["page_url"], form["page_title"], form["id"]
            by_section[name].append(Listing(*where, bool(form["gone_at"]), asked_for(form)))
        yield from ((name, host, sorted(listings)) for name, listings in by_section.items())


def asked_for(record: Record) -> list[str]:
    """What the form asks a person for, in its own words."""
    unfilled = {*BUTTON_TYPES, "hidden", "radio"}  # a radio button's label is an answer
    inputs = [field for field in record["fields"] if field["type"] not in unfilled]
    labels = (field["label"].rstrip(":* ") for field in inputs)
    words = (label if len(label) <= 40 else f"{label[:39]}…" for label in labels if label)
    named = list(dict.fromkeys(words))[:FIELDS_SHOWN]
    has_box = any(field["type"] in KEYWORD_TYPES for field in inputs)
    return named or ["Keywords"] * has_box


def _inline(name: str) -> dict[str, str]:
    """A file's text, and the hash by which the page's security policy admits it."""
    text = files(__package__).joinpath("directory", name).read_text("utf-8")
    return {"text": text, "hash": base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}
