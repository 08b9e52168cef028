"""From what a user says of a domain to the words and subjects that stand for it."""

import re
from dataclasses import dataclass

import numpy as np

from deepcrawl.learn.dsfc.domain import BUILT_IN, KINDS_OF_SITE, Domain
from deepcrawl.learn.dsfc.lexicon import Lexicon, closeness, unit
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.dsfc.words import is_unspaced, words_of
from deepcrawl.learn.predictors import Array, sigmoid

NEAR = 0.5
"""The closeness at which a word is as likely as not to belong to the domain."""
TEMPERATURE = 0.08
KINSHIP = 0.1
"""How much closer a word counts if it points to the same subjects as the description."""
RIVALRY = 0.25
"""And how much further if it points to others."""
WORDS_FROM_EXAMPLES = 20
_EXCLUSION = re.compile(r"\b(?:not|except|excluding|but no|rather than)\b[^.;()]*", re.IGNORECASE)


@dataclass(frozen=True)
class Meaning:
    words: Array
    """The lexicon's words that the description uses."""
    vectors: Array
    rare_words: tuple[str, ...]
    """The description's other words, which can only be matched by their letters."""
    kin: Array
    """How near each of the lexicon's subjects is, from 0 to 1."""
    rivals: Array
    parent: int
    """The nearest subject, whose words the domain is likely to use as well, or -1."""
    named: list[int]
    """The subjects that the domain takes in whole."""

    @property
    def centre(self) -> Array:
        return unit(self.vectors.sum(axis=0))

    def share(self, known: Lexicon, words: Array, vectors: Array) -> Array:
        """How much each word points to the domain."""
        if not len(self.words):
            return np.zeros(len(words))
        near = closeness(vectors, self.vectors) + KINSHIP * known.share(words, self.kin)
        near -= RIVALRY * known.share(words, self.rivals)
        return np.asarray(sigmoid((near - NEAR) / TEMPERATURE) * known.weights[words])

    def rare_words_in(self, text: str) -> int:
        lowered = text.lower() if self.rare_words else ""
        return sum(word[: max(5, len(word) - 2)] in lowered for word in self.rare_words)


def meaning_of(domain: Domain, known: Lexicon) -> Meaning:
    text = f"{domain.name} {_EXCLUSION.sub('', domain.description)}"
    words = np.array(known.find(text), np.intp)
    words = words[known.weights[words] > 0.5]
    rare = [word for word in words_of(text) if len(word) > 4 and not known.has(word)]
    rare += [word for word in words_of(text) if is_unspaced(word) and not known.find(word)]
    # "Wine shops" are about wine: a kind of site counts only if nothing else is said.
    of_a_kind = known.share(words, np.isin(known.subjects, KINDS_OF_SITE).astype(float)) > 0.4
    is_a_kind = any(known.subjects[s] in KINDS_OF_SITE for s in known.named_by(domain.name))
    if not is_a_kind and (rare or not of_a_kind.all()):
        words = words[~of_a_kind]
    named = known.named_by(" ".join([domain.name, *(known.words[word] for word in words)]))
    words = np.concatenate([words, _words_of_examples(domain, words, known)])
    mass = known.mass(words)
    mass[-1] = 0
    parent = int(mass.argmax()) if mass.max() > 0.5 else -1
    mass[: len(BUILT_IN)] = 0
    kin = mass / max(mass.max(), 1)
    kin[named] = 1
    return Meaning(
        words,
        known.vectors(words),
        tuple(dict.fromkeys(rare)),
        kin,
        1 - kin,
        parent,
        named,
    )


def _words_of_examples(domain: Domain, described: Array, known: Lexicon) -> Array:
    """The words in the examples that are nearest the description and the examples as a whole."""
    found = []
    for form in domain.examples:
        page, own = page_passages(form), form_passages(form)
        found += known.find(f"{page.title} {page.description} {page.headings} {own.shown}")
    words, counts = np.unique(np.array(found, np.intp), return_counts=True)
    vectors = known.vectors(words) * known.weights[words, None]
    centre = unit(unit(counts @ vectors) + unit(known.vectors(described).sum(axis=0)))
    fit = np.where(np.isin(words, described), 0, vectors @ centre)
    best = np.argsort(-fit, kind="stable")[:WORDS_FROM_EXAMPLES]
    return words[best[fit[best] > 0.45]]
