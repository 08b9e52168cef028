"""A page: its forms, links and directions to robots, each read when first asked for."""

import re
from functools import cached_property
from typing import Any

from deepcrawl.forms import limits
from deepcrawl.forms.context import PageContext, PageWords
from deepcrawl.forms.declared import search_actions
from deepcrawl.forms.document import Document
from deepcrawl.forms.extract import extract_forms
from deepcrawl.forms.form import Form
from deepcrawl.forms.links import Link, read_links
from deepcrawl.forms.urls import normalize_url

_NOFOLLOW = re.compile(r"(?<![\w:-])(?<!: )(?:nofollow|none)\b", re.I)
_REFRESH = re.compile(
    r"""\s*+[\d.]++[\s;,]++(?:url\s*+=\s*+)?(?:"([^"]*)|'([^']*)|(.+))""", re.I | re.S
)
_MOUNT_POINT = re.compile(
    rb"""<(?:div[^<>]{0,200}?\sid=["']?(?:root|app|__next|__nuxt|___gatsby)["']?[^<>]{0,200}"""
    rb"""|app-root[^<>]{0,200})>\s*</"""
)
_SHELL_TEXT = 200


def read_page(body: bytes | str, url: str, content_type: str | None = None) -> "Page":
    """Read HTML as a browser would at ``url``. No body is an error; see ``limits`` for the cuts."""
    return Page(Document(body, url, content_type))


class Page:
    def __init__(self, document: Document) -> None:
        self.url = document.url
        self._document = document
        self._words = PageWords(document)

    def __repr__(self) -> str:
        return f"<Page {self.url}>"

    @cached_property
    def forms(self) -> list[Form]:
        """Those with a <form> tag in tree order, then loose search boxes, then declared ones."""
        document, context = self._document, self._words.context
        return [*extract_forms(document, context), *search_actions(document, context)]

    @property
    def context(self) -> PageContext:
        return self._words.context()

    @property
    def text(self) -> str:
        """The beginning of the visible text."""
        return self._words.text

    @cached_property
    def nofollow(self) -> bool:
        """Whether a robots <meta> asks that the page's links not be followed."""
        metas = self._document.metas
        return any(
            _NOFOLLOW.search(rules) for name, rules in metas if name in ("robots", "deepcrawl")
        )

    @cached_property
    def refresh(self) -> str | None:
        """Where a <meta> refresh sends the browser."""
        for name, content in self._document.metas:
            if name == "refresh" and (match := _REFRESH.match(content)):
                return normalize_url(match[1] or match[2] or match[3] or "", self._document.base)
        return None

    @cached_property
    def opensearch_urls(self) -> list[str]:
        """The OpenSearch descriptions that the page points to; see :func:`read_opensearch`."""
        document = self._document
        hrefs = (
            node.attrs.sget("href")
            for node in document.tree.tags("link")
            if "opensearchdescription" in node.attrs.sget("type").lower()
        )
        found = dict.fromkeys(normalize_url(href, document.base) for href in hrefs if href)
        return list(filter(None, found))[: limits.DECLARED_PER_PAGE]

    @cached_property
    def looks_scripted(self) -> bool:
        """Whether this is an application's shell, which only a browser would fill."""
        source = self._document.source
        if b"<script" not in source and b"<SCRIPT" not in source:
            return False
        if len(self._document.tree.tags("a")) < 5 and len(self.text) < _SHELL_TEXT:
            return not self.refresh and not self._document.tree.tags("frame")
        return bool(_MOUNT_POINT.search(source))

    def links(self, seen: set[Any] | None = None) -> list[Link]:
        """Each page linked to, once. ``seen`` is a site's memory: what it holds is skipped."""
        return read_links(self._document, self.refresh, set() if seen is None else seen)
