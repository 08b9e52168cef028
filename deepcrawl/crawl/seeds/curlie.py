"""Curlie's dump: ``rdf-NAME-c.tsv`` lists the sites, ``rdf-NAME-s.tsv`` names their categories."""

import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from deepcrawl.crawl.seeds.addresses import read_address
from deepcrawl.crawl.seeds.categories import CategoryFilter

_CONTENT = re.compile(r"-c(?=\.tsv(?:\.gz)?$)")
_STRUCTURE = re.compile(r"-s\.tsv(?:\.gz)?$")


def is_content(name: str) -> bool:
    return _CONTENT.search(name) is not None


def is_structure(name: str) -> bool:
    return _STRUCTURE.search(name) is not None


def names_categories(text: str) -> bool:
    """Whether the rows are a structure file's, so that no list is lost to its name alone."""
    return re.match(r"\d+\t[^\t\n]*\t\d+\s", text) is not None


def structure_beside(content: Path) -> Path | None:
    structure = content.with_name(_CONTENT.sub("-s", content.name))
    return structure if is_content(content.name) and structure.exists() else None


def wanted_categories(lines: Iterable[str], wanted: CategoryFilter) -> set[str]:
    """The ids of the wanted categories, from rows of id, path, number of entries and more."""
    rows = (line.rstrip("\n").split("\t", 2) for line in lines)
    return {row[0] for row in rows if len(row) > 1 and wanted(row[1])}


def read_content(lines: Iterable[str], categories: Container[str]) -> Iterator[str]:
    """The sites in ``categories``, from rows of URL, title, description and category id."""
    for line in lines:
        if line.rpartition("\t")[2].strip() in categories and (
            url := read_address(line.partition("\t")[0])
        ):
            yield url
