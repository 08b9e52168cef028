"""A page as it comes out of a file or an archive."""

import hashlib
import re
from dataclasses import dataclass

from deepcrawl.wording import one_line

SNIFFED_BYTES = 2048

_HTML_START = re.compile(
    rb"<(?:!doctype\s+html|html|head|body|title|meta|link|script|form|input|div|table|p|h1|a)[\s>]",
    re.I,
)
_OPENSEARCH_ROOT = re.compile(rb"[^<]*+(?:<[?!][^<]*+)*<(?:\w+:)?OpenSearchDescription[\s>]")


@dataclass(frozen=True, slots=True)
class SavedPage:
    source: str
    url: str
    body: bytes
    content_type: str | None = None

    @property
    def is_opensearch(self) -> bool:
        return is_opensearch(self.body)


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or a record that could not be read."""

    source: str
    cause: str

    def __str__(self) -> str:
        return one_line(f"{self.source}: {self.cause}")


def stand_in_url(key: str) -> str:
    """The address of a page whose own is unknown: a site of its own, which no name resolves to."""
    digest = hashlib.blake2b(ascii(key).encode(), digest_size=6).hexdigest()
    return f"http://{digest}.invalid/"


def is_opensearch(body: bytes) -> bool:
    return bool(_OPENSEARCH_ROOT.match(body, 0, SNIFFED_BYTES))


def looks_like_a_page(body: bytes) -> bool:
    """For where neither a file's name nor a header says so."""
    head = body[:SNIFFED_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and bool(_HTML_START.search(head) or is_opensearch(head))
