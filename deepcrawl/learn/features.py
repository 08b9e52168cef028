"""Everything that the searchable-or-not stages read from a form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Form
from deepcrawl.learn.cues import CUES, cues_in
from deepcrawl.learn.structure import Floats, structure_of
from deepcrawl.learn.wording import ZONES, grams_of, zones_of

FORMAT = 1
"""Raised whenever a feature changes its meaning, since stored models depend on them."""


class Features(NamedTuple):
    structure: Floats
    cues: NDArray[np.bool_]
    """For each zone in turn, whether it holds each cue."""
    grams: NDArray[np.uint16]
    """The distinct buckets of its n-grams, in order."""


def features_of(form: Form, zones: list[str] | None = None) -> Features:
    zones = zones or zones_of(form)
    cues = np.zeros((len(ZONES), len(CUES)), bool)
    for row, zone in zip(cues, zones, strict=True):
        for cue in cues_in(zone):
            row[cue] = True
    return Features(structure_of(form), cues.ravel(), np.unique(grams_of(zones)).astype(np.uint16))
