"""Fit the weights that turn the lexicon's evidence into probabilities."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc import BUILT_IN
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

PENALTY = 0.3
DOMAIN_WEIGHT = 3
"""Sites of the built-in domains are scarcer in the corpus than in a focused crawl."""
MADE_UP_WEIGHT = 0.15
TRIP_NAMES = [list(BUILT_IN)[column] for column in TRIPS]


class Case(NamedTuple):
    """A form, the page that it is on or is put on, and the subjects that would be right."""

    form: Form
    page: Example
    domain: str | None
    weight: float


def fit_weights(examples: Sequence[Example], subjects: Subjects) -> Weights:
    @cache
    def evidence(passages: tuple[str, ...]) -> Array:
        return subjects.read(passages).evidence

    def right(names: frozenset[str]) -> list[bool]:
        """With no name, every answer but the built-in domains is right."""
        return [n in names if names else n not in BUILT_IN for n in [*subjects.names, "none"]]

    pages = list({e.form.page_url: e for e in examples if UNCLEAR not in e.subjects}.values())
    rows = {e.form.page_url: page_features(evidence(page_passages(e.form))) for e in pages}
    page = fit_choice(
        list(rows.values()), [right(e.subjects) for e in pages], _by_site(pages), BIASES
    )

    cases = [case for case in _cases(examples, pages) if case.page.form.page_url in rows]
    own = [evidence(form_passages(case.form)) for case in cases]
    priors = [softmax(rows[case.page.form.page_url] @ page) for case in cases]
    answers = [right(frozenset({case.domain} - {None})) for case in cases]
    for case, answer in zip(cases, answers, strict=True):
        if case.domain is None and case.page.subjects.intersection(TRIP_NAMES):
            for column in TRIPS:
                answer[column] = True  # the third step turns these down
        elif (
            case.domain is None
            and case.page.subjects - set(BUILT_IN)
            and case.form is case.page.form
        ):
            answer[:] = right(case.page.subjects - set(BUILT_IN))
    features = list(map(form_features, own, priors))
    form = fit_choice(features, answers, [case.weight for case in cases], BIASES)

    trips = [
        (trip_features(case.form, seen)[row], case.domain == name, case.weight)
        for case, seen in zip(cases, own, strict=True)
        for row, name in enumerate(TRIP_NAMES)
        if case.domain == name or (case.domain is None and name in case.page.subjects)
    ]
    trip = fit_choice(
        [np.stack([row, 0 * row]) for row, _, _ in trips],
        [[books, not books] for _, books, _ in trips],
        [weight for _, _, weight in trips],
        2,
    )
    return Weights(page, form, trip)


def fit_choice(
    features: list[Array], right: list[list[bool]], weights: list[float], biases: int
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
    travel = [page for page in pages if page.subjects.intersection(TRIP_NAMES)]
    for form, domain, is_bare in written_forms():
        if domain and not any(domain in page.subjects for page in pages):
            continue
        if is_bare:
            for page in [pick(travel) for _ in range(3)]:
                if "hotel" not in page.subjects:
                    yield Case(form, page, None, MADE_UP_WEIGHT * 3)
            continue
        homes = [page for page in pages if domain in page.subjects] or pages
        others = travel if domain in TRIP_NAMES or domain is None else pages
        for page in pick(homes), pick(others), pick(others), pick(pages):
            yield Case(form, page, domain, MADE_UP_WEIGHT)
