"""Steering on the generated web: ``--domain``, the strategies, and learning a new vocabulary."""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks.generated_web import DIRECTORY, GeneratedWeb
from benchmarks.report import print_table
from deepcrawl.jobs.crawl import crawl
from deepcrawl.jobs.demo.server import serve
from deepcrawl.learn.dsfc import BUILT_IN

BUDGET = 300
VOCABULARY_BUDGET = 1500


def forms_reached(web: GeneratedWeb, budget: int, **options: Any) -> list[str]:
    """The subject of each search form that a crawl from the directory fetches."""
    with tempfile.TemporaryDirectory() as scratch, serve(web.answer) as server:
        db = Path(scratch, "crawl.db")
        crawl(db, DIRECTORY, max_pages=budget, delay=0, proxy=server.proxy, **options)
    fetched = {(visit.host, visit.path) for visit in server.visits}
    return [subject for address, subject in web.forms.items() if address in fetched]


def compare_strategies() -> None:
    web = GeneratedWeb(seed=1)
    unsteered = forms_reached(web, BUDGET)
    rows = {
        "on the web": [list(web.forms.values()).count(domain) for domain in BUILT_IN],
        "learned, no --domain": [unsteered.count(domain) for domain in BUILT_IN],
    }
    for strategy in "learned", "best-first", "breadth-first":
        rows[strategy] = [
            forms_reached(web, BUDGET, domains=domain, strategy=strategy).count(domain)
            for domain in BUILT_IN
        ]
    print_table(
        [f"Forms in {BUDGET} pages", *BUILT_IN, "all"],
        [[name, *counts, sum(counts)] for name, counts in rows.items()],
    )


def compare_learning() -> None:
    frozen = {"EXTENSIONS": {"benchmarks.link_models.Frozen": 0}}
    rows = []
    for language, invented in ("English", False), ("invented", True):
        web = GeneratedWeb(seed=1, invented=invented)
        found = [len(forms_reached(web, VOCABULARY_BUDGET, settings=s)) for s in (frozen, {})]
        rows.append([language, *found])
    print_table([f"Forms in {VOCABULARY_BUDGET} pages", "without learning", "with"], rows)


if __name__ == "__main__":
    compare_strategies()
    compare_learning()
