"""The words to ask a database for."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from deepcrawl.learn.dsfc import BUILT_IN, Dsfc

NONSENSE = "qzxvkwjhq"
ANY_DOMAIN = "*"
"""Its words are common in every subject, and so draw a fair sample of the records."""
USERS_WORDS = 10

_PLURAL = re.compile(r"(?<=[a-z]{3})(?:(?<=[sc]h)es|(?<=ss)es|(?<![siu])(?<!ie)s)$")


@lru_cache(maxsize=32)
def telling_queries(dsfc: Dsfc, language: str) -> dict[str, list[str]]:
    """For each domain, words that its records are likely to hold, on a page in this language."""
    written = _written().get(language, _written()["en"])
    queries = {name: words.split() for name, words in written.items()}
    for name in dsfc.names:
        if name not in BUILT_IN:
            # A description says "houses" and a record "house", and not every search stems.
            words = [word.lower() for word in dsfc.telling_words(name, USERS_WORDS)]
            singular = [_PLURAL.sub("", word) for word in words]
            queries[name] = list(dict.fromkeys([*singular[:3], *words[:3], *singular, *words]))
    return queries


@cache
def _written() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("queries.toml").read_text("utf-8"))
