"""Adding, listing and removing domains. The stored forms are tagged again, all or nothing."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import Form, read_page
from deepcrawl.forms.field import Target
from deepcrawl.forms.form import Details
from deepcrawl.forms.request import URLENCODED
from deepcrawl.jobs.classify.files import saved_pages
from deepcrawl.jobs.classify.saved import Problem
from deepcrawl.learn.dsfc import BUILT_IN, Domain
from deepcrawl.learn.model import Model
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Connection, Store, browse
from deepcrawl.store import domains as stored
from deepcrawl.store.models import active_model
from deepcrawl.store.pool import stored_forms
from deepcrawl.store.sql import chunks

LONGEST_DESCRIPTION = 2000
MOST_EXAMPLES = 200
_NAME = re.compile(r"[^\W_][\w-]{0,39}")
_RESERVED = ("none", "null")  # what labels and filters say for "no domain"


class DomainSummary(NamedTuple):
    name: str
    built_in: bool
    description: str
    examples: int
    forms: int
    """How many stored forms an export of the domain gives."""


def add_domain(
    db: str | Path, name: str, description: str, examples: Iterable[str | Path] | str | Path = ()
) -> DomainSummary:
    """Define a domain. For one that exists, replace its description and add to its examples."""
    _check_name(name)
    description = _checked_description(description)
    paths = [examples] if isinstance(examples, str | Path) else examples
    forms = _at_most(_example_forms(map(str, paths)))
    with Store.open(db, create=True) as store, store.write() as connection:
        earlier = [d.examples for d in stored.user_domains(connection) if d.name == name]
        forms = _at_most([*(earlier[0] if earlier else ()), *forms])
        stored.save_domain(connection, Domain(name, description, forms))
        _tag_again(connection)
        return next(summary for summary in _summaries(connection) if summary.name == name)


def list_domains(db: str | Path) -> list[DomainSummary]:
    """The built-in domains, then the user's. Without a store, the built-in ones."""
    if not Store.exists(db):
        return [DomainSummary(name, True, text, 0, 0) for name, text in BUILT_IN.items()]
    with Store.open(db) as store, store.read() as connection:
        return _summaries(connection)


def remove_domain(db: str | Path, name: str) -> int:
    """Returns how many labels named the domain. They go on saying that the form is searchable."""
    if name in BUILT_IN:
        raise DeepcrawlError(f"{name} is built in and cannot be removed")
    with Store.open(db) as store, store.write() as connection:
        if name not in (domain.name for domain in stored.user_domains(connection)):
            raise DeepcrawlError(f"there is no domain {name!r}: see `deepcrawl domain list`")
        labels = stored.delete_domain(connection, name)
        _tag_again(connection)
        return labels


def _summaries(connection: Connection) -> list[DomainSummary]:
    counts = browse.count_by_domain(connection, browse.Search())
    built_in = [Domain(name, description) for name, description in BUILT_IN.items()]
    return [
        DomainSummary(d.name, d in built_in, d.description, len(d.examples), counts.get(d.name, 0))
        for d in [*built_in, *stored.user_domains(connection)]
    ]


def _tag_again(connection: Connection) -> None:
    model = active_model(connection)
    reasons = stored.searchable_reasons(connection)
    for chunk in chunks(stored_forms(connection, reasons)):
        verdicts = {key: Verdict(searchable=True, reason=reasons[key]) for key, _ in chunk}
        model.tag([form for _, form in chunk], list(verdicts.values()))
        stored.set_tags(connection, verdicts.items())


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or name != name.lower():
        raise DeepcrawlError(
            f"{name[:50]!r} cannot name a domain: use up to 40 small letters, digits, - and _"
        )
    if name in BUILT_IN:
        raise DeepcrawlError(f"{name} is a built-in domain: choose another name")
    if name in _RESERVED:
        raise DeepcrawlError(f"{name} stands for no domain: choose another name")


def _checked_description(description: str) -> str:
    if len(description) > LONGEST_DESCRIPTION:
        raise DeepcrawlError(f"a description has at most {LONGEST_DESCRIPTION:,} characters")
    description = " ".join("".join(c if c.isprintable() else " " for c in description).split())
    if not any(map(str.isalpha, description)):
        raise DeepcrawlError("the description has no words: say what the databases hold")
    return description


def _example_forms(paths: Iterable[str]) -> Iterator[Form]:
    """Each page's search forms. One that has none still shows the domain's words."""
    for saved in saved_pages(paths, None):
        if isinstance(saved, Problem):
            raise DeepcrawlError(str(saved))
        page = read_page(saved.body, saved.url, saved.content_type)
        verdicts = Model.shipped().classify(page.forms)
        if found := [f for f, v in zip(page.forms, verdicts, strict=True) if v.searchable]:
            yield from (form.detached() for form in found)
        elif page.text:
            target = Target("GET", page.url, URLENCODED)
            yield Form(page.url, page.url, None, "formless", target, Details([], page.context))
        else:
            raise DeepcrawlError(str(Problem(saved.source, "the page has no text or search form")))


def _at_most(forms: Iterable[Form]) -> list[Form]:
    """Without repeats. Stops reading as soon as there are too many."""
    distinct = {}
    for form in forms:
        distinct[form.id] = form
        if len(distinct) > MOST_EXAMPLES:
            raise DeepcrawlError(f"a domain takes at most {MOST_EXAMPLES} example forms")
    return list(distinct.values())
