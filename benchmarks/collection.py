"""Time `status`, the exports, `label --next` and the review page on a large collection.

The forms of the saved real pages are repeated under new host names, with their scores
jittered so that they do not tie. Each command is a fresh process, so start-up is included.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from werkzeug.test import TestResponse

from benchmarks.data import unpacked
from benchmarks.processes import cost
from deepcrawl.forms import Form, read_page
from deepcrawl.learn.model import Model
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Store, pool
from deepcrawl.store.sql import chunks
from deepcrawl.web import create_app

STAND_IN = "http://site.example/"
COMMANDS = (
    "status",
    "export",
    "export --domain book",
    "export --site site7.example",
    *(f"export --all --format {name}" for name in ("jsonl", "csv", "html", "openapi")),
    "label --next 20",
)


def repeated_forms() -> Iterator[tuple[Form, Verdict]]:
    pages = []
    for path in sorted(unpacked("pages").rglob("*.html")):
        forms = list(
            {form.id: form for form in read_page(path.read_bytes(), STAND_IN).forms}.values()
        )
        pages.append(list(zip(forms, Model.shipped().classify(forms), strict=True)))
    chance = random.Random(0)
    for site in count():
        url = f"http://site{site}.example/"
        for form, verdict in pages[site % len(pages)]:
            target = form.target._replace(action=form.action.replace(STAND_IN, url))
            key = f"a{chance.getrandbits(60):015x}"
            score = verdict.score + (0.5 - verdict.score) * chance.random() / 20
            copy = Form(key, url, form.index, form.kind, target, form.details)
            yield copy, replace(verdict, score=score)


def fill(db: Path, size: int) -> None:
    with Store.open(db, create=True) as store:
        for chunk in chunks(islice(repeated_forms(), size), 5000):
            with store.write() as connection:
                pool.add_forms(connection, chunk)


def page_costs(db: Path) -> dict[str, float]:
    """The server's CPU milliseconds for each request: the median of five."""

    def timed(send: Callable[[], TestResponse]) -> float:
        start = time.process_time()
        assert send().status_code == 200
        return 1000 * (time.process_time() - start)

    with Store.open(db) as store:
        client = create_app(store).test_client()
        client.environ_base["HTTP_ORIGIN"] = "http://localhost"
        key = client.post("/queue", json={"skipped": []}).get_json()[0]["id"]
        requests = {
            "the collection": lambda: client.get("/"),
            "one domain": lambda: client.get("/?domain=book"),
            "a search with many hits": lambda: client.get("/?q=search&shelf=all"),
            "a search with no hit": lambda: client.get("/?q=zzzyx&shelf=all"),
            "one form": lambda: client.get(f"/forms/{key}"),
            "the next 20 to review": lambda: client.post("/queue", json={"skipped": []}),
            "an answer": lambda: client.put(f"/labels/{key}", json={"searchable": False}),
        }
        return {n: statistics.median(timed(send) for _ in range(5)) for n, send in requests.items()}


def report(small: Path, large: Path, size: int) -> None:
    sizes = f"{size // 10:,} forms | {size:,} forms"
    print(f"| `deepcrawl …` | {sizes} | memory ratio |\n|---|---|---|---|")
    for command in COMMANDS:
        costs = [cost("-m", "deepcrawl", *command.split(), "--db", db) for db in (small, large)]
        cells = " | ".join(f"{used.cpu:.2f} s, {used.megabytes:.0f} MB" for used in costs)
        growth = costs[1].megabytes / costs[0].megabytes
        print(f"| `{command}` | {cells} | {growth:.2f} |", flush=True)
    print(f"\n| review page | {sizes} |\n|---|---|---|")
    few, many = page_costs(small), page_costs(large)
    for name in few:
        print(f"| {name} | {few[name]:.0f} ms | {many[name]:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forms", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="keep the stores in this folder, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        stores = {size: folder / f"{size}.db" for size in (options.forms // 10, options.forms)}
        for size, db in stores.items():
            if not db.exists():
                fill(db, size)
        report(*stores.values(), options.forms)


if __name__ == "__main__":
    main()
