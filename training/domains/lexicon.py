"""Distil a multilingual sentence encoder into the DSFC's lexicon.

Run ``python -m training.domains.lexicon`` after changing the vocabulary. It needs
sentence-transformers, and downloads the encoder and the word lists of three other models.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import ROOT
from deepcrawl.learn.dsfc.lexicon import DATA, Floats, Ints, closeness, unit
from deepcrawl.learn.dsfc.words import is_unspaced, words_of
from training.domains.subjects import Subject, subjects

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORD_LISTS = (
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/roberta-base",
)
# How many of the encoder's own commonest words to take, by script.
QUOTAS = {
    "LATIN": 52_000,
    "CYRILLIC": 13_000,
    "CJK": 9_000,
    "ARABIC": 2_500,
    "HANGUL": 1_500,
    "GREEK": 1_200,
    "HEBREW": 800,
    "KATAKANA": 700,
}
CACHE = ROOT / "build" / "domains" / "encoded.npz"
DIMENSIONS = 128
SENSES = 3
FLOOR = 0.62  # the closeness at which a word is as likely to mean nothing as the subject
TEMPERATURE = 0.04
TELLING = 8


def common_words() -> Iterator[str]:
    taken: Counter[str] = Counter()
    seen = set()
    for piece, _ in sorted(_vocabulary(ENCODER), key=lambda entry: -entry[1]):
        word = piece.lstrip("▁").lower()
        whole = len(word) > 1 if is_unspaced(word) else len(word) > 3 and piece[0] == "▁"
        if whole and words_of(piece) == [word] and word not in seen:
            seen.add(word)
            script = unicodedata.name(word[0], "?").split()[0]
            taken[script] += 1
            if taken[script] <= QUOTAS.get(script, 0):
                yield word
    for model in WORD_LISTS:
        for piece in _vocabulary(model):
            word = piece.lstrip("Ġ").lower()
            whole = "roberta" not in model or piece[0] == "Ġ"
            if whole and len(word) > 2 and word < "\u0530" and words_of(word) == [word]:
                yield word


def _vocabulary(model: str) -> list:
    from huggingface_hub import hf_hub_download

    return list(
        json.loads(Path(hf_hub_download(model, "tokenizer.json")).read_bytes())["model"]["vocab"]
    )


def encode(words: list[str]) -> Floats:
    """The encoder's vector for each word, centred and cut to its main components."""
    known = {}
    if CACHE.exists():
        with np.load(CACHE) as cached:
            known = dict(zip(cached["words"].tolist(), cached["vectors"], strict=True))
    if missing := [word for word in words if word not in known]:
        from sentence_transformers import SentenceTransformer

        encoded = SentenceTransformer(ENCODER).bfloat16().encode(missing, batch_size=256)
        known.update(zip(missing, encoded.astype(np.float16), strict=True))
        CACHE.parent.mkdir(parents=True, exist_ok=True)
        np.savez(CACHE, words=list(known), vectors=list(known.values()))
    vectors = unit(np.array([known[word] for word in words], np.float32))
    vectors -= vectors.mean(axis=0)
    _, components = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ components[:, -DIMENSIONS:])


def pack(vectors: Floats) -> Ints:
    levels = np.clip(np.floor(vectors / np.abs(vectors).max(axis=1, keepdims=True) * 9) + 8, 0, 15)
    return (levels[:, ::2] * 16 + levels[:, 1::2]).astype(np.uint8)


def meanings(words: list[str], vectors: Floats, known: dict[str, Subject]) -> dict[str, np.ndarray]:
    """The arrays of lexicon.npz. A listed word means its subjects, any other what it is near."""
    position = {word: index for index, word in enumerate(words)}
    anchors = [vectors[[position[word] for word in subject.words]] for subject in known.values()]
    odds = np.exp((np.stack([closeness(vectors, own) for own in anchors], 1) - FLOOR) / TEMPERATURE)
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    listed = np.zeros_like(shares)
    for column, subject in enumerate(known.values()):
        listed[[position[word] for word in spellings(subject)], column] = 1
    rows = listed.any(axis=1)
    shares[rows] = listed[rows] / listed[rows].sum(axis=1, keepdims=True)
    senses = np.argsort(-shares, axis=1, kind="stable")[:, :SENSES]
    levels = np.round(np.take_along_axis(shares, senses, 1) * 255).astype(np.uint8)
    levels[levels < 13] = 0
    return {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "phrases": np.array([index for index, word in enumerate(words) if " " in word]),
        "subjects": np.array(list(known)),
        "telling": np.array(
            [" ".join([w for w in s.words if " " not in w][:12]) for s in known.values()]
        ),
        "centres": unit(np.stack([own.sum(axis=0) for own in anchors])),
        "senses": np.where(levels > 0, senses, 0).astype(np.uint8),
        "shares": levels,
    }


def spellings(subject: Subject) -> list[str]:
    """Its words, and as host and field names have them: joined, and without accents."""
    listed = subject.words + subject.sites
    joined = [word.replace(" ", "") for word in listed]
    plain = (
        unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode() for word in joined
    )
    return (
        listed
        + joined
        + [p for p, word in zip(plain, joined, strict=True) if len(p) == len(word) > 5]
    )


def main() -> None:
    known = subjects()
    words = sorted({*common_words(), *(word for s in known.values() for word in spellings(s))})
    vectors = encode(words)
    np.save(DATA / "vectors.npy", pack(vectors))
    np.savez_compressed(DATA / "lexicon.npz", **meanings(words, vectors, known))


if __name__ == "__main__":
    main()
