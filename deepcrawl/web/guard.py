"""Keeping other sites out: any page that the user has open can send requests to loopback."""

from flask import Flask, Response, abort, request

LOOPBACK_NAMES = ["127.0.0.1", "localhost"]
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or showing a link would look up its host
}


def protect(app: Flask) -> None:
    # Another Host is a name that was pointed at this machine: DNS rebinding.
    app.config.update(TRUSTED_HOSTS=LOOPBACK_NAMES, MAX_CONTENT_LENGTH=1 << 18)
    app.before_request(_check_origin)
    app.after_request(_add_headers)


def _check_origin() -> None:
    reads_only = request.method in ("GET", "HEAD")
    if request.origin != f"http://{request.host}" and not (reads_only and request.origin is None):
        abort(403, "Only the review page itself may send this request.")


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
