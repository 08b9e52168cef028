"""A form's structure as numbers: HIFI's features, SSCTE's 18, and a few of our own."""

import re
from itertools import chain

import numpy as np

from deepcrawl.forms import Field, Form
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES
from deepcrawl.learn.predictors import Array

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
    "email, phone or URL boxes": ("email", "tel", "url"),
    "date boxes": ("date", "datetime-local", "month", "week", "time"),
    "number boxes": ("number", "range"),
}
_COLUMNS_OF_TYPE = {
    type_: [column for column, types in enumerate(_COUNTED.values()) if type_ in types]
    for type_ in chain(*_COUNTED.values())
}
_COUNTS = (
    *_COUNTED,
    *(
        "options",
        "characters of box width",
        "objects",
        "labels",
        "legends",
        "inputs",
        "free text boxes",
    ),
    *("required fields", "words"),
)
# What to call each when it is true, and when it is false.
FLAGS = {
    "POST": "GET",
    "no stated method": "a stated method",
    "'search' in its tags": "no 'search' in its tags",
    "a password": "no password",
    "a submit button": "no submit button",
    "a word like 'find'": "no word like 'find'",
    "a word like 'login' or 'mail'": "no word like 'login' or 'mail'",
    "no form tag of its own": "a form tag",
    "being sent on change": "not being sent on change",
    "a list of addresses": "no list of addresses",
    "a list of numbers": "no list of numbers",
    "nothing to fill in": "something to fill in",
    "a lone text box": "no lone text box",
    "a lone list": "no lone list",
    "lists alone": "not lists alone",
    "a box holding an address": "no box holding an address",
}
NAMES = (*_COUNTS, *FLAGS)

_POSITIVE = re.compile("search|find|query|keyword")
_NEGATIVE = re.compile("log ?in|password|regist|subscri|mail|comment|vote|cart")
_WIDTH = re.compile(r""" size=["']?([0-9]{1,3})""")
_ADDRESS = re.compile(r"^/|https?:|\.(?:html?|php|aspx?)")
_LONGEST_MARKUP = 20_000


def _columns(*names: str) -> Array:
    return np.array([NAMES.index(name) for name in names])


_SHARED = (
    *("hidden fields", "checkboxes", "radio buttons", "file fields", "image buttons", "POST"),
    *("plain buttons", "reset buttons", "text boxes"),
)
HIFI = _columns(
    *_SHARED,
    "submit buttons",
    "password fields",
    "options",
    "characters of box width",
    "'search' in its tags",
)
# The paper's three-valued "method" takes two columns.
SSCTE = _columns(
    *_SHARED,
    *("lists", "text areas", "objects", "labels", "legends", "no stated method"),
    *("a password", "a submit button", "a word like 'find'", "a word like 'login' or 'mail'"),
)


def own_fields(form: Form) -> list[Field]:
    """Without the hidden state of a page-wide form, which says nothing about one part of it."""
    if form.kind == "part":
        return [field for field in form.fields if field.type != "hidden"]
    return form.fields


def structure_of(form: Form) -> list[int]:
    """One value for each of ``NAMES``."""
    fields = own_fields(form)
    types = {field.type for field in fields}
    counted = [0] * len(_COUNTED)
    for field in fields:
        for column in _COLUMNS_OF_TYPE.get(field.type, ()):
            counted[column] += 1
    inputs = [f for f in fields if f.type != "hidden" and f.type not in BUTTON_TYPES]
    boxes = [f for f in inputs if f.type in KEYWORD_TYPES and not f.invisible]
    last_options = [field.options[-1] for field in inputs if field.options]
    markup = form.markup[:_LONGEST_MARKUP].lower()
    buttons = [f"{f.name} {f.value} {f.label}" for f in fields if f.type in BUTTON_TYPES]
    tags = " ".join([*form.attributes.values(), *buttons]).lower()
    wording = " ".join([tags, form.text[:500], *[f"{f.name} {f.label}" for f in inputs]]).lower()
    return [
        *counted,
        sum([len(field.options) for field in inputs]),
        sum(map(int, _WIDTH.findall(markup))),
        markup.count("<object"),
        markup.count("<label"),
        markup.count("<legend"),
        len(inputs),
        len(boxes),
        sum([field.required for field in inputs]),
        form.text.count(" "),
        form.method == "POST",
        "method" not in form.attributes,
        "search" in tags,
        "password" in types,
        "submit" in types,
        bool(_POSITIVE.search(wording)),
        bool(_NEGATIVE.search(wording)),
        form.kind != "form",
        "onchange" in markup,
        any(_ADDRESS.search(option.value) for option in last_options),
        any(option.label.isdigit() for option in last_options),
        not inputs,
        len(inputs) == len(boxes) == 1,
        len(inputs) == len(last_options) == 1,
        len(inputs) == len(last_options) > 1,
        any(box.value.startswith(("http:", "https:")) for box in boxes),
    ]
