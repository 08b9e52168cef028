"""The forms of a document: its <form> tags, the parts of a page-wide one, and loose boxes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from deepcrawl.forms import caveats, grouping, limits, urls
from deepcrawl.forms.context import PageContext
from deepcrawl.forms.controls import Control, FormTag, find_owners
from deepcrawl.forms.document import Document
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES, SUBMIT_TYPES, Target
from deepcrawl.forms.form import Details, Form, Kind
from deepcrawl.forms.identity import (
    SELF,
    endpoint_of,
    identify,
    numbering_of,
    shape_of,
    stable_endpoint,
    stable_name,
)
from deepcrawl.forms.keywords import SEARCH_WORD
from deepcrawl.forms.labels import label_of
from deepcrawl.forms.request import MULTIPART, PLAIN_TEXT, URLENCODED, submission_encoding
from deepcrawl.forms.surroundings import surroundings
from deepcrawl.forms.values import FieldReader

# ASP.NET (also known by the $ in its names) and Drupal write the page's own address as the action.
_POSTS_BACK = frozenset({"__VIEWSTATE", "__EVENTTARGET", "form_id", "javax.faces.ViewState"})
_WRAPS_THE_PAGE = ("__VIEWSTATE", "__EVENTVALIDATION", "__EVENTTARGET")
_NAMING = ("id", "class", "role")
_NOWHERE = Target("GET", "", URLENCODED)


@dataclass(slots=True)
class _Found:
    """A form as first seen: enough for its identity, and the way to the rest."""

    document: Document
    kind: Kind
    tag: FormTag | None
    own: list[Control]
    shared: list[Control] = field(default_factory=list)
    """The hidden state that the parts of one <form> have in common."""

    def to_form(self, index: int | None, context: Callable[[], PageContext]) -> Form:
        button = self._button(self.own)
        target = self._target(button)
        page_url = self.document.url
        endpoint = self._endpoint(target, button)
        if self.tag:
            boxes = [control.name for control in self.own if control.type in KEYWORD_TYPES]
            endpoint += numbering_of(target, endpoint, boxes)
        id_ = identify(page_url, target.method, endpoint, _shapes(self.own))
        return Form(
            id_,
            page_url,
            index,
            self.kind,
            target,
            lambda: self._details(target, button, context()),
        )

    def _button(self, controls: list[Control]) -> Control | None:
        buttons = [control for control in controls if control.type in SUBMIT_TYPES]
        if self.kind == "part":
            buttons.sort(key=lambda button: not grouping.is_go_button(button))
            first_input = next((c.offset for c in controls if c.type not in BUTTON_TYPES), 0)
            buttons.sort(key=lambda button: button.offset < first_input)
        return buttons[0] if buttons else None

    def _attribute(self, name: str, button: Control | None) -> str:
        if button and f"form{name}" in button.attributes:
            return button.attributes[f"form{name}"]
        return self.tag.attributes.get(name, "") if self.tag else ""

    def _target(self, button: Control | None) -> Target:
        if self.tag is None:
            return _NOWHERE
        document = self.document
        action: str | None = document.url
        if written := self._attribute("action", button).strip(" \t\n\f\r"):
            action = urls.resolve(document.encode_query(written), document.base)
        method = self._attribute("method", button).upper()
        method = method if method in ("POST", "DIALOG") else "GET"
        enctype = self._attribute("enctype", button).lower()
        if method != "POST" or enctype not in (MULTIPART, PLAIN_TEXT):
            enctype = URLENCODED
        return Target(method, action or "", enctype)

    def _endpoint(self, target: Target, button: Control | None) -> str:
        if self.tag is None:
            return "formless"
        if self._attribute("action", button).strip()[:1] in ("", "#", "?"):
            return SELF
        if self.kind == "part" and target.method == "POST" and self._stays_on_the_host(target):
            return SELF  # behind rewritten URLs, the action names the page's template
        if target.method == "GET" and any(control.name == "s" for control in self.own):
            return stable_endpoint(target)  # WordPress searches at its home page, wherever that is
        posts_back = any(c.name in _POSTS_BACK or "$" in c.name for c in self.tag.controls[:100])
        always_self = target.method == "POST" and posts_back
        return endpoint_of(target, self.document.url, always_self=always_self)

    def _stays_on_the_host(self, target: Target) -> bool:
        hosts = map(urls.host_of, (target.action, self.document.url))
        return len({host.removeprefix("www.") for host in hosts}) == 1

    def _details(self, target: Target, button: Control | None, context: PageContext) -> Details:
        document, tag = self.document, self.tag
        controls = self.own + self.shared
        if self.shared:
            controls.sort(key=lambda control: control.offset)
        reader = FieldReader(document)
        fields = reader.read(controls)
        attributes = tag.attributes if tag else {}
        encoding = submission_encoding(attributes.get("accept-charset", ""), document.encoding)
        details = Details(fields, context, encoding=encoding)
        for position, control in enumerate(controls):
            if control is button:
                details.button = position
            elif control.type in SUBMIT_TYPES and (other := self._target(control)) != target:
                fields[position].target = other
        details.needs_token = caveats.needs_token(fields, target)
        details.needs_script = caveats.needs_script(attributes, controls, target)
        if self.kind == "part":
            self._describe_part(details, controls, target)
        else:
            details.attributes = {
                name[: limits.LABEL]: urls.without_credentials(value[: limits.NAME])
                for name, value in attributes.items()
            }
        whole = tag if self.kind == "form" or not self.own else None
        details.markup, details.text, details.nearby = surroundings(document, whole, self.own)
        details.truncated = reader.truncated or document.truncated or bool(tag and tag.truncated)
        return details

    def _describe_part(self, details: Details, controls: list[Control], target: Target) -> None:
        """The page-wide tag and its handlers say nothing about any one part."""
        details.needs_script = caveats.needs_script({"action": target.action}, controls, target)
        if details.button is None and self.own:
            event = grouping.postback_target(self.own, self.document.source)
            field = next((f for f in details.fields if f.name == "__EVENTTARGET"), None)
            if event and field:
                field.value = event
            else:
                details.needs_script = True


def extract_forms(document: Document, context: Callable[[], PageContext]) -> list[Form]:
    found = islice(_find(document), limits.FORMS_PER_PAGE)
    return [form.to_form(index, context) for index, form in found]


def _find(document: Document) -> Iterator[tuple[int | None, _Found]]:
    tags, orphans = find_owners(document)
    for index, tag in enumerate(tags):
        if any(control.name.startswith(_WRAPS_THE_PAGE) for control in tag.controls):
            yield from ((index, part) for part in _parts(document, tag))
        else:
            yield index, _Found(document, "form", tag, tag.controls)
    if any(control.type in KEYWORD_TYPES for control in orphans):
        shown = [control for control in orphans if control.type != "hidden"]
        for group in grouping.split(shown, document.source, limits.FORMS_PER_PAGE):
            if _is_loose_search(group, document):
                yield None, _Found(document, "formless", None, group)


def _parts(document: Document, tag: FormTag) -> Iterator[_Found]:
    """Even a lone part is one, so that a site's search box is the same beside any other."""
    hidden = [control for control in tag.controls if control.type == "hidden"]
    shown = [control for control in tag.controls if control.type != "hidden"]
    parts, lone_buttons = [], []
    for group in grouping.split(shown, document.source, limits.PARTS_PER_FORM - 1):
        if all(control.type in BUTTON_TYPES for control in group):
            lone_buttons += group
        else:
            parts.append(group)
    if any(control.name for control in lone_buttons) or not parts:
        parts.append(lone_buttons)
    return (_Found(document, "part", tag, part, hidden) for part in parts)


