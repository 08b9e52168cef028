"""A form's structure as numbers: HIFI's features, SSCTE's 18, and a few of our own."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from deepcrawl.forms import Field, Form
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES

Floats = NDArray[np.float32]

_COUNTED = {
    "hidden fields": ("hidden",),
    "checkboxes": ("checkbox",),
    "radio buttons": ("radio",),
    "file fields": ("file",),
    "submit buttons": ("submit",),
    "image buttons": ("image",),
    "plain buttons": ("button",),
    "reset buttons": ("reset",),
    "password fields": ("password",),
    "text boxes": ("text", "search", "email", "url", "tel", "number"),
    "lists": ("select-one", "select-multiple"),
    "text areas": ("textarea",),
    "search boxes": ("search",),
    "address boxes": ("email", "tel", "url"),
    "date boxes": ("date", "datetime-local", "month", "week", "time"),
    "number boxes": ("number", "range"),
}
_POSITIVE = ("search", "find", "query", "keyword")
_NEGATIVE = ("login", "log in", "password", "regist", "subscri", "mail", "comment", "vote", "cart")

NAMES = (
    *_COUNTED,
    *("options", "box widths", "POST", "no method", "the word search"),
    *("objects", "labels", "legends", "a password", "a submit", "positive word", "negative word"),
    *("inputs", "free boxes", "required fields", "no form tag", "sent on change", "words"),
)


def _columns(*names: str) -> NDArray[np.intp]:
    return np.array([NAMES.index(name) for name in names])


_SHARED = ("hidden fields", "checkboxes", "radio buttons", "file fields", "image buttons", "POST")
_SHARED_TOO = ("plain buttons", "reset buttons", "text boxes")
HIFI = _columns(
    *_SHARED,
    *_SHARED_TOO,
    *("submit buttons", "password fields", "options", "box widths", "the word search"),
)
# The paper's three-valued "method" takes two columns.
SSCTE = _columns(
    *_SHARED,
    *_SHARED_TOO,
    *("lists", "text areas", "objects", "labels", "legends", "no method"),
    *("a password", "a submit", "positive word", "negative word"),
)


def own_fields(form: Form) -> list[Field]:
    """Without the hidden state of a page-wide form, which says nothing about one part of it."""
    if form.kind == "part":
        return [field for field in form.fields if field.type != "hidden"]
    return form.fields


def structure_of(form: Form) -> Floats:
    """One value for each of ``NAMES``."""
    fields = own_fields(form)
    types = Counter(field.type for field in fields)
    inputs = [f for f in fields if f.type != "hidden" and f.type not in BUTTON_TYPES]
    markup = form.markup[:20_000].lower()
    buttons = (f"{f.name} {f.value} {f.label}" for f in fields if f.type in BUTTON_TYPES)
    tags = " ".join([*form.attributes.values(), *buttons]).lower()
    wording = " ".join([tags, form.text[:500], *(f"{f.name} {f.label}" for f in inputs)]).lower()
    widths = (size.lstrip("\"'")[:3] for size in markup.split(" size=", 20)[1:])
    values = [
        *(sum([types.get(name, 0) for name in names]) for names in _COUNTED.values()),
        sum(len(field.options) for field in inputs),
        sum(int("".join(filter(str.isdecimal, width)) or 0) for width in widths),
        form.method == "POST",
        "method" not in form.attributes,
        "search" in tags,
        markup.count("<object"),
        markup.count("<label"),
        markup.count("<legend"),
        "password" in types,
        "submit" in types,
        any(word in wording for word in _POSITIVE),
        any(word in wording for word in _NEGATIVE),
        len(inputs),
        sum(f.type in KEYWORD_TYPES and not f.invisible for f in inputs),
        sum(field.required for field in inputs),
        form.kind != "form",
        "onchange" in markup,
        form.text.count(" "),
    ]
    return np.array(values, np.float32)
