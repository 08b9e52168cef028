"""Asking for labels, and taking them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export import Record
from deepcrawl.export.answers import label_in, plain, read_rows
from deepcrawl.learn.active import choose
from deepcrawl.learn.model import Model
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Connection, Store, labels, pool
from deepcrawl.store.labels import Label
from deepcrawl.store.models import active_model
from deepcrawl.store.sql import chunks

CANDIDATES = 300
MOST_AT_ONCE = 1000


@dataclass(frozen=True)
class Labelled:
    """What a label file held."""

    searchable: int
    not_searchable: int
    skipped: int
    """Rows without an answer, and rows of an export that nobody changed."""


def next_to_label(db: str | Path, count: int) -> list[Record]:
    """The unlabelled forms most worth labelling, the best first."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise DeepcrawlError(f"--next is between 1 and {MOST_AT_ONCE}, not {count}")
    with Store.open(db) as store, store.read() as connection:
        return worth_labelling(connection, count)


def worth_labelling(
    connection: Connection, count: int, without: Collection[str] = ()
) -> list[Record]:
    scores = candidates(connection, max(CANDIDATES, 2 * count), without)
    if not scores:
        return []
    ids, forms = list(scores), dict(pool.stored_forms(connection, scores))
    picked = choose([forms[key] for key in ids], list(scores.values()), count)
    chosen = [ids[index] for index in picked]
    found = pool.records(connection, pool.Selection(everything=True, ids=chosen))
    return sorted(found, key=lambda record: chosen.index(record["id"]))


def candidates(connection: Connection, count: int, without: Collection[str]) -> dict[str, float]:
    """The scores of uncertain forms. One site, or one template's copies, cannot crowd them."""
    rows = labels.uncertain_forms(connection, 10 * count + len(without))
    seen: Counter[str | float] = Counter()
    varied: dict[str, float] = {}
    repeats: dict[str, float] = {}
    for key, score, site in rows:
        if key not in without:
            seen.update((score, site))
            (repeats if max(seen[score], seen[site]) > count // 20 else varied)[key] = score
    return dict(islice((varied | repeats).items(), count))


def label_from(db: str | Path, path: str | Path) -> Labelled:
    """Take the answers in a CSV or JSON-lines file: all of them or, if a row is bad, none."""
    with Store.open(db) as store:
        with store.read() as connection:
            answers, skipped = _read_answers(connection, path)
        save_labels(store, answers)
    searchable = sum(label.searchable for label in answers.values())
    return Labelled(searchable, len(answers) - searchable, skipped)


def save_labels(store: Store, answers: Mapping[str, Label | None]) -> None:
    with store.write() as connection:
        labels.set_labels(connection, answers)
        if overruled := [key for key in labels.overruled_rejects(connection) if key in answers]:
            tag_overruled(connection, active_model(connection), overruled)


def tag_overruled(connection: Connection, model: Model, ids: Iterable[str]) -> None:
    """Find the domains of rejects that a label made searchable: the DSFC never saw them."""
    for chunk in chunks(pool.stored_forms(connection, ids)):
        verdicts = {key: Verdict(searchable=True) for key, _ in chunk}
        model.tag([form for _, form in chunk], list(verdicts.values()))
        labels.set_domains(connection, verdicts.items())


def _read_answers(connection: Connection, path: str | Path) -> tuple[dict[str, Label], int]:
    domains = labels.domain_names(connection)
    answers: dict[str, Label] = {}
    places: dict[str, str] = {}
    skipped = 0
    for place, row in read_rows(path):
        try:
            label = label_in(row, domains)
        except DeepcrawlError as error:
            raise DeepcrawlError(f"{place}: {error}") from None
        form_id = plain(row.get("id"))
        if label is None:
            skipped += 1
        elif not form_id:
            raise DeepcrawlError(f"{place}: the id is missing")
        elif answers.setdefault(form_id, label) != label:
            raise DeepcrawlError(f"{place}: {form_id!r} has another answer in {places[form_id]}")
        else:
            places[form_id] = place
    known = labels.known_ids(connection, (key for key in answers if key.isprintable()))
    for form_id, place in places.items():
        if form_id not in known:
            raise DeepcrawlError(f"{place}: the store has no form {form_id!r}")
    return answers, skipped
