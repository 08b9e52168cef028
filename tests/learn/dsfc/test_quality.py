"""Floors a little under the figures in docs/evaluation.md."""

import numpy as np
import pytest

from benchmarks.data import SHARED
from deepcrawl.learn.dsfc import Dsfc

if not (SHARED / "data" / "pages.tar.xz").exists():
    pytest.skip("the labelled pages are not here", allow_module_level=True)
pytest.importorskip("formasaurus", reason="the training code needs the dev extra")

from benchmarks.domains import score, tags
from benchmarks.new_domains import DESCRIPTIONS, f_measure
from training.domains.corpus import page_examples
from training.domains.fit import fit_default


@pytest.fixture(scope="module")
def pages():
    return [example for example in page_examples() if example.is_clear]


def quality(dsfc, examples):
    truth = np.array([example.built_in or "" for example in examples])
    return score(truth, tags(dsfc, [example.form for example in examples]))


def test_the_shipped_dsfc(pages):
    found = quality(Dsfc.shipped(), pages)
    assert found.precision >= 0.92
    assert found.recall >= 0.92


def test_training_on_half_the_sites_serves_for_the_others(pages):
    dsfc = fit_default([example for example in pages if not example.held_out])
    found = quality(dsfc, [example for example in pages if example.held_out])
    assert found.precision >= 0.85
    assert found.recall >= 0.87


@pytest.mark.parametrize("description", DESCRIPTIONS["science"])
def test_science_from_a_description(pages, description):
    assert f_measure(Dsfc.shipped(), "science", description, pages) >= 0.85
