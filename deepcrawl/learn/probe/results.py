"""What a result page holds that the page for a nonsense query does not.

Pages are compared slot by slot, a slot being the lines under one path of tags. Results fill slots
or make them longer; clocks and rotating advertisements only change what a slot says.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from deepcrawl.forms.taming import tame

Slots = dict[str, list[str]]

PAGE_BYTES = 2**20
MOST_LINES = 2_000
LINE_LENGTH = 400
SLOT_DEPTH = 6
RESULT_TEXT = 4_000
QUERY = "\ufffc"
"""Stands for the query, wherever a page has it."""

_UNREAD = ["head", "script", "style", "template", "noscript", "svg", "select", "textarea"]
_INLINE = frozenset(
    {"a", "b", "i", "u", "q", "em", "strong", "mark", "span", "font", "small", "td", "th"}
)
_NUMBER = re.compile(r"\b\w*\d[\w.,:]*")
_WORD = re.compile(r"[^\W\d_]+")
_RESULTS = (
    r"(?:results?|match(?:es)?|hits?|records?|entries|treffer|ergebnis(?:se)?|résultats?"
    r"|resultados?|risultat[oi])\b"
)
_COUNT = re.compile(rf"(\d[\d,.]{{0,12}})\+? (?:\w+ )?{_RESULTS}", re.I)
_FAILURE = re.compile(
    rf"\b(?:no|0|zero|any|keine?|aucun|sin|ningún|nessun|nenhum) "
    rf"(?:\w+ ){{0,2}}(?:{_RESULTS}|found)"
    r"|\bnothing\b.{0,30}\b(?:found|match|here)|\bfound nothing|\bsorry\b|\bdid you mean\b"
    r"|(?:\bnot|n['’]t) (?:find|found|match)|\bno (?:items|products|listings|titles)\b",
    re.I,
)
_ECHO = re.compile(rf"\b(?:{_RESULTS}|search|query|look(?:ed|ing)|such|recherche|b[uú]s[qc])", re.I)
_LONGEST_MESSAGE = 20  # words


@dataclass(frozen=True)
class Results:
    count: int
    text: str
    """Without the query: a page that has a word because it was asked for proves nothing by it."""
    doubtful: bool
    """Lines only took the place of others, as advertisements do."""
    restless: bool
    """The page has no results, and still is not the empty page."""


def read_slots(body: bytes | str, content_type: str | None, query: str) -> Slots:
    """The page's lines of text by slot, with the query masked."""
    body = body[:PAGE_BYTES]
    html = body if isinstance(body, str) else html_to_unicode(content_type, body)[1]
    tree = LexborHTMLParser(tame(html.encode(errors="ignore"))[0])
    tree.strip_tags(_UNREAD)
    blocks: dict[tuple[int, int], tuple[str, list[str]]] = {}
    breaks = 0
    for node in tree.root.traverse(include_text=True) if tree.root else ():
        if node.tag == "br":
            breaks += 1
        elif node.is_text_node and (text := node.text_content or "").strip():
            block = _block_around(node)
            if (key := (block.mem_id, breaks)) not in blocks:
                if len(blocks) == MOST_LINES:
                    break
                blocks[key] = _slot_of(block), []
            blocks[key][1].append(text[:LINE_LENGTH])
    stem = re.escape(query.removesuffix("s") if len(query) > 4 else query)
    mention = re.compile(rf"(?<![a-z]){stem}(?:e?s)?(?![a-z])", re.I)
    slots: Slots = defaultdict(list)
    for slot, pieces in blocks.values():
        slots[slot].append(mention.sub(QUERY, " ".join(" ".join(pieces).split())[:LINE_LENGTH]))
    return dict(slots)


def _block_around(node: LexborNode) -> LexborNode:
    for _ in range(SLOT_DEPTH):
        node = node.parent or node
        if node.tag not in _INLINE:
            break
    return node


def _slot_of(block: LexborNode) -> str:
    tags = [block.tag or ""]
    while len(tags) < SLOT_DEPTH and block.parent:
        block = block.parent
        tags.append(block.tag or "")
    return "<".join(tags)


def compare(page: Slots, empty: Slots, query: str) -> Results:
    """The results on ``page``, the answer to ``query``; ``empty`` answered the nonsense query."""
    # A menu that happens to have the query in it is masked on one page only.
    known = {_shape(line, query) for lines in empty.values() for line in lines}
    added: list[list[str]] = []
    replaced: list[list[str]] = []
    changed = False
    for slot, now in page.items():
        before = empty.get(slot, [])
        if {_shape(line, query) for line in now} == {_shape(line, query) for line in before}:
            continue
        lines = [line for line in now if not _is_message(line)]
        filler = [line for line in before if QUERY not in line and not _is_message(line)]
        new = [line for line in lines if _shape(line, query) not in known]
        quoting = [line for line in lines if QUERY in line]
        if not filler or (new and len(lines) > len(filler) and len(now) > len(before)):
            added.append(new)
        elif len(quoting) > 0.8 * len(lines):  # in place of a notice, or of popular records
            (replaced if len(now) == len(before) else added).append(quoting)
        elif new and all(QUERY in line for line in new):
            replaced.append(new)
        else:
            changed = True
    found = added + replaced if any(added) else replaced
    count = max(map(len, found), default=0)
    stated = [] if _stated_counts(empty) else _stated_counts(page)  # or else they are made up
    text = "\n".join(dict.fromkeys(line for lines in found for line in lines))
    return Results(
        count=max(stated, default=count),
        text=text.replace(QUERY, "")[:RESULT_TEXT],
        doubtful=not (any(added) or stated),
        restless=changed and not count and not stated,
    )


def _shape(line: str, query: str) -> str:
    """The line without what may differ from one request to the next, plurals of the query too."""
    words = _WORD.findall(_NUMBER.sub("", line.replace(QUERY, query).lower()))
    return " ".join(word.rstrip("es") for word in words)


def _is_message(line: str) -> bool:
    """Whether the line speaks of the search, and not of what was found."""
    if len(line.split()) > _LONGEST_MESSAGE:
        return False
    echoes = QUERY in line and (_ECHO.search(line) or not _WORD.search(line))
    return bool(echoes or _FAILURE.search(line) or _COUNT.search(line))


def _stated_counts(page: Slots) -> list[int]:
    found = (_COUNT.search(line) for lines in page.values() for line in lines if _is_message(line))
    return list(filter(None, (int(re.sub(r"\D", "", match[1])) for match in found if match)))
