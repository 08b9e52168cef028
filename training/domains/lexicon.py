"""Distil a multilingual sentence encoder into the DSFC's lexicon.

Run ``python -m training.domains.lexicon`` after changing the word lists. It needs
sentence-transformers, and downloads the encoder and the vocabularies of three other models.
"""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import ROOT
from deepcrawl.learn.archive import pack
from deepcrawl.learn.dsfc.lexicon import DATA, DIMENSIONS, Lexicon, unit
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.dsfc.words import is_unspaced, words_of
from deepcrawl.learn.predictors import Array
from training.domains.meanings import meanings, quantized
from training.domains.subjects import subjects
from training.searchable.corpora import formasaurus_forms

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


def encode(words: list[str]) -> Array:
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


def main() -> None:
    known, common = subjects(), set(common_words())
    words = sorted(common.union(*(subject.spellings + subject.names for subject in known.values())))
    vectors = encode(words)
    np.save(DATA / "vectors.npy", quantized(vectors))
    arrays = meanings(words, vectors, known)
    arrays["added"] = np.array([word not in common for word in words])
    arrays["sites"] = np.zeros(len(words), np.uint8)
    for found in _words_by_site(Lexicon(arrays, quantized(vectors))):
        arrays["sites"][list(found)] += arrays["sites"][list(found)] < 255
    (DATA / "lexicon.npz").write_bytes(pack(arrays))


def _words_by_site(known: Lexicon) -> Iterable[set[int]]:
    """The words on each site of Formasaurus's corpus, which stands for the web at large."""
    words = defaultdict(set)
    for labelled in formasaurus_forms():
        for form in labelled.forms:
            for text in *form_passages(form), *page_passages(form)[2:]:
                words[labelled.site].update(known.find(text))
    return filter(None, words.values())


if __name__ == "__main__":
    main()
