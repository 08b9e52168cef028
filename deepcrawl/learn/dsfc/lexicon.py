"""What words mean: the subjects that each points to, and its vector.

Both were distilled from a multilingual sentence encoder by ``training.domains.lexicon``.
"""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cache, lru_cache
from os.path import commonprefix
from pathlib import Path

import numpy as np

from deepcrawl.learn.archive import unpack
from deepcrawl.learn.dsfc.words import is_unspaced, words_of
from deepcrawl.learn.predictors import Array

DATA = Path(__file__).with_name("data")
DIMENSIONS = 128
LONGEST_WORD = 40
# A byte of vectors.npy holds two coordinates of four bits each.
_COORDINATES = np.array([divmod(byte, 16) for byte in range(256)], np.float32) - 7.5


class Lexicon:
    """A sorted list of words and phrases, each known by its position."""

    def __init__(self, arrays: Mapping[str, Array], packed_vectors: Array) -> None:
        self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
        self.subjects: list[str] = arrays["subjects"].tolist()
        """The built-in domains come first. The last is that of the words that any site uses."""
        self.telling: list[str] = arrays["telling"].tolist()
        self.parents = arrays["parents"]
        """For each subject, a wider one whose words it also uses, or -1."""
        self.centres = arrays["centres"]
        self.senses = arrays["senses"]
        """For each word, the subjects that it points to most."""
        self.shares = arrays["shares"] / np.float32(255)
        """How much it points to each of them: at most 1 in all."""
        general = np.einsum("ws,ws->w", self.shares, self.senses == len(self.subjects) - 1)
        self.weights = 1 - general
        """0 for a word that any site uses."""
        self.salience = 0.3 * self.weights + 0.7 * (np.einsum("ws->w", self.shares) - general)
        self._names = [set(names) for names in map(self._indices, arrays["names"])]
        self._packed = packed_vectors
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

    def has(self, word: str) -> bool:
        return self.words[bisect_right(self.words, word) - 1] == word

    def named_by(self, text: str) -> list[int]:
        """The background subjects that the text names."""
        words = self.find(text)
        return [subject for subject, names in enumerate(self._names) if names.intersection(words)]

    def share(self, words: Array, subjects: Array) -> Array:
        """How much each word points to the subjects, given a weight for each."""
        return np.asarray(np.einsum("ws,ws->w", self.shares[words], subjects[self.senses[words]]))

    def share_table(self, words: Array) -> Array:
        """How much each word points to each subject but the last."""
        table = np.zeros((len(words), len(self.subjects)), np.float32)
        table[np.arange(len(words))[:, None], self.senses[words]] = self.shares[words]
        return table[:, :-1]

    def mass(self, words: Array) -> Array:
        """How much the words together point to each subject."""
        senses, shares = self.senses[words].ravel(), self.shares[words].ravel()
        return np.bincount(senses, shares, len(self.subjects)).astype(float)

    def vectors(self, words: Array) -> Array:
        packed = self._packed[words]
        return unit(_COORDINATES.take(packed, axis=0).reshape(len(packed), 2 * packed.shape[1]))

    def _indices(self, lines: str) -> list[int]:
        return [bisect_right(self.words, word) - 1 for word in lines.splitlines()]

    def _phrase(self, words: list[str]) -> str | None:
        for phrase in " ".join(words), " ".join(words[:2]):
            if phrase in self._phrases:
                return phrase
        return None

    def _split(self, word: str) -> tuple[int, ...]:
        """The word itself or else the known words in it: its stem, or a compound's parts."""
        parts = []
        start, end = (
            0,
            len(word) if is_unspaced(max(word)) else min(len(word), LONGEST_WORD),
        )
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
    vectors = np.asarray(np.load(DATA / "vectors.npy", mmap_mode="r"))
    return Lexicon(unpack((DATA / "lexicon.npz").read_bytes()), vectors)


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]
    return scaled


def closeness(words: Array, anchors: Array) -> Array:
    """How near each word is to a subject: to the nearest of its words, and to their centre."""
    near: Array = ((words @ anchors.T).max(axis=1) + words @ unit(anchors.sum(axis=0))) / 2
    return near
