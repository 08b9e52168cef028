"""The records behind the probing benchmark's sites.

Collections named ``…-a`` served to develop the judge, and ``…-b`` were written afterwards.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.data import unpacked
from deepcrawl.forms import read_page
from deepcrawl.learn.dsfc import BUILT_IN
from deepcrawl.learn.probe.results import read_slots

Record = tuple[str, str]
"""A title and a description."""

PLACEHOLDERS = {
    "CITY": "{Boston/Denver/Paris/Lisbon/Tokyo/Austin/Oslo}",
    "PERSON": "{Ann/Bo/Carl/Dina/Eve} {Reed/Stone/Park/Lund/Diaz}",
    "TITLE": "The {Silent/Red/Last/Hidden/Broken} {River/Garden/Night/Road/Star/Winter}",
}


@dataclass(frozen=True)
class Collection:
    name: str
    domain: str | None
    records: Sequence[Record]


def written_collections() -> Iterator[Collection]:
    """Model-written records."""
    return _read("probe_records.txt")


def formulaic_collections() -> Iterator[Collection]:
    """Many records that follow one model-written pattern, and so use few words."""
    for collection in _read("probe_patterns.txt"):
        chance = random.Random(collection.name)
        records = [tuple(_fill(part, chance) for part in collection.records[0]) for _ in range(200)]
        yield replace(collection, records=records)


def _fill(pattern: str, chance: random.Random) -> str:
    for name, choices in PLACEHOLDERS.items():
        pattern = pattern.replace(name, choices)
    pattern = re.sub("#", lambda _: str(chance.randint(1, 9)), pattern)
    return re.sub(r"\{(.*?)\}", lambda match: chance.choice(match[1].split("/")), pattern)


def _read(file: str) -> Iterator[Collection]:
    text = Path(__file__).with_name(file).read_text("utf-8")
    for domain, name, lines in re.findall(r"^\[(\S+) (\S+)\]\n([^\[]+)", text, re.M):
        records = [tuple(line.split(" | ")) for line in lines.strip().splitlines()]
        yield Collection(name, None if domain == "none" else domain, records)


def real_paragraphs() -> Iterator[Collection]:
    """The paragraphs of the saved pages of each domain, which are split in two halves by site."""
    folder = unpacked("pages")
    files = defaultdict(list)
    for page in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        files[page["site_domain"]].append(folder / page["file"])
    for domain, own in files.items():
        for start in range(2):
            slots = (read_slots(file.read_bytes(), None, "\0") for file in own[start::2])
            lines = dict.fromkeys(line for page in slots for slot in page.values() for line in slot)
            paragraphs = [words for words in map(str.split, lines) if len(words) > 5]
            records = [(" ".join(words[:4]), " ".join(words[4:])) for words in paragraphs]
            yield Collection(
                f"real-{domain}{start}-a", domain if domain in BUILT_IN else None, records
            )


def real_sites() -> Iterator[Collection]:
    """Whole saved sites of no built-in domain, a page to a record. Most words occur somewhere."""
    folders = sorted(path for path in unpacked("sites").iterdir() if path.is_dir())
    for folder in folders:
        files = sorted(path for path in folder.rglob("*.htm*") if path.is_file())
        pages = (read_page(file.read_bytes(), f"http://{folder.name}/") for file in files)
        records = [(page.context.title, page.text) for page in pages]
        yield Collection(f"{folder.name}-a", None, records)
