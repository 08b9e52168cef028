"""Why a form's recorded request may not work when it is replayed."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl

from deepcrawl.forms.controls import Control
from deepcrawl.forms.field import (
    BUTTON_TYPES,
    KEYWORD_TYPES,
    SUBMIT_TYPES,
    TEXT_TYPES,
    Field,
    Target,
)
from deepcrawl.forms.tokens import PATH_SESSION, is_token
from deepcrawl.forms.urls import is_http

_TAKES_OVER = re.compile(
    r"^(?:(?!\bif\b).)*(?:return\s+(?:false|!1)|preventDefault)|location\b|window\.open"
    r"|\.action\s*=(?!=)|__doPostBack",
    re.S,
)
_FRAMEWORK_HANDLER = re.compile(r"(?:(?:data-)?ng-|v-on:|x-on:|@|\(ng|\(|wire:|phx-)submit|hx-[gp]")
_UNFILLED_TEMPLATE = re.compile(r"\{\{|\$\{|<%")


def needs_token(fields: Sequence[Field], target: Target) -> bool:
    """Whether the request carries something that the server issued for one visit."""
    query = target.action.partition("?")[2] if target.method == "POST" else ""
    return (
        any(f.type == "hidden" and not f.disabled and is_token(f.name, f.value) for f in fields)
        or any("captcha" in field.name.lower() for field in fields)
        or any(is_token(name, value) for name, value in parse_qsl(query))
        or bool(PATH_SESSION.search(target.action))
    )


def needs_script(attributes: dict[str, str], controls: Sequence[Control], target: Target) -> bool:
    """Whether the markup shows that a script, not the browser, decides what is sent."""
    action = attributes.get("action", "").strip()
    if not is_http(target.action):
        return not target.action.startswith("mailto:")
    if _UNFILLED_TEMPLATE.search(action) or any(map(_FRAMEWORK_HANDLER.match, attributes)):
        return True
    inputs = [c for c in controls if c.type not in BUTTON_TYPES and c.type != "hidden"]
    boxes = [c for c in inputs if c.type in TEXT_TYPES]
    if any(not any(c.name for c in group) for group in (inputs, boxes) if group):
        return True  # nothing typed would be sent
    submit = next((c for c in controls if c.type in SUBMIT_TYPES), None)
    handlers = [
        attributes.get("onsubmit", ""),
        submit.attributes.get("onclick", "") if submit else "",
    ]
    if any(_TAKES_OVER.search(handler[:2000]) for handler in handlers):
        return True
    if not action or action.startswith("#"):
        scripted_button = submit is None and any(c.type == "button" for c in controls)
        return any(handlers) or scripted_button or (bool(action) and target.method == "GET")
    return submit is None and any(
        c.type in KEYWORD_TYPES | {"button"} and _TAKES_OVER.search(handler[:2000])
        for c in controls
        for handler in (c.attributes.get("onclick", ""), c.attributes.get("onkeypress", ""))
    )
