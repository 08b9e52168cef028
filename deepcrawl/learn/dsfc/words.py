"""Text to words, in any language."""

import re
import unicodedata

from deepcrawl.learn.letters import runs_of_letters

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_of(text: str) -> list[str]:
    return runs_of_letters(unicodedata.normalize("NFKC", text).lower())


def unhump(identifier: str) -> str:
    """``pickUpDate`` as ``pick Up Date``."""
    return _HUMP.sub(" ", identifier)


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that joins words: Chinese, Japanese or Korean."""
    return word >= "\u3040"
