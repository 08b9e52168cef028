"""Searchable or not: each stage and its rivals, on sites that they were not trained on.

python -m benchmarks.searchable
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from formasaurus.formtype_model import get_model
from formasaurus.html import get_forms, load_html
from sklearn.tree import DecisionTreeClassifier

from benchmarks.report import print_table
from deepcrawl.learn.examples import Examples, sites_of
from deepcrawl.learn.fitting import fit, folds_of, scores_of
from deepcrawl.learn.predictors import Array, sigmoid
from deepcrawl.learn.stages import GATE
from deepcrawl.learn.structure import HIFI
from training.searchable import corpora
from training.searchable.corpora import Labelled

FOLDS = 10
OURS = "`default`"
BINS = (0, 0.02, 0.2, 0.5, 0.8, 0.98, 1.001)


def contestants(real: Examples, written: Examples, test: Examples) -> Iterator[tuple[str, Array]]:
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=0)
    tree.fit(real.counts[:, HIFI], real.labels)
    yield "HIFI's GFC alone", tree.predict_proba(test.counts[:, HIFI])[:, 1]
    yield "`paper`", scores_of(fit(real, paper=True), test)
    stages = fit(real + written)
    yield "`default`, its gate alone", stages.gfc.scores(test.counts) >= GATE
    text = stages.sscte.text.logits(test.counts, list(test.buckets))
    yield "`default`, its text model alone", sigmoid(text)
    yield "`default` without model-written forms", scores_of(fit(real), test)
    yield OURS, scores_of(stages, test)


def scores_for(tags: Sequence[Labelled], real: Examples, written: Examples) -> dict[str, Array]:
    """A score for each tag, the highest of its parts, after training without the tags' sites."""
    forms = [form for tag in tags for form in tag.forms]
    test = Examples.of(forms, [0] * len(forms))
    starts = np.cumsum([0, *(len(tag.forms) for tag in tags[:-1])])
    found = contestants(real[~np.isin(real.sites, test.sites)], written, test)
    return {name: np.maximum.reduceat(scores, starts) for name, scores in found}


def formasaurus_says(notes: Sequence[Any], forms: Sequence[Any]) -> Array:
    """Whether Formasaurus, trained on these notes, takes each lxml form for a search."""
    kinds = [note.form_schema.simplify_map.get(note.type, note.type) for note in notes]
    return get_model().fit([note.form for note in notes], kinds).predict(forms) == "s"


def lxml_form(tag: Labelled) -> Any:
    def likeness(form: Any) -> float:
        names = set(form.xpath(".//*[self::input or self::select or self::textarea]/@name"))
        return (len(names & {*tag.names}) + 0.1) / (len(names | {*tag.names}) + 0.1)

    return max(get_forms(load_html(tag.file.read_bytes())), key=likeness)


def print_quality(title: str, truth: Array, results: dict[str, Array]) -> None:
    rows = []
    for name, scores in results.items():
        said = scores >= 0.5
        recall, precision = said[truth].mean(), truth[said].mean()
        f = 2 * recall * precision / (recall + precision)
        figures = (f"{figure:.3f}" for figure in (recall, precision, 1 - said[~truth].mean(), f))
        rows.append([name, np.sum(said != truth), *figures])
    print(f"{title}: {len(truth)} forms, {truth.sum()} searchable\n")
    print_table(["", "errors", "recall", "precision", "specificity", "F"], rows)


def print_calibration(truth: Array, scores: Array) -> None:
    bins = np.digitize(scores, BINS) - 1
    rows, gap = [], 0.0
    for number in np.unique(bins):
        own = bins == number
        said, found = scores[own].mean(), truth[own].mean()
        span = f"{BINS[number]:g} to {min(BINS[number + 1], 1):g}"
        rows.append([span, own.sum(), f"{said:.3f}", f"{found:.3f}"])
        gap += own.mean() * abs(said - found)
    print_table(["score", "forms", "mean score", "share searchable"], rows)
    print(f"Calibration error {gap:.3f}, Brier score {np.mean((scores - truth) ** 2):.3f}")


def main() -> None:
    notes, corpus = corpora.formasaurus_notes(), list(corpora.formasaurus_forms())
    pages = list(corpora.page_forms())
    real = corpora.examples_of([*corpus, *pages, *corpora.site_forms()])
    written = corpora.written_examples()

    crossed: dict[str, Array] = defaultdict(lambda: np.zeros(len(corpus)))
    for fold in folds_of(sites_of(tag.forms[0] for tag in corpus), FOLDS):
        inside, outside = np.flatnonzero(fold), np.flatnonzero(~fold)
        rival = formasaurus_says([notes[i] for i in outside], [notes[i].form for i in inside])
        ours = scores_for([corpus[i] for i in inside], real, written)
        for name, scores in ({"Formasaurus": rival} | ours).items():
            crossed[name][fold] = scores
    truth = np.array([tag.searchable for tag in corpus])
    print_quality("The Formasaurus corpus", truth, crossed)

    unseen = {"Formasaurus": formasaurus_says(notes, [lxml_form(tag) for tag in pages])}
    unseen |= scores_for(pages, real, written)
    page_truth = np.array([tag.searchable for tag in pages])
    print_quality("data/pages", page_truth, unseen)
    print_calibration(np.r_[truth, page_truth], np.r_[crossed[OURS], unseen[OURS]])


if __name__ == "__main__":
    main()
