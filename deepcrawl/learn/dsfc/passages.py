"""The texts that say what a form is about."""

from typing import NamedTuple
from urllib.parse import unquote

from deepcrawl.forms import Form
from deepcrawl.forms.urls import host_of
from deepcrawl.learn.dsfc.words import unhump

OPTIONS_PER_FIELD = 25
LONGEST_PASSAGE = 1500


class FormPassages(NamedTuple):
    shown: str
    names: str
    options: str
    nearby: str


class PagePassages(NamedTuple):
    host: str
    path: str
    title: str
    description: str
    links: str
    text: str


def form_passages(form: Form) -> FormPassages:
    fields = form.fields
    visible = [field for field in fields if field.type != "hidden"]
    shown = [f"{field.label} {field.placeholder} {field.title}" for field in visible]
    # A short value in a box is the last visitor's query; a longer one is a prompt.
    shown += [f.value for f in visible if f.type == "submit" or f.value.count(" ") > 1]
    names = [
        _path(form.action).partition("?")[0],
        *(form.attributes.get(key, "") for key in ("id", "name", "class")),
    ]
    names += [f"{field.name} {field.id}" for field in fields]
    options = [label for field in fields for _, label in field.options[:OPTIONS_PER_FIELD]]
    passages = " ".join([*shown, form.text]), unhump(" ".join(names)), " ".join(options)
    return FormPassages(*(text[:LONGEST_PASSAGE] for text in (*passages, form.nearby)))


def page_passages(form: Form) -> PagePassages:
    page = form.context
    return PagePassages(
        host=" ".join([*map(_name, (form.host, host_of(form.action))), page.site_name]),
        path=unhump(_path(form.page_url)),
        title=page.title,
        description=f"{page.description} {page.keywords}",
        links=page.link_text,
        text=page.text,
    )


def _name(host: str) -> str:
    """A file without an address is read at a made-up host, whose letters mean nothing."""
    name, _, ending = host.rpartition(".")
    return "" if ending == "invalid" else name


def _path(url: str) -> str:
    return unquote(url.partition("://")[2].partition("/")[2][:200])
