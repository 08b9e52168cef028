"""Saved pages and bookmarks (HTML); sitemaps, DMOZ dumps and feeds (XML). All are streamed."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from html.parser import HTMLParser

from lxml import etree

from deepcrawl.crawl.seeds.addresses import has_scheme, is_outlet, read_address
from deepcrawl.crawl.seeds.categories import CategoryFilter
from deepcrawl.crawl.seeds.tables import addresses_in
from deepcrawl.forms.urls import normalize_url

logger = logging.getLogger(__name__)

_FRAME_TAGS = {"nav", "footer"}
_FRAME_NAME = re.compile(r"(?:site-?|page-?|main-?)?(?:header|footer|nav|navbar|hd|ft)(?:-bar)?")
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")


def read_html(pieces: Iterable[str], wanted: CategoryFilter, name: str) -> Iterator[str]:
    """The links in the body of a page; failing those, its other links, or addresses as text."""
    parser = _Page()
    found = False
    for piece in pieces:
        parser.feed(piece)
        found |= bool(parser.listed)
        yield from (url for url, folder in parser.listed if wanted(folder))
        parser.listed.clear()
    parser.close()
    if not found and not wanted.active:
        yield from parser.written_out or parser.around


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.listed: list[tuple[str, str]] = []  # address and bookmark folder
        self.around: list[str] = []  # navigation, and links within the page's own site
        self.written_out: list[str] = []
        self._base: str | None = None
        self._folders: list[str] = []
        self._heading = ""
        self._last_tag = ""
        self._frame: list[str] = []  # the navigation element we are in, once for each nesting

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._last_tag = tag
        if self._frame:
            if tag == self._frame[0]:
                self._frame.append(tag)
        elif tag in _FRAME_TAGS or (
            tag == "div" and _FRAME_NAME.fullmatch(attributes.get("id", ""))
        ):
            self._frame.append(tag)
        href = attributes.get("href", "").strip()
        if tag in ("a", "area"):
            self._add_link(href)
        elif has_scheme(href) and (tag == "base" or attributes.get("rel") == "canonical"):
            self._base = self._base or href
        elif tag == "dl":  # bookmarks: a heading names the list that follows
            self._folders.append(self._heading)
            self._heading = ""

    def handle_endtag(self, tag: str) -> None:
        self._last_tag = ""
        if self._frame and tag == self._frame[0]:
            self._frame.pop()
        if tag == "dl" and self._folders:
            self._folders.pop()

    def handle_data(self, data: str) -> None:
        if self._last_tag == "h3":
            self._heading += data
        elif self._last_tag in ("li", "td", "pre", "p", "br"):
            self.written_out += [url for line in data.splitlines() for url in addresses_in(line)]

    def handle_comment(self, data: str) -> None:
        if saved := _SAVED_FROM.search(data):
            self._base = saved[1]

    def _add_link(self, href: str) -> None:
        if has_scheme(href) or href.startswith(("//", "www.")):
            url, is_listed = read_address(href), not self._frame
        elif self._base and href and not href.startswith("#"):
            url, is_listed = read_address(normalize_url(href, self._base) or ""), False
        else:
            return
        if not url or (is_outlet(url) and not self._folders):
            return
        if is_listed:
            self.listed.append((url, "/".join(filter(None, self._folders))))
        else:
            self.around.append(url)


def read_xml(pieces: Iterable[str], wanted: CategoryFilter, name: str) -> Iterator[str]:
    entries = _XmlEntries()
    # DMOZ's dumps are known for stray control characters.
    parser = etree.XMLParser(target=entries, recover=True, resolve_entities=False)
    for position, piece in enumerate(pieces):
        piece = _BARE_AMPERSAND.sub("&amp;", piece)
        parser.feed(piece if position else piece.lstrip())
        for address, category in entries.found:
            if wanted(category) and (url := read_address(address)):
                yield url
        entries.found.clear()
    if entries.path:
        logger.warning("%s ends in the middle: it may have been cut short", name)


# In a typed URL, "&page=2" would be dropped as a broken entity.
_BARE_AMPERSAND = re.compile(r"&(?=[\w.\[\]%-]+=)")


class _XmlEntries:
    """A parser target that keeps no tree."""

    def __init__(self) -> None:
        self.found: list[tuple[str, str]] = []  # address and category
        self.path: list[str] = []
        self._text = ""
        self._category = ""
        self._page = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = _local(tag)
        parent = self.path[-1] if self.path else ""
        self.path.append(tag)
        self._text = ""
        if not attributes:
            return
        values = {_local(name): value.replace("&#38;", "&") for name, value in attributes.items()}
        if tag == "Topic":
            self._category = values.get("id", "")
        elif tag == "ExternalPage":
            self._page = values.get("about", "")
        elif tag in ("link", "link1") and parent == "Topic":
            self.found.append((values.get("resource", ""), self._category))
        elif tag == "outline":
            self.found.append((values.get("htmlUrl") or values.get("url", ""), ""))
        elif tag == "bookmark" or (parent, tag, values.get("rel", "alternate")) == _ATOM_LINK:
            self.found.append((values.get("href", ""), ""))

    def data(self, text: str) -> None:
        self._text += text

    def end(self, tag: str) -> None:
        place = tuple(self.path[-2:])
        tag = self.path.pop()
        if place in (("url", "loc"), ("sitemap", "loc"), ("item", "link")):
            self.found.append((self._text, ""))
        elif tag == "topic":
            self._category = self._text.strip()
        elif tag == "ExternalPage":
            self.found.append((self._page, self._category))

    def close(self) -> None:
        pass


_ATOM_LINK = ("entry", "link", "alternate")


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]
