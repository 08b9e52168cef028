"""Fitted trees and nets as plain arrays, which predict without scikit-learn."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def logit(probabilities: Array) -> Array:
    """Kept finite, since a unanimous vote is still not certain."""
    return np.asarray(np.log((probabilities + 0.005) / (1.005 - probabilities)))


class Trees(NamedTuple):
    """The nodes of several trees in one table. A leaf is its own child."""

    roots: Array
    column: Array
    threshold: Array
    children: Array
    """Node ``n`` leads to ``children[2n]``, or above its threshold to ``children[2n + 1]``."""
    value: Array
    """The share of searchable forms among those that reached the node."""
    depth: Array

    def paths(self, rows: Array) -> Array:
        """The node at each depth, for each row and tree."""
        values = rows.ravel()
        starts = np.arange(len(rows))[:, None] * rows.shape[1]
        paths = np.empty((int(self.depth) + 1, len(rows), len(self.roots)), np.intp)
        paths[0] = self.roots
        for depth in range(len(paths) - 1):
            nodes = paths[depth]
            above = values[starts + self.column[nodes]] > self.threshold[nodes]
            paths[depth + 1] = self.children[2 * nodes + above]
        return paths

    def votes(self, rows: Array) -> Array:
        return np.asarray(self.value[self.paths(rows)[-1]])

    def effects(self, rows: Array) -> Array:
        """How far the tests of each column moved the trees' votes, for each row."""
        paths = self.paths(rows)
        cells = np.arange(len(rows))[:, None] * rows.shape[1] + self.column[paths[:-1]]
        moves = np.diff(self.value[paths], axis=0)
        return np.bincount(cells.ravel(), moves.ravel(), rows.size).reshape(rows.shape)


class Nets(NamedTuple):
    """Nets of one tanh layer each, side by side."""

    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def votes(self, rows: Array) -> Array:
        units = np.tanh(rows @ self.hidden + self.hidden_bias).reshape(-1, *self.output.shape)
        return sigmoid((units * self.output).sum(axis=2) + self.output_bias)


class Ensemble(NamedTuple):
    """A fitted ``SSCTEClassifier``."""

    trees: Trees
    nets: Nets
    weights: Array

    def vote(self, rows: Array) -> Array:
        return np.asarray(np.hstack([self.trees.votes(rows), self.nets.votes(rows)]) @ self.weights)
