"""What the words of one form and its page point to, and how to say so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deepcrawl.learn.dsfc.subjects import Reading, Subjects
from deepcrawl.learn.dsfc.weights import TRIPS, Weights
from deepcrawl.learn.predictors import Array

MOST_SHOWN = 3
WORTH_NAMING = 0.3


class Opinion(NamedTuple):
    subjects: Subjects
    weights: Weights
    page: Reading
    own: Reading
    of_page: Array
    """The probability of each subject, by the page alone."""
    of_form: Array

    @property
    def domains(self) -> Array:
        """The probability of each domain, and last of none."""
        domains = self.of_form @ self.subjects.members
        return np.append(domains, 1 - domains.sum())

    def why(self, domain: int) -> str:
        return self.subjects.domains[domain] + self._by_words(self.subjects.members[:, domain])

    def why_none(self) -> str:
        nearest = int(self.of_form.argmax())
        if self.of_form[nearest] >= WORTH_NAMING:
            link = "too little for" if self.subjects.members[nearest].any() else "nearest to"
            words = self._by_words(np.arange(len(self.of_form)) == nearest)
            return f"no domain, {link} {self.subjects.names[nearest]}{words}"
        if self.of_page[TRIPS].sum() > 0.5:
            return "no domain, as the site sells trips but the form asks for none"
        return "no domain, as no subject stands out"

    def _by_words(self, subjects: Array) -> str:
        """The words that did most for these subjects, by their shares and where they stand."""
        known, readings = self.subjects.lexicon, (self.page, self.own)
        pull = [
            reading.shares @ subjects * by_passage[reading.passages]
            for reading, by_passage in zip(readings, self.weights.by_passage(), strict=True)
        ]
        found = np.concatenate((self.page.words, self.own.words))
        words, positions = np.unique(found, return_inverse=True)
        totals = np.bincount(positions, np.concatenate(pull)) * known.rarity[words]
        best = [index for index in np.argsort(-totals)[:MOST_SHOWN] if totals[index] > 0.1]
        return by_words([known.words[words[index]] for index in best])


def by_words(words: Sequence[str]) -> str:
    return ", by " + ", ".join(f'"{word}"' for word in words) if words else ""
