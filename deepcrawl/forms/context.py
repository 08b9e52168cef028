"""What a page says about itself and its site: the evidence for a form's subject."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from deepcrawl.forms import limits
from deepcrawl.forms.document import Document
from deepcrawl.forms.text import squeeze

_OPENING = 1500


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
        return squeeze(self._raw_text, limits.PAGE_TEXT)

    def context(self) -> PageContext:
        self._context = self._context or _read_context(self._document, self._opening())
        return self._context

    @cached_property
    def _raw_text(self) -> str:
        body = self._document.tree.body
        return body.text(separator=" ", skip_empty=True) if body else ""

    def _opening(self) -> str:
        """Without squeezing the rest, unless the page opens with little but white space."""
        opening = squeeze(self._raw_text, _OPENING)
        return opening if len(opening) == _OPENING else self.text[:_OPENING]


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


def _read_context(document: Document, opening: str) -> PageContext:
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
        text=opening,
    )
