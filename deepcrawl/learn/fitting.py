"""Fitting the GFC and SSCTE with scikit-learn, and keeping only their numbers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from deepcrawl.learn import structure
from deepcrawl.learn.examples import Examples
from deepcrawl.learn.features import SUMMARY
from deepcrawl.learn.predictors import Array, Ensemble, Nets, Trees, logit
from deepcrawl.learn.sscte import SSCTEClassifier
from deepcrawl.learn.stages import GATE, Gfc, Sscte, Stages, TextModel, ensemble_rows
from deepcrawl.learn.wording import BUCKETS

_COLUMN_SCALE = 0.2  # beside a form's n-grams, whose vector has length 1
_TEXT_FOLDS = 5
_HALF_TRUSTED = 500  # examples
_NO_TEXT = TextModel(np.zeros(0), np.zeros(0), np.zeros(()))


def fit(examples: Examples, pool: Examples | None = None, *, paper: bool = False) -> Stages:
    """Both stages. ``paper`` keeps to SSCTE's 18 features and to real examples."""
    if paper:
        examples = examples[examples.real]
    return Stages(_fit_gfc(examples), _fit_sscte(examples, pool or examples[:0], paper))


def scores_of(stages: Stages, examples: Examples) -> Array:
    """The score that the cascade would give each example's form."""
    gate = stages.gfc.scores(examples.counts)
    return np.where(gate < GATE, gate, stages.sscte.scores(examples.counts, list(examples.buckets)))


def folds_of(sites: Array, count: int) -> Iterator[Array]:
    """Masks that each hold whole sites. A site's fold does not depend on the other sites."""
    return filter(np.any, (sites % count == fold for fold in range(count)))


def _fit_gfc(examples: Examples) -> Gfc:
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=40, random_state=0)
    tree.fit(examples.counts[:, structure.HIFI], examples.labels, examples.weights)
    nodes = _trees([tree], [structure.HIFI])
    # Smoothed, so that only a large leaf can be sure enough to drop a form.
    seen = tree.tree_.weighted_n_node_samples
    return Gfc(nodes._replace(value=(nodes.value * seen + 0.5) / (seen + 1)))


def _fit_sscte(examples: Examples, pool: Examples, paper: bool) -> Sscte:
    columns = structure.SSCTE if paper else np.arange(SUMMARY)
    text, evidence = (_NO_TEXT, np.zeros(len(examples))) if paper else _fit_text(examples)
    drawn = _in_proportion(examples.weights)
    rows = ensemble_rows(examples.counts, columns, evidence)[drawn]
    unlabelled = ensemble_rows(pool.counts, columns, text.logits(pool.counts, list(pool.buckets)))
    labels = examples.labels[drawn]
    estimator = SSCTEClassifier(random_state=0)
    # SSCTE stops when its pool runs out, so a small one is spread over all the rounds.
    each_round = max(len(pool) // estimator.n_estimators - 1, 0)
    estimator.set_params(d_fra=min(estimator.d_fra, 100 * each_round / len(labels)))
    estimator.fit(np.vstack([rows, unlabelled]), np.r_[labels, pool.labels])
    votes = np.column_stack([logit(estimator.oob_decision_function_[:, 1]), evidence[drawn]])
    platt = LogisticRegression().fit(votes, labels)
    calibration = np.r_[platt.coef_[0], platt.intercept_]
    if not paper:
        # Labels are asked for where the text model is unsure, so a few make it look worse than
        # it is. The calibration therefore starts from that model alone.
        trust = len(labels) / (len(labels) + _HALF_TRUSTED)
        calibration = trust * calibration + (1 - trust) * np.array([0, 1, 0])
    return Sscte(text, columns, ensemble_of(estimator), calibration)


def _in_proportion(weights: Array) -> Array:
    """Each row about as many times as its weight, since SSCTE's nets take no weights."""
    copies = np.diff(np.round(np.cumsum(weights, dtype=float)), prepend=0)
    return np.repeat(np.arange(len(weights)), copies.astype(int))


def _fit_text(examples: Examples) -> tuple[TextModel, Array]:
    """The model, and its logit for each example as if that example's site were new.

    Trained on the in-sample logits, SSCTE would trust them far too much.
    """
    matrix = matrix_of(examples)

    def fitted(rows: Array) -> Any:
        model = LogisticRegression(
            C=20, solver="liblinear", dual=True, max_iter=5000, tol=0.01, random_state=0
        )
        return model.fit(matrix[rows], examples.labels[rows], examples.weights[rows])

    held_out = np.zeros(len(examples))
    # Other digits of the hash than an evaluation's folds use, or one fold here would be empty.
    for fold in folds_of(examples.sites >> 32, _TEXT_FOLDS):
        held_out[fold] = fitted(~fold).decision_function(matrix[fold])
    final = fitted(np.arange(len(examples)))
    weights = final.coef_[0].astype(np.float32)
    text = TextModel(weights[:BUCKETS], weights[BUCKETS:] * _COLUMN_SCALE, final.intercept_[0])
    return text, held_out


def matrix_of(examples: Examples) -> Any:
    """The sparse rows that the text model reads."""
    lengths = np.array([len(own) for own in examples.buckets])
    starts = np.r_[0, lengths.cumsum()].astype(np.int32)
    entries = np.repeat(lengths**-0.5, lengths), np.concatenate(list(examples.buckets)), starts
    grams = sparse.csr_array(entries, shape=(len(examples), BUCKETS))
    return sparse.hstack([grams, sparse.csr_array(np.log1p(examples.counts) * _COLUMN_SCALE)])


def ensemble_of(estimator: SSCTEClassifier) -> Ensemble:
    """A fitted estimator of two classes and both kinds of member, with its scaler folded in."""
    mean, scale = estimator.scaler_.mean_, estimator.scaler_.scale_
    trees = _trees(estimator.estimators_[::2], estimator.features_[::2])
    trees = trees._replace(threshold=trees.threshold * scale[trees.column] + mean[trees.column])
    members = estimator.estimators_[1::2]
    hidden = np.hstack([net.coefs_[0] for net in members]) / scale[:, None]
    nets = Nets(
        hidden,
        np.hstack([net.intercepts_[0] for net in members]) - mean @ hidden,
        np.array([net.coefs_[1][:, 0] for net in members]),
        np.hstack([net.intercepts_[1] for net in members]),
    )
    return Ensemble(trees, nets, np.r_[estimator.weights_[::2], estimator.weights_[1::2]])


def _trees(estimators: Sequence[Any], columns: Sequence[Array]) -> Trees:
    trees = [estimator.tree_ for estimator in estimators]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for tree, root in zip(trees, roots, strict=True):
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs))
    tested = (own[tree.feature.clip(0)] for tree, own in zip(trees, columns, strict=True))
    return Trees(
        roots,
        np.concatenate(list(tested)),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate(children).ravel(),
        np.concatenate([tree.value[:, 0, 1] for tree in trees]),
        np.array(max(tree.max_depth for tree in trees)),
    )
