"""The two stages that tell searchable forms from the rest, as fitted by ``fitting``."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.features import Wording, counts_of
from deepcrawl.learn.predictors import Array, Ensemble, Trees, logit, sigmoid
from deepcrawl.learn.reasons import Evidence, reason, structural, verbal
from deepcrawl.learn.verdict import Verdict

GATE = 0.01
"""The GFC drops a form whose chance of being searchable is below this."""


class Gfc(NamedTuple):
    """HIFI's generic form classifier: a decision tree on structure."""

    tree: Trees

    def scores(self, counts: Array) -> Array:
        return self.tree.votes(counts)[:, 0]

    def judge(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        counts = counts_of(forms)
        scores = self.scores(counts)
        for verdict, score in zip(verdicts, scores.tolist(), strict=True):
            verdict.gfc_score = verdict.score = score
        dropped = np.flatnonzero(scores < GATE).tolist()
        if dropped:
            for row, effects in zip(dropped, self.tree.effects(counts[dropped]), strict=True):
                verdicts[row].reason = reason("GFC", False, structural(counts[row], -effects))


class TextModel(NamedTuple):
    """A linear model that sums a form's n-grams, cues and structure up in one number for SSCTE."""

    grams: Array
    """Empty in the papers' configuration, which reads no text."""
    columns: Array
    bias: Array

    def logits(self, counts: Array, buckets: Sequence[Array]) -> Array:
        if not len(self.grams):
            return np.zeros(len(counts))
        sums = [self.grams.take(own).sum() / len(own) ** 0.5 for own in buckets]
        return np.asarray(np.log1p(counts) @ self.columns + sums + self.bias)

    def evidence(self, counts: Array, wording: Wording, sign: int) -> Evidence:
        by_column = sign * np.log1p(counts) * self.columns
        by_position = self.grams.take(wording.grams) * (sign / len(wording.buckets) ** 0.5)
        for column, position in wording.cues.items():
            by_position[position] += by_column[column]
        return verbal(wording, by_position) + structural(counts, by_column)


class Sscte(NamedTuple):
    """The ensemble, with its text evidence before it and its calibration after it."""

    text: TextModel
    columns: Array
    ensemble: Ensemble
    calibration: Array
    """The weights of the ensemble's vote and of the text evidence, and an offset."""

    @property
    def reads_text(self) -> bool:
        return len(self.text.grams) > 0

    def scores(self, counts: Array, buckets: Sequence[Array]) -> Array:
        text = self.text.logits(counts, buckets)
        vote = self.ensemble.vote(ensemble_rows(counts, self.columns, text))
        of_vote, of_text, offset = self.calibration
        return sigmoid(logit(vote) * of_vote + text * of_text + offset)

    def judge(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        wordings = [Wording(form) for form in forms] if self.reads_text else []
        counts = counts_of(forms, wordings)
        scores = self.scores(counts, [wording.buckets for wording in wordings])
        for row, (verdict, score) in enumerate(zip(verdicts, scores.tolist(), strict=True)):
            verdict.sscte_score = verdict.score = score
            verdict.searchable = score >= 0.5
            sign = 1 if verdict.searchable else -1
            if wordings:
                evidence = self.text.evidence(counts[row], wordings[row], sign)
            else:
                evidence = structural(counts[row], sign * self._tree_effects(counts[row]))
            verdict.reason = reason("SSCTE", verdict.searchable, evidence)

    def _tree_effects(self, counts: Array) -> Array:
        effects = np.zeros(len(counts))
        rows = ensemble_rows(counts[None], self.columns, np.zeros(1))
        effects[self.columns] = self.ensemble.trees.effects(rows)[0, :-1]
        return effects


def ensemble_rows(counts: Array, columns: Array, text: Array) -> Array:
    return np.column_stack([np.log1p(counts[:, columns]), text])


class Stages(NamedTuple):
    gfc: Gfc
    sscte: Sscte
