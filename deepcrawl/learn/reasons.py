"""Saying what weighed most in a verdict."""

import re
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from deepcrawl.learn.features import Wording
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.structure import FLAGS, NAMES
from deepcrawl.learn.wording import ZONES, word_at

MOST_SHOWN = 3
_PLURAL = re.compile(r"(?<=x)es$|s\b")

Evidence = list[tuple[float, str]]
"""Things that spoke for a verdict, each with its weight."""


def reason(stage: str, searchable: bool, evidence: Evidence) -> str:
    weightiest = [text for weight, text in sorted(evidence, reverse=True) if weight > 0]
    grounds = ", ".join(weightiest[:MOST_SHOWN]) or "nothing in particular"
    return f"{stage}: {'searchable' if searchable else 'not searchable'}, by {grounds}"


def structural(counts: Array, effects: Array) -> Evidence:
    """From a form's counts, and how far each spoke for its verdict."""
    columns = effects[: len(NAMES)].argsort()[-MOST_SHOWN:].tolist()
    return [(float(effects[c]), _described(NAMES[c], int(counts[c]))) for c in columns]


def _described(name: str, count: int) -> str:
    if name in FLAGS:
        return name if count else FLAGS[name]
    return f"1 {_PLURAL.sub('', name)}" if count == 1 else f"{count or 'no'} {name}"


def verbal(wording: Wording, effects: Array) -> Evidence:
    """From a form's words, and how far each position of them spoke for its verdict."""
    text = "".join(wording.zones)
    spaces = np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), np.uint32) == ord(" "))
    weights = np.add.reduceat(effects, spaces)
    ends = list(accumulate(map(len, wording.zones)))
    found: dict[str, tuple[float, str]] = {}
    for index in weights.argsort()[: -3 * MOST_SHOWN : -1].tolist():
        start = int(spaces[index])
        word = word_at(text, start + 1)
        if word and not any(word in other for other in found):
            found[word] = float(weights[index]), f'"{word}" ({ZONES[bisect_right(ends, start)]})'
            if len(found) == MOST_SHOWN:
                break
    return list(found.values())
