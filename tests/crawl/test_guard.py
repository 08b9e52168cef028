import os
import subprocess
import sys
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest_twisted import ensureDeferred

from deepcrawl.crawl.guard import is_local_name, is_private_literal, is_public
from deepcrawl.forms.urls import host_of, normalize_url
from tests.loopback import Web, links, redirect, search_form

LOOPBACK_SPELLINGS = [
    *("127.0.0.1", "localhost", "LOCALHOST", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1"),
    *("[::ffff:127.0.0.1]", "127.0.0.1.", "%31%32%37.0.0.1", "①②⑦.0.0.1", "user@127.0.0.1"),
]


@pytest.fixture
def service():
    with Web() as server:
        server.fallback = search_form()
        yield server


def ways_to(service):
    """A home page's links, redirect and refresh, all leading to another port."""
    port = service.server_port
    return {
        "/": links(*(f"http://{host}:{port}/{n}" for n, host in enumerate(LOOPBACK_SPELLINGS)))
        + links("/redirect", "/refresh"),
        "/redirect": redirect(f"http://localhost:{port}/redirected"),
        "/refresh": f'<meta http-equiv="refresh" content="0;url={service.url}/refreshed">',
    }


@ensureDeferred
async def test_only_the_seeds_own_port_is_reached(crawl, web, service, monkeypatch):
    monkeypatch.delenv("http_proxy")
    web.pages = {web.url + path: page for path, page in ways_to(service).items()}
    await crawl(web.url)
    assert sorted(web.fetched) == sorted(web.pages)
    assert service.hits == []


@ensureDeferred
async def test_neither_a_seed_nor_its_robots_txt_redirects_inward(crawl, web, service, monkeypatch):
    monkeypatch.delenv("http_proxy")
    by_name = f"http://localhost:{web.server_port}"
    web.pages = {
        web.url + "/": redirect(f"http://localhost:{service.server_port}/"),
        by_name + "/robots.txt": redirect(service.url),
    }
    await crawl(web.url, by_name + "/other")
    assert {hit.url for hit in web.hits} >= set(web.pages)
    assert service.hits == []


@ensureDeferred
async def test_a_proxy_is_not_asked_for_private_addresses(crawl, web, service):
    web.pages = {"http://a.test" + path: page for path, page in ways_to(service).items()}
    await crawl("http://a.test/")
    assert {host_of(hit.url) for hit in web.hits} == {"a.test"}
    assert service.hits == []


@ensureDeferred
async def test_allow_private_opens_an_intranet(crawl, web, service, monkeypatch):
    monkeypatch.delenv("http_proxy")
    web.pages = {web.url + "/": links(f"http://localhost:{service.server_port}/")}
    await crawl(web.url, DEEPCRAWL_ALLOW_PRIVATE=True)
    assert len(service.fetched) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_crawler_opens_no_listening_port(web, db):
    def listening(hit):
        tables = Path("/proc/net/tcp").read_text() + Path("/proc/net/tcp6").read_text()
        rows = [line.split() for line in tables.splitlines()]
        listeners = {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}
        sockets = {str(fd.readlink()) for fd in Path(f"/proc/{process.pid}/fd").iterdir()}
        found.append(listeners & sockets)
        return "home"

    found = []
    web.pages = {web.url + "/": listening}
    command = [sys.executable, "-m", "scrapy", "crawl", "forms", "-a", f"seeds={web.url}"]
    environment = {"SCRAPY_SETTINGS_MODULE": "deepcrawl.settings", "DEEPCRAWL_DB": db}
    process = subprocess.Popen(command, env=os.environ | environment)
    assert process.wait(60) == 0
    assert found == [set()]


@pytest.mark.parametrize(
    "host",
    [
        *("10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0", "224.0.0.1"),
        *("0xa.1", "[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[fec0::1]", "[64:ff9b::a00:1]"),
        *("[2002:a00:1::]", "[::10.0.0.1]"),
    ],
)
def test_private_literals(host):
    assert is_private_literal(host_of(normalize_url(f"http://{host}/")))


def test_public_hosts_and_local_names():
    assert not any(map(is_private_literal, ["8.8.8.8", "2606:4700::1", "a.example"]))
    assert all(map(is_local_name, ["localhost", "a.localhost.", "printer", "db.internal"]))
    assert not any(map(is_local_name, ["a.test", "localhost.example.org", "2606:4700::1"]))


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8"))
def test_an_address_is_judged_alike_inside_ipv6(address: IPv4Address):
    for prefix in "::ffff:0:0", "64:ff9b::":
        wrapped = ip_address(int(IPv6Address(prefix)) + int(address))
        assert is_public(wrapped) == is_public(address)
