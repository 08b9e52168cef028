"""A parsed page, in which forms and controls remember where they stood in the source.

The tree alone does not say which form owns a control: the parser decides that as it reads, and
then moves elements out of tables and unclosed tags. So each such tag gets an attribute with its
offset before parsing, and each ``</form>`` is followed by an empty element with its own. Those
that turn out to be in a comment, a script or a template never reach the tree.
"""

import re
from codecs import BOM_UTF8
from functools import cached_property
from urllib.parse import quote

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_encoding, html_to_unicode

from deepcrawl.forms import limits, urls
from deepcrawl.forms.taming import tame

OFFSET = "data-deepcrawl-offset"
FORM_END = "link"  # may stand anywhere, and changes nothing around it

_FORM_OR_INPUT = re.compile(rb"<[fiFI](?i:orm|nput)")
# form, input, select, textarea, button or /form. Ruling tags out by two letters is twice as fast.
_MARKED_TAG = re.compile(
    rb"<[fistbFISTB/][oneufONEUF]"
    rb"(?i:(?:rm|put|lect|xtarea|tton)(?=[\s/>])|((?<=/f)orm(?:[\s/][^<>]*+)?>))"
)
_MARK = re.compile(rf"<{FORM_END} {OFFSET}=\d+ >| {OFFSET}=\d+ ")
_CONTROL_MARK = f" {OFFSET}=%d ".encode()
_END_MARK = f"<{FORM_END} {OFFSET}=%d >".encode()
_BARRED = "fieldset[disabled] > :not(legend:first-of-type)"
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def _mark(tag: re.Match[bytes]) -> bytes:
    return tag[0] + (_END_MARK % tag.end() if tag[1] else _CONTROL_MARK % tag.start())


def unmarked(text: str) -> str:
    """A value or text as the page wrote it, should it quote a form's markup."""
    return _MARK.sub("", text) if OFFSET in text else text


def attributes_of(node: LexborNode) -> dict[str, str]:
    return {name: unmarked(value) if value else "" for name, value in node.attributes.items()}


class Document:
    def __init__(self, body: bytes | str, url: str, content_type: str | None) -> None:
        self.url = urls.page_address(url)
        self.encoding = "utf-8"
        self._too_long, body = len(body) > limits.PAGE_BYTES, body[: limits.PAGE_BYTES]
        if not isinstance(body, str):
            self.encoding = html_encoding(content_type, body, url=self.url)
            if self.encoding != "utf-8":  # which the parser reads as it is
                body = html_to_unicode(content_type, body, url=self.url)[1]
        source = body.encode(errors="replace") if isinstance(body, str) else bytes(body)
        self._untamed = source.removeprefix(BOM_UTF8)
        self.label_texts: dict[int, str] = {}  # by node: any number of controls may share a label
        # Without either, a page is not tamed or parsed for the sake of its forms.
        self.mentions_form_or_input = bool(_FORM_OR_INPUT.search(source))
        self.mentions_search_action = b"SearchAction" in source

    @cached_property
    def _tamed(self) -> tuple[bytes, bool]:
        return tame(self._untamed)

    @property
    def source(self) -> bytes:
        return self._tamed[0]

    @property
    def truncated(self) -> bool:
        return self._too_long or self._tamed[1]

    @property
    def tree(self) -> LexborHTMLParser:
        return self._parsed[0]

    @property
    def structured_data(self) -> list[str]:
        """The JSON-LD scripts, if the page may declare a search in them."""
        return self._parsed[1] if self.mentions_search_action else []

    @cached_property
    def _parsed(self) -> tuple[LexborHTMLParser, list[str]]:
        marked = _MARKED_TAG.sub(_mark, self.source) if self.mentions_form_or_input else self.source
        tree = LexborHTMLParser(marked, options=LexborDocumentOptions.WO_EVENTS)
        scripts = tree.css('script[type*="ld+json" i]') if self.mentions_search_action else []
        structured_data = [script.text() for script in scripts]
        tree.strip_tags(["script", "style"])  # so that all text left is for people
        return tree, structured_data

    @cached_property
    def base(self) -> str:
        for node in self.tree.tags("base"):
            if "href" in node.attrs:
                base = urls.resolve(node.attrs.sget("href"), self.url)
                return base if base and not base.startswith(("data:", "javascript:")) else self.url
        return self.url

    @cached_property
    def metas(self) -> list[tuple[str, str]]:
        """The lower-case name (or property, or http-equiv) and the content of each <meta>."""
        found = []
        for node in self.tree.tags("meta"):
            get = node.attributes.get
            if name := get("name") or get("property") or get("http-equiv"):
                found.append((name.strip().lower(), get("content") or ""))
        return found

    @cached_property
    def by_id(self) -> dict[str | None, LexborNode]:
        return {node.id: node for node in reversed(self.tree.css("[id]"))}

    @cached_property
    def labels_by_target(self) -> dict[str | None, LexborNode]:
        return {node.attrs.get("for"): node for node in reversed(self.tree.tags("label"))}

    @cached_property
    def barred(self) -> set[int]:
        """The nodes of controls that a disabled <fieldset> keeps from being sent."""
        if not any("disabled" in node.attrs for node in self.tree.tags("fieldset")):
            return set()
        inside = f"{_BARRED}[{OFFSET}], {_BARRED} [{OFFSET}]"
        return {node.mem_id for node in self.tree.css(inside)}

    def encode_query(self, url: str) -> str:
        """Browsers write a query, unlike a path, in the page's own encoding."""
        if url.isascii() or self.encoding.startswith("utf"):
            return url
        path, mark, query = url.partition("?")
        return path + mark + _NON_ASCII.sub(self._quote, query)

    def _quote(self, text: re.Match[str]) -> str:
        return quote(text[0], encoding=self.encoding, errors="xmlcharrefreplace")
