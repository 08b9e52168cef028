"""The words to ask a database for."""

import tomllib
from functools import cache
from pathlib import Path

from deepcrawl.learn.dsfc import Dsfc

NONSENSE = "qzxvkwjhq"
PER_DOMAIN = 6


def telling_queries(dsfc: Dsfc, language: str) -> dict[str, list[str]]:
    """For each domain, words that its records are likely to hold, on a page in this language."""
    written = _written().get(language[:2], _written()["en"])
    return {
        name: written[name].split()
        if name in written
        else [word.lower() for word in dsfc.telling_words(name, PER_DOMAIN)]
        for name in dsfc.names
    }


@cache
def _written() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("queries.toml").read_text("utf-8"))
