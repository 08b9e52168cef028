"""Harvest on the saved sites: how many inner search forms each strategy has found after N pages.

Each site's links are scored by a model that was trained without that site.
"""

import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.data import unpacked
from benchmarks.processes import replay
from benchmarks.report import figure, print_table
from deepcrawl.forms.urls import site_of
from deepcrawl.jobs.crawl import crawl
from training.links.examples import page_examples, site_examples
from training.links.fit import fit
from training.links.sites import SavedSite, saved_sites, walk

PAGES_A_SITE = (3, 5, 10, 20)
ENOUGH = 900  # requests, many of which are for pages that the copies lack
REPEATS = 5  # answers arrive in no fixed order, so crawls differ


def train_held_out(sites: list[SavedSite], folder: Path) -> None:
    examples = [example for site in sites for example in site_examples(walk(site))]
    examples += page_examples()
    for name in (site_of(site.host) for site in sites):
        model = fit([example for example in examples if example.site != name])
        (folder / name).write_bytes(model.to_bytes())


def requested_files(strategy: str, settings: dict[str, Any]) -> list[str]:
    """Crawl with the default budget, and give the file served for each request, or ""."""
    seeds, stop = unpacked("sites") / "seeds.txt", threading.Event()
    with tempfile.TemporaryDirectory() as scratch:
        with replay(log := Path(scratch, "served.tsv")) as proxy:
            crawl(
                Path(scratch, "crawl.db"),
                seeds,
                strategy=strategy,
                delay=0,
                max_hops=0,
                proxy=proxy,
                settings=settings,
                progress=lambda summary: summary.pages > ENOUGH and stop.set(),
                stop=stop,
            )
        rows = [line.split("\t") for line in log.read_text().splitlines()]
    return [file for *_, url, file in rows if not url.endswith("/robots.txt")]


def harvest(files: list[str], targets: list[set[str]], length: int) -> np.ndarray:
    """How many targets are among the first 0, 1, ... ``length`` files."""
    firsts = [next((n for n, file in enumerate(files) if file in t), length) for t in targets]
    return np.searchsorted(sorted(firsts), np.arange(length + 1))


def main() -> None:
    sites = saved_sites()
    targets = [target for site in sites for target in site.targets]
    marks = [pages * len(sites) for pages in PAGES_A_SITE]
    served, requested = {}, {}
    with tempfile.TemporaryDirectory() as models:
        train_held_out(sites, Path(models))
        held_out = {"EXTENSIONS": {"benchmarks.link_models.HeldOut": 0}, "HELD_OUT_MODELS": models}
        for strategy, settings in ("learned", held_out), ("best-first", {}), ("breadth-first", {}):
            crawls = [requested_files(strategy, settings) for _ in range(REPEATS)]
            requested[strategy] = np.array([harvest(c, targets, marks[-1]) for c in crawls])
            pages = [list(filter(None, files)) for files in crawls]
            served[strategy] = np.array([harvest(c, targets, marks[-1]) for c in pages])
    for unit, curves in ("Pages", served), ("Requests", requested):
        rows = [
            [name, *(_spread(runs[:, mark]) for mark in marks)] for name, runs in curves.items()
        ]
        print_table([f"{unit} a site", *PAGES_A_SITE], rows)
    with figure("harvest") as axes:
        for strategy, runs in served.items():
            axes.plot(runs.mean(axis=0), label=strategy)
        axes.set(xlabel="pages fetched", ylabel=f"forms found, of {len(targets)}")
        axes.legend()


def _spread(counts: np.ndarray) -> str:
    return f"{np.median(counts):.0f} ({counts.min()}-{counts.max()})"


if __name__ == "__main__":
    main()
