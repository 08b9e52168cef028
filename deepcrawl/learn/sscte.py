"""The semi-supervised co-training ensemble, as a scikit-learn estimator."""

import math
import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, _fit_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from deepcrawl.learn.predictors import Array


class SSCTEClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Decision trees and neural nets in turn, made to differ by wrongly labelled pool examples.

    From Wang, Xu and Zhou, "Deep Web Search Interface Identification: A Semi-Supervised Ensemble
    Approach", Information 5(4), 2014. Rows with ``y = -1`` are the unlabelled pool.

    Where the paper contradicts itself this follows its text: the best member out of bag gets the
    most weight, and every round scores its member and shrinks the pool.

    Parameters
    ----------
    n_estimators : int, default=50
        The paper's K. Fitting ends sooner if a pool was given and is used up.
    p_conf : float, default=0.95
        How sure a member must be of a pool example to hand it on with the opposite label.
    d_fra : float, default=1
        How many such examples each round hands on, in percent of the labelled ones.
    base : {"both", "tree", "net"}, default="both"
        The kinds of member: SSCTE, or its variants SSCTEtree and SSCTEnn.
    subspace : float, default=0.7
        The share of the features that each tree is given.
    min_samples_leaf : int, default=3
        The size of a tree's smallest leaf.
    hidden_units : int, default=5
        The width of a net's one hidden layer.
    alpha : float, default=1
        A net's weight decay.
    max_iter : int, default=30
        A net's L-BFGS steps.
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    estimators_, features_, oob_scores_, weights_
        For each member: itself, its columns, its out-of-bag accuracy and its share of the vote.
    oob_decision_function_ : ndarray of shape (n_labelled, n_classes)
        The vote on each labelled row among the members that did not train on it.
    n_diversity_ : int
        How many pool examples were taken.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "n_estimators": [Interval(Integral, 1, None, closed="left")],
        "p_conf": [Interval(Real, 0, 1, closed="both")],
        "d_fra": [Interval(Real, 0, None, closed="left")],
        "base": [StrOptions({"both", "tree", "net"})],
        "subspace": [Interval(Real, 0, 1, closed="right")],
        "min_samples_leaf": [Interval(Integral, 1, None, closed="left")],
        "hidden_units": [Interval(Integral, 1, None, closed="left")],
        "alpha": [Interval(Real, 0, None, closed="left")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_estimators: int = 50,
        *,
        p_conf: float = 0.95,
        d_fra: float = 1,
        base: str = "both",
        subspace: float = 0.7,
        min_samples_leaf: int = 3,
        hidden_units: int = 5,
        alpha: float = 1,
        max_iter: int = 30,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.p_conf = p_conf
        self.d_fra = d_fra
        self.base = base
        self.subspace = subspace
        self.min_samples_leaf = min_samples_leaf
        self.hidden_units = hidden_units
        self.alpha = alpha
        self.max_iter = max_iter
        self.random_state = random_state

    @_fit_context(prefer_skip_nested_validation=True)  # type: ignore[untyped-decorator]
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Algorithm 2."""
        rows, targets = validate_data(self, X, y, dtype=np.float64)
        unlabelled = _unlabelled(targets)
        check_classification_targets(targets[~unlabelled].tolist())
        self.classes_, labels = np.unique(targets[~unlabelled], return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("SSCTE needs labelled examples of more than one class")
        self.scaler_ = StandardScaler().fit(rows[~unlabelled])
        rows = self.scaler_.transform(rows)
        rows, pool = rows[~unlabelled], rows[unlabelled]
        random = check_random_state(self.random_state)

        self.estimators_: list[Any] = []
        self.features_: list[Array] = []
        self.n_diversity_ = 0
        left_out, votes = [], []
        diverse, opposite = pool[:0], labels[:0]
        for round_ in range(self.n_estimators):
            bag = _bootstrap(labels, random)
            member, columns = self._new_member(round_, random)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # nets stop early by design
                member.fit(
                    np.vstack([rows[bag], diverse])[:, columns], np.r_[labels[bag], opposite]
                )
            self.estimators_.append(member)
            self.features_.append(columns)
            left_out.append(np.bincount(bag, minlength=len(labels)) == 0)
            votes.append(member.predict_proba(rows[:, columns]))
            if len(pool) and self.d_fra:
                wanted = math.ceil(self.d_fra * len(labels) / 100)
                taken, opposite = self._diversity(member, pool[:, columns], wanted, random)
                diverse, pool = pool[taken], np.delete(pool, taken, axis=0)
                self.n_diversity_ += len(taken)
                if not len(pool):
                    break
        self._weigh(np.array(votes), np.array(left_out), labels)
        self.n_iter_ = len(self.estimators_)
        return self

    def _new_member(self, round_: int, random: np.random.RandomState) -> tuple[Any, Array]:
        seed, width = random.randint(2**31 - 1), self.n_features_in_
        if self.base == "tree" or (self.base == "both" and round_ % 2 == 0):
            tree = DecisionTreeClassifier(
                criterion="entropy", min_samples_leaf=self.min_samples_leaf, random_state=seed
            )
            return tree, np.sort(random.permutation(width)[: math.ceil(self.subspace * width)])
        net = MLPClassifier(
            (self.hidden_units,),
            activation="tanh",
            solver="lbfgs",
            alpha=self.alpha,
            max_iter=self.max_iter,
            random_state=seed,
        )
        return net, np.arange(width)

    def _diversity(
        self, member: Any, pool: Array, wanted: int, random: np.random.RandomState
    ) -> tuple[Array, Array]:
        """Algorithm 1: the pool rows that the member is surest of, and their opposite labels."""
        probabilities = member.predict_proba(pool)
        confidence = probabilities.max(axis=1)
        # A tree is equally sure of many rows, and the pool's order should not choose among them.
        sure = random.permutation(np.flatnonzero(confidence > self.p_conf))
        taken = sure[np.argsort(-confidence[sure], kind="stable")[:wanted]]
        return taken, probabilities[taken].argmin(axis=1)

    def _weigh(self, votes: Array, left_out: Array, labels: Array) -> None:
        right = (votes.argmax(axis=2) == labels) & left_out
        self.oob_scores_ = right.sum(axis=1) / np.maximum(left_out.sum(axis=1), 1)
        weights = member_weights(self.oob_scores_)
        self.weights_ = weights / weights.sum()
        say = left_out * self.weights_[:, None] + 1e-9  # a row in every bag is judged by all
        self.oob_decision_function_ = np.einsum("mr,mrc->rc", say / say.sum(axis=0), votes)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The members' probabilities, averaged by their weights."""
        check_is_fitted(self)
        rows = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        members = zip(self.estimators_, self.features_, strict=True)
        votes = [member.predict_proba(rows[:, columns]) for member, columns in members]
        return np.tensordot(self.weights_, votes, axes=1)

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])


def member_weights(oob: Array) -> Array:
    """Formula 1, the right way up: 1 for the best member, 0 for the worst or one below chance."""
    if oob.min() == oob.max():
        return np.ones(len(oob))
    weights = np.where(oob > 0.5, (oob - oob.min()) / (oob.max() - oob.min()), 0)
    return np.where(oob == oob.max(), 1, weights)


def _unlabelled(targets: Array) -> Array:
    """Beside a single other value, -1 is a class: the usual coding of two as -1 and 1."""
    marked = np.asarray(targets == -1)
    return marked if len(set(targets[~marked])) != 1 else np.zeros(len(targets), bool)


def _bootstrap(labels: Array, random: np.random.RandomState) -> Array:
    """Drawn class by class, so that every member knows every class."""
    classes = (np.flatnonzero(labels == label) for label in range(labels.max() + 1))
    return np.concatenate([random.choice(rows, len(rows)) for rows in classes])
