"""Keeping the crawler away from private addresses."""

import socket
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

_LOCAL_ENDINGS = (
    *(".localhost", ".localdomain", ".localdomain6", ".local", ".internal", ".intranet"),
    *(".lan", ".home", ".corp", ".home.arpa"),
)
# These carry an IPv4 address in their last 32 bits.
_IPV4_IN_IPV6 = tuple(
    map(IPv6Network, ("::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96"))
)


class PrivateAddressError(Exception):
    def __init__(self, host: str) -> None:
        super().__init__(f"{host} is a private address (see --allow-private)")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _IPV4_IN_IPV6):
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour or address.teredo or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def is_private_literal(host: str) -> bool:
    """For the host of a normalised URL, in which an address has one spelling only."""
    try:
        return not is_public(ip_address(host.strip("[]").rstrip(".")))
    except ValueError:
        return False


def is_local_name(host: str) -> bool:
    host = host.rstrip(".").lower()
    return host.endswith(_LOCAL_ENDINGS) or ("." not in host and ":" not in host)


class Guard:
    """``is_allowed(host, port)`` names the exceptions: the user's own seeds."""

    def __init__(self, is_allowed: Callable[[str, int], bool]) -> None:
        self.is_allowed = is_allowed

    def check(self, host: str, port: int, proxied: bool) -> None:
        """Judge a host by its spelling. Behind a proxy, that is all that can be known."""
        private = is_private_literal(host) or (proxied and is_local_name(host))
        if private and not self.is_allowed(host, port):
            raise PrivateAddressError(host)


class GuardedResolver(ThreadedResolver):
    """The connection goes to an address that this gave, so a second answer cannot differ."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self._guard = guard

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        public = [result for result in found if is_public(ip_address(result["host"]))]
        if len(public) < len(found) and self._guard.is_allowed(host, port):
            return found
        if not public:
            raise PrivateAddressError(host)
        return public
