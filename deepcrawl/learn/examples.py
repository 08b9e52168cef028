"""Forms as training sees them: hashed features, and nothing of their text."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Self

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.features import Wording, counts_of
from deepcrawl.learn.predictors import Array

UNLABELLED = -1
WRITTEN_WEIGHT = 0.2
"""What a model-written example counts for, where a real one counts 1."""


@dataclass(frozen=True)
class Examples:
    """Each field has one entry an example."""

    keys: Array
    """A hash of the form's id."""
    sites: Array
    """A hash of the site's name. Examples of one site are held out together."""
    labels: Array
    weights: Array
    counts: Array
    buckets: Array
    """An array of arrays."""

    @classmethod
    def of(cls, forms: Sequence[Form], labels: Sequence[int], weight: float = 1) -> Self:
        wordings = [Wording(form) for form in forms]
        return cls(
            keys_of(forms),
            sites_of(forms),
            np.array(labels, np.int8),
            np.full(len(forms), weight, np.float32),
            counts_of(forms, wordings),
            np.fromiter((wording.buckets for wording in wordings), object),
        )

    @classmethod
    def unlabelled(cls, forms: Iterable[Form]) -> Self:
        """Reads a few at a time, since a form takes far more memory than its features."""
        remaining, examples = iter(forms), cls.of([], [])
        while batch := list(islice(remaining, 500)):
            examples += cls.of(batch, [UNLABELLED] * len(batch))
        return examples

    @property
    def real(self) -> Array:
        return self.weights >= 1

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: Self) -> Self:
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return type(self)(*map(np.concatenate, pairs))

    def to_arrays(self) -> dict[str, Array]:
        # Steps between sorted buckets compress far better than buckets. They wrap between forms.
        steps = np.diff(np.concatenate(list(self.buckets)), prepend=np.uint16(0))
        ends = np.cumsum([len(own) for own in self.buckets])
        return vars(self) | {
            "counts": self.counts.astype(np.uint16),
            "buckets": steps,
            "ends": ends,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        buckets = np.split(arrays["buckets"].cumsum(dtype=np.uint16), arrays["ends"][:-1])
        stored = {field.name: arrays[field.name] for field in fields(cls)}
        counts = arrays["counts"].astype(np.float32)
        return cls(**stored | {"counts": counts, "buckets": np.fromiter(buckets, object)})


def keys_of(forms: Iterable[Form]) -> Array:
    return _hashes(form.id for form in forms)


def sites_of(forms: Iterable[Form]) -> Array:
    """Without their suffixes, so that a site's national editions stay together."""
    return _hashes(site_of(form.page_url).partition(".")[0] for form in forms)


def _hashes(texts: Iterable[str]) -> Array:
    digests = (
        hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts
    )
    return np.frombuffer(b"".join(digests), "<u8")
