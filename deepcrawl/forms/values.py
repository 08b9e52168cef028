"""Controls to fields: the defaults that a browser shows before anyone types."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.controls import Control
from deepcrawl.forms.document import Document, unmarked
from deepcrawl.forms.field import CHECKED_TYPES, Field, Option
from deepcrawl.forms.labels import label_of
from deepcrawl.forms.text import squeeze, text_within
from deepcrawl.forms.urls import without_credentials

_SPACE = " \t\n\f\r"
_SPACES = re.compile(f"[{_SPACE}]+")
_NUMBER = re.compile(r"-?(?:\d+|\d*\.\d+)(?:[eE][+-]?\d+)?")
_MONTH = r"\d{4,}-(?:0[1-9]|1[0-2])"
_DATE = rf"{_MONTH}-(?:0[1-9]|[12]\d|3[01])"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?"
_VALID_VALUE = {
    "number": _NUMBER,
    "date": re.compile(_DATE),
    "month": re.compile(_MONTH),
    "week": re.compile(r"\d{4,}-W\d\d"),
    "time": re.compile(_TIME),
    "datetime-local": re.compile(f"{_DATE}[T ]{_TIME}"),
}
_INVISIBLE_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


class FieldReader:
    """Reads the fields of one form, within that form's limits."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.truncated = False
        self._options_left = limits.OPTIONS_PER_FORM
        self._characters_left = limits.VALUES_PER_FORM

    def read(self, controls: list[Control]) -> list[Field]:
        fields = [self._field(control) for control in controls]
        radios = [field for field in fields if field.type == "radio" and field.checked]
        last = {field.name: field for field in radios}
        for field in radios:
            field.checked = not field.name or last[field.name] is field
        return fields

    def _field(self, control: Control) -> Field:
        attributes = control.attributes
        field = Field(control.name, control.type, id=attributes.get("id", "")[: limits.LABEL])
        field.disabled = "disabled" in attributes or control.node.mem_id in self.document.barred
        if control.type.startswith("select"):
            self._read_options(control, field)
        else:
            field.value = self._spend(_default_value(control))
        if control.type != "hidden":
            field.label = label_of(control, self.document)
            field.placeholder = squeeze(attributes.get("placeholder", ""))
            field.title = squeeze(attributes.get("title", ""))
            field.checked = control.type in CHECKED_TYPES and "checked" in attributes
            field.readonly = "readonly" in attributes
            field.required = "required" in attributes
            field.dirname = attributes.get("dirname", "")[: limits.NAME]
            style = attributes.get("style", "")
            field.invisible = "hidden" in attributes or bool(_INVISIBLE_STYLE.search(style))
        return field

    def _spend(self, value: str) -> str:
        kept = value[: max(self._characters_left, limits.LABEL)]
        self._characters_left -= len(kept)
        self.truncated |= len(kept) < len(value)
        return without_credentials(kept)

    def _read_options(self, control: Control, field: Field) -> None:
        nodes = control.node.css("option")
        kept = nodes[: self._options_left]
        self._options_left -= len(kept)
        self.truncated |= len(kept) < len(nodes)
        field.options = tuple(map(self._option, kept))
        chosen = list(_chosen_options(control, nodes))[: limits.OPTIONS_PER_FORM]
        field.selected = tuple(self._option(node).value for node in chosen)
        field.value = field.selected[0] if field.selected else ""

    def _option(self, node: LexborNode) -> Option:
        attributes, first = node.attributes, node.first_child
        is_plain = first is None or (first.is_text_node and first.next is None)
        text = node.text() if is_plain else text_within(node)
        if "value" in attributes:
            value = attributes["value"] or ""
        else:
            value = _SPACES.sub(" ", text).strip(" ")
        return Option(self._spend(unmarked(value)), squeeze(attributes.get("label") or text))


def _chosen_options(select: Control, options: list[LexborNode]) -> Iterator[LexborNode]:
    chosen = select.node.css("option[selected]")
    if select.type == "select-one":
        size = re.match(r"\s*\+?0*(\d{1,2})", select.attributes.get("size", ""))
        if not chosen and not (size and int(size[1]) > 1):  # a list box starts with no choice
            chosen = [first] if (first := next(filter(_is_enabled, options), None)) else []
        chosen = chosen[-1:]
    return filter(_is_enabled, chosen)


def _is_enabled(option: LexborNode) -> bool:
    group = option.parent
    in_disabled_group = group is not None and group.tag == "optgroup" and "disabled" in group.attrs
    return "disabled" not in option.attrs and not in_disabled_group


def _default_value(control: Control) -> str:
    """The standard's value sanitisation."""
    kind, value = control.type, control.attributes.get("value", "")
    if kind in CHECKED_TYPES:
        return control.attributes.get("value", "on")
    if kind == "submit" and control.node.tag == "input":
        return control.attributes.get("value", "Submit")
    if kind == "textarea":
        return unmarked(control.node.text())
    if kind in ("text", "search", "tel", "password", "url", "email"):
        value = value.replace("\r", "").replace("\n", "")
        if kind == "email" and "multiple" in control.attributes:
            return ",".join(address.strip(_SPACE) for address in value.split(","))
        return value.strip(_SPACE) if kind in ("url", "email") else value
    if kind in _VALID_VALUE:
        return value if _VALID_VALUE[kind].fullmatch(value) else ""
    if kind == "color":
        return value.lower() if re.fullmatch("#[0-9a-fA-F]{6}", value) else "#000000"
    if kind == "range":
        return _slider_value(control.attributes)
    return "" if kind == "file" else value


def _slider_value(attributes: dict[str, str]) -> str:
    def number(name: str, default: float) -> float:
        text = attributes.get(name, "")
        return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) < 1e15 else default

    low = number("min", 0)
    high = max(low, number("max", 100))
    value = min(max(number("value", (low + high) / 2), low), high)
    if attributes.get("step") != "any":
        step = given if (given := number("step", 1)) > 1e-15 else 1
        origin = number("min", number("value", 0))
        value = origin + (value - origin + step / 2) // step * step
        value -= step * (value > high)
    return f"{value:.15g}"
