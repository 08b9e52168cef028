"""Keep the parser's time and memory in proportion to the page.

The HTML standard's algorithm is quadratic in the depth of nesting and in a tag's attributes, and
copies every unclosed <b>, <font> or <a> into each later paragraph: 20 kB can ask for a gigabyte.
Pages that might do so are read tag by tag first, and lose layout, not forms.
"""

import re
from collections import Counter, defaultdict

from deepcrawl.forms import limits


def _names(names: str) -> frozenset[bytes]:
    return frozenset(names.encode().split())


_FORMATTING = _names("b big code em font i nobr s small strike strong tt u")
_OF_FORMS = _names("form input select option optgroup textarea button template base")
# These are empty or close one another, so they do not pile up.
_FLAT = _names(
    "a area base br col embed frame hr img input link meta param source track wbr"
    " form button select option p li td th tr tbody thead tfoot head"
)
# The end of a block closes what is left open in it, unless that starts a scope.
_BLOCKS = _names("div table ul ol dl section article center blockquote fieldset template")
_SCOPES = _names("table caption object applet marquee template svg math")
_ROOTS = _names("html body")  # a repeat adds its attributes to the first

_VALUE = rb"""(?>\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)|)"""
_ATTRIBUTE = rb"[\s/]*+[^\s/>][^\s/>=]*+" + _VALUE
_ATTRIBUTE_NAME = re.compile(rb"([^\s/>][^\s/>=]*+)" + _VALUE)
_TOKEN = re.compile(
    rb"<(?:!--(?:-?>|.*?(?:--!?>|\Z))|[!?][^>]*+>?"
    rb"|(?P<closing>/)?(?P<name>[a-z][^\s/>]*+)(?P<attributes>(?:%s){0,%d})"
    rb"(?P<excess>[\s/]*+[^\s/>][^>]*+)?(?P<end>[\s/]*+>?))"
    % (_ATTRIBUTE, limits.ATTRIBUTES_PER_TAG),
    re.I | re.S,
)
_RAW_TEXT_END = {
    name: re.compile(rb"</%s[\s/>]|\Z" % name, re.I)
    for name in _names("script style textarea title xmp iframe noembed noframes")
}

_CROWDED_TAG = re.compile(
    rb"<[a-zA-Z][^\s/<>]*+(?:%s){%d}" % (_ATTRIBUTE, limits.ATTRIBUTES_PER_TAG)
)
_LEFT_OPEN = re.compile(
    rb"<[abcefinstuABCEFINSTU](?i:ig|ode|m|ont|obr|mall|trike|trong|t)?\s"
    rb"(?:(?<!<[aA]\s)|(?=[^>]{400}))"  # only one link is open at a time
    rb"[^>]*+>(?!(?:[^<]*+<){1,6}?/[abcefinstuABCEFINSTU])"
)

# Below these, the worst that a page can do takes about a second and 200 MB.
_FEW_TAGS = 20_000
_FEW_BYTES = 100_000
_MANY_BYTES = 1_000_000
_FEW_COPIED_BYTES = 4_000_000

_COPIED_NODES = 500_000
_NODE_BYTES = 200
_NODES_PER_NAME = 20  # the parser slows down with each name that is new to it
_MOST_CLOSED_AT_ONCE = 20


def tame(source: bytes) -> tuple[bytes, bool]:
    """``source`` within ``limits``, and whether its end was cut off."""
    return _Tamer().run(source) if _may_be_wild(source) else (source, False)


def _may_be_wild(source: bytes) -> bool:
    tags = source.count(b"<")
    return (
        tags > _FEW_TAGS
        or len(source) > _MANY_BYTES
        or tags * sum(map(len, _LEFT_OPEN.findall(source))) > _FEW_COPIED_BYTES
        or (len(source) > _FEW_BYTES and bool(_CROWDED_TAG.search(source)))
    )


