"""Which form owns which control, by the rules of the HTML standard."""

from dataclasses import dataclass, field
from operator import itemgetter

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.document import FORM_END, OFFSET, Document, attributes_of
from deepcrawl.forms.text import CONTROLS

_INPUT_TYPES = frozenset(
    "hidden text search tel url email password date month week time datetime-local number range"  # noqa: SIM905
    " color checkbox radio file submit image reset button".split()
)
# An <input> in a drawing is none.
_MARKED = f"[{OFFSET}]:is({FORM_END}, :not(svg *, math *), foreignObject *)"


@dataclass(slots=True)
class Control:
    """An <input>, <select>, <textarea> or <button>, read no further than identity needs."""

    node: LexborNode
    offset: int
    attributes: dict[str, str]
    name: str
    type: str


@dataclass(slots=True)
class FormTag:
    """A <form>, its span in the source, and its controls in tree order."""

    node: LexborNode
    attributes: dict[str, str]
    start: int
    end: int
    controls: list[Control] = field(default_factory=list)
    truncated: bool = False


def find_owners(document: Document) -> tuple[list[FormTag], list[Control]]:
    """The page's forms in tree order, and the controls that belong to none."""
    forms: dict[int, FormTag] = {}
    controls: list[Control] = []
    events: list[tuple[int, FormTag | Control | None]] = []
    for node in document.tree.css(_MARKED) if document.mentions_form_or_input else ():
        attributes = attributes_of(node)
        mark, tag = attributes.pop(OFFSET), node.tag
        if not mark.isdecimal() or len(mark) > 9:
            continue
        offset = int(mark)
        if tag == "form":
            forms[node.mem_id] = FormTag(node, attributes, offset, len(document.source))
            events.append((offset, forms[node.mem_id]))
        elif tag == FORM_END:
            events.append((offset - 1, None))
        elif tag in CONTROLS:
            name = attributes.get("name", "")[: limits.NAME]
            controls.append(Control(node, offset, attributes, name, _type_of(tag, attributes)))
            events.append((offset, controls[-1]))

    open_at = _replay_form_pointer(events)
    enclosing: dict[int, FormTag | None] = dict(forms)
    orphans: list[Control] = []
    room = limits.CONTROLS_PER_PAGE
    for control in controls:
        if "form" in control.attributes:
            named = document.by_id.get(control.attributes["form"] or None)
            owner = forms.get(named.mem_id) if named else None
        else:
            owner = open_at.get(control.offset) or _enclosing_form(control.node, enclosing)
        owned = owner.controls if owner else orphans
        if room and len(owned) < limits.FIELDS_PER_FORM:  # so one huge form hides no other
            owned.append(control)
            room -= 1
        elif owner:
            owner.truncated = True
    return list(forms.values()), orphans


def _type_of(tag: str, attributes: dict[str, str]) -> str:
    given = attributes.get("type", "").lower()
    if tag == "input":
        return given if given in _INPUT_TYPES else "text"
    if tag == "button":
        default = "button" if "commandfor" in attributes else "submit"
        return given if given in ("submit", "reset", "button") else default
    if tag == "select":
        return "select-multiple" if "multiple" in attributes else "select-one"
    return tag


def _replay_form_pointer(
    events: list[tuple[int, FormTag | Control | None]],
) -> dict[int, FormTag | None]:
    """The form that the parser had open at each control's offset. Also ends the forms' spans."""
    open_at = {}
    current: FormTag | None = None
    for offset, event in sorted(events, key=itemgetter(0)):
        if isinstance(event, Control):
            open_at[offset] = current
            continue
        if current:
            current.end = offset if event else offset + 1
        current = event
    return open_at


def _enclosing_form(node: LexborNode, known: dict[int, FormTag | None]) -> FormTag | None:
    path = []
    ancestor = node.parent
    while ancestor is not None and ancestor.mem_id not in known:
        path.append(ancestor.mem_id)
        ancestor = ancestor.parent
    form = known[ancestor.mem_id] if ancestor else None
    known.update(dict.fromkeys(path, form))
    return form
