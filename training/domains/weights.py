"""Fit the weights that turn the lexicon's evidence into probabilities."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc.domain import BUILT_IN, KINDS_OF_SITE
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.dsfc.subjects import Subjects
from deepcrawl.learn.dsfc.weights import (
    BIASES,
    TRIPS,
    Weights,
    form_features,
    page_features,
    softmax,
    trip_features,
)
from deepcrawl.learn.predictors import Array
from training.domains.corpus import UNCLEAR, Example
from training.domains.subjects import written_forms

PENALTY = 0.15
DOMAIN_WEIGHT = 3
"""Sites of the built-in domains are scarcer in the corpus than in a focused crawl."""
MADE_UP_WEIGHT = 0.15
NO_SUBJECT = "none"
UNNAMED = (*KINDS_OF_SITE, NO_SUBJECT)
"""What is right for a site that has no label."""
TRIP_NAMES = [list(BUILT_IN)[column] for column in TRIPS]


class Case(NamedTuple):
    """A form, the page that it is on or is put on, and its domain there."""

    form: Form
    page: Example
    domain: str | None
    weight: float

    def right_subjects(self, every: list[str]) -> set[str]:
        if self.domain:
            return {self.domain}
        if self.form is self.page.form and self.page.subjects.isdisjoint(BUILT_IN):
            return set(self.page.subjects or UNNAMED)
        turned_down_later = TRIP_NAMES if self.page.subjects.intersection(TRIP_NAMES) else []
        return {*every} - {*BUILT_IN} | {*turned_down_later}


def fit_weights(examples: Sequence[Example], subjects: Subjects) -> Weights:
    """Each step is fitted on what the one before it says."""
    evidence = cache(lambda passages: subjects.read(passages).evidence)
    rows = [*subjects.names, NO_SUBJECT]
    pages = list({e.form.page_url: e for e in examples if UNCLEAR not in e.subjects}.values())
    tables = {
        e.form.page_url: page_features(evidence(page_passages(e.form)), subjects.wanted)
        for e in pages
    }
    right = [np.isin(rows, [*(e.subjects or UNNAMED)]) for e in pages]
    page = fit_choice(list(tables.values()), right, _by_site(pages), BIASES)

    cases = [case for case in _cases(examples, pages) if case.page.form.page_url in tables]
    own = [evidence(form_passages(case.form)) for case in cases]
    priors = [softmax(tables[case.page.form.page_url] @ page) for case in cases]
    right = [np.isin(rows, [*case.right_subjects(rows)]) for case in cases]
    tables_of_forms = [
        form_features(e, subjects.wanted, p) for e, p in zip(own, priors, strict=True)
    ]
    form = fit_choice(tables_of_forms, right, [case.weight for case in cases], BIASES)
    return Weights(page, form, _fit_trip(cases, own))


def _fit_trip(cases: list[Case], evidence: list[Array]) -> Array:
    tables, right, weights = [], [], []
    for case, own in zip(cases, evidence, strict=True):
        for name, row in zip(TRIP_NAMES, trip_features(case.form, own), strict=True):
            if case.domain == name or (case.domain is None and name in case.page.subjects):
                tables.append(np.stack([row, 0 * row]))
                right.append(np.array([case.domain == name, case.domain != name]))
                weights.append(case.weight)
    return fit_choice(tables, right, weights, biases=2)


def fit_choice(
    features: list[Array], right: list[Array], weights: list[float], biases: int
) -> Array:
    """A conditional logit: the weights under which a right row of each table is likeliest.

    Evidence may only count for its subject, so all weights but the biases are kept from below 0.
    """
    tables, allowed, counts = np.array(features), np.array(right), np.array(weights)
    penalty = np.r_[np.full(tables.shape[2] - biases, PENALTY), np.full(biases, 0.01)]

    def loss(vector: Array) -> tuple[float, Array]:
        chances = softmax(tables @ vector) + 1e-30
        good = (chances * allowed).sum(axis=1, keepdims=True)
        pull = counts[:, None] * (chances - chances * allowed / good)
        value = -counts @ np.log(good[:, 0]) + penalty @ vector**2
        return value, np.tensordot(pull, tables, 2) + 2 * penalty * vector

    bounds = [(0, None)] * (tables.shape[2] - biases) + [(None, None)] * biases
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(3)


def _by_site(examples: Sequence[Example]) -> list[float]:
    counts = Counter(example.site for example in examples)
    return [
        (DOMAIN_WEIGHT if e.subjects.intersection(BUILT_IN) else 1) / counts[e.site]
        for e in examples
    ]


def _cases(examples: Sequence[Example], pages: Sequence[Example]) -> Iterator[Case]:
    """The real forms, and forms moved to other pages: few real ones differ from their site."""
    real = [example for example in examples if example.is_clear]
    for example, weight in zip(real, _by_site(real), strict=True):
        yield Case(example.form, example, example.built_in, weight)
    pick = random.Random(0).choice

    def about(*names: str) -> list[Example]:
        return [page for page in pages if page.subjects.intersection(names)]

    travel = about(*TRIP_NAMES, "tourism")
    for form, domain, is_bare in written_forms():
        homes = about(domain) if domain else pages
        if is_bare:
            for page in pick(about("airfare", "rental")), pick(about("airfare", "rental")):
                yield Case(form, page, None, MADE_UP_WEIGHT * 3)
        elif homes:
            others = travel if domain in (*TRIP_NAMES, None) else pages
            for page in pick(homes), pick(others), pick(others), pick(pages):
                yield Case(form, page, domain, MADE_UP_WEIGHT)
    # Real keyword boxes come with stray words, which should not outweigh the page.
    stocked = [page for page in about(*set(BUILT_IN) - set(TRIP_NAMES)) if page.built_in]
    for example in real:
        if len(example.form.fields) <= 2 and not example.domain:
            page = pick(stocked)
            yield Case(example.form, page, page.built_in, MADE_UP_WEIGHT)
