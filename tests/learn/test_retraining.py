from dataclasses import replace

import numpy as np
import pytest

from deepcrawl.learn.archive import unpack
from deepcrawl.learn.cues import CUES
from deepcrawl.learn.examples import UNLABELLED, Examples
from deepcrawl.learn.fitting import fit, folds_of, scores_of
from deepcrawl.learn.model import Model
from deepcrawl.learn.overruling import overruled
from deepcrawl.learn.retraining import EXAMPLES
from deepcrawl.learn.stages import GATE
from deepcrawl.learn.structure import NAMES


@pytest.fixture(scope="module")
def shipped():
    return Examples.from_arrays(unpack(EXAMPLES.read_bytes()))


def test_quality_on_held_out_real_sites_stays_above_the_floor(shipped):
    fold = next(folds_of(shipped.sites, 3)) & shipped.real
    stages, test = fit(shipped[~fold]), shipped[fold]
    scores = scores_of(stages, test)
    assert np.mean((scores >= 0.5) == test.labels) >= 0.97
    assert np.mean((scores - test.labels) ** 2) <= 0.025
    assert np.mean(stages.gfc.scores(test.counts)[test.labels == 1] >= GATE) >= 0.99


@pytest.mark.parametrize("size", [1, 6, 120])
def test_a_small_pool_does_not_cut_the_ensemble_short(shipped, size):
    pool = replace(shipped[:size], labels=np.full(size, UNLABELLED))
    assert len(fit(shipped[::4], pool, paper=True).sscte.ensemble.weights) == 50


def overruled_by_flipping(shipped, rows):
    own = shipped[rows]
    own.labels[:] = 1 - own.labels
    rest = np.setdiff1d(np.arange(len(shipped)), rows)
    return rest, overruled(shipped[rest], own, scores_of(Model.shipped().stages, own))


def test_labels_against_one_kind_overrule_that_kind_alone(shipped):
    carts = (shipped.counts[:, len(NAMES) + CUES.index("cart")] > 0) & (shipped.labels == 0)
    carts &= shipped.counts[:, NAMES.index("inputs")] <= 2
    rest, mask = overruled_by_flipping(shipped, np.flatnonzero(carts & shipped.real)[:40])
    assert mask[carts[rest] & shipped.real[rest]].mean() > 0.6
    assert mask[~carts[rest]].mean() < 0.05


def test_careless_labels_overrule_nothing(shipped):
    rows = np.random.default_rng(0).choice(np.flatnonzero(shipped.real), 150, replace=False)
    assert not overruled_by_flipping(shipped, rows)[1].any()
