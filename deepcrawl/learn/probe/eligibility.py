"""Which forms are worth probing, and which may be."""

import re

from deepcrawl.forms import Field, Form
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES
from deepcrawl.forms.urls import site_of
from deepcrawl.learn.verdict import Verdict

SURE = 0.8

_PERSONAL_TYPES = frozenset({"password", "file", "email"})
# Many pages ask for these in a plain text box.
_PERSONAL_WORDS = re.compile(r"e[-_ ]?mail|(?<![a-z])mail(?![a-z])|passw|pwd|\w@\w", re.I)


def is_unsure(verdict: Verdict) -> bool:
    return verdict.searchable and (verdict.domain is None or (verdict.domain_score or 0) < SURE)


def is_safe_to_send(form: Form) -> bool:
    """Whether sending the form is a keyword look-up on the site that showed it, and no more."""
    box = form.main_box
    if box is None or box.type not in KEYWORD_TYPES or box.invisible or box.readonly:
        return False
    if form.method != "GET" or not form.can_be_sent or any(map(_is_personal, form.fields)):
        return False
    return site_of(form.search("word").url) == site_of(form.page_url)


def _is_personal(field: Field) -> bool:
    if field.type in BUTTON_TYPES:
        return False
    wording = f"{field.name} {field.id} {field.label} {field.placeholder}"
    return field.type in _PERSONAL_TYPES or bool(_PERSONAL_WORDS.search(wording))
