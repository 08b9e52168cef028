"""Finding known words and phrases in text."""

from functools import lru_cache
from itertools import chain, compress, count, pairwise

from deepcrawl.learn.dsfc.words import is_unspaced, words_of

LONGEST_WORD = 30
LONGEST_UNSPACED_WORD = 8
SHORTEST_PART = 4
UNKNOWN_SHARE = 0.3
"""How much of a word may be left over. A long unknown word holds short known ones by chance."""


class Vocabulary:
    """Words, and phrases of two or three, each known by its position."""

    def __init__(self, words: list[str], phrases: list[int]) -> None:
        self.words = words
        self.positions = dict(zip(words, range(len(words)), strict=True))
        self._pairs = {tuple(words[phrase].split()[:2]) for phrase in phrases}
        self._parts = lru_cache(50_000)(self._split)

    def find(self, text: str) -> list[int]:
        """The distinct words and phrases of the text that are known, in order."""
        words = words_of(text)
        self._join_phrases(words)
        return list(dict.fromkeys(chain.from_iterable(map(self._parts, words))))

    def _join_phrases(self, words: list[str]) -> None:
        """In place: a phrase takes its first word's position, and the rest are blanked."""
        for start in list(compress(count(), map(self._pairs.__contains__, pairwise(words)))):
            for end in start + 3, start + 2:
                if end <= len(words) and (phrase := " ".join(words[start:end])) in self.positions:
                    words[start:end] = [phrase, *[""] * (end - start - 1)]
                    break

    def _split(self, word: str) -> tuple[int, ...]:
        """The word itself or else the known words in it: its stem, or a compound's parts."""
        if word in self.positions:
            return (self.positions[word],)
        if not word.isascii() and is_unspaced(max(word)):
            return self._known_parts(word, 2, LONGEST_UNSPACED_WORD, len(word))
        if len(word) > LONGEST_WORD:
            return ()
        return self._known_parts(word, SHORTEST_PART, LONGEST_WORD, int(UNKNOWN_SHARE * len(word)))

    def _known_parts(self, word: str, shortest: int, longest: int, spare: int) -> tuple[int, ...]:
        """Longest first, from the left. None if more than ``spare`` letters are left over."""
        parts, start = [], 0
        while start < len(word) and spare >= 0:
            for end in range(min(len(word), start + longest), start + shortest - 1, -1):
                if (part := word[start:end]) in self.positions:
                    parts.append(self.positions[part])
                    start = end
                    break
            else:
                start, spare = start + 1, spare - 1
        return tuple(parts) if spare >= 0 else ()
