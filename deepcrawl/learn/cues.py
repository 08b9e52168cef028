"""What a form's words are about, in many languages, so that one example teaches them all."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from deepcrawl.learn.wording import plain

_SECTIONS = (Path(__file__).parent / "data" / "cues.txt").read_text("utf-8").split("\n[")[1:]
CUES = tuple(section.partition("]")[0] for section in _SECTIONS)


@lru_cache(512)  # a site's pages repeat their forms
def cues_in(text: str) -> Mapping[int, int]:
    """The cues in a plain text, as positions in ``CUES``, each with where it was found."""
    return {
        cue: position
        for word in text.split()
        for stem, cue in _stems_starting_in(word)
        if (position := text.find(stem)) >= 0
    }


@lru_cache(20_000)
def _stems_starting_in(word: str) -> tuple[tuple[str, int], ...]:
    """A stem may run on into the next words, which are left for the caller to check."""
    text = f" {word.replace('research', '')} "  # which is no search
    return tuple(
        (stem, cue)
        for start in range(len(text) - 1)
        for stem, cue in _stems_agreeing_with(text[start : start + 3])
        if text.startswith(stem, start) or stem.startswith(text[start:])
    )


@lru_cache(20_000)
def _stems_agreeing_with(letters: str) -> list[tuple[str, int]]:
    stems = _stems_by_start().get(letters[:2], ())
    return [(stem, cue) for stem, cue in stems if stem.startswith(letters) or len(stem) == 2]


@cache
def _stems_by_start() -> dict[str, list[tuple[str, int]]]:
    index = defaultdict(list)
    for cue, section in enumerate(_SECTIONS):
        for stem in section.partition("]")[2].split():
            text = plain(stem)[stem[0] != "_" : None if stem[-1] == "_" else -1]
            index[text[:2]].append((text, cue))
    return dict(index)
