"""Fitting the link model: the written priors, moved as far as the examples warrant."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from deepcrawl.learn.links import LinkModel
from deepcrawl.learn.links.cues import CUES
from deepcrawl.learn.links.features import FIRST_CUE, FIRST_WORD, SHAPES, SIZE, ZONES, encode
from training.links.examples import Example

# How much of a cue's log-odds counts in each zone. Anchor and name mostly say the same.
ZONE_SHARES = {"anchor": 0.65, "name": 0.6, "sentence": 0.25, "folders": 0.15, "nearby": 0.05}
SHAPE_PRIORS = {
    "bias": -4.0,
    "number": -0.5,
    "place frame": 2.0,
    "place refresh": 4.0,
    **{f"steps {count}": -0.3 * (count - 1) for count in range(2, 6)},
    **{f"name words {count}": -0.25 * (count - 2) for count in range(3, 8)},
}
SHAPE_SPREAD, CUE_SPREAD, WORD_SPREAD = 0.3, 0.3, 0.3


def prior_weights() -> np.ndarray:
    weights = np.zeros(SIZE)
    weights[:FIRST_CUE] = [SHAPE_PRIORS.get(shape, 0) for shape in SHAPES]
    shares = [ZONE_SHARES[zone] for zone in ZONES]
    weights[FIRST_CUE:FIRST_WORD] = np.outer(shares, list(CUES.values())).ravel()
    return weights


def fit(examples: Sequence[Example]) -> LinkModel:
    links, rewards, importance, _ = zip(*examples, strict=True)
    features, owners = encode(links)
    used, columns = np.unique(features, return_inverse=True)
    spread = np.select(
        [used == 0, used < FIRST_CUE, used < FIRST_WORD], [3, SHAPE_SPREAD, CUE_SPREAD], WORD_SPREAD
    )
    matrix = csr_array((spread[columns], (owners, columns)))
    weights, rewards, importance = prior_weights(), np.array(rewards), np.array(importance)
    offset = np.bincount(owners, weights[features])

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = offset + matrix @ change
        misfit = importance @ (np.logaddexp(0, logits) - rewards * logits)
        slope = matrix.T @ (importance * (expit(logits) - rewards))
        return misfit + change @ change / 2, slope + change

    weights[used] += spread * minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    return LinkModel(weights)
