"""Model-written forms: the kinds and languages that the real examples are short of."""

import tomllib
from collections.abc import Iterator
from html import escape
from pathlib import Path
from random import Random
from string import ascii_letters
from typing import Any

from deepcrawl.forms import Form, read_page

HERE = Path(__file__).parent
CONTROLS = tomllib.loads((HERE / "controls.toml").read_text("utf-8"))
KINDS = tomllib.loads((HERE / "kinds.toml").read_text("utf-8"))
LANGUAGES = 12
USUAL_COUNT = 60

# What any form may have, so that none of it is learned as a sign.
_TAGS = ("form", "form1", "main", "form-inline", "js-form", "css-1x9f", "index.php", "ng-pristine")
_HIDDEN = ("csrf_token", "_token", "lang", "utf8", "action", "source", "form_id")
_ICONS = ("go", "arrow", "submit")
_CLASSES = ("form-control", "input", "field", "w-full rounded", "sc-bdVaJa")


def written_forms(seed: int = 0) -> Iterator[tuple[Form, bool]]:
    """Each form, and whether it is searchable."""
    random = Random(seed)
    for answer, kinds in KINDS.items():
        for name, kind in kinds.items():
            for number in range(kind.get("count", USUAL_COUNT)):
                url = f"http://{name.replace('_', '-')}-{number}.test/"
                yield read_page(Writer(random).form(kind), url).forms[0], answer == "searchable"


class Writer:
    """One site's habits: its language, and how it names and labels its controls."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.language = 0 if self.chance(0.45) else random.randrange(1, LANGUAGES)
        # Stands for the languages that no cue knows, where only structure and names are left.
        shuffled = "".join(random.sample(ascii_letters.lower(), len(ascii_letters)))
        self.cipher = str.maketrans(ascii_letters, shuffled)
        self.foreign = self.chance(0.08)
        self.labelling = random.choice(["label", "label", "placeholder", "placeholder", "text"])
        self.classes = [*_CLASSES, "", "", ""]
        self.icon = ""
        self.naming = random.choices(["plain", "none", "opaque"], [8, 1, 1])[0]
        self.unlabelled = self.naming == "plain" and not self.foreign and self.chance(0.15)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def form(self, kind: dict[str, Any]) -> str:
        pick = self.random.choice
        attributes = {
            key: prefix + pick(kind["tags"].split() if self.chance(0.55) else _TAGS)
            for key, prefix in (("action", "/"), ("id", ""), ("class", ""))
            if self.chance(0.6)
        }
        if self.chance(kind["post"]):
            attributes["method"] = "post"
        elif self.chance(0.5):
            attributes["method"] = "get"
        self.icon = pick([*kind.get("icons", "").split(), *_ICONS])
        if self.chance(0.3):
            self.classes = [pick(kind["tags"].split())]
        names = [*kind.get("hidden", "").split(), *_HIDDEN]
        hidden = self.random.sample(names, pick([0, 0, 0, 1, 1, 2, 4]))
        parts = [_tag("input", type="hidden", name=name, value="1") for name in hidden]
        for slot in pick(kind["layouts"]).split():
            if not slot.startswith("?") or self.chance(0.5):
                parts.append(self.control(CONTROLS[pick(slot.lstrip("?").split("/"))]))
        return f"{_tag('form', **attributes)}{''.join(parts)}</form>"

    def control(self, control: dict[str, str]) -> str:
        pick = self.random.choice
        type_, says = pick(control["type"].split()), pick(self.phrases(control["says"]))
        names = {"plain": pick(control["names"].split()), "opaque": f"f{self.random.randrange(9)}"}
        # A control with nothing to say is known by its name alone.
        name = names.get(self.naming if says else "plain", "")
        own = {"name": name, "id": name * self.chance(0.5), "class": pick(self.classes)}
        if type_ in ("submit", "reset", "button"):
            return self.button(type_, says, own | {"name": name * self.chance(0.3), "id": ""})
        says = "" if self.unlabelled else says
        if type_ in ("select", "links", "radio", "checkbox"):
            return self.label(says * self.chance(0.7)) + self.choices(type_, control, own)
        own["value"] = control.get("value", "") * self.chance(0.6)
        if self.labelling == "placeholder":
            own["placeholder"], says = says, ""
        box = f"{_tag('textarea', **own)}</textarea>" if type_ == "textarea" else ""
        return self.label(says, box or _tag("input", type=type_, **own))

    def button(self, type_: str, says: str, own: dict[str, str]) -> str:
        if type_ == "submit" and self.chance(0.1):
            return _tag("input", type="image", alt=says, src=f"{self.icon}.gif", **own)
        if self.chance(0.35):
            return _tag("input", type=type_, value=says, **own)
        content = escape(says) or _tag("i", **{"class": f"icon-{self.icon}"}) + "</i>"
        type_ = "button" if self.chance(0.15) else type_
        return f"{_tag('button', type=type_, **own)}{content}</button>"

    def choices(self, type_: str, control: dict[str, str], own: dict[str, str]) -> str:
        options = self.phrases(control["options"])
        if type_ in ("radio", "checkbox"):
            box = _tag("input", type=type_, name=own["name"])
            return "".join(f"<label>{box}{escape(option)}</label>" for option in options)
        if self.chance(0.25):
            own["onchange"] = "this.form.submit()"
        address = "/{}.html" if type_ == "links" else "{}"
        entries = (_tag("option", value=address.format(n)) + o for n, o in enumerate(options))
        return f"{_tag('select', **own)}{''.join(entries)}</select>"

    def label(self, says: str, control: str = "") -> str:
        tag = "label" if says and self.labelling == "label" else "div"
        return f"<{tag}>{escape(says)} {control}</{tag}>"

    def phrases(self, text: str) -> list[str]:
        languages = text.split("|")
        own = languages[self.language if self.language < len(languages) else 0]
        own = own.translate(self.cipher) if self.foreign else own
        return [phrase.strip() for phrase in own.split(",")]


def _tag(tag: str, /, **attributes: str) -> str:
    written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{tag}{written}>"
