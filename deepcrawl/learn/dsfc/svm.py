"""The paper's DSFC: an SVM for each domain, on the stemmed words of the form alone."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from Stemmer import Stemmer

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc.domain import BUILT_IN
from deepcrawl.learn.dsfc.words import words_of
from deepcrawl.learn.predictors import Array

DEGREES = (1, 2, 3, 4, 5)
FOLDS = 10
COST = 10
NO_DOMAIN = -1


class Bags(NamedTuple):
    """Forms as hashed stems and their frequencies, scaled to length 1. Sorted by stem."""

    stems: Array
    rows: Array
    values: Array

    @classmethod
    def of(cls, forms: Sequence[Form], earlier: "Bags | None" = None, first_row: int = 0) -> Self:
        parts = [earlier] if earlier else []
        for row, form in enumerate(forms, first_row):
            stems, values, _ = _bag(form)
            parts.append(Bags(stems, np.full(len(stems), row, np.int32), values))
        stems, rows, values = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(stems, kind="stable")
        return cls(stems[order], rows[order], values[order])

    def products(self, count: int) -> Array:
        """The dot product of each pair of forms."""
        from scipy.sparse import csr_array

        columns = np.unique(self.stems, return_inverse=True)[1]
        matrix = csr_array((self.values, (self.rows, columns)), (count, columns.max() + 1))
        return np.asarray((matrix @ matrix.T).toarray(), float)


class Svms(NamedTuple):
    """Keeps all its training forms, not only the support vectors, so that it can be retrained."""

    bags: Bags
    answers: Array
    """Each form's position in ``BUILT_IN``, or ``NO_DOMAIN``."""
    coefficients: Array
    intercepts: Array
    degrees: Array

    @classmethod
    def fit(
        cls,
        forms: Sequence[Form],
        domains: Sequence[str | None],
        earlier: "Svms | None" = None,
    ) -> Self:
        known = earlier.answers.tolist() if earlier else []
        bags = Bags.of(forms, earlier.bags if earlier else None, len(known))
        positions = {name: position for position, name in enumerate(BUILT_IN)}
        answers = np.array(known + [positions.get(name or "", NO_DOMAIN) for name in domains])
        products = bags.products(len(answers))
        fitted = [
            fit_svm(
                products,
                answers == domain,
                earlier.degrees[[domain]] if earlier else DEGREES,
            )
            for domain in positions.values()
        ]
        return cls(bags, answers, *map(np.array, zip(*fitted, strict=True)))

    def decide(self, form: Form) -> tuple[Array, list[str]]:
        """Each domain's margin, and the words that did most for the best one."""
        stems, values, words = _bag(form)
        starts, ends = (self.bags.stems.searchsorted(stems, side) for side in ("left", "right"))
        word = np.repeat(np.arange(len(stems)), ends - starts)
        entries = np.arange(len(word)) + (ends - np.cumsum(ends - starts))[word]
        rows, shared = self.bags.rows[entries], self.bags.values[entries] * values[word]
        base = 1 + np.bincount(rows, shared, len(self.answers))
        margins = (self.coefficients * base ** self.degrees[:, None]).sum(axis=1) + self.intercepts
        best = margins.argmax()
        slopes = self.coefficients[best] * base ** (self.degrees[best] - 1)
        pull = np.bincount(word, shared * slopes[rows], len(stems))
        return margins, [words[index] for index in np.argsort(-pull)[:3] if pull[index] > 0]


def fit_svm(
    products: Array, wanted: Array, degrees: Sequence[int] | Array = DEGREES
) -> tuple[Array, float, int]:
    """The coefficients, intercept and degree of the polynomial kernel that errs least."""
    from sklearn.model_selection import cross_val_score
    from sklearn.svm import SVC

    svm = SVC(kernel="precomputed", C=COST)

    def accuracy(degree: int) -> float:
        folds = min(FOLDS, wanted.sum())
        return float(cross_val_score(svm, (1 + products) ** degree, wanted, cv=folds).mean())

    degree = max(degrees, key=accuracy) if len(degrees) > 1 else degrees[0]
    svm.fit((1 + products) ** degree, wanted)
    coefficients = np.zeros(len(wanted), np.float32)
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, svm.intercept_[0], degree


def _bag(form: Form) -> tuple[Array, Array, list[str]]:
    """The text between the form's tags: its hashed stems, their weights and a word for each."""
    options = (label for field in form.fields for _, label in field.options)
    words = words_of(" ".join([form.text, *options]))
    hashes = np.array([_hashed_stem(word) for word in words], np.uint32)
    stems, first, counts = np.unique(hashes, return_index=True, return_counts=True)
    values = counts / max(1, float(np.linalg.norm(counts)))
    return stems, values.astype(np.float32), [words[index] for index in first]


@lru_cache(20_000)
def _hashed_stem(word: str) -> int:
    # A stemmer is cheap to make, and not safe to share between threads.
    return zlib.crc32(Stemmer("porter", 0).stemWord(word).encode())
