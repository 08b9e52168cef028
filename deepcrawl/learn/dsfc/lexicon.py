"""What words mean: the subjects that each points to, and its vector.

Both were distilled from a multilingual sentence encoder by ``training.domains.lexicon``.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from deepcrawl.learn.archive import unpack
from deepcrawl.learn.dsfc.vocabulary import Vocabulary
from deepcrawl.learn.predictors import Array

DATA = Path(__file__).with_name("data")
DIMENSIONS = 128
# A byte of vectors.npy holds two coordinates of four bits each.
_COORDINATES = np.array([divmod(byte, 16) for byte in range(256)], np.float32) - 7.5


class Lexicon(Vocabulary):
    def __init__(self, arrays: Mapping[str, Array], packed_vectors: Array) -> None:
        super().__init__(arrays["words"].tobytes().decode().split("\n"), arrays["phrases"].tolist())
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
        self.rarity = 1 / np.sqrt(1 + arrays["sites"] / np.float32(4))
        """Less for a word that many sites use: "careers" is in every footer."""
        self._names = [
            {self.positions[name] for name in names.splitlines()} for names in arrays["names"]
        ]
        self._packed = packed_vectors

    def named_by(self, words: list[int]) -> list[int]:
        """The background subjects of which one of the words is a name."""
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
