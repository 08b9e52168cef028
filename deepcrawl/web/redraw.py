"""A form's fields as the controls to draw. None of the site's markup is used."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from deepcrawl.export import Record
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES

MOST_CONTROLS = 80
MOST_OPTIONS = 60


@dataclass
class Control:
    """One field, or a run of radio buttons or checkboxes that share a name."""

    shape: Literal["box", "menu", "ticks", "button"]
    fields: list[Record]


def controls(fields: Iterable[Record]) -> list[Control]:
    drawn: list[Control] = []
    visible = [field for field in fields if field["type"] != "hidden"]
    for field in visible[:MOST_CONTROLS]:
        if field["type"] in CHECKED_TYPES:
            if (
                drawn
                and drawn[-1].shape == "ticks"
                and drawn[-1].fields[0]["name"] == field["name"]
            ):
                drawn[-1].fields.append(field)
            else:
                drawn.append(Control("ticks", [field]))
        elif field["type"].startswith("select"):
            drawn.append(Control("menu", [field | {"options": _shown_options(field)}]))
        else:
            drawn.append(Control("button" if field["type"] in BUTTON_TYPES else "box", [field]))
    return drawn


def short_name(name: str) -> str:
    """The name without the containers that ASP.NET puts before it."""
    return name.rpartition("$")[2][-40:]


def _shown_options(field: Record) -> list[Record]:
    chosen = [o for o in field["options"][MOST_OPTIONS:] if o["value"] == field["value"]]
    return [*field["options"][:MOST_OPTIONS], *chosen[:1]]
