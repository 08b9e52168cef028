"""Telling a web address from a word, a number or a file name."""

import re
from functools import cache, lru_cache

from deepcrawl.forms.urls import normalize_url

_PRIVATE_ENDINGS = frozenset(
    ["test", "example", "invalid", "localhost", "local", "internal", "intranet", "corp", "lan"]
)
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\\]*@")
_PLAIN_HOST = re.compile(r"(?:[a-z0-9]+(?:-[a-z0-9]+)*\.){1,6}([a-z]{2,})")
_BARE = re.compile(
    r"""(?:// )?
    (?: localhost | \d{1,3}(?:\.\d{1,3}){3} | \[[0-9a-f]*:[0-9a-f:.]+\]
      | (?:[\w-]+\.)+(?P<ending>[^\W\d_][\w-]+)\.? )
    (?P<port>:\d+)? (?:[/?\#]\S*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_ASSET = re.compile(
    r"[^?]*//[^?]*/[^?]*\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|css|xsd|dtd)(?:\?|$)"
)
_BADGE = re.compile(r"//(?:img\.shields\.io|badgen\.net|badge\.fury\.io)/")
_OUTLET = re.compile(
    r"""https?://(?:[\w-]+\.)*(?:
      (?:aol|ask|baidu|bing|duckduckgo|ecosia|gigablast|google|ixquick|mojeek|qwant|startpage
        |yahoo|yandex|yippy) \.[a-z.]{2,6}/ [^?]*\?(?:.*&)?(?:q|query|p|text|wd)=
      | (?:facebook|linkedin|pinterest|reddit|twitter|x)\.com/(?:share|intent/|submit|pin/create)
    )""",
    re.VERBOSE,
)
_WRAPPING = " \t\r\n\xa0\ufeff\u200b\"'<>“”‘’"


def has_scheme(text: str) -> bool:
    return _SCHEME.match(text.lstrip(_WRAPPING)) is not None


def read_address(text: str, *, explicit: bool = False) -> str | None:
    """The normalised URL that all of ``text`` spells, if it does.

    A bare host name gets ``http://``, which sites redirect from. Images and badges are no
    seeds, unless the user named this very one (``explicit``).
    """
    text = text.strip(_WRAPPING)
    if len(text) < 64 and (host := _PLAIN_HOST.fullmatch(text)):  # ranked lists hold millions
        return f"http://{text}/" if _ends_a_host(host[1]) else None
    if not _SCHEME.match(text):
        bare = _BARE.fullmatch(text)
        if not bare or (bare["ending"] and not bare["port"] and not _ends_a_host(bare["ending"])):
            return None
        text = "http://" + text.removeprefix("//")
    url = normalize_url(text)
    if url is None or (not explicit and (_ASSET.match(url.lower()) or _BADGE.search(url))):
        return None
    if "@" in text and (credentials := _CREDENTIALS.match(text, text.index("://") + 3)):
        return url.replace("://", f"://{credentials[0]}", 1)
    return url


def is_outlet(url: str) -> bool:
    """Whether this is a "search the web for" or "share this" link, which lists no site."""
    return _OUTLET.match(url) is not None


@lru_cache(maxsize=4096)
def _ends_a_host(label: str) -> bool:
    label = label.lower()
    return label in _PRIVATE_ENDINGS or label.startswith("xn--") or label in _top_level_domains()


@cache
def _top_level_domains() -> frozenset[str]:
    import tldextract  # slow to import, and full URLs do not need it

    suffixes = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None).tlds
    return frozenset(suffix.rpartition(".")[2] for suffix in suffixes)
