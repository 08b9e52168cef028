"""What in a page's source suggests that a browser would find more."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from deepcrawl.forms.field import KEYWORD_TYPES
from deepcrawl.forms.keywords import SEARCH_WORD

if TYPE_CHECKING:
    from deepcrawl.crawl.visit import Visit
    from deepcrawl.forms import Form

SHELL = "shell"
PROMISING = "promising"

_SCRIPT = re.compile(rb"<script\b(?![^<>]{0,200}json)", re.I)
_CONTACT = re.compile(r"e-?mail|newsletter|subscri", re.I)
_DATABASE = re.compile(r"catalog|database|finder|\bopac\b|advanced|explorer", re.I)
_CUSTOM_ELEMENT = re.compile(rb"<[a-z]+-[a-z-]+(?:\s[^<>]{0,500})?>\s*</")
_EMPTY_ELEMENT = re.compile(rb"<(?:div|section|main|span)(\s[^<>]{1,500})>\s*</", re.I)
_MOUNT_NAME = re.compile(r"""\bid=["']?(?:[\w-]*[_-])?(?:app|root|mount|widget|form)\b""", re.I)
_BUILDS_CONTROLS = re.compile(rb"""attachShadow\(|createElement\(\s*["'](?:form|input)""")


def has_scripts(body: bytes) -> bool:
    return bool(_SCRIPT.search(body))


def announces_search(text: str) -> bool:
    return bool(SEARCH_WORD.search(text) or _DATABASE.search(text))


def offers_search(forms: Iterable[Form]) -> bool:
    """Whether any of these is more than a way to log in, subscribe or write."""
    return any(map(_may_search, forms))


def _may_search(form: Form) -> bool:
    if any(field.type in ("password", "textarea", "email") for field in form.fields):
        return False
    boxes = [field for field in form.fields if field.type in KEYWORD_TYPES]
    if any(_CONTACT.search(f"{box.name} {box.label} {box.placeholder}") for box in boxes):
        return False
    return bool(boxes) or sum(field.type.startswith("select") for field in form.fields) > 1


def is_shell(visit: Visit) -> bool:
    """An application's empty frame, around which there is no search."""
    page = visit.page
    if page is None or not page.looks_scripted:
        return False
    return has_scripts(visit.body) and not offers_search(visit.forms)


def is_promising(visit: Visit) -> bool:
    """A page that announces a search, or keeps room for one, and has none of its own."""
    page, link, body = visit.page, visit.entry.link, visit.body
    if page is None or not has_scripts(body):
        return False
    names = f"{link.text[:60]} {visit.url.partition('?')[0].split('/', 3)[3]} {page.context.title}"
    if announces_search(names):
        # The box that is on all of a site's pages is not the search that was announced.
        own = (f for f in visit.forms if visit.site.forms.get(f.id) in (None, visit.entry.id))
        return not offers_search(own)
    if offers_search(visit.forms):
        return False
    empty = " ".join(tag.decode("latin-1") for tag in _EMPTY_ELEMENT.findall(body))
    if SEARCH_WORD.search(empty) or _BUILDS_CONTROLS.search(body):
        return True
    is_entrance = visit.entry.depth == 0 or not visit.site.pages
    return is_entrance and bool(_MOUNT_NAME.search(empty) or _CUSTOM_ELEMENT.search(body))


def signs_of(visit: Visit) -> list[str]:
    return [sign for sign, shows in ((SHELL, is_shell), (PROMISING, is_promising)) if shows(visit)]
