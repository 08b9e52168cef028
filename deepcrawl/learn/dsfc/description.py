"""From what a user says of a domain to the words and subjects that stand for it."""

import re
from dataclasses import dataclass

import numpy as np

from deepcrawl.learn.dsfc.domain import KINDS_OF_SITE, Domain
from deepcrawl.learn.dsfc.lexicon import Lexicon, closeness, unit
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.dsfc.words import is_unspaced, words_of
from deepcrawl.learn.predictors import Array, sigmoid

NEAR = 0.6
"""The closeness at which a word is as likely as not to belong to the domain."""
TEMPERATURE = 0.08
RIVALRY = 0.25
"""How much closer a word must be if it belongs to another subject."""
WORDS_FROM_EXAMPLES = 20
LEARNED_SHARE = 0.5
LEAST_FIT = 0.45
_EXCLUSION = re.compile(r"\b(?:not|except|excluding|but no|rather than)\b[^.;()]*", re.IGNORECASE)


@dataclass(frozen=True)
class Meaning:
    words: Array
    """The lexicon's words that stand for the domain."""
    vectors: Array
    learned: Array
    """Words from the examples. They count as they stand; their neighbours would lead astray."""
    centre: Array
    rare_words: tuple[str, ...]
    """The description's other words, which can only be matched by their letters."""
    named: list[int]
    """The background subjects that the domain takes in whole."""
    rivals: Array
    """1 for each other subject."""
    parent: int
    """The nearest subject, whose words the domain's sites are likely to use as well, or -1."""

    def share(self, known: Lexicon, words: Array, vectors: Array) -> Array:
        """How much each word points to the domain."""
        if not len(self.words):
            return np.zeros(len(words))
        near = closeness(vectors, self.vectors) - RIVALRY * known.share(words, self.rivals)
        share = sigmoid((near - NEAR) / TEMPERATURE) * known.weights[words]
        return np.asarray(np.maximum(share, LEARNED_SHARE * np.isin(words, self.learned)))

    def rare_words_in(self, text: str) -> int:
        """Endings are left off, for want of a stemmer for every language."""
        lowered = text.lower() if self.rare_words else ""
        return sum(word[: max(5, len(word) - 2)] in lowered for word in self.rare_words)


def meaning_of(domain: Domain, known: Lexicon) -> Meaning:
    text = f"{_EXCLUSION.sub('', domain.description)}. {domain.name}"
    rare = tuple(word for word in dict.fromkeys(words_of(text)) if _is_rare(word, known))
    words = np.array(known.find(text), np.intp)
    words = words[known.weights[words] > 0.4]
    # "Wine shops" are about wine: a kind of site counts only if nothing else is said.
    of_a_kind = known.share(words, np.isin(known.subjects, KINDS_OF_SITE).astype(float)) > 0.4
    named_as_one = any(
        known.subjects[s] in KINDS_OF_SITE for s in known.named_by(known.find(domain.name))
    )
    if not of_a_kind.all() and not (named_as_one and len(words_of(domain.name)) == 1):
        words = words[~of_a_kind]
    named = known.named_by(words.tolist())
    vectors = known.vectors(words)
    centre = unit(vectors.sum(axis=0))
    learned = _words_of_examples(domain, centre, known)
    mass = known.mass(words)[:-1]
    rivals = 1.0 - np.isin(np.arange(len(known.subjects)), named)
    parent = int(mass.argmax()) if mass.max() > 0.5 and not named else -1
    return Meaning(words, vectors, learned, centre, rare, named, rivals, parent)


def _is_rare(word: str, known: Lexicon) -> bool:
    return (
        not known.find(word) if is_unspaced(word) else len(word) > 4 and word not in known.positions
    )


def _words_of_examples(domain: Domain, centre: Array, known: Lexicon) -> Array:
    """The examples' words that are uncommon elsewhere and not far from the description."""
    found = [
        word
        for form in domain.examples
        for word in known.find(" ".join([*page_passages(form)[2:], form_passages(form).shown]))
    ]
    words, counts = np.unique(np.array(found, np.intp), return_counts=True)
    fit = known.vectors(words) @ centre * known.weights[words]
    worth = fit * counts * known.rarity[words]
    best = np.argsort(-worth, kind="stable")[:WORDS_FROM_EXAMPLES]
    return np.asarray(words[best[fit[best] > LEAST_FIT]])
