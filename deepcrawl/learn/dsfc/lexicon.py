"""What words mean: the subjects that each points to, and its vector.

Both were distilled from a multilingual sentence encoder by ``training.domains.lexicon``.
"""

from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from os.path import commonprefix
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deepcrawl.learn.dsfc.words import is_unspaced, words_of

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

DATA = Path(__file__).with_name("data")
GENERAL = "general"
"""The subject of the words that any site uses."""
LONGEST_WORD = 40
# A byte of vectors.npy holds two coordinates of four bits each.
_COORDINATES = np.array([divmod(byte, 16) for byte in range(256)], np.float32) - 7.5


class Lexicon:
    """A sorted list of words and phrases, each known by its position."""

    def __init__(self, folder: Path = DATA) -> None:
        self._folder = folder
        with np.load(folder / "lexicon.npz") as arrays:
            self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
            self.subjects: list[str] = arrays["subjects"].tolist()
            self.telling: list[str] = arrays["telling"].tolist()
            self.centres: Floats = arrays["centres"]
            self.senses: Ints = arrays["senses"]
            """For each word, the subjects that it points to most."""
            self.shares: Floats = arrays["shares"] / np.float32(255)
            """How much it points to each of them: at most 1 in all."""
            self._phrases = {self.words[index]: index for index in arrays["phrases"].tolist()}
        self._openers = {phrase.partition(" ")[0] for phrase in self._phrases}
        self._parts = lru_cache(20_000)(self._split)

    def find(self, text: str) -> list[int]:
        """The distinct words and phrases of the text that are known, in order."""
        words = words_of(text)
        found: list[int] = []
        resume = 0
        for position, word in enumerate(words):
            if position < resume:
                continue
            if word in self._openers and (phrase := self._phrase(words[position : position + 3])):
                found.append(self._phrases[phrase])
                resume = position + phrase.count(" ") + 1
            else:
                found += self._parts(word)
        return list(dict.fromkeys(found))

    def share(self, words: Ints, subjects: Floats) -> Floats:
        """How much each word points to the subjects, given a weight (or a row of them) for each."""
        weighted: Floats = np.einsum(
            "ws,ws...->w...", self.shares[words], subjects[self.senses[words]]
        )
        return weighted

    def vectors(self, words: Ints) -> Floats:
        packed = self._packed[words]
        return unit(_COORDINATES.take(packed, axis=0).reshape(len(packed), 2 * packed.shape[1]))

    @cached_property
    def _packed(self) -> Ints:
        return np.asarray(np.load(self._folder / "vectors.npy", mmap_mode="r"))

    def _phrase(self, words: list[str]) -> str | None:
        for phrase in " ".join(words), " ".join(words[:2]):
            if phrase in self._phrases:
                return phrase
        return None

    def _split(self, word: str) -> tuple[int, ...]:
        """The word itself or else the known words in it: its stem, or a compound's parts."""
        parts = []
        start, end = 0, len(word) if is_unspaced(max(word)) else min(len(word), LONGEST_WORD)
        while start < end:
            index = self._longest_prefix(word[start : start + LONGEST_WORD])
            size = 0 if index is None else len(self.words[index])
            shortest = 2 if is_unspaced(word[start]) else 4
            if index is not None and size >= min(shortest, len(word)):
                parts.append(index)
                start += size
            else:
                start += 1
        # A long unknown word holds short known ones by chance.
        covered = sum(len(self.words[index]) for index in parts)
        return tuple(parts) if is_unspaced(max(word)) or covered >= 0.7 * end else ()

    def _longest_prefix(self, text: str) -> int | None:
        while text:
            index = bisect_right(self.words, text) - 1
            if text.startswith(self.words[index]):
                return index
            text = commonprefix([text, self.words[index]]) if index >= 0 else ""  # noqa: RUF071
        return None


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]
    return scaled


def closeness(words: Floats, anchors: Floats) -> Floats:
    """How near each word is to a subject: to the nearest of its words, and to their centre."""
    near: Floats = ((words @ anchors.T).max(axis=1) + words @ unit(anchors.sum(axis=0))) / 2
    return near
