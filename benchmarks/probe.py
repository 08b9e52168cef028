"""How many bare search boxes get the right domain, with and without ``--probe``.

python -m benchmarks.probe [--half a|b]
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.data import SHARED
from benchmarks.probe_collections import (
    formulaic_collections,
    real_paragraphs,
    real_sites,
    written_collections,
)
from benchmarks.probe_sites import IMPOSTORS, LAYOUTS, Site
from deepcrawl.jobs.crawl import crawl
from deepcrawl.jobs.demo.server import serve
from deepcrawl.jobs.domains import add_domain
from deepcrawl.jobs.export import records

USERS_DOMAINS = {
    "recipes": "cooking recipes: dishes, ingredients, baking",
    "property": "houses and apartments for sale or rent",
    "medicine": "diseases, symptoms and drugs",
    "games": "video games for PC and consoles",
    "courses": "university courses, lectures and credits",
    "pets": "dogs, cats and other pets for adoption",
    "statutes": "laws, acts and court cases",
    "wines": "red, white and sparkling wines",
    "birds": "wild birds: species, nests and migration",
    "furniture": "furniture: sofas, tables, chairs and beds",
    "grants": "grants and funding for projects and charities",
    "astronomy": "stars, planets and galaxies",
    "fitness": "exercises and workouts",
}


def built_in_sites(half: str) -> Iterator[tuple[str, Site]]:
    """Each site, after the row of the table that it counts toward."""
    sources = {
        "model-written records": written_collections(),
        "formulaic records": formulaic_collections(),
    }
    if half == "a" and SHARED.exists():
        sources |= {"paragraphs of real pages": real_paragraphs(), "real sites": real_sites()}
    for source, collections in sources.items():
        for collection in (c for c in collections if c.name.endswith(f"-{half}")):
            row = f"{source}, {'built-in' if collection.domain else 'no known'} domain"
            for number, layout in enumerate(LAYOUTS):
                yield row, Site(collection, layout, stemmed=bool(number % 2))
            for layout in IMPOSTORS if collection.domain else ():
                yield "pages that ignore the query", Site(collection, layout)


def users_sites(half: str) -> Iterator[tuple[str, Site]]:
    for collection in written_collections():
        name, _, own_half = collection.name.rpartition("-")
        if name in USERS_DOMAINS and own_half == half:
            for number, layout in enumerate(LAYOUTS):
                site = Site(replace(collection, domain=name), layout, stemmed=bool(number % 2))
                yield "model-written records, user-defined domain", site


def measure(sites: Sequence[tuple[str, Site]], domains: Sequence[str] = ()) -> None:
    hosts = {f"site{number}.test": pair for number, pair in enumerate(sites)}
    found: list[dict[str, Any]] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(lambda visit: hosts[visit.host][1].answer(visit)) as web,
    ):
        db, seeds = Path(folder, "probe.db"), [f"http://{host}/" for host in hosts]
        for name in domains:
            add_domain(db, name, USERS_DOMAINS[name])
        for probe in False, True:
            crawl(db, seeds, delay=0, max_pages=30 * len(hosts), probe=probe, proxy=web.proxy)
            found.append({form["host"]: form for form in records(db, everything=True)})
    rows = defaultdict(list)
    for host, (row, site) in hosts.items():
        before, after = (forms[host] for forms in found)
        sent = sum(visit.host == host and visit.path == "/search" for visit in web.visits)
        wrong = after["domain"] not in (None, site.domain)
        rows[row].append(
            (before["domain"] == site.domain, after["domain"] == site.domain, wrong, sent)
        )
        if after["domain"] != site.domain:
            print(
                f"missed: {site.collection.name} {site.layout}: {after['domain']}", file=sys.stderr
            )
    for row, results in rows.items():
        without, probed, wrong, sent = zip(*results, strict=True)
        counts = len(results), sum(without), sum(probed), sum(wrong), f"{mean(sent):.1f}"
        print(f"| {row} | {' | '.join(map(str, counts))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices="ab", default="b", help="a: the development collections")
    half = parser.parse_args().half
    print("| behind the box | sites | right without | right with | wrongly tagged | requests |")
    print("|---|--:|--:|--:|--:|--:|")
    measure(list(built_in_sites(half)))
    own = list(users_sites(half))
    measure(own, sorted({site.domain for _, site in own}))


if __name__ == "__main__":
    main()
