"""Sites with a bare box over SQLite's full-text search, and pages that give nothing away."""

import random
import re
import sqlite3
import threading
from collections.abc import Callable, Sequence
from html import escape

from benchmarks.probe_collections import Collection, Record
from deepcrawl.jobs.demo.server import Visit

BOX = '<form action="/search"><input name="q" value="{}"><button>Search</button></form>'
SEARCH = "SELECT a, snippet(r, 1, '', '', '…', 30) FROM r WHERE r MATCH ? ORDER BY rank"
ADVERTISEMENTS = (
    "Cheap flights: nonstop economy fares from $49",
    "Book a hotel room with breakfast and pool",
    "Stream every new album and song, free for a month",
    "Upload your resume and find a job with a better salary",
    "A new Toyota sedan for $299 a month",
)


class Site:
    """One collection behind one of the `LAYOUTS` or `IMPOSTORS`."""

    def __init__(self, collection: Collection, layout: str, stemmed: bool = False) -> None:
        self.collection, self.layout = collection, layout
        self.records = [(escape(a), escape(b[:200])) for a, b in collection.records]
        self.domain = collection.domain if layout in LAYOUTS else None
        self.random = random.Random(f"{collection.name} {layout}")
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        tokenizer = "porter unicode61" if stemmed else "unicode61"
        self._index.execute(f"CREATE VIRTUAL TABLE r USING fts5(a, b, tokenize='{tokenizer}')")
        self._index.executemany("INSERT INTO r VALUES (?, ?)", collection.records)

    def close(self) -> None:
        self._index.close()

    def search(self, query: str) -> list[Record]:
        terms = " ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        with self._lock:
            found = self._index.execute(SEARCH, [terms])
            return [(escape(title), escape(text)) for title, text in found]

    def answer(self, visit: Visit) -> tuple[int, str]:
        query = visit.query.get("q", "")
        if visit.path == "/":
            content = "<p>Welcome. Type a word to begin.</p>"
        elif visit.path == "/search":
            content = (LAYOUTS | IMPOSTORS)[self.layout](self, escape(query), self.search(query))
        else:
            return 404, "<h1>Not found</h1>"
        return 200, (
            f"<!doctype html><title>Welcome</title><header><a href='/'>Home</a>"
            f"{BOX.format(escape(query))}</header><main>{content}</main>"
            f"<footer>Made in {self.random.random():.3f} s</footer>"
        )


def _items(records: Sequence[Record]) -> str:
    return "<ul>" + "".join(f"<li><b>{a}</b> {b}</li>" for a, b in records[:10]) + "</ul>"


def _list(site: Site, query: str, found: list[Record]) -> str:
    return f"<h1>{len(found)} results for “{query}”</h1>{_items(found)}"


def _table(site: Site, query: str, found: list[Record]) -> str:
    rows = "".join(f"<tr><td>{a}<td>{b}" for a, b in found[:10])
    return f"<table><tr><th>Name<th>Details{rows or '<tr><td>The table is empty.'}</table>"


def _advertised(site: Site, query: str, found: list[Record]) -> str:
    cards = "".join(f"<div><h3>{a}</h3><p>{b}</p></div>" for a, b in found[:3])
    ads = "".join(f"<p>{text}</p>" for text in site.random.sample(ADVERTISEMENTS, 2))
    return f"{cards or f'<p>We have no {query} at present.</p>'}<aside>{ads}</aside>"


def _titles(site: Site, query: str, found: list[Record]) -> str:
    return "".join(f"<p><a href='#'>{a}</a></p>" for a, _ in found[:10]) or "<p>Nothing found.</p>"


def _never_empty(site: Site, query: str, found: list[Record]) -> str:
    return (
        f"<h1>{'Your search' if found else 'Popular now'}</h1>{_items(found or site.records[:5])}"
    )


def _echo(site: Site, query: str, found: list[Record]) -> str:
    offers = [f"Best {query} deals", f"{query.title()} near you", f"All about {query.upper()}"]
    return f"<h1>{site.random.randint(9, 999)} results</h1>{_items([(o, query) for o in offers])}"


def _constant(site: Site, query: str, found: list[Record]) -> str:
    return _list(site, query, site.records)


def _random(site: Site, query: str, found: list[Record]) -> str:
    return _items(site.random.sample(site.records, min(5, len(site.records))))


Layout = Callable[[Site, str, list[Record]], str]
LAYOUTS: dict[str, Layout] = {
    "list": _list,
    "table": _table,
    "advertised": _advertised,
    "titles": _titles,
    "never-empty": _never_empty,
}
IMPOSTORS: dict[str, Layout] = {"echo": _echo, "constant": _constant, "random": _random}
"""These ignore what the search found, so the right answer is no domain."""
