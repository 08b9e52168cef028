"""A form's words, by where they stand, and their hashed character n-grams."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Form
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES
from deepcrawl.learn.structure import own_fields

ZONES = ("button", "prompt", "name", "tag", "hidden", "choice", "text", "nearby")
BUCKETS = 2**16

_LONGEST = 300  # characters a zone: bounds the time that any form can take
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Scripts without spaces are read a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_PRIME = np.uint32(16777619)
_MIX = np.uint32(2654435761)


def plain(text: str) -> str:
    """Lower-case words without accents, with a space on either side of each."""
    text = _CAMEL.sub(" ", text).lower()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return f" {' '.join(_WORD.findall(text))} "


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
            names.append(name)
            choices.append(field.label[:30])
        else:
            names += [name, field.id[-25:]]
            prompts += [field.label[:60], field.placeholder, field.title, field.value[:40]]
            choices += [option.label[:30] for option in field.options[:3]]
    get = form.attributes.get
    path = (
        get("action", "").split("//", 1)[-1].partition("/" if "//" in get("action", "") else "\0")
    )
    action = (path[2] or path[0] * (not path[1]))[-60:]
    tag = [action, *(get(key, "")[:60] for key in ("id", "name", "role", "class", "aria-label"))]
    if form.kind == "part":
        tag = [field.name.rpartition("$")[0][-60:] for field in own_fields(form)[:1]]
    texts = buttons, prompts, names, tag, hidden, choices, [form.text], [form.nearby[-80:]]
    return [_joined(parts) for parts in texts]


def _joined(parts: Iterable[str]) -> str:
    return plain(" ".join(dict.fromkeys(parts))[:_LONGEST])


def grams_of(zones: list[str]) -> NDArray[np.uint32]:
    """A bucket for the four characters at each position of the joined zones."""
    codes = np.frombuffer(("".join(zones) + "   ").encode("utf-32-le"), np.uint32)
    hashes = np.repeat(_ZONE_SEEDS, [len(zone) for zone in zones])
    for offset in range(4):
        hashes = (hashes ^ codes[offset : offset + len(hashes)]) * _PRIME
    return ((hashes ^ (hashes >> 15)) * _MIX) >> 16


_ZONE_SEEDS = np.arange(1, len(ZONES) + 1, dtype=np.uint32) * _MIX
