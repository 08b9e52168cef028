"""URLs: joined as a browser joins them, and reduced to what names a page."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from ada_url import join_url

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import limits
from deepcrawl.forms.tokens import PATH_SESSION, is_session

_TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|ms|y|tw|tt)cl[ik]i?d|gclsrc|[gw]braid|gad_source|srsltid|igshid|_ga|_gl"
    r"|mc_[ce]id|mkt_tok|_hs(?:enc|mi)|__hs(?:tc|sc|fp)|hsctatracking|(?:pk|mtm)_(?:campaign|kwd)"
    r"|wt\.mc_id",
    re.I,
)
_CREDENTIALS = re.compile(r"^([a-z][a-z\d+.-]*://)[^/?#]*@")
_QUOTED_CREDENTIALS = re.compile(r"""//[^/?#\s"'<>]*@""")
_HOST = re.compile(r"(?:[a-z][a-z\d+.-]*://)?(?:[^/?#]*@)?([^/?#]*)", re.I)
_INDEX_PAGE = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm)$", re.I)
_IP_ADDRESS = re.compile(r"\[.*\]|[\d.]+")


def is_http(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def resolve(url: str, base: str | None = None) -> str | None:
    """The absolute URL that a browser makes of ``url``, less any user name and password."""
    if len(url) > limits.URL:
        return None
    try:
        joined: str = join_url(base or "about:blank", url)
    except ValueError:
        return None
    if len(joined) > limits.HOST and is_http(joined) and len(host_of(joined)) > limits.HOST:
        return None
    return _CREDENTIALS.sub(r"\1", joined) if "@" in joined else joined


def without_credentials(text: str) -> str:
    """``text`` without the user name and password of any URL in it."""
    return _QUOTED_CREDENTIALS.sub("//", text) if "@" in text else text


def page_address(url: str) -> str:
    """``url`` as the address of a page, which has to be HTTP."""
    address = resolve(url)
    if address is None or not is_http(address):
        shown = re.sub(r"[^/]*@", "", url)[: limits.LABEL]
        raise DeepcrawlError(f"{shown!r} is not an http:// or https:// URL")
    return address.partition("#")[0]


def normalize_url(url: str, base: str | None = None) -> str | None:
    """The URL to fetch: no fragment, credentials, session id or tracking. None unless HTTP."""
    joined = resolve(url, base)
    if joined is None or not is_http(joined):
        return None
    path, _, query = joined.partition("#")[0].partition("?")
    if ";" in path or "(" in path:
        path = PATH_SESSION.sub("", path)
    if query:
        query = "&".join(filter(_names_the_page, query.split("&")))
    return f"{path}?{query}" if query else path


def _names_the_page(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    name = name.removeprefix("amp;")
    return bool(parameter) and not _TRACKING.fullmatch(name) and not is_session(name, value)


def url_key(url: str) -> str:
    """What the spellings of a normalised URL share: no scheme, www., index page or order."""
    path, _, query = url.partition("://")[2].removeprefix("www.").partition("?")
    path = _INDEX_PAGE.sub("/", path)
    return f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path


def origin_of(url: str) -> str:
    """The scheme and authority of a normalised URL."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host of a normalised URL, with its port unless that is the default."""
    match = _HOST.match(url)
    return match[1].lower() if match else ""


def site_of(url_or_host: str) -> str:
    """The registered domain; under an unknown suffix, the last two labels."""
    return _site_of_host(host_of(url_or_host))


@lru_cache(maxsize=8192)
def _site_of_host(host: str) -> str:
    host = re.sub(r":\d*$", "", host).rstrip(".")
    if _IP_ADDRESS.fullmatch(host):
        return host
    if not host.isascii():
        host = host_of(resolve(f"http://{host}") or host)
    registered: str = _suffix_list()(host).top_domain_under_public_suffix
    return registered or ".".join(host.split(".")[-2:])


@cache
def _suffix_list() -> Callable[[str], Any]:
    from tldextract import TLDExtract  # slow to import, and reading a page never needs it

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
