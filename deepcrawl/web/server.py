"""Serving the page, on loopback only: it has no log-in."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from deepcrawl.errors import DeepcrawlError
from deepcrawl.store import Store
from deepcrawl.web.app import create_app

HOST = "127.0.0.1"


class QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


@contextmanager
def review_server(db: str | Path, port: int = 0) -> Iterator[BaseWSGIServer]:
    """A server that is listening; its ``serve_forever`` answers until Ctrl-C or ``shutdown``."""
    with Store.open(db) as store, _listen(port) as listener:
        app = create_app(store)
        with make_server(
            HOST, port, app, threaded=True, request_handler=QuietHandler, fd=listener.fileno()
        ) as server:
            server.port = listener.getsockname()[1]
            yield server


def _listen(port: int) -> socket.socket:
    # Left to bind the port itself, Werkzeug would exit the process when that fails.
    if not 0 <= port <= 65535:
        raise DeepcrawlError(f"--port is between 0 and 65535, not {port}")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise DeepcrawlError(f"cannot listen on port {port}: {cause}; try another --port") from None
