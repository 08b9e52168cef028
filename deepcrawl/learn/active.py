"""Choosing the forms whose labels would teach the most."""

from collections.abc import Sequence

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.wording import OWN_ZONES, grams_of, zones_of

_WIDTH = 2048  # enough buckets to tell forms apart, and few enough for a dense product


def choose(forms: Sequence[Form], scores: Sequence[float], count: int) -> list[int]:
    """The positions of up to ``count`` forms, the best first.

    Each is the one that the model is least sure of, discounted by its likeness to those already
    chosen, so that one widget on a hundred sites is asked about once.
    """
    vectors = _vectors(forms)
    doubt = 0.51 - np.abs(np.asarray(scores, float) - 0.5)
    likeness = np.zeros(len(forms))
    chosen: list[int] = []
    for _ in range(min(count, len(forms))):
        worth = doubt * (1.001 - likeness**2)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
    return chosen


def _vectors(forms: Sequence[Form]) -> Array:
    vectors = np.zeros((len(forms), _WIDTH), np.float32)
    for vector, form in zip(vectors, forms, strict=True):
        vector[grams_of(zones_of(form)[:OWN_ZONES]) % _WIDTH] = 1
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
