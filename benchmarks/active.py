"""What chosen labels are worth against random ones, starting from 100 of the Formasaurus corpus.

python -m benchmarks.active
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.report import figure, print_table
from deepcrawl.jobs.labels import CANDIDATES
from deepcrawl.learn.active import choose
from deepcrawl.learn.examples import UNLABELLED, Examples
from deepcrawl.learn.fitting import fit, folds_of, scores_of
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.stages import Stages
from training.searchable.corpora import formasaurus_forms

START = 100
BATCH = 10
ADDED = (0, 20, 50, 100)
FOLDS = 5
REPEATS = 10


class Trial:
    """One fold's sites are the test; the others' forms are the pool, labelled on request."""

    def __init__(self, forms: Array, examples: Examples, fold: Array) -> None:
        self.forms, self.pool, self.test = forms[~fold], examples[~fold], examples[fold]

    def fit(self, known: Array, with_pool: bool = True) -> Stages:
        rest = self.pool[np.setdiff1d(np.arange(len(self.pool)), known)]
        unlabelled = replace(rest, labels=np.full(len(rest), UNLABELLED))
        return fit(self.pool[known], unlabelled if with_pool else None)

    def errors(self, stages: Stages) -> int:
        return int(np.sum((scores_of(stages, self.test) >= 0.5) != self.test.labels))

    def run(self, seed: int) -> Iterator[tuple[str, int, int]]:
        """How labels were picked, how many were added, and the errors then."""
        order = np.random.default_rng(seed).permutation(len(self.pool))
        yield "all", 0, self.errors(self.fit(order))
        for added in ADDED:
            known = order[: START + added]
            yield "random", added, self.errors(self.fit(known))
            yield "random, pool unused", added, self.errors(self.fit(known, with_pool=False))
        known = order[:START]
        for added in range(0, ADDED[-1] + 1, BATCH):
            stages = self.fit(known)
            if added in ADDED:
                yield "chosen", added, self.errors(stages)
            scores = scores_of(stages, self.pool)
            doubtful = np.argsort(np.abs(scores - 0.5))
            offered = doubtful[~np.isin(doubtful, known)][:CANDIDATES]
            known = np.r_[known, offered[choose(self.forms[offered], scores[offered], BATCH)]]


def main() -> None:
    tags = [tag for tag in formasaurus_forms() if len(tag.forms) == 1]
    forms = np.fromiter((tag.forms[0] for tag in tags), object)
    examples = Examples.of(forms, [tag.searchable for tag in tags])
    errors: dict[str, Array] = defaultdict(lambda: np.zeros((len(ADDED), REPEATS)))
    for fold in folds_of(examples.sites, FOLDS):
        for seed in range(REPEATS):
            for name, added, count in Trial(forms, examples, fold).run(seed):
                errors[name][ADDED.index(added), seed] += count
    everything = errors.pop("all")[0]
    rows = [[name, *map(spread, counts)] for name, counts in errors.items()]
    print_table(["labels added", *ADDED], rows)
    print(f"Errors in {len(forms)} forms; with all labels: {spread(everything)}")
    with figure("active") as axes:
        for name, counts in errors.items():
            axes.plot(ADDED, counts.mean(axis=1), marker="o", label=name)
        axes.axhline(everything.mean(), color="grey", linestyle="--", label="all labels")
        axes.set(xlabel=f"labels added to {START}", ylabel="errors", ylim=0)
        axes.legend()


def spread(counts: Array) -> str:
    return f"{counts.mean():.1f} ± {counts.std(ddof=1):.1f}"


if __name__ == "__main__":
    main()
