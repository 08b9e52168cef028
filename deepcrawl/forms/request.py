"""What a browser sends for a form."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from frostwork.encoding import resolve_label
from w3lib.encoding import resolve_encoding

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import limits
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES, SUBMIT_TYPES, Field, Target

SEARCH_TERMS = "{searchTerms}"
URLENCODED = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLAIN_TEXT = "text/plain"

Entry = tuple[Field, str, str]
"""A name and a value to send, after the field that they came from."""

_NEWLINE = re.compile(r"\r\n?|\n")
_UNRESERVED = re.compile(r"[\w*.-]*", re.A)
_ESCAPES = [chr(n) if _UNRESERVED.fullmatch(chr(n)) else f"%{n:02X}" for n in range(256)]
_ESCAPES[ord(" ")] = "+"


@dataclass(frozen=True, slots=True)
class Request:
    """Ready for any HTTP client: ``client.request(method, url, content=body, headers=headers)``."""

    method: str
    url: str
    body: bytes | None
    enctype: str
    headers: dict[str, str]


def submission_encoding(accepted: str, page_encoding: str) -> str:
    """The first known encoding among those ``accepted``, or the page's; never UTF-16."""
    labels = accepted[: limits.LABEL].replace(",", " ").split()
    encoding = next(filter(None, map(resolve_encoding, labels)), page_encoding)
    return "utf-8" if encoding.startswith(("utf", "replacement", "x-user")) else encoding


def entries(
    fields: Sequence[Field], button: Field | None, values: Mapping[str, Any], encoding: str
) -> Iterator[Entry]:
    """The standard's entry list, with ``values`` in place of the defaults of those names."""
    receivers = _receivers(fields, values)
    for field in fields:
        if field.type in BUTTON_TYPES:
            if field is button and not field.disabled:
                yield from _pressed(field, values.get(field.name))
        elif field.name in receivers:
            if receivers[field.name] is field:
                yield from ((field, field.name, v) for v in _given(field, values[field.name]))
        elif field.name and not field.disabled:
            yield from ((field, field.name, v) for v in _defaults(field, encoding))
        if field.dirname and field.name and not field.disabled:
            yield field, field.dirname, "ltr"


def _receivers(fields: Sequence[Field], values: Mapping[str, Any]) -> dict[str, Field]:
    """For each name given, the field that sends it: one that a person could fill, if any."""
    if not values:
        return {}
    named = [field for field in fields if field.name]
    if unknown := values.keys() - {field.name for field in named}:
        known = ", ".join(repr(name) for name in dict.fromkeys(field.name for field in named))
        raise DeepcrawlError(f"the form has no field {min(unknown)!r}; it has {known or 'none'}")
    inputs = [field for field in named if field.name in values and field.type not in BUTTON_TYPES]
    inputs.sort(key=lambda field: field.type == "hidden")
    return {field.name: field for field in reversed(inputs)}


def chosen_button(fields: Sequence[Field], values: Mapping[str, Any]) -> Field | None:
    """The submit button that ``values`` names, if any; among namesakes, the one with that value."""
    buttons = [field for field in fields if field.type in SUBMIT_TYPES]
    inputs = {field.name for field in fields if field.type not in BUTTON_TYPES}
    named = [b for b in buttons if b.name not in inputs and values.get(b.name) is not None]
    return next((b for b in named if b.value == values[b.name]), named[0] if named else None)


def _pressed(button: Field, value: Any) -> Iterator[Entry]:
    if button.type == "image":
        prefix = f"{button.name}." if button.name else ""
        yield from ((button, prefix + axis, "0") for axis in "xy")
    elif button.name:
        yield button, button.name, value if isinstance(value, str) else button.value


def _defaults(field: Field, encoding: str) -> Sequence[str]:
    if field.type.startswith("select"):
        return field.selected
    if field.type in CHECKED_TYPES and not field.checked:
        return ()
    if field.type == "hidden" and field.name.lower() == "_charset_":
        return (resolve_label(encoding) or encoding,)
    return (field.value,)


def _given(field: Field, value: Any) -> Sequence[str]:
    if value is None or (value is False and field.type in CHECKED_TYPES):
        return ()
    if value is True and field.type in CHECKED_TYPES:
        return (field.value,)
    return [str(item) for item in value] if isinstance(value, list | tuple) else (str(value),)


def _encode(text: str, encoding: str) -> bytes:
    return _NEWLINE.sub("\r\n", text).encode(encoding, "xmlcharrefreplace")


def _escape(text: str, encoding: str) -> str:
    if _UNRESERVED.fullmatch(text):
        return text
    return _encode(text, encoding).decode("latin-1").translate(_ESCAPES)


def urlencode(pairs: Sequence[Entry], encoding: str, main: Field | None = None) -> str:
    """The pairs as a query, with ``{searchTerms}`` for the value of ``main``."""
    return "&".join(
        f"{_escape(name, encoding)}="
        + (SEARCH_TERMS if field is main and name == field.name else _escape(value, encoding))
        for field, name, value in pairs
    )


def place(target: Target, query: str) -> tuple[str, str | None]:
    """The URL and the body that carry ``query``."""
    url = target.action.partition("#")[0]
    if target.method == "GET":
        return url.partition("?")[0] + (f"?{query}" if query else ""), None
    return url.replace(SEARCH_TERMS, quote(SEARCH_TERMS)), query


def build_request(target: Target, pairs: Sequence[Entry], encoding: str) -> Request:
    url, query = place(target, urlencode(pairs, encoding))
    if query is None:
        return Request("GET", url, None, URLENCODED, {})
    content_type, body = target.enctype, query.encode()
    if target.enctype == PLAIN_TEXT:
        body = _encode("".join(f"{name}={value}\n" for _, name, value in pairs), encoding)
    elif target.enctype == MULTIPART:
        boundary = f"----deepcrawl{hashlib.sha256(body).hexdigest()[:24]}"  # so not in the body
        content_type = f"{MULTIPART}; boundary={boundary}"
        body = _multipart(pairs, boundary.encode(), encoding)
    return Request(target.method, url, body, target.enctype, {"Content-Type": content_type})


def _multipart(pairs: Sequence[Entry], boundary: bytes, encoding: str) -> bytes:
    def quoted(text: str) -> bytes:
        return re.sub(rb'["\r\n]', lambda c: b"%%%02X" % ord(c[0]), _encode(text, encoding))

    parts = []
    for field, name, value in pairs:
        head = b'--%s\r\nContent-Disposition: form-data; name="%s"' % (boundary, quoted(name))
        if field.type == "file":
            head += b'; filename=""\r\nContent-Type: application/octet-stream'
        parts.append(b"%s\r\n\r\n%s\r\n" % (head, _encode(value, encoding)))
    return b"".join(parts) + b"--%s--\r\n" % boundary
