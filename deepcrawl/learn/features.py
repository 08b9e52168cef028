"""Everything that the searchable-or-not stages read from a form."""

from collections.abc import Sequence

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.cues import CUES, cues_in
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.structure import NAMES, structure_of
from deepcrawl.learn.wording import OWN_ZONES, ZONES, grams_of, zones_of

FORMAT = 1
"""Raised whenever a feature, a cue or the DSFC's lexicon changes: stored models depend on them."""

# The columns of a form's row: its structure, the cues in its own words, then those of each zone.
SUMMARY = len(NAMES) + len(CUES)
WIDTH = SUMMARY + len(ZONES) * len(CUES)


class Wording:
    """A form's words, and the features that come from them."""

    __slots__ = ("buckets", "cues", "grams", "zones")

    def __init__(self, form: Form) -> None:
        self.zones = zones_of(form)
        self.grams = grams_of(self.zones)
        """The bucket at each position of the joined zones."""
        ordered = np.sort(self.grams)
        self.buckets = ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))]
        self.cues: dict[int, int] = {}
        """The columns of the cues that it has, each with its position in the joined zones."""
        start = 0
        for number, zone in enumerate(self.zones):
            for cue, position in cues_in(zone).items():
                self.cues[SUMMARY + number * len(CUES) + cue] = start + position
                if number < OWN_ZONES:
                    self.cues.setdefault(len(NAMES) + cue, start + position)
            start += len(zone)


def counts_of(forms: Sequence[Form], wordings: Sequence[Wording] = ()) -> Array:
    """A row for each form. Without wordings, the columns of cues are left at zero."""
    counts = np.zeros((len(forms), WIDTH), np.float32)
    for row, form in zip(counts, forms, strict=True):
        row[: len(NAMES)] = structure_of(form)
    for row, wording in zip(counts, wordings, strict=False):
        row[list(wording.cues)] = 1
    return counts
