"""Finding the shipped examples that a user's labels have made wrong.

Someone who calls forty newsletter boxes searchable means the hundred shipped ones too. Left in,
those would outvote the labels, and count against the model that obeyed them.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from deepcrawl.learn.examples import Examples
from deepcrawl.learn.fitting import matrix_of
from deepcrawl.learn.predictors import Array

FEWEST = 10
"""Fewer contradictions than this are exceptions, not a rule."""
SURE = 0.8
"""How sure the shipped model must be for a label to contradict it, and not just correct it."""


def overruled(shipped: Examples, own: Examples, scores: Array) -> Array:
    """A mask over ``shipped``, given the shipped model's scores for the user's examples."""
    mask = np.zeros(len(shipped), bool)
    for label in 0, 1:
        contrary = own[(own.labels == label) & (np.abs(scores - label) > SURE)]
        if len(contrary) >= FEWEST:
            opposed = shipped.labels != label
            alike = _same_kind(contrary, shipped[opposed], own[own.labels != label])
            if alike is None:  # labels that look careless overrule nothing
                return np.zeros(len(shipped), bool)
            mask[opposed] = alike
    return mask


def _same_kind(contrary: Examples, opposed: Examples, agreeing: Examples) -> Array | None:
    """Which of ``opposed`` are like ``contrary``, or None if those are not of one kind."""
    examples = contrary + opposed + agreeing
    is_contrary = np.arange(len(examples)) < len(contrary)
    weights = examples.weights / np.bincount(is_contrary, examples.weights)[is_contrary.astype(int)]
    kind = LogisticRegression(C=60, solver="liblinear", intercept_scaling=10)
    alike = cross_val_predict(
        kind, matrix_of(examples), is_contrary, params={"sample_weight": weights}
    )
    ends = np.cumsum([len(contrary), len(opposed)])
    among_contrary, among_opposed, among_agreeing = np.split(alike, ends)
    distinct = among_contrary.mean() >= max(0.65, 3 * among_opposed.mean())
    consistent = among_contrary.sum() >= 3 * among_agreeing.sum()
    return among_opposed if distinct and consistent else None
