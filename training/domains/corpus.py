"""The real forms whose domains are known, and which of them are held out."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchmarks.data import unpacked
from deepcrawl.forms import Form
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.dsfc import BUILT_IN
from deepcrawl.learn.model import Model
from deepcrawl.learn.verdict import Verdict
from training.domains.subjects import read_table
from training.searchable.corpora import Labelled, formasaurus_forms, page_forms, site_forms

UNCLEAR = "unclear"
SCIENCES = frozenset({"science", "papers", "biology", "species", "chemistry", "space", "earth"})


class Example(NamedTuple):
    form: Form
    searchable: bool
    domain: str | None
    """A built-in domain, "science", "unclear" or None."""
    subjects: frozenset[str]
    """What the form's site is about; empty if that is only known to be no built-in domain."""
    site: str
    source: str

    @property
    def built_in(self) -> str | None:
        return self.domain if self.domain in BUILT_IN else None

    @property
    def is_clear(self) -> bool:
        return self.searchable and self.domain != UNCLEAR

    @property
    def held_out(self) -> bool:
        """Half the sites of data/pages and data/sites were set aside for a last check."""
        return self.source != "formasaurus" and zlib.crc32(self.site.encode()) % 2 == 1


def examples() -> list[Example]:
    return [
        *page_examples(),
        *_other_examples(formasaurus_forms(), "formasaurus"),
        *_other_examples(site_forms(), "sites"),
    ]


def page_examples() -> Iterator[Example]:
    lines = (unpacked("pages") / "labels.jsonl").read_text("utf-8").splitlines()
    labels = [(page, label) for page in map(json.loads, lines) for label in page["forms"]]
    for (page, label), found in zip(labels, page_forms(), strict=True):
        subjects = SCIENCES if page["site_domain"] == "science" else {page["site_domain"]}
        if found.forms:
            form = _main_part(found.forms)
            domain = label["domain"]
            yield Example(form, found.searchable, domain, frozenset(subjects), found.site, "pages")


def _other_examples(corpus: Iterable[Labelled], source: str) -> Iterator[Example]:
    labels = read_table("labels")
    for found in corpus:
        if found.forms:
            yield _labelled(_main_part(found.forms), found.searchable, source, labels)


def _main_part(forms: list[Form]) -> Form:
    """A page-wide <form> is read as several. Its label is meant for the search among them."""
    if len(forms) > 1:
        # Not `classify`: the DSFC that is being rebuilt may be out of step with the code.
        model, verdicts = Model.shipped(), [Verdict() for _ in forms]
        model.gate(forms, verdicts)
        model.decide(forms, verdicts)
        forms = [f for f, v in zip(forms, verdicts, strict=True) if v.searchable] or forms
    return max(forms, key=lambda form: sum(field.type != "hidden" for field in form.fields))


def _labelled(
    form: Form, searchable: bool, source: str, labels: dict[str, dict[str, str]]
) -> Example:
    site = site_of(form.page_url)
    subjects = frozenset(
        subject
        for subject, hosts in labels["sites"].items()
        if any(f".{form.host}".endswith(f".{host}") for host in hosts.split())
    )
    address = f"{form.page_url} {form.action} "
    answers = [answer for part, answer in labels["forms"].items() if part in address]
    answers += sorted(subjects & {*BUILT_IN, UNCLEAR})
    domain = answers[0] if answers and answers[0] != "none" and searchable else None
    return Example(form, searchable, domain, subjects, site, source)
