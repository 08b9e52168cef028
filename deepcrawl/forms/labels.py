"""The label that a person would read for a control."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.controls import Control
from deepcrawl.forms.document import FORM_END, OFFSET, Document
from deepcrawl.forms.field import BUTTON_TYPES, CHECKED_TYPES, KEYWORD_TYPES
from deepcrawl.forms.text import CONTROLS, TEXT, join_text, squeeze, text_within, walk

_CELLS = ("td", "th")
_LINE_BREAKS = frozenset(
    "br hr p div li ul ol dt dd dl td th tr table label legend fieldset section"  # noqa: SIM905
    " h1 h2 h3 h4 h5 h6".split()
)
_LONGEST_NEIGHBOUR = 100  # anything longer is prose
# A placeholder that shows what to type, and not what the box is for.
_EXAMPLE = re.compile(
    r"\W*(?:e\.?g\b|ex[.:]|z\. ?b\.|for example|[dmyja]{1,4}[/.-][dmyja]{1,4}\b)", re.I
)
_HELP_LINK = re.compile(r"#|^javascript:|help|gloss", re.I)


def label_of(control: Control, document: Document) -> str:
    for candidate in _candidates(control, document):
        label = squeeze(candidate).strip(" :*：")
        if any(map(str.isalnum, label)):
            return label
    return ""


def _candidates(control: Control, document: Document) -> Iterator[str]:
    """Lazily, from the page's own word on the matter down to guesses from the layout."""
    node, get = control.node, control.attributes.get
    if control.type in BUTTON_TYPES:
        if node.tag == "button":
            yield text_within(node)
        yield get("alt" if control.type == "image" else "value", "") if node.tag == "input" else ""
    if get("id") and (label := document.labels_by_target.get(get("id"))):
        yield _label_text(label, document)
    if label := _ancestor(node, ("label",)):
        yield text_within(label) if _holds_one_control(label) else ""
    if ids := get("aria-labelledby", "").split()[:5]:
        parts = filter(None, map(document.by_id.get, ids))
        yield " ".join(_label_text(part, document) for part in parts)
    yield get("aria-label", "")
    placeholder = get("placeholder", "")
    yield "" if _EXAMPLE.match(placeholder[: limits.LABEL]) else placeholder
    if control.type in CHECKED_TYPES:
        sides = (True, False) if _labels_come_first(control) else (False, True)
        yield from (_text_beside(control, document, backwards) for backwards in sides)
    elif control.type not in BUTTON_TYPES:
        yield _column_heading(node)
        yield _text_beside(control, document, backwards=True)
    yield get("title", "")
    yield placeholder
    if control.type in KEYWORD_TYPES and "value" in get("onfocus", "") + get("onclick", ""):
        yield get("value", "")  # a prompt that a script clears, from before placeholders


def _label_text(label: LexborNode, document: Document) -> str:
    if label.mem_id not in document.label_texts:
        document.label_texts[label.mem_id] = text_within(label)
    return document.label_texts[label.mem_id]


def _ancestor(node: LexborNode, tags: tuple[str, ...]) -> LexborNode | None:
    ancestor = node.parent
    for _ in range(4):
        if ancestor is None or ancestor.tag in tags:
            return ancestor
        ancestor = ancestor.parent
    return None


def _is_shown_control(node: LexborNode, tag: str) -> bool:
    return tag in CONTROLS and node.attrs.sget("type").lower() != "hidden"


def _controls_in(node: LexborNode) -> set[int]:
    return {n.mem_id for n, tag in walk(node, 60, within=node) if _is_shown_control(n, tag)}


def _holds_one_control(label: LexborNode) -> bool:
    inside = walk(label, 60, within=label)
    return sum(tag != "button" and _is_shown_control(node, tag) for node, tag in inside) <= 1


def _labels_come_first(control: Control) -> bool:
    """Whether a tick box ends its line, as in "In stock: [ ]": what follows is another's."""
    for node, tag in walk(control.node, 12):
        if tag == TEXT and (node.text_content or "").strip():
            return False
        if tag in ("br", "tr", "p", "li"):
            return True
    return False


def _text_beside(control: Control, document: Document, backwards: bool) -> str:
    """The nearest line of text on one side, unless another control or the form's edge is nearer."""

    def line() -> Iterator[tuple[LexborNode, str]]:
        has_text = False
        for node, tag in walk(control.node, 40, backwards=backwards):
            if tag == "form" or (tag == FORM_END and OFFSET in node.attrs):
                return
            if tag == "label" and not has_text and _labels_another(node, control, document):
                return
            if _is_shown_control(node, tag) or (has_text and tag in _LINE_BREAKS):
                return
            if tag == TEXT and not has_text:
                has_text = any(map(str.isalnum, (node.text_content or "")[: limits.LABEL]))
            yield node, tag

    nodes = list(line())
    if control.type not in CHECKED_TYPES:  # which often choose among linked items
        nodes = [(node, tag) for node, tag in nodes if not _is_in_link(node, tag)]
    text = join_text(nodes, limits.LABEL, backwards)
    return text if len(text) <= _LONGEST_NEIGHBOUR else ""


def _is_in_link(node: LexborNode, tag: str) -> bool:
    """A logo or menu before a box is no label; a link to help on the field is."""
    link = _ancestor(node, ("a",)) if tag in (TEXT, "img") else None
    href = link.attrs.sget("href") if link else ""
    return bool(href) and not _HELP_LINK.search(href[: limits.URL])


def _labels_another(label: LexborNode, control: Control, document: Document) -> bool:
    # Many a label points at a name, or at nothing, and is still read as its neighbour's.
    target = label.attrs.get("for")
    return bool(target) and target != control.name and target in document.by_id


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in islice(row.iter(), 30) if cell.tag in _CELLS]


def _column_heading(node: LexborNode) -> str:
    """The cell above, in a table with a row of labels over a row of controls."""
    cell = _ancestor(node, _CELLS)
    row = cell.parent if cell else None
    if cell is None or row is None or text_within(cell):
        return ""
    cells = _cells(row)
    column = next((n for n, other in enumerate(cells) if other.mem_id == cell.mem_id), None)
    if column is None:
        return ""
    if column and text_within(cells[column - 1]) and not _controls_in(cells[column - 1]):
        return ""  # the label is to the left
    above = next((n.parent for n, tag in walk(row, 8, backwards=True) if tag in _CELLS), None)
    headings = _cells(above) if above else []
    if not column < len(headings) > 1 or any(map(_controls_in, headings)):
        return ""
    return text_within(headings[column])
