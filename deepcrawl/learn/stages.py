"""Searchable or not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.features import features_of
from deepcrawl.learn.predictors import Array, Trees, sigmoid
from deepcrawl.learn.structure import structure_of
from deepcrawl.learn.verdict import Verdict


class Stages(NamedTuple):
    gfc: Trees
    grams: Array
    bias: Array

    def gate(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        for form, verdict in zip(forms, verdicts, strict=True):
            verdict.gfc_score = verdict.score = float(
                self.gfc.votes(structure_of(form)[None])[0, 0]
            )
            if verdict.gfc_score < 0.01:
                verdict.reason = "GFC: not searchable by its structure"

    def decide(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        for form, verdict in zip(forms, verdicts, strict=True):
            if verdict.gfc_score >= 0.01:
                grams = features_of(form).grams
                score = sigmoid(self.grams[grams].sum() / np.sqrt(len(grams)) + self.bias)
                verdict.sscte_score = verdict.score = float(score)
                verdict.searchable = verdict.score >= 0.5
                verdict.reason = "SSCTE: by its words"
