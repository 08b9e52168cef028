"""Groups of words that hint at what a link leads to, read from ``cues.txt``."""

import re
import unicodedata
from pathlib import Path

_TEXT = Path(__file__).with_name("cues.txt").read_text("utf-8")
_SECTIONS = re.findall(r"^\[(\w+)\] (\S+)\n([^\[]*)", _TEXT, re.MULTILINE)
_ACCENTS = re.compile("[\u0300-\u036f]")

CUES = {name: float(prior) for name, prior, _ in _SECTIONS}
"""Each group's log-odds before training."""


def _unaccented(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", word))


_PATTERNS = {
    pattern: cue
    for cue, (_, _, words) in enumerate(_SECTIONS)
    for pattern in _unaccented(words).split()
}
_INNER = {p.strip("*"): cue for p, cue in _PATTERNS.items() if p[0] == "*"}
_INNER_WORD = re.compile(
    "|".join(p.strip("*") + "$" * (p[-1] != "*") for p in _PATTERNS if p[0] == "*")
    + "|(?<!re)search"
)


def cue_of(word: str) -> int | None:
    """The position in ``CUES`` of the group that a lower-case word belongs to."""
    word = _unaccented(word)
    if word in _PATTERNS:
        return _PATTERNS[word]
    if inner := _INNER_WORD.search(word):
        return _INNER.get(inner[0], _PATTERNS["search*"])
    for end in range(min(len(word), 16), 2, -1):
        if (cue := _PATTERNS.get(f"{word[:end]}*")) is not None:
            return cue
    return None
