"""Text as a person sees it, gathered in a bounded number of steps."""

from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

from deepcrawl.forms import limits
from deepcrawl.forms.document import OFFSET, unmarked
from deepcrawl.forms.urls import without_credentials

TEXT = "-text"
CONTROLS = frozenset({"input", "select", "textarea", "button"})
# Their content is a value, or is never shown.
_OPAQUE = frozenset({"select", "textarea", "datalist", "svg", "iframe", "noembed", "head"})
_WITHIN_A_WORD = frozenset({TEXT, "b", "i", "u", "em", "strong", "font", "abbr", "mark"})


def squeeze(text: str, limit: int = limits.LABEL) -> str:
    """``text`` on one line, with single spaces, cut at ``limit``."""
    if len(text) > 8 * limit:
        text = text.lstrip()[: 8 * limit]
    if "@" in text or OFFSET in text:
        text = without_credentials(unmarked(text))
    return " ".join(text.split(None, limit // 2 + 1))[:limit]  # more words cannot fit


def walk(
    start: LexborNode, steps: int, *, backwards: bool = False, within: LexborNode | None = None
) -> Iterator[tuple[LexborNode, str]]:
    """The nodes after ``start`` with their tags; an element comes on the way in and the way out.

    With ``within`` as the start, the walk covers its content; otherwise it begins beside ``start``.
    """
    node, enter = start, start is within
    edge = within.mem_id if within else None
    for _ in range(steps):
        following = (node.last_child if backwards else node.first_child) if enter else None
        if following is None:
            if node.mem_id == edge:
                return
            following = node.prev if backwards else node.next
        enter = following is not None
        following = following or node.parent
        if following is None:
            return
        node, tag = following, following.tag or ""
        enter = enter and tag not in _OPAQUE
        yield node, tag


def join_text(nodes: Iterable[tuple[LexborNode, str]], limit: int, backwards: bool = False) -> str:
    """The text of a walk, in reading order. Of a backward walk, the end is kept."""
    pieces, size = [], 0
    for node, tag in nodes:
        if tag == TEXT:
            text = (node.text_content or "")[-8 * limit :] if backwards else node.text_content or ""
            pieces.append(text[: 8 * limit])
            size += len(text.strip())
            if size > limit:
                break
        elif tag == "img":
            pieces.append(f" {node.attrs.sget('alt')[:limit]} ")
        elif tag not in _WITHIN_A_WORD:
            pieces.append(" ")
    if backwards:
        return squeeze("".join(reversed(pieces)), 16 * limit)[-limit:].lstrip()
    return squeeze("".join(pieces), limit)


def text_within(node: LexborNode, limit: int = limits.LABEL) -> str:
    first = node.first_child
    if first is not None and first.is_text_node and first.next is None:
        return squeeze((first.text_content or "")[: 8 * limit], limit)
    return join_text(walk(node, limit, within=node), limit)
