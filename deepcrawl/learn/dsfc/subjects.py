"""The subjects that compete for a form, and the evidence that texts give for each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from deepcrawl.learn.dsfc.description import meaning_of
from deepcrawl.learn.dsfc.domain import BUILT_IN, Domain
from deepcrawl.learn.dsfc.lexicon import Lexicon
from deepcrawl.learn.predictors import Array

GAIN = 2
"""A description has far fewer words than a subject's list, so each match counts for more."""


class Reading(NamedTuple):
    """What some passages say."""

    evidence: Array
    """By subject and passage: the amount of its words, their share, and likeness in meaning."""
    vectors: Array
    """The meaning of each passage."""
    words: Array
    passages: Array
    """Which passage each word is from."""
    shares: Array
    """How much each word points to each subject."""


class Subjects:
    """The built-in domains, then the background subjects, then the user's domains.

    The background draws off the forms that would otherwise go to the nearest domain.
    """

    def __init__(self, known: Lexicon, domains: Sequence[Domain] = ()) -> None:
        self.lexicon = known
        self.meanings = {domain.name: meaning_of(domain, known) for domain in domains}
        self.domains = [*BUILT_IN, *self.meanings]
        self._first_own = len(known.subjects) - 1  # the general words are no subject
        self.names = [*known.subjects[:-1], *self.meanings]
        own_centres = [meaning.centre for meaning in self.meanings.values()]
        self._centres = np.vstack([known.centres[:-1], *own_centres])
        parents = np.array([*known.parents[:-1], *(m.parent for m in self.meanings.values())])
        self._children = np.flatnonzero(parents >= 0)
        self._parents = parents[self._children]
        self.members = self._members()
        """1 where a subject belongs to a domain."""
        self.wanted = self.members.any(axis=1).astype(float)
        """1 for a domain, and a half for a background subject that one takes in."""
        self.wanted[len(BUILT_IN) : self._first_own] /= 2
        self._rivals = ~self.members[: self._first_own, len(BUILT_IN) :].any(axis=1)
        self._words_in = lru_cache(256)(self._find)  # a site's pages share names, menus and forms

    def read(self, passages: Sequence[str]) -> Reading:
        found = list(map(self._words_in, passages))
        words = np.concatenate(found)
        source = np.arange(len(passages)).repeat(list(map(len, found)))
        vectors = self.lexicon.vectors(words)
        shares = self._shares(words, vectors)
        belongs = (source == np.arange(len(passages))[:, None]) * self.lexicon.rarity[words]
        mass = belongs @ shares
        for column, meaning in enumerate(self.meanings.values(), self._first_own):
            mass[:, column] += [meaning.rare_words_in(text) for text in passages]
        mass[:, self._children] += np.minimum(mass[:, self._children], mass[:, self._parents])
        sums = (belongs * self.lexicon.salience[words]) @ vectors
        # The 1 keeps a passage of one or two weak words from looking like anything much.
        meanings = sums / np.sqrt(1 + np.einsum("pd,pd->p", sums, sums))[:, None]
        share = mass / (1 + mass.sum(axis=1, keepdims=True))
        evidence = np.array([np.log1p(mass), share, meanings @ self._centres.T]).T
        return Reading(evidence, meanings, words, source, shares)

    def topics(self, text: str) -> Array:
        """For each domain, its share of the text's words that point anywhere."""
        words = self._find(text)
        if self.meanings:
            mass = self._shares(words, self.lexicon.vectors(words)).sum(axis=0)
            mass[self._first_own :] += [m.rare_words_in(text) for m in self.meanings.values()]
        else:
            mass = self.lexicon.mass(words)[:-1]
        return np.asarray(mass @ self.members / (1 + mass.sum()))

    def telling_words(self, domain: str) -> list[str]:
        known = self.lexicon
        if domain in BUILT_IN:
            return known.telling[known.subjects.index(domain)].split()
        meaning = self.meanings[domain]
        described = [known.words[word] for word in [*meaning.words, *meaning.learned]]
        lists = [known.telling[subject].split() for subject in meaning.named]
        in_turn = chain.from_iterable(zip_longest(described, meaning.rare_words, *lists))
        return [word for word in dict.fromkeys(in_turn) if word and " " not in word]

    def _find(self, text: str) -> Array:
        return np.array(self.lexicon.find(text), np.intp)

    def _shares(self, words: Array, vectors: Array) -> Array:
        shares = self.lexicon.share_table(words)
        if not self.meanings:
            return shares
        own = np.array([m.share(self.lexicon, words, vectors) for m in self.meanings.values()]).T
        # A word that a user's domain claims is taken from the subjects that are not part of it.
        left = 1 - own.max(axis=1, keepdims=True) * self._rivals
        return np.hstack([shares * left, GAIN * own], dtype=np.float32)

    def _members(self) -> Array:
        members = np.eye(len(self.names), len(self.domains))
        members[len(BUILT_IN) :] = 0
        # Widest first, so that "biology" takes its subject over from "science".
        for position, meaning in sorted(
            enumerate(self.meanings.values()), key=lambda entry: -len(entry[1].named)
        ):
            rows = [self._first_own + position, *meaning.named]
            members[rows] = np.arange(len(self.domains)) == len(BUILT_IN) + position
        return members
