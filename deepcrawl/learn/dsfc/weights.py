"""How evidence becomes probabilities.

Every subject is weighed alike, so what is learned from the labelled sites holds for a new domain.
"""

from typing import NamedTuple

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc.domain import BUILT_IN, KINDS_OF_SITE
from deepcrawl.learn.predictors import Array, sigmoid

TRIPS = [list(BUILT_IN).index(name) for name in ("airfare", "rental", "hotel")]
MEASURES = 3
BIASES = 3
EXTRAS = 1 + BIASES
"""The features that follow those of the passages."""
STRAY = 0.005
"""The chance of a form on any one subject, whatever its page is about."""


class Weights(NamedTuple):
    """Three steps: what the page is about, what the form is about, and whether it books a trip."""

    page: Array
    form: Array
    trip: Array

    def page_subjects(self, evidence: Array, wanted: Array) -> Array:
        return softmax(page_features(evidence, wanted) @ self.page)

    def form_subjects(self, form: Form, evidence: Array, wanted: Array, page: Array) -> Array:
        """The probability of each subject. What is missing from 1 is no subject."""
        subjects = softmax(form_features(evidence, wanted, page) @ self.form)
        subjects[TRIPS] *= sigmoid(trip_features(form, evidence) @ self.trip)
        return subjects[:-1]

    def by_passage(self) -> list[Array]:
        """Roughly how much each passage of the page counts, and each of the form."""
        both = self.page[:-EXTRAS], self.form[1:-EXTRAS]
        return [weights.reshape(-1, MEASURES).sum(axis=1) for weights in both]


def page_features(evidence: Array, wanted: Array) -> Array:
    """A row for each subject, and a last one for a page that is about none."""
    count, domains = len(evidence), len(BUILT_IN)
    features = np.zeros((count + 1, evidence[0].size + EXTRAS))
    features[:count, :-EXTRAS] = evidence.reshape(count, -1)
    # Jobs in accounting are jobs, and books on religion are books. So a domain's words count
    # again in the host and the title or, for a form, in what it shows and offers.
    features[:count, -4] = wanted * (evidence[:, 0, 0] + evidence[:, 2, 0])
    features[domains : domains + len(KINDS_OF_SITE), -3] = 1
    features[:count, -2] = wanted
    features[count, -1] = 1
    return features


def form_features(evidence: Array, wanted: Array, page: Array) -> Array:
    return np.column_stack([np.log(page + STRAY), page_features(evidence, wanted)])


def trip_features(form: Form, evidence: Array) -> Array:
    """An airline's keyword box searches its pages, not its fares; a shop's searches its stock."""
    fields = sum(field.type not in ("hidden", "submit", "image", "button") for field in form.fields)
    amount = evidence[TRIPS, :2, 0].sum(axis=1)  # in what the form shows, and its field names
    size = np.log(min(max(fields, 1), 6))
    return np.array([[own, size, row == 2, 1] for row, own in enumerate(amount.tolist())])


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
