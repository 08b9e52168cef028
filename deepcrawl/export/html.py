"""A directory of databases by domain: one page that loads nothing else."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from importlib.resources import files
from tempfile import TemporaryFile
from typing import IO, Any, TextIO

from jinja2 import Environment, PackageLoader

from deepcrawl.export import Record
from deepcrawl.forms.field import BUTTON_TYPES

FIELDS_SHOWN = 8
# Domain names have no spaces, so these cannot be taken for one.
OTHER, REJECTED = "other subjects", "not searchable"

_templates = Environment(
    loader=PackageLoader(__package__, "directory"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write(records: Iterable[Record], stream: TextIO) -> int:
    entry: Any = _templates.get_template("entry.html").module
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        # Records come by site, so each section waits in a file of its own.
        sections: dict[str, IO[str]] = {}
        for record in records:
            name = record["domain"] or (OTHER if record["searchable"] else REJECTED)
            if name not in sections:
                sections[name] = stack.enter_context(
                    TemporaryFile("w+", encoding="utf-8", errors="replace")
                )
            line = " ".join(str(entry.entry(record, asked_for(record))).split())
            sections[name].write(f"{line}\n")
            counts[name] += 1
        for section in sections.values():
            section.seek(0)
        names = sorted(sections, key=lambda name: (name == REJECTED, name == OTHER, name))
        stream.writelines(
            _templates.get_template("page.html").generate(
                sections=[(name, counts[name], sections[name]) for name in names],
                total=counts.total(),
                style=_inline("style.css"),
                script=_inline("script.js"),
            )
        )
    return counts.total()


def asked_for(record: Record) -> list[str]:
    """What the form asks a person for, in its own words."""
    words = (
        field["name"] if field["type"] == "radio" else field["label"] or field["name"]
        for field in record["fields"]
        if field["type"] != "hidden" and field["type"] not in BUTTON_TYPES
    )
    return list(dict.fromkeys(filter(None, (word[:40] for word in words))))[:FIELDS_SHOWN]


def _inline(name: str) -> dict[str, str]:
    """A file's text, and the hash by which the page's security policy admits it."""
    text = files(__package__).joinpath("directory", name).read_text("utf-8")
    return {"text": text, "hash": base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}
