"""Forms whose domains a user gave. They sway the verdict on the forms that resemble them."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc.lexicon import DIMENSIONS, unit
from deepcrawl.learn.dsfc.subjects import Reading
from deepcrawl.learn.predictors import Array

UNRELATED = 0.6
"""Pages less alike than this say nothing about each other."""
SAME_HOST = 0.95
SWAY = 8
"""How many times the model's own opinion an identical form counts."""
KEPT = 2000


class Sketch(NamedTuple):
    host: int
    page: Array
    form: Array

    @classmethod
    def of(cls, form: Form, page: Reading, own: Reading) -> Self:
        host = zlib.crc32(form.host.removeprefix("www.").encode())
        meaning = own.vectors[:3].sum(axis=0)
        # The last coordinate makes forms that say nothing resemble each other.
        return cls(
            host, unit(page.vectors.sum(axis=0) + meaning), unit(np.append(meaning, np.float32(1)))
        )


class Precedents(NamedTuple):
    domains: Array = np.zeros(0, str)
    """Empty for no domain."""
    hosts: Array = np.zeros(0, np.int64)
    pages: Array = np.zeros((0, DIMENSIONS), np.float32)
    forms: Array = np.zeros((0, DIMENSIONS + 1), np.float32)

    def plus(self, sketches: Sequence[Sketch], domains: Sequence[str | None]) -> "Precedents":
        if not sketches:
            return self
        added = [
            np.array([name or "" for name in domains]),
            *map(np.array, zip(*sketches, strict=True)),
        ]
        return Precedents(*(np.concatenate(pair)[-KEPT:] for pair in zip(self, added, strict=True)))

    def sway(self, sketch: Sketch, names: Sequence[str]) -> Array:
        """The weight of the nearest precedent for each name, and last for no domain."""
        pages = np.maximum(self.pages @ sketch.page, SAME_HOST * (self.hosts == sketch.host))
        near = np.flatnonzero(pages > UNRELATED)
        likeness = (pages[near] - UNRELATED) / (1 - UNRELATED) * (self.forms[near] @ sketch.form)
        matches = self.domains[near] == np.array([*names, ""])[:, None]
        return np.asarray(SWAY * (matches * likeness).max(axis=1, initial=0) ** 3)
