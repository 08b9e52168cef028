"""Domains made from a description: science, and each built-in one with its data withheld.

python -m benchmarks.new_domains
"""

import random
from collections.abc import Sequence

import numpy as np

from benchmarks.domains import only, score, tags
from benchmarks.report import print_table
from deepcrawl.learn.dsfc import BUILT_IN, Domain, Dsfc
from training.domains.corpus import SCIENCES, Example, examples
from training.domains.fit import fit_default
from training.domains.meanings import lexicon_with
from training.domains.subjects import Subject

EXAMPLES = 3
DRAWS = 10
DESCRIPTIONS = {
    # The short ones, but for science, are from table 3 of the HIFI paper.
    "airfare": ("Flight search: airline tickets and air fares between airports", "airfare search"),
    "auto": ("New and used cars for sale, by make and model", "new and used cars"),
    "book": ("Books in shops and libraries, by title, author or ISBN", "books for sale"),
    "hotel": ("Hotel rooms and accommodation: availability by check-in date", "hotel availability"),
    "job": ("Job vacancies, careers and employment listings", "job search"),
    "movie": ("Movies, films, TV series and DVDs", "movie titles and DVDs"),
    "music": ("Music: albums, songs, artists and CDs", "music titles and CDs"),
    "rental": ("Car rental: hire a car by pick-up location and date", "car rental availability"),
    "science": (
        "Scientific data archives and research databases: astronomy, biology, earth science",
        "scientific databases",
    ),
}


def f_measure(
    dsfc: Dsfc, name: str, description: str, test: Sequence[Example], shown: Sequence[Example] = ()
) -> float:
    new = f"{name}_"  # the built-in domain, though emptied, keeps its name
    domain = Domain(new, description, [example.form for example in shown])
    said = tags(dsfc.with_domains([domain]), [example.form for example in test])
    return score(np.array([new if e.domain == name else "" for e in test]), only(new, said)).f


def with_examples(dsfc: Dsfc, name: str, pages: Sequence[Example]) -> list[float]:
    """F for the short description without and with examples, on the sites that gave none."""
    sites = list({example.site: example for example in pages if example.domain == name}.values())
    short, figures = DESCRIPTIONS[name][1], []
    for seed in range(DRAWS):
        shown = random.Random(seed).sample(sites, min(EXAMPLES, len(sites) - 1))
        rest = [example for example in pages if example.site not in {e.site for e in shown}]
        figures.append([f_measure(dsfc, name, short, rest, given) for given in ((), shown)])
    return list(np.mean(figures, axis=0))


def main() -> None:
    known = examples()
    clear = [example for example in known if example.is_clear]
    pages = [example for example in clear if example.source == "pages"]
    rows = {}
    for name, (long, short) in DESCRIPTIONS.items():
        if name in BUILT_IN:
            train = [example for example in known if name not in example.subjects]
            dsfc, test = fit_default(train, lexicon_with({name: Subject([])})), clear
        else:
            dsfc = fit_default([e for e in known if e.subjects.isdisjoint(SCIENCES)])
            # Only data/pages says which forms of a scientific site search its data.
            test = [e for e in clear if e.source == "pages" or e.subjects.isdisjoint(SCIENCES)]
        trials = (long, pages), (short, pages), (long, test)
        rows[name] = [f_measure(dsfc, name, *trial) for trial in trials] + with_examples(
            dsfc, name, pages
        )
    rows["mean of the built-in"] = np.mean([rows[name] for name in BUILT_IN], axis=0)
    print_table(
        ["F", "long", "short", "long, all sites", "short, other sites", "the same, with examples"],
        ([name, *(f"{figure:.2f}" for figure in figures)] for name, figures in rows.items()),
    )


if __name__ == "__main__":
    main()
