"""The real forms whose answers are known."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from tldextract import TLDExtract

from benchmarks.data import unpacked
from deepcrawl.forms import Form, read_page
from deepcrawl.forms.field import BUTTON_TYPES
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.cues import CUES, cues_in
from deepcrawl.learn.examples import WRITTEN_WEIGHT, Examples
from deepcrawl.learn.wording import plain
from training.searchable.written import written_forms

FORMASAURUS = Path(str(distribution("formasaurus").locate_file("formasaurus/data")))


class Labelled(NamedTuple):
    """One labelled <form>. It is searchable if any of the forms that it is read as is."""

    forms: list[Form]
    searchable: bool
    site: str
    file: Path | None = None
    names: Sequence[str] = ()


def formasaurus_notes() -> list[Any]:
    """Formasaurus's own reading of its corpus, without the repeats that it leaves out."""
    from formasaurus.storage import Storage

    with offline_formasaurus():
        return list(Storage(FORMASAURUS).iter_annotations())


def offline_formasaurus() -> AbstractContextManager[object]:
    """Formasaurus would otherwise download the public suffix list."""
    return patch("tldextract.extract", TLDExtract(suffix_list_urls=(), cache_dir=None))


def formasaurus_forms() -> Iterator[Labelled]:
    """Formasaurus's corpus with its authors' labels, in the order of ``formasaurus_notes``."""
    for note in formasaurus_notes():
        file = FORMASAURUS / note.key
        page = read_page(file.read_bytes(), note.url, "text/html; charset=utf-8")
        names = set(note.form.xpath(".//*[self::input or self::select or self::textarea]/@name"))
        forms = _tag_with(page.forms, names, note.index)
        yield Labelled(forms, note.type == "s", site_of(note.url), file)


def site_forms() -> Iterator[Labelled]:
    """Model-labelled forms of ``data/sites``. Doubtful ones and repeats are not listed."""
    with Path(__file__).with_name("site_labels.csv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            file, url = unpacked("sites") / row["file"], f"http://{row['file']}"
            page = read_page(file.read_bytes(), url)
            forms = [form for form in page.forms if form.index == int(row["index"])]
            yield Labelled(forms, row["searchable"] == "yes", site_of(url), file)


def page_forms() -> Iterator[Labelled]:
    """The model-labelled forms of ``data/pages``."""
    folder = unpacked("pages")
    for line in (folder / "labels.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        file = folder / entry["file"]
        page = read_page(file.read_bytes(), entry["url"])
        for label in entry["forms"]:
            forms = _tag_with(page.forms, set(label["names"]))
            yield Labelled(forms, label["searchable"], site_of(entry["url"]), file, label["names"])


def examples_of(corpus: Iterable[Labelled]) -> Examples:
    """The forms that are fit to learn from, each once."""
    known = {tag.forms[0].id: tag for tag in corpus if _is_clear(tag)}.values()
    return Examples.of([tag.forms[0] for tag in known], [tag.searchable for tag in known])


def _is_clear(tag: Labelled) -> bool:
    """Of a tag with parts, it is not known which was meant. Evaluation still counts them all."""
    return len(tag.forms) == 1 and not (tag.searchable and _only_sorts(tag.forms[0]))


def _only_sorts(form: Form) -> bool:
    """Formasaurus calls some sort and page-size menus searches, and others not."""
    inputs = [field for field in form.fields if field.type not in (*BUTTON_TYPES, "hidden")]
    menus = sum(CUES.index("display") in cues_in(plain(f"{f.name} {f.label}")) for f in inputs)
    return all(field.options for field in inputs) and menus >= max(1, len(inputs) - 1)


def written_examples() -> Examples:
    forms, labels = zip(*written_forms(), strict=True)
    return Examples.of(forms, labels, WRITTEN_WEIGHT)


def _tag_with(forms: list[Form], names: set[str], index: int = 0) -> list[Form]:
    """What was read from the <form> with these field names. Parsers number tags differently."""
    tags: dict[int, list[Form]] = {}
    for form in forms:
        if form.index is not None:
            tags.setdefault(form.index, []).append(form)

    def likeness(position: int) -> tuple[float, int]:
        fields = [field for form in tags[position] for field in form.fields]
        own = {f.name for f in fields if f.name in names or f.type not in BUTTON_TYPES} - {""}
        return (len(own & names) + 0.1) / (len(own | names) + 0.1), -abs(position - index)

    return tags[max(tags, key=likeness)] if tags else []
