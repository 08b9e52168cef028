"""The links of a page, with the words that hint at where they lead."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.document import Document, unmarked
from deepcrawl.forms.text import squeeze
from deepcrawl.forms.urls import host_of, is_http, normalize_url, site_of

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
_ADDRESS_OF = {"frame": "src", "iframe": "src", "a": "href", "area": "href"}
_NEARBY = 80
_UP = re.compile(r"(?:\.\./){1,50}")
_PLAIN_PATH = re.compile(r"(?:[\w/~,+-]{1,200}+\.?+(?<!/\.)){0,20}", re.A)  # resolves to itself


@dataclass(slots=True)
class Link:
    url: str
    text: str = ""
    nearby: str = ""
    place: str = ""
    """nav, header, footer, aside, main, frame, refresh or nothing."""


def read_links(document: Document, refresh: str | None, seen: set[Any]) -> list[Link]:
    """The links that are not in ``seen``, which then holds hashes of them and their spellings."""
    base = document.base
    origin = base[: base.find("/", 8) + 1] if is_http(base) else "\0"
    links: dict[str, Link] = {}
    places: dict[int, str] = {}
    resolved: dict[str, str | None] = {}
    elsewhere: Counter[str] = Counter()  # links by host
    if refresh and hash(refresh) not in seen:
        links[refresh] = Link(refresh, place="refresh")
    for node, href, spelling in _unseen(document, seen):
        if spelling not in resolved:
            is_plain = spelling.startswith(origin) and _PLAIN_PATH.fullmatch(spelling, len(origin))
            url = spelling if is_plain else normalize_url(href, base)
            is_new = url and hash(url) not in seen and may_be_a_page(url)
            if url and is_new and not url.startswith(origin) and url not in links:
                elsewhere[host := host_of(url)] += 1
                has_room = elsewhere[host] <= limits.LINKS_TO_ANOTHER_SITES_HOST
                is_new = has_room or site_of(host) == site_of(document.url)
            resolved[spelling] = url if is_new else None
        if (url := resolved[spelling]) is None:
            continue
        if url in links:
            _add_text(links[url], node)
        elif len(links) == limits.LINKS_PER_PAGE:
            del resolved[spelling]
            break
        elif node.tag in ("frame", "iframe"):
            links[url] = Link(url, _text_of(node), place="frame")
        else:
            links[url] = Link(url, _text_of(node), _nearby(node), _place(node, places))
    seen.update(map(hash, resolved), map(hash, links))
    return list(links.values())


def _unseen(document: Document, seen: set[Any]) -> Iterator[tuple[LexborNode, str, str]]:
    """Each link's node, address and spelling: the address after the part of the base that it needs.

    Navigation has the same spelling on every page, so it is skipped before it is even resolved.
    """
    base = document.base.partition("#")[0]
    page = base.partition("?")[0]
    scheme, _, *segments = page.split("/") if is_http(page) else (page, "", "", "")
    folders = [f"{scheme}//{'/'.join(segments[:n])}/" for n in range(len(segments) - 1, 0, -1)]
    folder, root = folders[0], folders[-1][:-1]
    # One walk of the tree rules out three tags that few pages have.
    for tag in _ADDRESS_OF if document.tree.css_first("frame, iframe, area") else ("a",):
        attribute = _ADDRESS_OF[tag]
        for node in document.tree.tags(tag):
            href = node.attrs.get(attribute)
            if href is None or (first := href[:1]) == "#":
                continue
            if not href.isascii():
                href = document.encode_query(href)
            if first == "/":
                spelling = (scheme if href[1:2] == "/" else root) + href
            elif first == "h" and href.startswith(("http://", "https://")):
                spelling = href
            elif first == "." and (up := _UP.match(href)):
                spelling = folders[min(up.end() // 3, len(folders) - 1)] + href[up.end() :]
            elif first.isalnum() and ":" not in href:
                spelling = folder + href
            elif href.startswith(("javascript:", "mailto:", "tel:")):
                continue
            else:  # it may depend on all of the base
                spelling = f"{base} {href}"
            if hash(spelling) not in seen:
                yield node, href, spelling


def may_be_a_page(url: str) -> bool:
    return url.partition("?")[0].rpartition(".")[2].lower() not in _NOT_A_PAGE


def _text_of(node: LexborNode) -> str:
    get = node.attributes.get
    is_anchor = node.tag == "a"
    text = squeeze(node.text(separator=" ")) if is_anchor else get("alt") or get("name")
    extra = get("title") or get("aria-label")
    if is_anchor and text and not extra:
        return text
    if not text and node.first_child and (image := node.css_first("img")):
        text = image.attrs.get("alt") or image.attrs.get("title")
    return squeeze(f"{text or ''} {extra}" if extra and extra != text else text or "")


def _add_text(link: Link, node: LexborNode) -> None:
    if len(link.text) < limits.LABEL and (text := _text_of(node)) not in link.text:
        link.text = f"{link.text} {text}".strip()[: limits.LABEL]


def _nearby(node: LexborNode) -> str:
    """The text on either side, within the link's own paragraph, item or cell."""
    before, after = node.prev, node.next
    left = before.text()[-_NEARBY:] if before is not None else ""
    right = after.text()[:_NEARBY] if after is not None else ""
    return " ".join(unmarked(f"{left} {right}").split())


def _place(node: LexborNode, known: dict[int, str]) -> str:
    path = []
    place: str | None = None
    ancestor = node.parent
    while ancestor is not None and (place := known.get(key := ancestor.mem_id)) is None:
        path.append(key)
        if (place := _PLACE_OF_TAG.get(ancestor.tag or "")) is not None:
            break
        if attributes := ancestor.attributes:
            get = attributes.get
            if place := _place_named(get("role"), get("id"), get("class")):
                break
        ancestor = ancestor.parent
    place = place or ""
    for key in path:
        known[key] = place
    return place


def _place_named(role: str | None, id_: str | None, classes: str | None) -> str | None:
    word = (role or id_ or classes) and _PLACE_WORD.search(f"{role} {id_} {classes}".lower())
    return _PLACE_OF_WORD[word[0]] if word else None
