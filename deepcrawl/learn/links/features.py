"""A link as positions in the model's weights: its words, their cues, its shape and its place."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Link
from deepcrawl.learn.links.cues import CUES, cue_of

ZONES = ("anchor", "name", "sentence", "folders", "nearby")
"""A short anchor; the URL's last step; either when it is long; the rest of the URL; the context."""
ANCHOR, NAME, SENTENCE, FOLDERS, NEARBY = range(len(ZONES))
PLACES = ("", "nav", "header", "footer", "aside", "main", "frame", "refresh")
SHAPES = (
    "bias",
    "query",
    "number",
    *(f"steps {count}" for count in range(6)),
    *(f"anchor words {count}" for count in range(8)),
    *(f"name words {count}" for count in range(8)),
    *(f"place {place}" for place in PLACES),
)
FIRST_CUE = len(SHAPES)
FIRST_WORD = FIRST_CUE + len(ZONES) * len(CUES)
SIZE = 1 << 17

_BIAS, _QUERY, _NUMBER, _STEPS = range(4)
_ANCHOR_WORDS, _NAME_WORDS = SHAPES.index("anchor words 0"), SHAPES.index("name words 0")
_PLACE = {place: SHAPES.index(f"place {place}") for place in PLACES}
_SHORT = 5
_STEM = 7
_WORD = re.compile(r"\ba[-–]z\b|[^\W\d_]{2,40}")
_ASCII_WORD = re.compile("[a-z]{2,40}")  # the same on most text, and quicker
_has_number = re.compile(r"\d\d").search
# What says nothing of a page: its extension, and the name of a folder's default page.
_FILLER = re.compile(r"(?:/(?:index|default)\w{0,4})?(?:\.(?:s?html?|php\d?|aspx?|jsp|cfm))+$")


def encode(links: Sequence[Link]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The features of all the links end to end, and for each feature the number of its link."""
    rows = [features_of(link) for link in links]
    features = np.fromiter(chain.from_iterable(rows), np.intp)
    return features, np.repeat(np.arange(len(rows)), [len(row) for row in rows])


def features_of(link: Link) -> set[int]:
    host, steps, query = url_parts(link.url)
    folders, _, name = steps.rpartition("/")
    found = {
        _BIAS,
        _PLACE.get(link.place, _BIAS),
        _STEPS + min(steps.count("/"), 5),
        *_label(link.text, _ANCHOR_WORDS, ANCHOR),
        # A host's front page is named by the host: library.example.edu.
        *_label(name or host.partition(".")[0], _NAME_WORDS, NAME),
        *_context(f"{host.rsplit('.', 2)[0] if name else ''} {folders}", FOLDERS),
    }
    if query:
        found.add(_QUERY)
        found.update(_context(query, SENTENCE))
    if _has_number(steps):
        found.add(_NUMBER)
    if link.nearby:
        found.update(_context(link.nearby, NEARBY))
    return found


def url_parts(url: str) -> tuple[str, str, str]:
    """Host, path and query in lower case, less www., a final slash, index page or extension."""
    address, _, query = url.partition("?")
    host, _, path = address.partition("://")[2].partition("/")
    path = f"/{unquote(path[:200])}".lower()
    if "." in path:
        path = _FILLER.sub("", path)
    return host.removeprefix("www."), path.rstrip("/"), query[:100]


@lru_cache(maxsize=4096)
def _label(text: str, first_length: int, zone: int) -> tuple[int, ...]:
    words = _words(text)[:16]
    # A long anchor is often a label followed by a teaser. A long name is a headline.
    label = _SHORT if len(words) <= _SHORT else 2 if zone == ANCHOR else 0
    length = first_length + min(len(words), 7)
    return length, *_of_words(words[:label], zone), *_of_words(words[label:], SENTENCE)


@lru_cache(maxsize=4096)
def _context(text: str, zone: int) -> tuple[int, ...]:
    return _of_words(_words(text)[:12], zone)


def _words(text: str) -> list[str]:
    text = text.lower()
    return (_ASCII_WORD if text.isascii() and "a-z" not in text else _WORD).findall(text)


def _of_words(words: list[str], zone: int) -> tuple[int, ...]:
    return sum(map(_WORDS[zone].__getitem__, words), ())


class _WordFeatures(dict[str, tuple[int, ...]]):
    """The features of each word in one zone, worked out once."""

    def __init__(self, zone: int) -> None:
        self._zone = zone

    def __missing__(self, word: str) -> tuple[int, ...]:
        if len(self) > 20_000:
            self.clear()
        # What a word teaches as an anchor, it teaches as a page's name.
        digest = crc32(word[:_STEM].encode(), max(self._zone, NAME))
        found = [FIRST_WORD + digest % (SIZE - FIRST_WORD)]
        if (cue := cue_of(word)) is not None:
            found.append(FIRST_CUE + self._zone * len(CUES) + cue)
        self[word] = features = tuple(found)
        return features


_WORDS = [_WordFeatures(zone) for zone in range(len(ZONES))]
