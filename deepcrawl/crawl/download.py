"""The download handler: HTTP through the address guard, within limits of size and time."""

import asyncio
import socket
from functools import cached_property, partial
from typing import Any, cast
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from deepcrawl.crawl.bodies import BodyReader
from deepcrawl.crawl.guard import Guard, GuardedResolver, PrivateAddressError
from deepcrawl.crawl.tasks import Trouble
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms.urls import without_credentials

_HTML = frozenset({"text/html", "application/xhtml+xml", ""})
_UNWANTED_READ = 64 * 1024  # reading a short body that is not needed saves the connection


class GuardedHandler(BaseDownloadHandler):
    """A body is cut at its limit, after decompression, and what came before is kept."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._max_size = settings.getint("DOWNLOAD_MAXSIZE") or 2**40
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._verify = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._headers = {
            "User-Agent": settings["USER_AGENT"],
            **settings.getdict("DEFAULT_REQUEST_HEADERS"),
        }
        self._proxies = getproxies_environment()
        self._sessions: dict[bool, aiohttp.ClientSession] = {}
        self._bodies = BodyReader()

    @cached_property
    def _guard(self) -> Guard:
        return cast("Any", self.crawler.spider).guard  # type: ignore[no-any-return]

    async def download_request(self, request: Request) -> Response:
        url = URL(request.url, encoded=True)
        proxy = request.meta.get("proxy") or proxy_for(url, self._proxies)
        self._guard.check(url.raw_host or "", url.port or 0, proxied=bool(proxy))
        headers = request.headers.to_tuple_list()
        async with (
            asyncio.timeout(self._timeout),
            self._session(bool(proxy)).get(
                url,
                headers=headers,
                proxy=proxy,
                allow_redirects=False,
                ssl=self._verify or "Authorization" in request.headers,
            ) as reply,
        ):
            kind = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            wanted = kind in _HTML or not request.meta.get("html_only")
            limit = request.meta.get("download_maxsize", self._max_size)
            if not wanted or reply.status >= 300:
                limit = _UNWANTED_READ
            flags = [] if wanted else ["not html"]
            respond = partial(Response, request.url, reply.status, reply.raw_headers, flags=flags)
            return await self._bodies.read(reply.content, limit, respond)

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _session(self, proxied: bool) -> aiohttp.ClientSession:
        """The user's proxy may be anywhere, so it has a session without the guarded resolver."""
        if proxied not in self._sessions:
            connector = aiohttp.TCPConnector(
                limit=0,
                resolver=aiohttp.ThreadedResolver() if proxied else GuardedResolver(self._guard),
                ttl_dns_cache=300,
                keepalive_timeout=3,
            )
            self._sessions[proxied] = aiohttp.ClientSession(
                connector=connector,
                headers=self._headers,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None),
                read_bufsize=64 * 1024,
                max_field_size=64 * 1024,
            )
            # It would ask again at once after a dropped connection, before the delay is over.
            self._sessions[proxied]._retry_connection = False
        return self._sessions[proxied]


def proxy_for(url: URL, proxies: dict[str, str]) -> str | None:
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or ("no" in proxies and proxy_bypass_environment(url.raw_authority, proxies)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def check_proxies() -> None:
    """Refuse a proxy that would fail every request."""
    for scheme in "http", "https":
        if proxy := proxy_for(
            URL(f"{scheme}://any.invalid"), getproxies_environment() | {"no": ""}
        ):
            try:
                usable = (url := URL(proxy)).scheme in ("http", "https") and bool(url.host)
            except ValueError:
                usable = False
            if not usable:
                raise DeepcrawlError(f"the {scheme} proxy is not a URL like http://host:port")


def trouble_of(error: BaseException) -> Trouble:
    """Say in plain words why a download raised."""
    if isinstance(error, PrivateAddressError):
        return Trouble(str(error))
    if isinstance(error, TimeoutError):
        return Trouble("no complete answer in time", strikes=4)
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Trouble(f"the proxy answered HTTP {error.status}", strikes=2)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return Trouble("its TLS certificate could not be verified", strikes=2)
    if isinstance(error, aiohttp.ClientSSLError):
        return Trouble("the TLS handshake failed", strikes=2)
    if isinstance(error, aiohttp.ClientConnectorError):
        peer = "the proxy" if isinstance(error, aiohttp.ClientProxyConnectionError) else error.host
        if isinstance(error.os_error, socket.gaierror):
            return Trouble(f"the name of {peer} was not found", strikes=2)
        refused = isinstance(error.os_error, ConnectionRefusedError)
        problem = f"{peer} refused the connection" if refused else f"no connection to {peer}"
        return Trouble(problem, tries=2, strikes=2)
    if isinstance(error, aiohttp.ClientError | OSError):
        return Trouble(f"a broken answer ({type(error).__name__})", tries=3, strikes=1)
    return Trouble(describe(error))


def describe(error: BaseException) -> str:
    text = without_credentials(f"{type(error).__name__}: {error}")
    return "".join(filter(str.isprintable, text.partition("\n")[0]))[:200]
