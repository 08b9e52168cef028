"""The DSFC (Barbosa and Freire, WWW 2007, section 4)."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc.domain import BUILT_IN, Domain
from deepcrawl.learn.dsfc.lexicon import Floats, lexicon
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.verdict import Verdict


class Dsfc:
    """Weighs the subjects that the words of a form and its page point to."""

    def __init__(self, weights: Floats, domains: Sequence[Domain] = ()) -> None:
        self._weights = weights
        self._domains = domains
        self.names = [*BUILT_IN, *(domain.name for domain in domains)]

    @classmethod
    def shipped(cls, name: str = "default") -> Self:
        page = [1.5, 0.5, 1, 1, 0.5, 0.7, 0.5] if name == "default" else [0] * 7
        return cls(np.array([3, 1.5, 1, 0.3, *page]))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["weights"])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"weights": self._weights}

    def with_domains(self, domains: Sequence[Domain]) -> Self:
        return type(self)(self._weights, domains)

    def retrained(self, forms: Sequence[Form], domains: Sequence[str | None]) -> Self:
        """A copy that has also learned from these searchable forms and their right domains."""
        raise NotImplementedError

    def tag(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """Fill in the domain of each form whose verdict is searchable."""
        for form, verdict in zip(forms, verdicts, strict=True):
            if verdict.searchable:
                passages = (*form_passages(form), *page_passages(form))
                odds = np.exp(self._weights @ np.log1p([self._mass(text) for text in passages]))
                shares = odds[: len(BUILT_IN)] / odds.sum()
                if shares.max() > 0.5:
                    verdict.domain = self.names[shares.argmax()]
                    verdict.domain_score = float(shares.max())

    def topics(self, text: str) -> dict[str, float]:
        """How much the text is about each domain, from 0 to 1."""
        mass = self._mass(text)
        shares = mass[: len(BUILT_IN)] / (mass.sum() + 1)
        return dict.fromkeys(self.names, 0.0) | dict(zip(BUILT_IN, shares.tolist(), strict=True))

    def telling_words(self, name: str, n: int) -> list[str]:
        """Words that a database of this domain is likely to hold."""
        if name in BUILT_IN:
            return lexicon().telling[lexicon().subjects.index(name)].split()[:n]
        return next(d for d in self._domains if d.name == name).description.split()[:n]

    def _mass(self, text: str) -> Floats:
        known = lexicon()
        words = np.array(known.find(text), np.intp)
        senses, shares = known.senses[words].ravel(), known.shares[words].ravel()
        return np.bincount(senses, shares, len(known.subjects))[:-1]
