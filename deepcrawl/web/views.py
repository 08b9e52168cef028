"""The three pages, and the requests that their scripts make."""

import time
from typing import Any

from flask import Blueprint, current_app, render_template, request
from werkzeug.exceptions import BadRequest, NotFound

from deepcrawl.export import Record
from deepcrawl.jobs.labels import save_labels, worth_labelling
from deepcrawl.store import Connection, Store, browse, labels, pool
from deepcrawl.store.labels import Label
from deepcrawl.web.harvest import axis, curve

PAGE_SIZE = 50
QUEUE_SIZE = 20
RUNS_SHOWN = 20
SILENT_FOR = 120  # seconds without progress after which an unended run is not called running
DOMAIN_KEYS = "123456789abcdefghilmopqrtvwxz"  # the other letters have their own uses

views = Blueprint("views", __name__)


@views.get("/")
def collection() -> str:
    search = browse.Search(_argument("q"), _argument("shelf") or "searchable", _argument("domain"))
    if search.shelf not in browse.SHELVES:
        raise BadRequest(f"There is no shelf {search.shelf!r}.")
    with _store().read() as connection:
        ids = browse.find(connection, search, _argument("after"), PAGE_SIZE + 1)
        forms = _records(connection, ids[:PAGE_SIZE])
        wanted = _argument("form")
        return render_template(
            "collection.html",
            search=search,
            shelves=browse.SHELVES,
            counts=browse.count_by_domain(connection, search),
            forms=forms,
            has_more=len(ids) > PAGE_SIZE,
            shown=_record(connection, wanted) if wanted else next(iter(forms), None),
            domains=_keyed_domains(connection),
        )


@views.get("/forms/<form_id>")
def form(form_id: str) -> dict[str, str]:
    with _store().read() as connection:
        return _drawn(_record(connection, form_id))


@views.get("/review")
def review() -> str:
    with _store().read() as connection:
        domains, count = _keyed_domains(connection), labels.count_labels(connection)
    return render_template("review.html", domains=domains, labelled=count)


@views.post("/queue")
def queue() -> list[dict[str, str]]:
    match request.json:
        case {"skipped": list(skipped)}:
            with _store().read() as connection:
                forms = worth_labelling(connection, QUEUE_SIZE, set(map(str, skipped)))
            return [_drawn(form) for form in forms]
    raise BadRequest("The request needs a list of skipped forms.")


@views.put("/labels/<form_id>")
def label(form_id: str) -> dict[str, Any]:
    """Set a label, or with null remove it. The answer holds the one before, for undoing."""
    with _store().read() as connection:
        _record(connection, form_id)
        new = _label(request.json, labels.domain_names(connection))
        old = labels.labels_of(connection, [form_id]).get(form_id)
    save_labels(_store(), {form_id: new})
    with _store().read() as connection:
        return {
            "before": old and old._asdict(),
            "labelled": labels.count_labels(connection),
            "form": _drawn(_record(connection, form_id)),
        }


@views.get("/crawls")
def crawls() -> str:
    with _store().read() as connection:
        runs = browse.recent_runs(connection, RUNS_SHOWN)
        if not runs:
            return render_template("crawls.html")
        run = next((run for run in runs if str(run.id) == _argument("run")), runs[0])
        series = {"Searchable forms": browse.finds_by_page(connection, run.id, ())}
        if run.domains:
            name = f"In {', '.join(run.domains)}"
            series[name] = browse.finds_by_page(connection, run.id, run.domains)
    found = series["Searchable forms"]
    pages = max([run.pages, *found])
    across, up = axis(pages), axis(sum(found.values()))
    return render_template(
        "crawls.html",
        runs=runs,
        run=run,
        across=across,
        up=up,
        curves={name: curve(finds, pages, across[-1], up[-1]) for name, finds in series.items()},
        alive_since=time.time() - SILENT_FOR,
    )


def _store() -> Store:
    store: Store = current_app.extensions["store"]
    return store


def _argument(name: str) -> str:
    return request.args.get(name, "").replace("\0", "")[:500]  # PostgreSQL refuses NUL


def _records(connection: Connection, ids: list[str]) -> list[Record]:
    return list(pool.records(connection, pool.Selection(everything=True, ids=ids)))


def _record(connection: Connection, form_id: str) -> Record:
    found = _records(connection, [form_id]) if form_id.isprintable() else []
    if not found:
        raise NotFound(f"The store has no form {form_id!r}.")
    return found[0]


def _drawn(form: Record) -> dict[str, str]:
    return {
        "id": form["id"],
        "host": form["host"],
        "card": render_template("card.html", form=form),
        "row": render_template("row.html", form=form),
    }


def _keyed_domains(connection: Connection) -> dict[str, str]:
    """Each domain's key; those past the last key only have a button."""
    return {name: DOMAIN_KEYS[n : n + 1] for n, name in enumerate(labels.domain_names(connection))}


def _label(answer: object, domains: list[str]) -> Label | None:
    match answer:
        case None:
            return None
        case {"searchable": False}:
            return Label(False)
        case {"searchable": True, "domain": domain, "domain_given": bool(given)}:
            if domain is not None and domain not in domains:
                raise BadRequest(f"There is no domain {domain!r}; load the page again.")
            return Label(True, domain, given or domain is not None)
    raise BadRequest("That is not a label.")
