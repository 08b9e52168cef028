"""One control of a form, as plain values."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

SUBMIT_TYPES = frozenset({"submit", "image"})
BUTTON_TYPES = SUBMIT_TYPES | {"button", "reset"}
CHECKED_TYPES = frozenset({"checkbox", "radio"})
KEYWORD_TYPES = frozenset({"text", "search"})
TEXT_TYPES = KEYWORD_TYPES | {"textarea", "email", "url", "tel", "number"}


class Option(NamedTuple):
    value: str
    label: str


class Target(NamedTuple):
    """Where and how a form is sent."""

    method: str
    action: str
    enctype: str


@dataclass(slots=True)
class Field:
    name: str
    type: str
    """As in the DOM: an <input>'s type, textarea, select-one, select-multiple, or a button's."""
    label: str = ""
    value: str = ""
    options: tuple[Option, ...] = ()
    selected: tuple[str, ...] = ()
    """The values that a <select> sends by default."""
    placeholder: str = ""
    title: str = ""
    id: str = ""
    checked: bool = False
    disabled: bool = False
    readonly: bool = False
    required: bool = False
    invisible: bool = False
    """Hidden by its own markup, as traps for robots are."""
    dirname: str = ""
    target: Target | None = None
    """Set on a submit button that sends the form elsewhere than Enter does."""

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "name": self.name,
            "type": self.type,
            "label": self.label,
            "value": self.value,
            "options": [{"value": value, "label": label} for value, label in self.options],
        }
        for key in ("placeholder", "checked", "disabled", "readonly", "required", "invisible"):
            if value := getattr(self, key):
                record[key] = value
        return record

    def to_state(self) -> dict[str, Any]:
        return {
            key: value for key, default in _DEFAULTS if (value := getattr(self, key)) != default
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        field = cls(**state)
        field.options = tuple(map(Option._make, field.options))
        field.selected = tuple(field.selected)
        field.target = Target(*field.target) if field.target else None
        return field


_DEFAULTS = [(field.name, field.default) for field in fields(Field)]
