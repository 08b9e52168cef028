"""What makes two sightings the same form: host, method, action path, field names and types."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import unquote

from deepcrawl.forms import urls
from deepcrawl.forms.field import BUTTON_TYPES, Target
from deepcrawl.forms.keywords import SEARCH_WORD
from deepcrawl.forms.tokens import PATH_SESSION, is_token, mask_random

SELF = "self"

# Front controllers name their pages in the query: index.php?page=jobs.
_ROUTE = re.compile(
    r"(?:^|&)((?:page|p|q|r|c|m|a|do|op|go|act|action|mod|module|option|task|view|route|controller"
    r"|fuseaction|main_page|func|cmd|section|db|type|mode)=[a-z_/.%-]+)(?=&|$)",
    re.I,
)
_NUMBER = re.compile(r"\d{2,}|(?<![A-Za-z])\d|(?<=j_id)\d|(?<=j_idt)\d|(?<=ctl)\d")
_NUMBERED_SLUG = re.compile(r"\d+(?:-[^-]+){2,}|(?:[^-]+-){2,}[a-z]?\d{2,}(?:\.\w+)?|\d{3,}-.+")
_GENERATED_PREFIX = re.compile(r"(?:^|(?<=[$:]))_?ctl\d+[$:]")
_ENCODED_ADDRESS = re.compile(r"aHR0c[\w%,=~+-]+")  # "http" in base64: where to come back to
_PLAINLY_NUMBERED = re.compile(r"[A-Za-z_-]+\d{1,5}[A-Za-z_-]*")
_STATIC_SUFFIX = re.compile(r"\.html?$")
_RESULTS_WORD = re.compile(r"(?:results?|catalog(?:ue)?|opac|browse|listings|discover)(?:\.\w+)?")


def identify(page_url: str, method: str, endpoint: str, fields: Iterable[tuple[str, str]]) -> str:
    """The id of a form, from its :func:`endpoint_of` and its fields' :func:`shape_of`."""
    host = urls.host_of(page_url).removeprefix("www.")
    structure = ascii((host, method, endpoint, sorted(set(fields))))
    digest = hashlib.blake2b(structure.encode(), digest_size=8).digest()
    return "abcd"[digest[0] % 4] + digest.hex()[1:]  # a spreadsheet would take 123e45 for a number


def shape_of(name: str, kind: str, value: str) -> tuple[str, str] | None:
    """What a field adds to identity; tokens and unnamed decoration come and go."""
    if not name and (kind in BUTTON_TYPES or kind == "hidden"):
        return None
    if kind == "hidden" and _is_passing(name, value[:200]):
        return None
    return stable_name(name), "text" if kind == "search" else kind


@lru_cache(maxsize=4096)
def _is_passing(name: str, value: str) -> bool:
    return is_token(name, value) or stable_name(name).strip("_-") in ("*", "")


@lru_cache(maxsize=4096)
def stable_name(name: str) -> str:
    """``name`` without the counters and hashes that frameworks generate."""
    return _NUMBER.sub("*", mask_random(_GENERATED_PREFIX.sub("", name)))


def endpoint_of(target: Target, page_url: str, *, always_self: bool = False) -> str:
    """The action as far as it is structure, or "self" for a form that each page sends to itself.

    An action that spells out the page's own address is ambiguous: a site-wide box does so on its
    results page. That reading wins where the address looks like a search's, unless the caller
    knows better (``always_self``).
    """
    if not urls.is_http(target.action):
        return target.action.partition(":")[0]
    posts = target.method == "POST"
    address, route = _split(target.action, posts)
    page, page_route = _split(page_url, posts)
    if route != page_route:
        return stable_endpoint(target)
    address, page = _plain(address), _plain(page)
    is_search = _names_a_search(address.partition("/")[2].rpartition("/")[2] + route)
    if address == page and (always_self or (not is_search and (posts or "/" in page))):
        return SELF
    if posts and not is_search and page.count("/") > 1 and address.startswith(f"{page}/"):
        return SELF + _stable_address(address.removeprefix(page))  # /shop/blue-mug/reviews
    return stable_endpoint(target)


def numbering_of(target: Target, endpoint: str, text_boxes: Sequence[str]) -> str:
    """The numbers in a search's action and text boxes' names, to be added to its ``endpoint``.

    In a cart or a comment form a number names the page's item, and is no structure. But
    /db/12/search and /db/13/search are two databases.
    """
    if not text_boxes:
        return ""
    segments = _split(target.action, with_route=False)[0].split("/")[1:]
    if target.method != "GET" and not any(map(_names_a_search, segments)):
        return ""
    words = sorted({name for name in text_boxes if _PLAINLY_NUMBERED.fullmatch(name)})
    if endpoint.partition("/")[0] != SELF:
        words += filter(None, map(_numbered_part, segments))
    return "".join(f" {word}" for word in map(mask_random, words) if _NUMBER.search(word))


def _numbered_part(segment: str) -> str | None:
    if _NUMBERED_SLUG.fullmatch(segment) or _ENCODED_ADDRESS.fullmatch(segment):
        return None
    return unquote(segment.partition(";")[0])


def _plain(address: str) -> str:
    """Servers and mirrors offer one page as /About, /about.html and /%61bout."""
    return _STATIC_SUFFIX.sub("", unquote(address).partition("?")[0].lower())


@lru_cache(maxsize=1024)
def _names_a_search(name: str) -> bool:
    return bool(SEARCH_WORD.search(name) or _RESULTS_WORD.fullmatch(name))


def stable_endpoint(target: Target) -> str:
    """The action's host, path and route, without session ids and product numbers."""
    address, route = _split(target.action, target.method == "POST")
    return f"{_stable_address(address)}?{stable_name(route)}"


def _split(url: str, with_route: bool) -> tuple[str, str]:
    address, _, query = url.partition("#")[0].partition("?")
    route = "&".join(sorted(_ROUTE.findall(query))) if with_route and query else ""
    return urls.url_key(PATH_SESSION.sub("", address)).rstrip("/"), route


@lru_cache(maxsize=1024)
def _stable_address(address: str) -> str:
    host, *segments = address.split("/")
    return "/".join([host, *map(_stable_segment, filter(None, segments))])


def _stable_segment(segment: str) -> str:
    if _NUMBERED_SLUG.fullmatch(segment) or _ENCODED_ADDRESS.fullmatch(segment):
        return "*"
    # Escapes are spelled with digits that are not numbers.
    pieces = re.split(r"((?:%[\dA-Fa-f]{2})+)", segment.partition(";")[0])
    return "".join(piece if piece.startswith("%") else stable_name(piece) for piece in pieces)
