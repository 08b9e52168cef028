import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from deepcrawl.learn.fitting import ensemble_of
from deepcrawl.learn.sscte import SSCTEClassifier, member_weights

ROWS, TRUTH = make_classification(600, 8, class_sep=2, scale=30, shift=1, random_state=0)
LABELS = np.where(np.arange(600) < 200, TRUTH, -1)


def test_is_a_scikit_learn_estimator():
    check_estimator(SSCTEClassifier(6), on_skip=None)


def test_defaults_are_the_papers():
    estimator = SSCTEClassifier()
    assert (estimator.n_estimators, estimator.p_conf, estimator.d_fra) == (50, 0.95, 1)


@pytest.mark.parametrize(
    ("base", "kinds"),
    [
        ("both", [DecisionTreeClassifier, MLPClassifier] * 2),
        ("tree", [DecisionTreeClassifier] * 4),
        ("net", [MLPClassifier] * 4),
    ],
)
def test_variants_learn(base, kinds):
    estimator = SSCTEClassifier(4, base=base, random_state=0).fit(ROWS, LABELS)
    assert list(map(type, estimator.estimators_)) == kinds
    assert estimator.classes_.tolist() == [0, 1]
    assert estimator.score(ROWS[200:], TRUTH[200:]) > 0.9


def test_every_round_hands_on_pool_examples_with_the_opposite_label(monkeypatch):
    fitted, fit = [], DecisionTreeClassifier.fit
    monkeypatch.setattr(
        DecisionTreeClassifier, "fit", lambda tree, x, y: fitted.append((x, y)) or fit(tree, x, y)
    )
    estimator = SSCTEClassifier(3, d_fra=5, base="tree", subspace=1, random_state=0)
    estimator.fit(ROWS, LABELS)
    assert [len(labels) for _, labels in fitted] == [200, 210, 210]
    assert estimator.n_diversity_ == 30
    rows, labels = fitted[1]
    assert (estimator.estimators_[0].predict(rows[200:]) != labels[200:]).all()


def test_stops_when_the_pool_is_used_up():
    estimator = SSCTEClassifier(d_fra=5, base="tree", p_conf=0, random_state=0)
    assert len(estimator.fit(ROWS[:220], LABELS[:220]).estimators_) == 2


def test_the_best_member_weighs_most_and_one_below_chance_nothing():
    assert member_weights(np.array([0.4, 0.5, 0.65, 0.9])) == pytest.approx([0, 0, 0.5, 1])


def test_the_plain_arrays_vote_as_the_estimator_does():
    estimator = SSCTEClassifier(7, random_state=0).fit(ROWS, LABELS)
    assert ensemble_of(estimator).vote(ROWS) == pytest.approx(estimator.predict_proba(ROWS)[:, 1])
