"""A form's words, by where they stand, and their hashed character n-grams."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from deepcrawl.forms import Form
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES
from deepcrawl.learn.letters import runs_of_letters
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.structure import own_fields

ZONES = ("button", "prompt", "name", "tag", "hidden", "choice", "text", "nearby", "markup")
OWN_ZONES = 4
"""The first zones say what the form is for; the rest may speak of anything."""
BUCKETS = 2**16

_LONGEST = 300  # characters a zone: bounds the time that any form can take
_CAMEL = re.compile(r"[A-Z](?<=[a-z].)")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts that are read a character at a time
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_SHOWN_WORD = re.compile(rf"(?:[{_UNSPACED}] ){{1,4}}|\S{{1,30}}")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_HOST = re.compile(r"^[^/]*//[^/]*")
_STYLING = re.compile(r"""(?:class|src|onclick|onchange|testid)=["']([^"']{1,80})""")
_PRIME = np.uint32(16777619)
_MIX = np.uint32(2654435761)
_ZONE_SEEDS = np.arange(1, len(ZONES) + 1, dtype=np.uint32) * _MIX


@lru_cache(512)  # a site's pages repeat their forms
def plain(text: str) -> str:
    """Lower-case words without accents, with a space on either side of each."""
    text = _CAMEL.sub(lambda capital: f" {capital[0]}", text).lower()
    if text.isascii():
        return f" {' '.join(runs_of_letters(text))} "
    text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return f" {' '.join(_WORD.findall(text))} "


def word_at(text: str, position: int) -> str:
    """The word that starts here in a plain text, fit to be shown."""
    match = _SHOWN_WORD.match(text, position)
    return match[0].replace(" ", "") if match else ""


def zones_of(form: Form) -> list[str]:
    """The plain text of each of ``ZONES``."""
    buttons, prompts, names, hidden, choices = [], [], [], [], []
    for field in own_fields(form)[:100]:
        name = field.name.rpartition("$")[2] if form.kind == "part" else field.name
        if field.type == "hidden":
            hidden += [name, field.value if len(field.value) < 25 else ""]
        elif field.type in BUTTON_TYPES:
            buttons += [field.label, field.value, field.title, name, field.id[-25:]]
        elif field.type in CHECKED_TYPES:
            names += [name]
            choices += [field.label[:30]]
        else:
            names += [name, field.id[-25:]]
            prompts += [field.label[:60], field.placeholder, field.title, field.value[:40]]
            choices += [option.label[:30] for option in field.options[:3]]
    texts = buttons, prompts, names, _tag(form), hidden, choices, [form.text], [form.nearby[-80:]]
    return [plain(" ".join(dict.fromkeys(parts))[:_LONGEST]) for parts in (*texts, _styling(form))]


def _tag(form: Form) -> list[str]:
    if form.kind == "part":  # ASP.NET names a control after the panels around it
        return [field.name.rpartition("$")[0][-60:] for field in own_fields(form)[:1]]
    get = form.attributes.get
    naming = [get(key, "")[:60] for key in ("id", "name", "role", "class", "aria-label")]
    return [_HOST.sub("", get("action", ""))[-60:], *naming]


def _styling(form: Form) -> list[str]:
    """All that tells a bare box with a magnifying glass from one with an envelope."""
    after_tag = form.markup.find(">") if form.kind == "form" else 0
    values = _STYLING.findall(form.markup, after_tag, 2000)
    return [" ".join(dict.fromkeys([value[-40:] for value in values]))[:150]]


def grams_of(zones: list[str]) -> Array:
    """A bucket for the four characters at each position of the joined zones."""
    codes = np.frombuffer(("".join(zones) + "   ").encode("utf-32-le"), np.uint32)
    hashes = _ZONE_SEEDS[: len(zones)].repeat([len(zone) for zone in zones])
    for offset in range(4):
        hashes = (hashes ^ codes[offset : offset + len(hashes)]) * _PRIME
    return np.asarray(((hashes ^ (hashes >> 15)) * _MIX) >> 16, np.uint16)