def _is_loose_search(group: list[Control], document: Document) -> bool:
    """Scripts read all sorts of loose boxes; only those that mention searching are reported."""
    types = {control.type for control in group}
    if not types & KEYWORD_TYPES or "password" in types:
        return False
    for control in group[:20]:
        if control.type in KEYWORD_TYPES or control.type in BUTTON_TYPES:
            wording = [*control.attributes.values(), label_of(control, document)]
            parent = control.node.parent
            for _ in range(2):
                if parent is not None and parent.tag != "body":
                    wording += [parent.tag or "", *(parent.attrs.sget(key) for key in _NAMING)]
                    parent = parent.parent
            if "q" in wording or SEARCH_WORD.search(" ".join(w[:200] for w in wording)):
                return True
    return False


def _shapes(controls: list[Control]) -> Iterator[tuple[str, str]]:
    anonymous = not any(c.name for c in controls if c.type != "hidden")
    for control in controls:
        get = control.attributes.get
        if anonymous and control.type in KEYWORD_TYPES:
            # With no names to go by, the prompt tells two searches apart. Ids are often generated.
            prompt = get("placeholder") or get("aria-label", "")
            yield stable_name(re.sub(r"[\d,.]+", "", prompt[: limits.LABEL].lower())), "prompt"
        elif shape := shape_of(control.name, control.type, get("value", "")):
            yield shape
