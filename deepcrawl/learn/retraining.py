"""Training a model on the shipped examples and a user's labels, and judging it against the old."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.archive import unpack
from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.examples import Examples, keys_of, sites_of
from deepcrawl.learn.fitting import fit, folds_of, scores_of
from deepcrawl.learn.model import DATA, Answers, HeldOut, Model
from deepcrawl.learn.overruling import overruled
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.verdict import Verdict

EXAMPLES = DATA / "examples.npz"
FOLDS = 5
LABEL_WEIGHT = 5
"""How many shipped examples a user's label counts for, until there are ``MANY_LABELS``."""
MANY_LABELS = 200


class Errors(NamedTuple):
    """How many of some forms each model got wrong, with their sites held out."""

    forms: int
    old: int
    new: int


@dataclass(frozen=True)
class Comparison:
    shipped: Errors
    labels: Errors
    domains: Errors
    overruled: int
    """How many real shipped examples were left out because the labels contradict their kind."""

    @property
    def total(self) -> Errors:
        return Errors(*map(sum, zip(self.shipped, self.labels, self.domains, strict=True)))

    @property
    def objection(self) -> str | None:
        """Why the new model is the worse one, if it is."""
        if self.total.new > self.total.old:
            return "makes more errors"
        # Against labels that follow no pattern, merely getting worse scores a few hits.
        if self.shipped.new > self.shipped.old and self.labels.new > self.labels.forms / 2:
            return "errs more on the shipped examples, and still misses most of your labels"
        return None


def retrained(
    old: Model,
    labels: Sequence[tuple[Form, bool]],
    domains: Sequence[tuple[Form, str | None]],
    pool: Iterable[Form],
) -> tuple[Model, Comparison]:
    """A model of the old one's recipe, still under its version, and how the two compare."""
    paper, unlabelled = old.recipe == "paper", Examples.unlabelled(pool)
    own = _user_examples(labels)
    shipped = Examples.from_arrays(unpack(EXAMPLES.read_bytes()))
    shipped = shipped[~np.isin(shipped.keys, own.keys)]
    wrong = overruled(shipped, own, scores_of(Model.shipped().stages, own))
    examples = shipped[~wrong] + own
    real = examples[examples.real]
    new = held_out(examples, unlabelled, paper=paper)
    before = _as_when_unseen(old.held_out.searchable, real.keys, scores_of(old.stages, real) >= 0.5)
    errors = [
        _errors(real.labels[rows], before[rows], new.answers[rows])
        for rows in np.split(np.arange(len(real)), [len(real) - len(own)])
    ]
    dsfc, tags, domain_errors = _retrained_dsfc(old, domains)
    model = Model(old.version, fit(examples, unlabelled, paper=paper), dsfc, HeldOut(new, tags))
    return model, Comparison(errors[0], errors[1], domain_errors, int(shipped.real[wrong].sum()))


def held_out(examples: Examples, pool: Examples | None = None, *, paper: bool) -> Answers:
    """The verdict on each real example of a model that was trained without its site."""
    answers = np.zeros(len(examples), bool)
    for fold in folds_of(examples.sites, FOLDS):
        fold &= examples.real
        answers[fold] = scores_of(fit(examples[~fold], pool, paper=paper), examples[fold]) >= 0.5
    return Answers(examples.keys[examples.real], answers[examples.real])


def _user_examples(labels: Sequence[tuple[Form, bool]]) -> Examples:
    forms = [form for form, _ in labels]
    weight = max(1, LABEL_WEIGHT * MANY_LABELS / max(len(labels), MANY_LABELS))
    examples = Examples.of(forms, [searchable for _, searchable in labels], weight)
    return replace(examples, sites=_groups(forms))


def _groups(forms: Sequence[Form]) -> Array:
    """Sites; but holding out one that has much of the labels would hide all that they teach."""
    sites = sites_of(forms)
    _, site, sizes = np.unique(sites, return_inverse=True, return_counts=True)
    return np.where(sizes[site] > len(forms) / FOLDS, keys_of(forms), sites)


def _retrained_dsfc(
    old: Model, labels: Sequence[tuple[Form, str | None]]
) -> tuple[Dsfc, Answers, Errors]:
    start = Dsfc.shipped(old.recipe).with_domains(old.dsfc.domains)
    forms = np.fromiter((form for form, _ in labels), object)
    truth = np.array([domain or "" for _, domain in labels], str)

    def learned(rows: Array) -> Dsfc:
        names = [name or None for name in truth[rows].tolist()]
        return start.retrained(list(forms[rows]), names) if names else start

    tags = np.empty(len(forms), object)
    for fold in folds_of(_groups(list(forms)), FOLDS):
        tags[fold] = _tags(learned(~fold), list(forms[fold]))
    keys = keys_of(forms)
    before = _as_when_unseen(old.held_out.domain, keys, _tags(old.dsfc, list(forms)))
    answers = Answers(keys, tags.astype(str))
    return learned(np.arange(len(forms))), answers, _errors(truth, before, answers.answers)


def _tags(dsfc: Dsfc, forms: Sequence[Form]) -> Array:
    verdicts = [Verdict(searchable=True) for _ in forms]
    dsfc.tag(forms, verdicts)
    return np.array([verdict.domain or "" for verdict in verdicts], str)


def _as_when_unseen(recorded: Answers, keys: Array, answers: Array) -> Array:
    """A model knows the forms it was trained on, so for those take its held-out answers."""
    known = dict(zip(recorded.keys.tolist(), recorded.answers.tolist(), strict=True))
    return np.array(list(map(known.get, keys.tolist(), answers.tolist())), object)


def _errors(truth: Array, old: Array, new: Array) -> Errors:
    return Errors(len(truth), int(np.sum(old != truth)), int(np.sum(new != truth)))
