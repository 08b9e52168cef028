"""Which domain: our DSFC, the paper's and HIFI's ablations, on sites they were not trained on.

python -m benchmarks.domains
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from benchmarks.report import print_table
from deepcrawl.forms import Form
from deepcrawl.forms.urls import host_of
from deepcrawl.learn.dsfc import BUILT_IN, Dsfc
from deepcrawl.learn.dsfc.svm import Bags, fit_svm
from deepcrawl.learn.examples import Examples, sites_of
from deepcrawl.learn.features import counts_of
from deepcrawl.learn.fitting import fit, folds_of, scores_of
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.structure import HIFI
from deepcrawl.learn.verdict import Verdict
from training.domains.corpus import UNCLEAR, Example, examples
from training.domains.fit import fit_default, fit_paper
from training.domains.subjects import written_forms
from training.searchable import corpora

FOLDS = 5
DSFCS = OURS, NO_ADDRESS, PAPERS = "ours", "ours, without the page's address", "the paper's"
CASCADE = "`default`: GFC, SSCTE, our DSFC"


class Score(NamedTuple):
    recall: float
    precision: float
    specificity: float
    f: float

    def cells(self) -> list[str]:
        return [f"{figure:.2f}" for figure in self]


def score(truth: Array, said: Array) -> Score:
    """Over all domains together. No domain is the empty string."""
    right, wanted, given = np.sum((truth == said) & (truth != "")), truth != "", said != ""
    f = 2 * right / (wanted.sum() + given.sum())
    return Score(right / wanted.sum(), right / max(1, given.sum()), 1 - given[~wanted].mean(), f)


def only(name: str, domains: Array) -> Array:
    return np.where(domains == name, name, "")


def tags(dsfc: Dsfc, forms: Sequence[Form]) -> Array:
    verdicts = [Verdict(searchable=True) for _ in forms]
    dsfc.tag(forms, verdicts)
    return np.array([verdict.domain or "" for verdict in verdicts], object)


def without_address(form: Form) -> Form:
    """As `classify` reads a file when it is given no --url."""
    url = "http://saved.invalid/"
    action = form.action.replace(host_of(form.action), "saved.invalid", 1)
    return Form(
        form.id, url, form.index, form.kind, form.target._replace(action=action), form.details
    )


def monolith(train: Sequence[Example], test: Sequence[Form]) -> Array:
    """HIFI's configuration 2: an SVM a domain on structure and words, trained on all forms."""
    pairs = [(e.form, e.built_in) for e in train] + [entry[:2] for entry in written_forms()]
    forms, known = [form for form, _ in pairs] + [*test], len(pairs)
    structure = np.log1p(counts_of(forms)[:, HIFI])
    structure /= np.linalg.norm(structure, axis=1).mean()
    products = Bags.of(forms).products(len(forms)) + structure @ structure.T
    margins = []
    for name in BUILT_IN:
        wanted = np.array([domain == name for _, domain in pairs])
        coefficients, intercept, _ = fit_svm(products[:known, :known], wanted, degrees=[1])
        margins.append((1 + products[known:, :known]) @ coefficients + intercept)
    return np.where(np.max(margins, 0) > 0, np.array([*BUILT_IN])[np.argmax(margins, 0)], "")


def contestants(
    train: Sequence[Example], forms: Sequence[Form], real: Examples, written: Examples
) -> Iterator[tuple[str, Array]]:
    default = fit_default(train)
    ours, papers = tags(default, forms), tags(fit_paper(train, default), forms)
    yield OURS, ours
    yield NO_ADDRESS, tags(default, [without_address(form) for form in forms])
    yield PAPERS, papers

    test = Examples.of(forms, [0] * len(forms))
    real = real[~np.isin(real.sites, test.sites)]
    yield CASCADE, np.where(scores_of(fit(real + written), test) >= 0.5, ours, "")
    searchable = scores_of(fit(real, paper=True), test) >= 0.5
    yield "`paper`: GFC, SSCTE, the paper's DSFC", np.where(searchable, papers, "")
    gfc = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=0)
    searchable = gfc.fit(real.counts[:, HIFI], real.labels).predict(test.counts[:, HIFI])
    yield "HIFI: its GFC and DSFC", np.where(searchable, papers, "")
    yield "HIFI's configuration 1: its DSFC alone", papers
    yield (
        "HIFI's configuration 2: one SVM on structure and words",
        monolith([e for e in train if e.domain != UNCLEAR], forms),
    )


def cross_validated(known: Sequence[Example]) -> dict[str, Array]:
    real = corpora.examples_of(
        [*corpora.formasaurus_forms(), *corpora.page_forms(), *corpora.site_forms()]
    )
    written = corpora.written_examples()
    said: dict[str, Array] = defaultdict(lambda: np.full(len(known), "", object))
    for fold in folds_of(sites_of(example.form for example in known), FOLDS):
        train = [known[row] for row in np.flatnonzero(~fold)]
        test = [known[row].form for row in np.flatnonzero(fold)]
        for name, domains in contestants(train, test, real, written):
            said[name][fold] = domains
    return said


def main() -> None:
    known = examples()
    said = cross_validated(known)
    truth = np.array([example.built_in or "" for example in known], object)
    clear = np.array([example.domain != UNCLEAR for example in known])
    searchable = clear & [example.searchable for example in known]
    views = {
        "set aside": np.array([example.held_out for example in known]),
        "data/pages": np.array([example.source == "pages" for example in known]),
        "all": clear,
    }
    print("The DSFC, given the searchable forms\n")
    print_table(
        ["sites", "forms", "in a domain", "DSFC", *Score._fields],
        (
            [
                view,
                rows.sum(),
                np.sum(truth[rows] != ""),
                name,
                *score(truth[rows], said[name][rows]).cells(),
            ]
            for view, mask in views.items()
            for rows in [mask & searchable]
            for name in DSFCS
        ),
    )
    print("By domain, on all sites: ours, then the paper's\n")
    by_domain = [
        [domain, np.sum(truth == domain)]
        + [
            cell
            for name in (OURS, PAPERS)
            for cell in score(
                only(domain, truth[searchable]), only(domain, said[name][searchable])
            ).cells()
        ]
        for domain in BUILT_IN
    ]
    print_table(["domain", "forms", *Score._fields, *Score._fields], by_domain)
    print(f"Whole classifiers, given all {clear.sum():,} forms\n")
    wholes = {name: score(truth[clear], said[name][clear]) for name in said if name not in DSFCS}
    print_table(["", *Score._fields], ([name, *found.cells()] for name, found in wholes.items()))


if __name__ == "__main__":
    main()
