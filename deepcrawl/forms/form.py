"""A form: what it asks for, and how to send it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self
from urllib.parse import quote

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import urls
from deepcrawl.forms.context import PageContext
from deepcrawl.forms.field import Field, Target
from deepcrawl.forms.keywords import main_box
from deepcrawl.forms.request import (
    SEARCH_TERMS,
    URLENCODED,
    Request,
    build_request,
    chosen_button,
    entries,
    place,
    urlencode,
)

Kind = Literal["form", "part", "formless", "opensearch", "schema.org"]
STATE_VERSION = 1


@dataclass(slots=True)
class Details:
    """All that is not needed to tell whether a form has been seen before."""

    fields: list[Field]
    context: PageContext
    attributes: dict[str, str] = field(default_factory=dict)
    markup: str = ""
    text: str = ""
    nearby: str = ""
    encoding: str = "utf-8"
    button: int | None = None
    """The position in ``fields`` of the button that Enter presses."""
    needs_token: bool = False
    needs_script: bool = False
    truncated: bool = False


class Form:
    """Most forms repeat across a site, so the details are read only when first asked for."""

    def __init__(
        self,
        id: str,
        page_url: str,
        index: int | None,
        kind: Kind,
        target: Target,
        details: Details | Callable[[], Details],
    ) -> None:
        self.id = id
        self.page_url = page_url
        self.host = urls.host_of(page_url)
        self.index = index
        self.kind = kind
        self.target = target
        self.method, self.action, self.enctype = target
        self._details = details

    def __repr__(self) -> str:
        return f"<Form {self.id} {self.kind} {self.method} {self.action}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, (self.to_state(),)

    @property
    def details(self) -> Details:
        if not isinstance(self._details, Details):
            self._details = self._details()  # which also lets go of the page's tree
        return self._details

    def detached(self) -> Self:
        """This form, read in full so that keeping it does not keep its page in memory."""
        self._details = self.details
        return self

    @property
    def fields(self) -> list[Field]:
        return self.details.fields

    @property
    def context(self) -> PageContext:
        return self.details.context

    @property
    def attributes(self) -> dict[str, str]:
        return self.details.attributes

    @property
    def markup(self) -> str:
        return self.details.markup

    @property
    def text(self) -> str:
        """The words shown inside the form, without its options."""
        return self.details.text

    @property
    def nearby(self) -> str:
        """The heading above the form and the text just before it."""
        return self.details.nearby

    @property
    def needs_token(self) -> bool:
        return self.details.needs_token

    @property
    def needs_script(self) -> bool:
        return self.details.needs_script

    @property
    def main_box(self) -> Field | None:
        """The field that takes the search terms."""
        return main_box(self.fields)

    @property
    def button(self) -> Field | None:
        """The button that Enter presses."""
        return None if self.details.button is None else self.fields[self.details.button]

    @property
    def can_be_sent(self) -> bool:
        return urls.is_http(self.action) and self.method in ("GET", "POST")

    @property
    def _is_url_template(self) -> bool:
        return self.kind in ("opensearch", "schema.org") and SEARCH_TERMS in self.action

    def request(self, values: Mapping[str, Any] | None = None, /, **named: Any) -> Request:
        """What a browser sends with these values filled in and the rest left alone.

        A list sends a name several times and None leaves it out. True ticks a box. Naming a submit
        button presses it.
        """
        values = {**(values or {}), **named}
        button = chosen_button(self.fields, values) or self.button
        target = button.target if button and button.target else self.target
        if not self.can_be_sent or not urls.is_http(target.action):
            raise DeepcrawlError(f"form {self.id} is not sent to an HTTP address")
        encoding = self.details.encoding
        pairs = list(entries(self.fields, button, values, encoding))
        if self._is_url_template:
            terms = quote(pairs[0][2] if pairs else "", "", encoding, "xmlcharrefreplace")
            return Request("GET", self.action.replace(SEARCH_TERMS, terms), None, URLENCODED, {})
        return build_request(target, pairs, encoding)

    def search(self, terms: str) -> Request:
        """What a browser sends with ``terms`` in the main box."""
        if (box := self.main_box) is None:
            raise DeepcrawlError(f"form {self.id} has no text box that is sent")
        if self._is_url_template or not self.can_be_sent:
            return self.request({box.name: terms})
        # By field and not by name, since other boxes may share the name and keep their defaults.
        pairs = [
            (field, name, terms if field is box and name == box.name else value)
            for field, name, value in entries(self.fields, self.button, {}, self.details.encoding)
        ]
        return build_request(self.target, pairs, self.details.encoding)

    def _template(self) -> dict[str, Any] | None:
        if not self.can_be_sent:
            return None
        url, body = self.action, None
        if not self._is_url_template:
            encoding = self.details.encoding
            pairs = list(entries(self.fields, self.button, {}, encoding))
            url, body = place(self.target, urlencode(pairs, encoding, self.main_box))
        return {"method": self.method, "url": url, "body": body, "enctype": self.enctype}

    def to_record(self) -> dict[str, Any]:
        """The form as ``classify``, ``export`` and feeds show it."""
        return {
            "id": self.id,
            "host": self.host,
            "page_url": self.page_url,
            "page_title": self.context.title,
            "index": self.index,
            "kind": self.kind,
            "fields": [field.to_record() for field in self.fields],
            "request": self._template(),
            "encoding": self.details.encoding,
            "needs_token": self.needs_token,
            "needs_script": self.needs_script,
            "truncated": self.details.truncated,
        }

    def to_state(self) -> dict[str, Any]:
        """Everything that is known of the form, ready for JSON."""
        details = {name: getattr(self.details, name) for name in Details.__slots__}
        details["fields"] = [field.to_state() for field in self.fields]
        details["context"] = asdict(self.context)
        return {
            "version": STATE_VERSION,
            "id": self.id,
            "page_url": self.page_url,
            "index": self.index,
            "kind": self.kind,
            "target": list(self.target),
            "details": details,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        if state["version"] > STATE_VERSION:
            raise DeepcrawlError(f"form {state['id']} was stored by a newer release of deepcrawl")
        details = dict(state["details"])
        details["fields"] = [Field.from_state(field) for field in details["fields"]]
        details["context"] = PageContext(**details["context"])
        where = state["id"], state["page_url"], state["index"], state["kind"]
        return cls(*where, Target(*state["target"]), Details(**details))
