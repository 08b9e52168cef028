"""What a form's words are about, in many languages, so that one example teaches them all."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from deepcrawl.learn.wording import plain

_LINES = (Path(__file__).parent / "data" / "cues.txt").read_text("utf-8").split("\n[")[1:]
CUES = tuple(section.partition("]")[0] for section in _LINES)


@cache
def _stems_by_start() -> dict[str, list[tuple[str, int]]]:
    index = defaultdict(list)
    for cue, section in enumerate(_LINES):
        for stem in section.partition("]")[2].split():
            text = plain(stem)[stem[0] != "_" : None if stem[-1] == "_" else -1]
            index[text[:3]].append((text, cue))
    return dict(index)


def cues_in(text: str) -> dict[int, str]:
    """The cues in a plain text, as positions in ``CUES``, each with a stem that gave it."""
    index = _stems_by_start()
    starts = dict.fromkeys([text[start : start + 3] for start in range(len(text) - 2)])
    return {
        cue: stem
        for start in starts
        if start in index
        for stem, cue in index[start]
        if stem in text
    }
