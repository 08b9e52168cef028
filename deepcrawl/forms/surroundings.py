"""A form's markup, the words inside it and the words that lead up to it."""

import re
from collections.abc import Iterator
from itertools import chain

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.controls import Control, FormTag
from deepcrawl.forms.document import FORM_END, OFFSET, Document
from deepcrawl.forms.text import join_text, text_within, walk
from deepcrawl.forms.urls import without_credentials

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption"})
_CONTROL_MARKUP = re.compile(
    rb"<(select|textarea|button)\b.*?(?:</\1\s*>|\Z)|<(?:[^>\"']++|\"[^\"]*+\"|'[^']*+')*>",
    re.I | re.S,
)


def surroundings(
    document: Document, tag: FormTag | None, controls: list[Control]
) -> tuple[str, str, str]:
    """The markup, text and nearby text of a <form>, or without one of a group of controls."""
    if tag and (controls or tag.end - tag.start < limits.MARKUP):
        first, start, end = tag.node, tag.start, tag.end
        inside = _until_form_ends(tag)
    elif controls:
        first, start, last = controls[0].node, controls[0].offset, controls[-1]
        closing = _CONTROL_MARKUP.match(document.source, last.offset, last.offset + limits.MARKUP)
        end = closing.end() if closing else last.offset
        inside = _until(first, last.node)
    else:
        return "", "", ""
    markup = document.source[start : min(end, start + limits.MARKUP)].decode(errors="ignore")
    markup = without_credentials(markup.replace("\0", "\ufffd"))
    return markup, join_text(inside, limits.FORM_TEXT), _nearby(first)


def _until_form_ends(tag: FormTag) -> Iterator[tuple[LexborNode, str]]:
    # Broken markup leaves a form's content outside its element, so go by where it was closed.
    content = walk(tag.node, limits.FORM_TEXT, within=tag.node)
    for node, name in chain(content, walk(tag.node, limits.FORM_TEXT)):
        if name == FORM_END and OFFSET in node.attrs:
            return
        if name == "form" and node.mem_id != tag.node.mem_id:
            return
        yield node, name


def _until(first: LexborNode, last: LexborNode) -> Iterator[tuple[LexborNode, str]]:
    if first.mem_id != last.mem_id:
        for node, name in walk(first, limits.FORM_TEXT):
            if node.mem_id == last.mem_id:
                break
            yield node, name
    if last.tag == "button":
        yield from walk(last, limits.LABEL, within=last)


def _nearby(start: LexborNode) -> str:
    before = list(walk(start, 60, backwards=True))
    text = join_text(before, limits.LABEL, backwards=True)
    heading = next((text_within(node) for node, tag in before if tag in _HEADINGS), "")
    return text if heading in text else f"{heading} {text}"
