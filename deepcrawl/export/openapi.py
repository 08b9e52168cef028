"""OpenAPI 3.1: one operation for each form that is sent over HTTP."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, TextIO
from urllib.parse import quote, urlsplit

from deepcrawl import __version__
from deepcrawl.export import Record
from deepcrawl.export.jsonl import to_json
from deepcrawl.export.parameters import Parameter, as_text, parameters
from deepcrawl.forms.request import SEARCH_TERMS

INFO = {
    "title": "Search forms found by deepcrawl",
    "version": __version__,
    "description": "Each operation sends one site's form, to the server that the operation names. "
    "A `#` in a path, and what follows it, only tells equal paths apart: do not send it.",
}
RESPONSES = {
    "200": {
        "description": "The page of results",
        "content": {"text/html": {"schema": {"type": "string"}}},
    }
}
CAVEATS = {
    "needs_token": "It carries a token from one visit, so load its page first for a fresh one.",
    "needs_script": "On the site a script takes over, and may send something else.",
    "gone_at": "It is no longer on its site.",
}
TERMS_IN_PATH = Parameter(
    SEARCH_TERMS.strip("{}"), "The search terms", True, {"type": "string", "x-search-terms": True}
)


class UniquePaths:
    """Paths are the document's keys, yet many sites have a ``/search``.

    They are remembered as hashes in a table of fixed size, so that memory stays flat. A false
    alarm only costs a needless suffix.
    """

    def __init__(self) -> None:
        self._taken = bytearray(1 << 22)

    def claim(self, path: str, form_id: str) -> str:
        slot = zlib.crc32(path.encode()) % len(self._taken)
        taken, self._taken[slot] = self._taken[slot], True
        return f"{path}#{form_id}" if taken else path


def write(records: Iterable[Record], stream: TextIO) -> int:
    paths, tags, count = UniquePaths(), set(), 0
    stream.write(f'{{"openapi": "3.1.0",\n"info": {to_json(INFO)},\n"paths": {{')
    for record in records:
        if request := record["request"]:
            url = urlsplit(request["url"])
            path = paths.claim(_path_template(url.path), record["id"])
            operation = _operation(record)
            operation["servers"] = [{"url": f"{url.scheme}://{quote(url.netloc, ':[]')}"}]
            item = {request["method"].lower(): operation}
            stream.write(f"{',' if count else ''}\n{to_json(path)}: {to_json(item)}")
            tags.update(operation["tags"])
            count += 1
    stream.write(f'\n}},\n"tags": {to_json([{"name": tag} for tag in sorted(tags)])}}}\n')
    return count


def _path_template(path: str) -> str:
    """The path with no braces but those around the search terms."""
    parts = path.split(SEARCH_TERMS)
    return SEARCH_TERMS.join(p.replace("{", "%7B").replace("}", "%7D") for p in parts) or "/"


def _operation(record: Record) -> dict[str, Any]:
    request, encoding = record["request"], record["encoding"]
    url = urlsplit(request["url"])
    # The one field of a declared search only stands for the terms, which its request shows.
    fields = [] if record["kind"] in ("opensearch", "schema.org") else record["fields"]
    is_get = request["method"] == "GET"
    listed = [_listed(p, "query") for p in parameters(url.query, fields * is_get, encoding)]
    if SEARCH_TERMS in url.path:
        listed.insert(0, _listed(TERMS_IN_PATH, "path"))
    operation = {
        "operationId": f"search_{re.sub(r'[^a-z0-9]+', '_', record['site'])[:40]}_{record['id']}",
        "summary": " – ".join(filter(None, (record["host"], record["page_title"]))),
        "description": _description(record),
        "tags": [record["domain"] or ("other" if record["searchable"] else "not searchable")],
        "externalDocs": {"url": quote(record["page_url"], "%/:?=&@!$'()*+,;[]~")},
        "x-deepcrawl": {key: record[key] for key in ("id", "score", "encoding", *CAVEATS)},
        "parameters": listed,
    }
    if not is_get:
        in_body = list(parameters(request["body"], fields, encoding))
        content = {request["enctype"]: {"schema": _body_schema(in_body)}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation | {"responses": RESPONSES}


def _description(record: Record) -> str:
    sentences = [f"The form on {as_text(record['page_url'])}."]
    sentences += [caveat for key, caveat in CAVEATS.items() if record[key]]
    if record["encoding"] != "utf-8":
        sentences.append(f"The site expects values encoded as {record['encoding']}.")
    return " ".join(sentences)


def _listed(parameter: Parameter, place: str) -> dict[str, Any]:
    return {"name": parameter.name, "in": place, **parameter._asdict()}


def _body_schema(in_body: list[Parameter]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {p.name: {"description": p.description, **p.schema} for p in in_body},
        "required": [p.name for p in in_body if p.required],
    }
