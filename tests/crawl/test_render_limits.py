"""What a page's scripts cannot do: to other servers, to its site, and to the crawl."""

import select
import socket
import time

import pytest
from pytest_twisted import ensureDeferred

from tests.crawl.rendering import boxes, needs_chromium, shell, show_form
from tests.loopback import Reply, links, redirect

pytestmark = needs_chromium

WAYS_OUT = """
const url = `http://127.0.0.1:${port}/`;
const add = (tag, fields) => document.body.appendChild(
  Object.assign(document.createElement(tag), fields));
const call = async (Connection) => {
  const servers = [{urls: `stun:127.0.0.1:${port}`},
    {urls: `turn:127.0.0.1:${port}?transport=tcp`, username: "a", credential: "b"}];
  const peer = new Connection({iceServers: servers});
  peer.createDataChannel("x");
  await peer.setLocalDescription();
};
for (const attempt of [
  () => fetch(url), () => fetch(`http://localhost:${port}/`), () => fetch("/inward"),
  () => add("script", {src: url}), () => add("script", {src: "/inward"}),
  () => add("iframe", {src: url}), () => add("iframe", {src: "/inward"}),
  () => add("img", {src: url}), () => navigator.sendBeacon(url), () => open(url),
  () => new WebSocket(url.replace("http", "ws")), () => new EventSource(url),
  () => new WebTransport(url.replace("http", "https")),
  () => new Worker(URL.createObjectURL(new Blob([`fetch("${url}")`]))),
  () => call(RTCPeerConnection), () => call(add("iframe").contentWindow.RTCPeerConnection),
  ...["preconnect", "prefetch", "prerender"].map(rel => () => add("link", {rel, href: url})),
  () => add("script", {type: "speculationrules",
    text: JSON.stringify({prefetch: [{urls: [url]}], prerender: [{urls: [url]}]})}),
]) (async () => attempt())().catch(() => {});
setTimeout(() => {}, 500);
"""
UNWANTED = """
fetch("/post", {method: "POST", body: "x"}); navigator.sendBeacon("/beacon");
fetch("/next", {headers: {purpose: "prefetch"}});
fetch("/private/data"); fetch("/to-private"); fetch("http://cdn.test/private/data");
fetch("http://down.test/data"); fetch("/allowed");
new WebSocket("ws://a.test/socket"); new FontFace("f", "url(/font)").load();
document.forms[0].submit(); document.forms[0].requestSubmit(); open("/popup");
"""


@pytest.fixture
def service():
    """A TCP and a UDP socket on one port, which nothing is to reach."""
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        yield tcp, udp


@ensureDeferred
async def test_scripts_reach_no_private_address(crawl, web, service, stored, monkeypatch):
    monkeypatch.delenv("http_proxy")
    port = service[0].getsockname()[1]
    code = f"const port = {port}; {WAYS_OUT} navigator.serviceWorker?.register('/worker.js');"
    web.pages = {
        f"{web.url}/": shell(code + show_form()),
        f"{web.url}/inward": redirect(f"http://127.0.0.1:{port}/"),
    }
    await crawl(web.url, DEEPCRAWL_RENDER=True)
    assert boxes(stored()) == {"q": True}
    assert set(web.fetched) == set(web.pages)
    assert select.select(service, [], [], 0)[0] == []


@ensureDeferred
async def test_only_allowed_scripts_and_data_are_fetched(crawl, web, stored):
    media = (
        '<img src="/i"><video src="/v" autoplay></video><link rel="stylesheet" href="/css">'
        '<link rel="prefetch" href="/ahead"><iframe src="/private/frame"></iframe>'
    )
    rules = "User-agent: *\nDisallow: /private"
    web.pages = {
        "http://a.test/": shell(show_form() + UNWANTED, media),
        "http://a.test/to-private": redirect("/private/moved"),
        "http://a.test/allowed": "{}",
        "http://a.test/robots.txt": rules,
        "http://cdn.test/robots.txt": rules,
        "http://down.test/robots.txt": Reply("", 500),
    }
    await crawl("http://a.test/", DEEPCRAWL_RENDER=True)
    assert boxes(stored()) == {"q": True}
    assert sorted(hit.url for hit in web.hits) == sorted(web.pages)


@ensureDeferred
async def test_a_page_gets_neither_another_seeds_password_nor_its_pages(crawl, web, stored):
    reading = """
    const read = (url) => fetch(url).then(() => "read", () => "denied");
    Promise.all(["http://b.test/data", "/to-b", "http://b.test/open"].map(read)).then(
      (results) => root.innerHTML = `<form><input name="${results.join("_")}"></form>`)"""
    web.pages = {
        "http://a.test/": shell(reading),
        "http://a.test/to-b": redirect("http://b.test/data"),
        "http://b.test/": shell("fetch('/own')"),
        "http://b.test/data": "{}",
        "http://b.test/open": Reply("{}", headers={"Access-Control-Allow-Origin": "*"}),
    }
    await crawl("http://a.test/", "http://user:secret@b.test/", DEEPCRAWL_RENDER=True)
    assert boxes(stored(everything=True)) == {"denied_denied_read": True}
    authorized = {hit.url for hit in web.hits if hit.headers["Authorization"]}
    assert authorized == {"http://b.test/", "http://b.test/robots.txt", "http://b.test/own"}


@ensureDeferred
async def test_a_script_that_is_told_to_wait_pauses_its_site(crawl, web):
    web.pages = {
        "http://a.test/": shell("fetch('/busy').catch(() => fetch('/again'))", links("/next")),
        "http://a.test/busy": Reply("", 429, {"Retry-After": "3600"}),
    }
    await crawl("http://a.test/", DEEPCRAWL_RENDER=True)
    assert web.fetched == list(web.pages)


@ensureDeferred
async def test_a_bad_page_costs_only_itself(crawl, web, stored):
    def never_ending():
        while True:
            time.sleep(0.2)
            yield b" "

    pages = {
        "loop": shell("while (true);", links("/after")),
        "memory": shell("const all = []; for (;;) all.push(new Array(1e6).fill(0.5));"),
        "dialogs": shell("alert(1); confirm(2); prompt(3); print();" + show_form("dialogs")),
        "stalled": shell("fetch('/stream');" + show_form("stalled")),
        "reloads": shell(show_form("reloads") + "setInterval(() => location.reload(), 50)"),
        "tampered": shell("Array.prototype.join = () => 7;" + show_form("tampered")),
        "good": shell(show_form("good")),
    }
    web.pages = {f"http://{name}.test/": page for name, page in pages.items()}
    seeds = list(web.pages)
    web.pages["http://loop.test/after"] = shell(show_form("after"))
    web.pages["http://stalled.test/stream"] = lambda hit: Reply(never_ending())
    crawler = await crawl(*seeds, DEEPCRAWL_RENDER=True, DEEPCRAWL_RENDER_TIMEOUT=6)
    assert set(boxes(stored())) == {"after", "dialogs", "stalled", "reloads", "good"}
    assert crawler.stats.get_value("render/failed") == 3
    assert crawler.stats.get_value("store/pages") == len(seeds) + 1
