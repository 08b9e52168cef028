"""Logistic regression on links, which goes on learning during a crawl.

After the link classifier of the form-focused crawler (Barbosa and Freire, WebDB 2005) and its
adaptive successor ACHE (WWW 2007). Their classes of distance are one discounted reward here.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Link
from deepcrawl.learn.archive import pack, unpack
from deepcrawl.learn.links.features import FIRST_WORD, SIZE, encode, features_of
from deepcrawl.learn.predictors import sigmoid

SHIPPED = Path(__file__).with_name("shipped.npz")
_DISCOUNT = 0.4
_STEPS_AHEAD = 3
# The variance of a weight before a crawl. Training has settled the shapes and cues, not the words.
_WORD_DOUBT = 1.0
_CUE_DOUBT = 0.03
_LEAST_DOUBT = 0.1  # as a share of the above: no weight ever stops learning


def path_rewards() -> list[float]:
    """The rewards of the link to a form's page, of the link before it, and so on."""
    return [_DISCOUNT**step for step in range(_STEPS_AHEAD)]


class LinkModel:
    def __init__(self, weights: NDArray[np.floating]) -> None:
        self._weights = weights.astype(np.float64)
        self._first_doubt = np.where(np.arange(SIZE) < FIRST_WORD, _CUE_DOUBT, _WORD_DOUBT)
        self._doubt = self._first_doubt.copy()

    @classmethod
    def shipped(cls) -> Self:
        return cls.from_bytes(SHIPPED.read_bytes())

    @staticmethod
    def edition() -> str:
        """Names the shipped model: what was learned on top of another does not fit it."""
        return f"{crc32(SHIPPED.read_bytes()):08x}"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = unpack(data)
        model = cls(arrays["weights"])
        model._doubt = arrays["doubt"].astype(np.float64)
        return model

    def to_bytes(self) -> bytes:
        arrays = {"weights": self._weights, "doubt": self._doubt}
        return pack({name: array.astype(np.float16) for name, array in arrays.items()})

    def score(self, links: Sequence[Link]) -> NDArray[np.floating]:
        """The reward to expect from each link, between 0 and 1."""
        features, owners = encode(links)
        return sigmoid(np.bincount(owners, self._weights[features], len(links)))

    def learn(self, links: Sequence[Link], rewards: Sequence[float]) -> None:
        """Take one Bayesian step for each link, in which the least certain weights move most."""
        for link, reward in zip(links, rewards, strict=True):
            features = np.fromiter(features_of(link), np.intp)
            doubt = self._doubt[features]
            logit, spread = float(self._weights[features].sum()), float(doubt.sum())
            step, slope = _posterior_step(logit, spread, reward)
            self._weights[features] += doubt * step
            doubt -= doubt**2 * (slope / (1 + slope * spread))
            self._doubt[features] = np.maximum(doubt, _LEAST_DOUBT * self._first_doubt[features])


def _posterior_step(logit: float, spread: float, reward: float) -> tuple[float, float]:
    """Solve ``step = reward - sigmoid(logit + spread * step)``; also give the sigmoid's slope."""
    low, high = reward - 1, reward
    for _ in range(12):
        step = (low + high) / 2
        expected = (1 + math.tanh((logit + spread * step) / 2)) / 2
        low, high = (step, high) if step < reward - expected else (low, step)
    return reward - expected, expected * (1 - expected)
