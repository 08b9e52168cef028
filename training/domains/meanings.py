"""Which subjects each word of the lexicon points to."""

import numpy as np

from deepcrawl.learn.archive import unpack
from deepcrawl.learn.dsfc.lexicon import (
    DATA,
    DIMENSIONS,
    Lexicon,
    closeness,
    lexicon,
    unit,
)
from deepcrawl.learn.predictors import Array
from training.domains.subjects import Subject, subjects

SENSES = 3
FLOOR = 0.62
"""The closeness at which a word is as likely to mean nothing as to mean the subject."""
TEMPERATURE = 0.08
LEAST_SHARE = 0.05
TELLING = 12


def meanings(words: list[str], vectors: Array, known: dict[str, Subject]) -> dict[str, Array]:
    """The arrays of lexicon.npz. A listed word means its subjects, any other what it is near."""
    position = {word: index for index, word in enumerate(words)}
    odds, listed = np.zeros((2, len(words), len(known)), np.float32)
    centres = np.zeros((len(known), DIMENSIONS), np.float32)
    for column, subject in enumerate(known.values()):
        if subject.words:
            anchors = vectors[[position[word] for word in subject.words]]
            odds[:, column] = np.exp((closeness(vectors, anchors) - FLOOR) / TEMPERATURE)
            listed[[position[word] for word in subject.spellings], column] = 1
            centres[column] = unit(anchors.sum(axis=0))
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    rows = listed.any(axis=1)
    shares[rows] = listed[rows] / listed[rows].sum(axis=1, keepdims=True)
    senses = np.argsort(-shares, axis=1, kind="stable")[:, :SENSES]
    shares = np.take_along_axis(shares, senses, 1)
    kept = shares >= LEAST_SHARE
    single = [[word for word in subject.words if " " not in word] for subject in known.values()]
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "phrases": np.array([index for index, word in enumerate(words) if " " in word]),
        "subjects": np.array(list(known)),
        "names": np.array(["\n".join(subject.names) for subject in known.values()]),
        "parents": np.array([[*known].index(s.parent) if s.parent else -1 for s in known.values()]),
        "telling": np.array([" ".join(own[:TELLING]) for own in single]),
        "centres": centres,
        "senses": np.where(kept, senses, len(known) - 1).astype(np.uint8),
        "shares": np.round(kept * shares * 255).astype(np.uint8),
    }


def quantized(vectors: Array) -> Array:
    """Four bits a coordinate."""
    levels = np.clip(np.floor(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 9) + 8, 0, 15)
    return (levels[:, ::2] * 16 + levels[:, 1::2]).astype(np.uint8)


def lexicon_with(changed: dict[str, Subject]) -> Lexicon:
    """The shipped lexicon as it would be had these subjects been given fewer words."""
    known, shipped = subjects() | changed, lexicon()
    listed = set().union(*(subject.spellings + subject.names for subject in known.values()))
    arrays = unpack((DATA / "lexicon.npz").read_bytes())
    kept = np.flatnonzero(~arrays["added"] | [word in listed for word in shipped.words])
    meant = meanings([shipped.words[index] for index in kept], shipped.vectors(kept), known)
    return Lexicon(meant | {"sites": arrays["sites"][kept]}, np.load(DATA / "vectors.npy")[kept])
