"""What a page says about itself and its site: the evidence for a form's subject."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from deepcrawl.forms import limits
from deepcrawl.forms.document import Document
from deepcrawl.forms.text import squeeze


@dataclass(frozen=True, slots=True)
class PageContext:
    title: str = ""
    description: str = ""
    keywords: str = ""
    headings: str = ""
    link_text: str = ""
    language: str = ""
    site_name: str = ""
    text: str = ""


class PageWords:
    """A page's text and context, read once for the page and all its forms."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._context: PageContext | None = None

    @cached_property
    def text(self) -> str:
        body = self._document.tree.body
        return squeeze(body.text(separator=" ", skip_empty=True), limits.PAGE_TEXT) if body else ""

    def context(self) -> PageContext:
        self._context = self._context or _read_context(self._document, self.text)
        return self._context


def _listed(texts: Iterable[str], limit: int) -> str:
    """Each text once, read no further than the limit."""
    kept: dict[str, None] = {}
    size = -3
    for text in texts:
        if text and text not in kept:
            kept[text] = None
            if (size := size + len(text) + 3) >= limit:
                break
    return " | ".join(kept)[:limit]


def _read_context(document: Document, text: str) -> PageContext:
    tree = document.tree
    metas = {name: content for name, content in reversed(document.metas) if content}

    def meta(*names: str) -> str:
        return squeeze(next((metas[name] for name in names if name in metas), ""), 500)

    title = tree.css_first("title:not(svg *)")
    language = tree.root.attrs.sget("lang") if tree.root else ""
    headings = (squeeze(node.text(separator=" ")) for node in tree.css("h1, h2, h3")[:30])
    anchors = (squeeze(node.text(separator=" "), 80) for node in tree.tags("a")[:200])
    return PageContext(
        title=squeeze(title.text() if title else "", 300) or meta("og:title"),
        description=meta("description", "og:description", "twitter:description"),
        keywords=meta("keywords"),
        headings=_listed(headings, 1000),
        link_text=_listed(anchors, 2000),
        language=squeeze(language or meta("content-language", "og:locale"), 20).lower(),
        site_name=meta("og:site_name", "application-name"),
        text=text[:1500],
    )
