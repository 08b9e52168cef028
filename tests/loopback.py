"""A small web on loopback. It answers for its own address, and as a proxy for any host."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes | Iterable[bytes] = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    url: str
    method: str
    headers: Message
    time: float


def redirect(url, status=302, **headers):
    return Reply("", status, {"Location": url, **headers})


def links(*urls):
    return "".join(f'<a href="{url}">page</a>' for url in urls)


def search_form(name="q"):
    """A searchable form. Each name gives a distinct one."""
    return (
        f'<form action="/search" role="search"><input type="search" name="{name}" '
        'placeholder="Search the catalogue"><button>Search</button></form>'
    )


LOGIN_FORM = (
    '<form method="post" action="/login"><input name="user"><input type="password" name="pass">'
    "<button>Log in</button></form>"
)


class Web(ThreadingHTTPServer):
    """``pages`` maps URLs to HTML, a ``Reply`` or a function of the ``Hit``; else ``fallback``."""

    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.fallback = Reply("Not found", 404)
        self.hits = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # crawlers hang up

    @property
    def fetched(self):
        """The URLs asked for, in order, without robots.txt."""
        return [hit.url for hit in self.hits if not hit.url.endswith("/robots.txt")]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = self.path if "://" in self.path else f"http://{self.headers['Host']}{self.path}"
        self.server.hits.append(hit := Hit(url, self.command, self.headers, time.time()))
        reply = self.server.pages.get(url, self.server.fallback)
        reply = reply(hit) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        length = (
            {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        )
        for name, value in {"Content-Type": "text/html", **length, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    do_POST = do_HEAD = do_GET

    def log_message(self, *args):
        pass
