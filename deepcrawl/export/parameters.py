"""A form's fields as the parameters of an API: what may be chosen, and what is fixed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from deepcrawl.export import Record
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES, TEXT_TYPES
from deepcrawl.forms.request import SEARCH_TERMS

Schema = dict[str, Any]

CHOICES_EXPLAINED = 60
# Once the query is decoded, this tells the placeholder from a value that only spells it.
_TERMS = f"\0{SEARCH_TERMS}"
_MARKUP = re.compile(r"[\\`*_\[\]<>]")


class Parameter(NamedTuple):
    name: str
    description: str
    required: bool
    schema: Schema


def as_text(text: str) -> str:
    """A site's words for a description, which viewers read as Markdown."""
    return _MARKUP.sub(r"\\\g<0>", text)


def parameters(query: str, fields: Iterable[Record], encoding: str) -> Iterator[Parameter]:
    """One for each name that ``query`` sends by default, or that ``fields`` could send."""
    sent: dict[str, list[str]] = defaultdict(list)
    marked = query.replace(SEARCH_TERMS, _TERMS)
    for name, value in parse_qsl(marked, keep_blank_values=True, encoding=encoding):
        sent[name].append(value)
    inputs: dict[str, list[Record]] = defaultdict(list)
    for field in filter(_takes_input, fields):
        inputs[field["name"]].append(field)
    for name in filter(None, {**sent, **inputs}):
        if name in inputs:
            yield _chosen(name, inputs[name], sent[name])
        else:
            yield _fixed(name, sent[name])


def _takes_input(field: Record) -> bool:
    kind = field["type"]
    return not (kind in (*BUTTON_TYPES, "hidden", "file") or field.get("disabled"))


def _fixed(name: str, values: list[str]) -> Parameter:
    if _TERMS in values[0]:  # a declared search may wrap the terms: title:{searchTerms}
        template = as_text(values[0].replace(_TERMS, SEARCH_TERMS))
        pattern = "" if template == SEARCH_TERMS else f", written as {template}"
        schema = {"type": "string", "x-search-terms": True}
        return Parameter(name, f"The search terms{pattern}", True, schema)
    value = values if len(values) > 1 else values[0]
    # Generators that predate `const` understand an enum of one.
    fixed: Schema = {"const": value, "enum": [value], "default": value}
    return Parameter(name, "Fixed by the form", True, _typed({}, len(values) > 1) | fixed)


def _chosen(name: str, fields: list[Record], sent: list[str]) -> Parameter:
    kinds = [field["type"] for field in fields]
    several = "select-multiple" in kinds or (len(fields) > 1 and set(kinds) != {"radio"})
    defaults = [value for value in sent if value != _TERMS]
    choices = _choices(fields)
    item: Schema = {}
    if choices:
        item["enum"] = list(dict.fromkeys([*choices, *defaults]))
    elif kinds == ["date"] and not any(defaults):
        item["format"] = "date"
    schema = _typed(item, several)
    if _TERMS in sent:
        schema["x-search-terms"] = True
    elif any(defaults):
        schema["default"] = defaults if several else defaults[-1]
    # A site expects what a browser always sends, whereas clients leave optional values out.
    can_be_cleared = kinds[0] in TEXT_TYPES or (kinds[0] == "checkbox" and {*sent} <= {*choices})
    always_sent = "default" in schema and not can_be_cleared

    required = always_sent or any(field.get("required") for field in fields)
    return Parameter(name, _description(name, fields, choices), required, schema)


def _typed(item: Schema, several: bool) -> Schema:
    text = {"type": "string", **item}
    return {"type": "array", "items": text} if several else text


def _choices(fields: list[Record]) -> dict[str, str]:
    """The label of each value on offer; nothing if any value may be typed."""
    choices = {}
    for field in fields:
        if field["type"] in CHECKED_TYPES:
            choices[field["value"]] = field["label"]
        elif field["options"]:
            choices.update({option["value"]: option["label"] for option in field["options"]})
        else:
            return {}
    return choices


def _description(name: str, fields: list[Record], choices: dict[str, str]) -> str:
    first = fields[0]
    labels_a_choice = len(fields) > 1 and first["type"] in CHECKED_TYPES
    title = name if labels_a_choice else first["label"] or first.get("placeholder") or name
    meanings = [
        f'"{value}" is {label}'
        for value, label in choices.items()
        if label and label not in (value, title)
    ]
    if len(meanings) > CHOICES_EXPLAINED:
        meanings[CHOICES_EXPLAINED:] = ["…"]
    return as_text(f"{title} ({'; '.join(meanings)})" if meanings else title)
