"""Classifying the forms of pages that are already at hand, without crawling."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from deepcrawl.export import Record
from deepcrawl.forms import Form, limits, read_opensearch, read_page
from deepcrawl.forms.urls import page_address
from deepcrawl.jobs.classify.files import saved_pages
from deepcrawl.jobs.classify.saved import Problem, SavedPage, stand_in_url
from deepcrawl.learn.model import Model
from deepcrawl.learn.verdict import Verdict

__all__ = ["Problem", "classify", "classify_html"]

Found = tuple[str, Form]
"""A form, after the path of its file."""

# The models are quicker on many forms at once. Pages bound what those forms hold in memory.
_BATCH_FORMS = 200
_BATCH_BYTES = 8 * 2**20
_DATES = ("first_seen", "last_seen", "gone_at")

logger = logging.getLogger(__name__)


def classify(
    db: str | Path | None,
    paths: str | Path | Iterable[str | Path],
    *,
    url: str | None = None,
    store: bool = False,
    model: str | None = None,
    on_problem: Callable[[Problem], object] = logger.warning,
) -> Iterator[Record]:
    """A record for every form in these HTML files, folders and WARC files, streamed.

    The models and domains are those of `db`, if it exists. With `store`, a form is in its pool by
    the time its record is given. What cannot be read goes to `on_problem`, and the rest goes on.
    """
    if store and db is None:
        raise ValueError("store=True needs a db")
    paths = [paths] if isinstance(paths, str | Path) else paths
    pages = saved_pages(map(str, paths), None if url is None else page_address(url))
    classifier = _load_model(db, model)
    for batch in _batches(pages, on_problem):
        forms = [form for _, form in batch]
        verdicts = classifier.classify(forms)
        dates = _add_to_pool(db, forms, verdicts) if store and db is not None else {}
        for (source, form), verdict in zip(batch, verdicts, strict=True):
            yield {**_record(form, verdict), "source": source, **dates.get(form.id, {})}


def classify_html(
    html: str | bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    db: str | Path | None = None,
    model: str | None = None,
) -> list[Record]:
    """A record for every form of one page. `content_type` is the header, for its charset."""
    forms = read_page(html, stand_in_url("page") if url is None else url, content_type).forms
    return list(map(_record, forms, _load_model(db, model).classify(forms)))


def _record(form: Form, verdict: Verdict) -> Record:
    return {**form.to_record(), **verdict.to_record()}


def _batches(
    pages: Iterable[SavedPage | Problem], on_problem: Callable[[Problem], object]
) -> Iterator[list[Found]]:
    batch: list[Found] = []
    size = 0
    for page in pages:
        if isinstance(page, Problem):
            on_problem(page)
            continue
        if len(page.body) > limits.PAGE_BYTES:
            cause = f"only the first {limits.PAGE_BYTES >> 20} MiB of a page are read"
            on_problem(Problem(page.source, cause))
        if forms := _forms_of(page):
            batch += ((page.source, form) for form in forms)
            size += len(page.body)
            if len(batch) >= _BATCH_FORMS or size >= _BATCH_BYTES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _forms_of(page: SavedPage) -> list[Form]:
    if page.is_opensearch:
        return read_opensearch(page.body, page.url)
    return [form.detached() for form in read_page(page.body, page.url, page.content_type).forms]


def _load_model(db: str | Path | None, name: str | None) -> Model:
    # Importing SQLAlchemy takes longer than classifying a page, so look for a store without it.
    if db is not None and ("://" in str(db) or Path(db).expanduser().exists()):
        from deepcrawl.store import Store
        from deepcrawl.store.models import active_model

        if Store.exists(db):
            with Store.open(db) as store, store.read() as connection:
                return active_model(connection, name)
    return Model.shipped(name or "default")


def _add_to_pool(db: str | Path, forms: list[Form], verdicts: list[Verdict]) -> dict[str, Record]:
    """Store the forms, and give each one's dates by id."""
    from deepcrawl.store import Store, pool

    with Store.open(db, create=True) as store, store.write() as connection:
        pool.add_forms(connection, zip(forms, verdicts, strict=True))
        selection = pool.Selection(everything=True, ids=[form.id for form in forms])
        return {
            record["id"]: {key: record[key] for key in _DATES}
            for record in pool.records(connection, selection)
        }