class _Tamer:
    """Follows what is open roughly: in doubt, an end tag closes nothing."""

    def __init__(self) -> None:
        self._names: set[bytes] = set()
        self._stack: list[bytes] = []
        self._open: Counter[bytes] = Counter()
        self._dropped: Counter[bytes] = Counter()
        self._formatting: defaultdict[bytes, list[int]] = defaultdict(list)
        self._formatting_nodes = 0
        self._copies_left = _COPIED_NODES
        self._layout_left = self._forms_left = limits.NODES

    def run(self, source: bytes) -> tuple[bytes, bool]:
        kept = bytearray()
        position = 0
        while self._forms_left > 0 and (token := _TOKEN.search(source, position)):
            kept += source[position : token.start()]
            position = token.end()
            name = (token["name"] or b"").lower()
            if name in _RAW_TEXT_END and not token["closing"] and not self._is_empty_svg(token):
                end = _RAW_TEXT_END[name].search(source, position)
                position = end.start() if end else position
                if tag := self._start_tag(name, token).strip():
                    kept += tag + source[token.end() : position]
            elif not name:  # a comment or a doctype
                self._layout_left -= 1
                kept += token[0] if self._layout_left > 0 else b" "
            elif token["closing"]:
                kept += self._end_tag(name)
            else:
                kept += self._close_formatting() + self._start_tag(name, token)
        if self._forms_left > 0:
            kept += source[position:]
        return bytes(kept), self._forms_left <= 0

    def _is_empty_svg(self, token: re.Match[bytes]) -> bool:
        return self._open[b"svg"] > 0 and token["end"].endswith(b"/>")

    def _start_tag(self, name: bytes, token: re.Match[bytes]) -> bytes:
        """The tag, or a space in its place."""
        if not self._has_room_for(name):
            self._dropped[name] += 1
            return b" "
        attributes = token["attributes"]
        names = [name, *_ATTRIBUTE_NAME.findall(attributes)]
        nodes, known = len(names), len(self._names)
        self._names.update(names)
        cost = nodes + _NODES_PER_NAME * (len(self._names) - known)
        if name in _OF_FORMS:
            self._forms_left -= cost + (name != b"option")  # a control is also a Python object
        else:
            self._layout_left -= cost
        if name in _ROOTS:
            self._open[name] = 1
        elif name not in _FLAT and not self._is_empty_svg(token):
            self._open[name] += 1
            self._stack.append(name)
        if name in _FORMATTING or name == b"a":
            if name == b"a":
                self._forget_formatting(name)
            self._formatting[name].append(nodes + len(attributes) // _NODE_BYTES)
            self._formatting_nodes += self._formatting[name][-1]
        return b"<%s%s>" % (name, attributes) if token["excess"] else token[0]

    def _has_room_for(self, name: bytes) -> bool:
        if name in _OF_FORMS:
            return name != b"optgroup" or self._open[name] < limits.DEPTH
        if self._layout_left <= 0 or (name in _ROOTS and self._open[name]):
            return False
        if name in _FORMATTING and self._copies_left <= 0:
            return False
        return len(self._stack) < limits.DEPTH or name in _FLAT or name in _RAW_TEXT_END

    def _end_tag(self, name: bytes) -> bytes:
        if self._dropped[name]:
            self._dropped[name] -= 1
            return b" "
        if self._open[name] and name not in _ROOTS:
            self._close(name)
        elif name in _OF_FORMS:
            self._forms_left -= name == b"form"
        elif name in _FLAT or name in _ROOTS:
            self._layout_left -= name in (b"p", b"br")  # which make an element if none is open
            if self._layout_left <= 0:
                return b" "
        elif len(self._stack) >= limits.DEPTH or name not in self._names:
            return b" "
        self._forget_formatting(name)
        return b"</%s>" % name

    def _close(self, name: bytes) -> None:
        for count, above in enumerate(reversed(self._stack[-_MOST_CLOSED_AT_ONCE:]), 1):
            if above == name:
                for _ in range(count):
                    self._open[self._stack.pop()] -= 1
                return
            if name not in _BLOCKS or above in _SCOPES:
                return

    def _forget_formatting(self, name: bytes) -> None:
        if weights := self._formatting.get(name):
            self._formatting_nodes -= weights.pop()

    def _close_formatting(self) -> bytes:
        """Any tag may make the parser copy what is open. Once that is spent, close it instead."""
        self._copies_left -= self._formatting_nodes
        if self._copies_left > 0 or not self._formatting_nodes:
            return b""
        names = [name for name, weights in self._formatting.items() for _ in weights]
        return b"".join(map(self._end_tag, names))
