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
_DATABASE = re.compile(r"catalog|database|finder|\bopac\b", re.I)
# An element that waits to be filled: a custom one, or one with an id.
_PLACEHOLDER = re.compile(
    rb"""<(?:([a-z]{1,40}-[a-z-]{1,60})|(?:div|section|main)\s[^<>]{0,300}?(?<![\w-])id=["']?([\w-]{1,80}))"""
    rb"""[^<>]{0,500}>\s{0,200}(?:Loading[^<]{0,40})?</"""
)
_MOUNT_NAME = re.compile(r"(?:^|[_-])(?:app|root|mount|widget|form)$|^<", re.I)
_LINKED_IMAGE = re.compile(rb"<a\s[^<>]{1,500}>\s{0,200}<img|<area\s", re.I)
_BUILDS_CONTROLS = re.compile(
    rb"""attachShadow\(|createElement\(\s*["'](?:form|input)|["'`]<form[\s>]"""
)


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
    page, body = visit.page, visit.body
    if page is None or not page.looks_scripted or not has_scripts(body):
        return False
    is_picture_menu = _LINKED_IMAGE.search(body) and not _placeholders(body)
    return not is_picture_menu and not offers_search(visit.forms)


def is_promising(visit: Visit) -> bool:
    """A page that announces a search, or keeps room for one, and has none of its own."""
    page, entry, body = visit.page, visit.entry, visit.body
    if page is None or not has_scripts(body):
        return False
    steps = visit.url.partition("?")[0].split("/")[3:]
    name = next((step for step in reversed(steps) if step and not step.startswith("index")), "")
    announced = announces_search(f"{entry.link.text[:60]} {name[:40]}")
    announced = announced or bool(SEARCH_WORD.match(page.context.title))
    if offers_search(visit.forms):
        # The box that is on all of a site's pages is not the search that was announced.
        own = (form for form in visit.forms if visit.site.forms.get(form.id) in (None, entry.id))
        return announced and not offers_search(own) and _keeps_room(body, for_anything=True)
    return announced or _keeps_room(body, for_anything=entry.depth == 0 or not visit.site.pages)


def _keeps_room(body: bytes, for_anything: bool) -> bool:
    return bool(_BUILDS_CONTROLS.search(body)) or any(
        SEARCH_WORD.search(name) or (for_anything and _MOUNT_NAME.search(name))
        for name in _placeholders(body)
    )


def _placeholders(body: bytes) -> list[str]:
    return [f"<{tag.decode()}>" if tag else id_.decode() for tag, id_ in _PLACEHOLDER.findall(body)]


def signs_of(visit: Visit) -> list[str]:
    return [sign for sign, shows in ((SHELL, is_shell), (PROMISING, is_promising)) if shows(visit)]
