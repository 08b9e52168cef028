"""The links of a page, with the words that hint at where they lead."""

import re
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.document import Document
from deepcrawl.forms.text import squeeze
from deepcrawl.forms.urls import normalize_url

_NOT_A_PAGE = frozenset(
    "7z aac ai apk avi avif bin bmp bz2 css csv deb dmg doc docx dvi eot eps epub exe fits flac"  # noqa: SIM905
    " flv gif gz heic ico ics iso jar jpeg jpg js json m4a m4v mid mkv mobi mov mp3 mp4 mpeg mpg"
    " msi odp ods odt ogg ogv otf pdf png pps ppt pptx ps psd ram rar rpm rss rtf svg swf tar tgz"
    " tif tiff ttf txt wav webm webp wma wmv woff woff2 xls xlsx xz zip".split()
)
_PLACE_OF_TAG = {tag: tag for tag in ("nav", "header", "footer", "aside", "main")} | {
    "article": "main",
    "body": "",
}
_PLACE_OF_WORD = {
    "nav": "nav",
    "menu": "nav",
    "breadcrumb": "nav",
    "header": "header",
    "masthead": "header",
    "banner": "header",
    "footer": "footer",
    "contentinfo": "footer",
    "sidebar": "aside",
    "complementary": "aside",
    "main": "main",
    "content": "main",
}
_PLACE_WORD = re.compile("|".join(_PLACE_OF_WORD))
_NEARBY = 80


@dataclass(slots=True)
class Link:
    url: str
    text: str = ""
    nearby: str = ""
    place: str = ""
    """nav, header, footer, aside, main, frame, refresh or nothing."""


def read_links(document: Document, refresh: str | None, seen: set[Any]) -> list[Link]:
    """The links that are not in ``seen``, which then holds them too.

    ``seen`` holds a hash of each URL, and of each spelling together with as much of the base as
    the spelling depends on: navigation is then skipped before it is even resolved.
    """
    base = document.base
    page = base.partition("?")[0]
    folder = page[: page.rfind("/") + 1]
    origin = page[: page.find("/", 8)]
    scope_of = {"/": origin, "?": page, "": base, "#": base}
    links: dict[str, Link] = {}
    places: dict[int, str] = {}
    spellings = []
    if refresh and hash(refresh) not in seen:
        links[refresh] = Link(refresh, place="refresh")
    for tag, attribute in ("frame", "src"), ("iframe", "src"), ("a", "href"), ("area", "href"):
        for node in document.tree.tags(tag):
            href = node.attrs.get(attribute)
            if href is None:
                continue
            if not href.isascii():
                href = document.encode_query(href)
            first = href[:1]
            if first == "#":
                continue
            if first == "h" and href.startswith(("http://", "https://")):
                spelling = hash((href,))
            elif first <= " " or ":" in href:  # spellings that hide what they depend on
                spelling = hash((base, href))
            else:
                spelling = hash((scope_of.get(first, folder), href))
            if spelling in seen:
                continue
            url = normalize_url(href, base)
            if url and hash(url) not in seen and _may_be_a_page(url):
                if url in links:
                    _add_text(links[url], node)
                elif len(links) == limits.LINKS_PER_PAGE:
                    break
                elif attribute == "src":
                    links[url] = Link(url, _text_of(node), place="frame")
                else:
                    links[url] = Link(url, _text_of(node), _nearby(node), _place(node, places))
            spellings.append(spelling)
    seen.update(spellings, map(hash, links))
    return list(links.values())


def _may_be_a_page(url: str) -> bool:
    return url.partition("?")[0].rpartition(".")[2].lower() not in _NOT_A_PAGE


def _text_of(node: LexborNode) -> str:
    get = node.attributes.get
    text = squeeze(node.text(separator=" ")) if node.tag == "a" else get("alt") or get("name")
    if not text and node.first_child and (image := node.css_first("img")):
        text = image.attrs.get("alt") or image.attrs.get("title")
    extra = get("title") or get("aria-label")
    return squeeze(f"{text or ''} {extra}" if extra and extra != text else text or "")


def _add_text(link: Link, node: LexborNode) -> None:
    if len(link.text) < limits.LABEL and (text := _text_of(node)) not in link.text:
        link.text = f"{link.text} {text}".strip()[: limits.LABEL]


def _nearby(node: LexborNode) -> str:
    """The text on either side, within the link's own paragraph, item or cell."""
    before, after = node.prev, node.next
    left = before.text()[-_NEARBY:] if before is not None else ""
    right = after.text()[:_NEARBY] if after is not None else ""
    return squeeze(f"{left} {right}")


def _place(node: LexborNode, known: dict[int, str]) -> str:
    path = []
    place: str | None = None
    ancestor = node.parent
    while ancestor is not None and (place := known.get(key := ancestor.mem_id)) is None:
        path.append(key)
        if (place := _PLACE_OF_TAG.get(ancestor.tag or "")) is not None:
            break
        get = ancestor.attrs.get
        names = f"{get('role', '')} {get('id', '')} {get('class', '')}"
        if word := _PLACE_WORD.search(names.lower()):
            place = _PLACE_OF_WORD[word[0]]
            break
        ancestor = ancestor.parent
    known.update(dict.fromkeys(path, place or ""))
    return place or ""
