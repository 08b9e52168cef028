"""Searches that a site declares: OpenSearch descriptions and schema.org's SearchAction."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, quote
from xml.etree import ElementTree

from w3lib.encoding import html_to_unicode

from deepcrawl.forms import limits, urls
from deepcrawl.forms.caveats import needs_token
from deepcrawl.forms.context import PageContext
from deepcrawl.forms.document import Document
from deepcrawl.forms.field import Field, Target
from deepcrawl.forms.form import Details, Form, Kind
from deepcrawl.forms.identity import identify, shape_of, stable_endpoint
from deepcrawl.forms.request import SEARCH_TERMS, URLENCODED, submission_encoding
from deepcrawl.forms.text import squeeze

_STAND_IN = "deepcrawlsearchterms"  # braces would be escaped when the URL is resolved
_PARAMETER = re.compile(r"(?:\{|%7B)([\w:.-]*)(\??)(?:\}|%7D)", re.I)
_OPENSEARCH_DEFAULTS = {
    "count": "10",
    "startIndex": "1",
    "startPage": "1",
    "language": "*",
    "outputEncoding": "UTF-8",
}


def read_opensearch(body: bytes, url: str, context: PageContext | None = None) -> list[Form]:
    """The searches for people (not feeds or suggestions) in an OpenSearch description."""
    url = urls.page_address(url)
    text = html_to_unicode(None, body[: limits.MARKUP])[1].strip()
    if "<!ENTITY" in text:  # no description needs them, and they can expand without end
        return []
    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        return []
    name = squeeze(root.findtext("{*}ShortName", ""))
    description = squeeze(root.findtext("{*}Description", ""))
    charset = squeeze(root.findtext("{*}InputEncoding", "")) or "UTF-8"
    about = context or PageContext(title=name, description=description)
    defaults = _OPENSEARCH_DEFAULTS | {"inputEncoding": charset}

    def fill(parameter: re.Match[str]) -> str:
        if parameter[1] == "searchTerms":
            return _STAND_IN
        return "" if parameter[2] else defaults.get(parameter[1], "")

    forms = []
    for element in root.findall("{*}Url"):
        if "html" not in element.get("type", "html") or "results" not in element.get(
            "rel", "results"
        ):
            continue
        method = "POST" if element.get("method", "").upper() == "POST" else "GET"
        template = _PARAMETER.sub(fill, element.get("template", ""))
        pairs = [
            (child.get("name", ""), _PARAMETER.sub(fill, child.get("value", "")))
            for child in element
        ]
        details = Details([], about, text=f"{name} {description}".strip())
        details.encoding = submission_encoding(charset, "utf-8")
        details.markup = urls.without_credentials(text)
        forms.append(_form("opensearch", url, method, urls.resolve(template, url), pairs, details))
    return list(filter(None, forms))[: limits.DECLARED_PER_PAGE]


def search_actions(document: Document, context: Callable[[], PageContext]) -> Iterator[Form]:
    for template in dict.fromkeys(islice(_action_templates(document), limits.DECLARED_PER_PAGE)):
        parameters = [match[1] for match in _PARAMETER.finditer(template[: limits.URL])]
        if not parameters:
            continue
        main = next((p for p in parameters if re.search("search|query|term", p)), parameters[0])
        filled = _PARAMETER.sub(lambda p, main=main: _STAND_IN * (p[1] == main), template)  # type: ignore[misc]
        action = urls.resolve(filled, document.base)
        details = Details([], PageContext(), markup=urls.without_credentials(template))
        if form := _form("schema.org", document.url, "GET", action, [], details, context):
            yield form


def _action_templates(document: Document) -> Iterator[str]:
    for script in document.structured_data:
        try:
            data = json.loads(script[: 10 * limits.MARKUP], strict=False)
        except (ValueError, RecursionError):
            continue
        for action in _objects(data):
            if "SearchAction" in str(action.get("@type")):
                yield from _targets(action.get("target"))
    if document.mentions_search_action:
        selector = '[itemtype$="/SearchAction"] :is([itemprop=target], [itemprop=urlTemplate])'
        for node in document.tree.css(selector):
            yield node.attrs.sget("content") or node.attrs.sget("href")


def _objects(data: Any) -> Iterator[dict[str, Any]]:
    pending = [data]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending += reversed(item.values())
        elif isinstance(item, list):
            pending += reversed(item)


def _targets(target: Any) -> Iterator[str]:
    for entry in target if isinstance(target, list) else [target]:
        template = entry.get("urlTemplate") if isinstance(entry, dict) else entry
        if isinstance(template, str):
            yield template.encode(errors="replace").decode()  # JSON allows half a character


def _form(
    kind: Kind,
    page_url: str,
    method: str,
    action: str | None,
    pairs: list[tuple[str, str]],
    details: Details,
    context: Callable[[], PageContext] | None = None,
) -> Form | None:
    """A URL template as a form, so that it has the identity of an HTML form that does the same."""
    if action is None or not urls.is_http(action) or _STAND_IN in urls.host_of(action):
        return None
    if (action + str(pairs)).count(_STAND_IN) != 1 or "%00" in action:  # a store refuses NUL
        return None
    if method == "GET":
        address, _, query = action.partition("#")[0].partition("?")
        own = parse_qsl(query, keep_blank_values=True, encoding=details.encoding)
        if any(value == _STAND_IN for _, value in own + pairs):
            action, pairs = address, own + pairs
        else:  # the terms are in the path, the fragment or a part of a value
            for name, value in pairs:
                action += f"{'&' if '?' in action else '?'}{quote(name)}={quote(value)}"
            pairs = [("searchTerms", _STAND_IN)] if _STAND_IN in action else []
    details.fields = [
        Field(name, "search", "Search")
        if value == _STAND_IN
        else Field(name, "hidden", value=urls.without_credentials(value))
        for name, value in pairs[: limits.FIELDS_PER_FORM]
    ]
    if not any(field.type == "search" for field in details.fields):
        return None
    target = Target(method, action.replace(_STAND_IN, SEARCH_TERMS), URLENCODED)
    details.needs_token = needs_token(details.fields, target)
    details.needs_script = SEARCH_TERMS in target.action.partition("#")[2]
    shapes = (shape_of(field.name, field.type, field.value) for field in details.fields)
    id_ = identify(page_url, method, stable_endpoint(target), filter(None, shapes))

    def with_context() -> Details:
        details.context = context() if context else details.context
        return details

    return Form(id_, page_url, None, kind, target, with_context)
