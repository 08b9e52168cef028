"""A small web on loopback. It is an HTTP proxy, so every host name is a site of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Visit:
    """One request. ``query`` has the pairs of its URL and of its body."""

    method: str
    host: str
    path: str
    query: dict[str, str]


Answer = Callable[[Visit], tuple[int, str]]


@dataclass
class LoopbackWeb:
    proxy: str
    visits: list[Visit] = field(default_factory=list)


@contextmanager
def serve(answer: Answer) -> Iterator[LoopbackWeb]:
    """Reply to every request with the status and the HTML that ``answer`` gives for it."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):  # a crawler that stops just hangs up
                super().handle()

        def do_GET(self) -> None:
            url = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode("latin-1")
            query = dict(parse_qsl(f"{url.query}&{sent}", keep_blank_values=True))
            visit = Visit(self.command, url.hostname or "", url.path, query)
            web.visits.append(visit)
            status, text = answer(visit)
            body = text.encode()
            kind = "plain" if url.path.endswith(".txt") else "html"
            self.send_response(HTTPStatus(status))
            self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128  # a crawler connects once per site, all at the same instant

    with Server(("127.0.0.1", 0), Handler) as server:
        web = LoopbackWeb(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield web
        finally:
            server.shutdown()
