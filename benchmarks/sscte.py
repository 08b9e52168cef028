"""The experiments of the SSCTE paper (section 4.3), on its authors' DMOZ forms.

python -m benchmarks.sscte
"""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import stats
from scipy.io import arff
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.data import SHARED
from benchmarks.report import figure, print_table
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.sscte import SSCTEClassifier

PERCENTS = range(7, 100)
ROUNDS = (2, 5, 10, 20, 30, 40, 50, 75, 100)
FRACTIONS = (0, 1, 2, 5, 10, 15, 20, 30, 50)
SWEEP_SPLITS = 10
METRICS = ("accuracy", "AUC")

RIVALS = {
    "SVM": lambda: make_pipeline(StandardScaler(), SVC()),
    "KNN": lambda: make_pipeline(StandardScaler(), KNeighborsClassifier()),
    "tree": lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
    "GBDT": lambda: GradientBoostingClassifier(random_state=0),
    "forest": lambda: RandomForestClassifier(random_state=0),
}
VARIANTS = {
    "no diversity data": {"d_fra": 0},
    "both": {"d_fra": 0.1},
    "SSCTEtree": {"d_fra": 0.1, "base": "tree"},
    "SSCTEnn": {"d_fra": 0.1, "base": "net"},
}
# For each metric and rival: SSCTE's wins in percent, and Nemenyi's z.
PAPER_WINS = ((98, 97, 80, 81, 81), (99, 100, 100, 94, 92))
PAPER_Z = ((9.21, 8.78, 8.90, 3.37, 0.43), (15.01, 12.86, 2.98, 8.82, 6.55))
PAPER_FRIEDMAN = (319.9, 425.7)


def read(name: str) -> tuple[Array, Array]:
    records, header = arff.loadarff(SHARED / "data" / "dmoz" / f"{name}.arff")
    columns = []
    for column in header.names()[:-1]:
        values = header[column][1]
        words = [value.encode() for value in values[:-1]] if values else []
        columns += [records[column] == word for word in words] or [records[column]]
    return np.column_stack(columns), (records["result"] == b"yes").astype(int)


class Experiment:
    def __init__(self) -> None:
        self.rows, self.labels = read("labelled")
        self.pool, _ = read("unlabelled")

    def run(self, make: Callable[[], object], split: int, percent: int = 100) -> list[float]:
        """Accuracy and AUC on 30% of the forms, given a percentage of the others' labels."""
        rows, test, labels, truth = train_test_split(
            self.rows, self.labels, test_size=269, random_state=split
        )
        given = len(labels) * percent // 100
        rows, labels, model = rows[:given], labels[:given], make()
        if isinstance(model, SSCTEClassifier):
            rows, labels = np.vstack([rows, self.pool]), np.r_[labels, [-1] * len(self.pool)]
        model.fit(rows, labels)
        if hasattr(model, "predict_proba"):
            scores = model.predict_proba(test)[:, 1] - 0.5
        else:
            scores = model.decision_function(test)
        return [np.mean((scores > 0) == truth), roc_auc_score(truth, scores)]

    def by_percent(self, make: Callable[[], object]) -> Array:
        # The paper keeps one split, but Friedman's test wants independent runs.
        return np.array([self.run(make, percent, percent) for percent in PERCENTS])

    def sweep(self, parameter: str, values: Iterable[float]) -> Array:
        makers = [sscte(**{parameter: value}) for value in values]
        return np.mean([[self.run(m, split) for m in makers] for split in range(SWEEP_SPLITS)], 0)


def sscte(**parameters: object) -> Callable[[], object]:
    return lambda: SSCTEClassifier(random_state=0, **parameters)


def compare(results: dict[str, Array]) -> None:
    for metric, title in enumerate(METRICS):
        ours, *theirs = scores = [results[name][:, metric] for name in ("SSCTE", *RIVALS)]
        ranks = stats.rankdata(-np.array(scores), axis=0).mean(axis=1)
        z = (ranks - ranks[0]) / np.sqrt(len(scores) * (len(scores) + 1) / (6 * len(ours)))
        rows = [["SSCTE", f"{ours.mean():.3f}", f"{ranks[0]:.2f}", "", "", "", ""]]
        for i, (name, other) in enumerate(zip(RIVALS, theirs, strict=True)):
            mean = [name, f"{other.mean():.3f}", f"{ranks[i + 1]:.2f}"]
            wins = f"{np.mean(ours > other):.0%}, {np.mean(ours < other):.0%}"
            rows.append([*mean, wins, f"{PAPER_WINS[metric][i]}%", f"{z[i + 1]:.2f}"])
            rows[-1].append(f"{PAPER_Z[metric][i]:.2f}")
        header = [title, "mean", "rank", "SSCTE wins, loses", "paper's wins", "z", "paper's z"]
        print_table(header, rows)
        friedman = stats.friedmanchisquare(*scores)
        critical = stats.studentized_range.ppf(0.95, len(scores), np.inf) / np.sqrt(2)
        print(f"Friedman {friedman.statistic:.1f} (paper: {PAPER_FRIEDMAN[metric]}),", end=" ")
        print(f"p = {friedman.pvalue:.1g}; Nemenyi's critical z {critical:.2f}\n")


def compare_variants(results: dict[str, Array]) -> None:
    rows = []
    for base, other in ("SSCTE", "no diversity data"), ("both", "SSCTEtree"), ("both", "SSCTEnn"):
        rows.append([f"{base} against {other}"])
        for ours, theirs in zip(results[base].T, results[other].T, strict=True):
            p = stats.wilcoxon(ours, theirs).pvalue
            rows[-1].append(f"{ours.mean():.3f}, {theirs.mean():.3f} (p = {p:.1g})")
    print_table(["", *METRICS], rows)


def plot(results: dict[str, Array], sweeps: dict[str, tuple[tuple[int, ...], Array]]) -> None:
    with figure("sscte", 2, 4) as grid:
        for metric, (rivals, variants, *swept) in enumerate(grid):
            rivals.set_ylabel(METRICS[metric])
            for axes, names in (rivals, ("SSCTE", *RIVALS)), (variants, ("SSCTE", *VARIANTS)):
                for name in names:
                    smooth = np.convolve(results[name][:, metric], np.ones(9) / 9, "valid")
                    axes.plot(PERCENTS[4:-4], smooth, label=name)
                axes.set_xlabel("% of labels (mean of 9 runs)")
                axes.legend(fontsize="small")
            for axes, (name, (values, scores)) in zip(swept, sweeps.items(), strict=True):
                axes.plot(values, scores[:, metric], marker="o")
                axes.set_xlabel(name)


def main() -> None:
    experiment = Experiment()
    makers = {"SSCTE": sscte(), **RIVALS, **{name: sscte(**v) for name, v in VARIANTS.items()}}
    results = {name: experiment.by_percent(make) for name, make in makers.items()}
    compare(results)
    compare_variants(results)
    sweeps = {
        "K": (ROUNDS, experiment.sweep("n_estimators", ROUNDS)),
        "D_fra": (FRACTIONS, experiment.sweep("d_fra", FRACTIONS)),
    }
    for name, (values, scores) in sweeps.items():
        rows = [[title, *(f"{s:.3f}" for s in scores[:, i])] for i, title in enumerate(METRICS)]
        print_table([name, *values], rows)
    plot(results, sweeps)


if __name__ == "__main__":
    main()
