"""Cut a run of controls into the forms that a person sees, where no <form> tag does it."""

import re
from itertools import pairwise

from deepcrawl.forms.controls import Control
from deepcrawl.forms.field import BUTTON_TYPES, KEYWORD_TYPES, TEXT_TYPES
from deepcrawl.forms.keywords import SEARCH_WORD

_LANDMARK = re.compile(
    rb"<(?:/?(?:header|footer|nav|main|aside|form|search)|h1)[\s>]|role=.?search\b"
    rb"|<div\s[^<>]*?WebForm_FireDefaultButton",  # a panel with an Enter key of its own
    re.I,
)
_PAGE_LINK = re.compile(rb"""<a\s[^<>]*?href\s*=\s*["']?+(?!#|javascript:)""", re.I)
_TAG = re.compile(rb"<(?:option[^<]*+|[^<>]*+>)|\s+", re.I)
_SCRIPT = re.compile(rb"<(script|style|textarea)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_LINK_BUTTON = re.compile(
    rb"<a\s(?=[^<>]*?(?:javascript:|onclick))([^<>]*+)>[^<]*+(?:<(?!/a|input)[^<]*+){0,3}", re.I
)
_GO = re.compile(rb"search|find|submit|log-?_?in|sign|subscribe|send|(?:\b|_|btn|lnk)go\b", re.I)
_POSTBACK = re.compile(rb"(?:__doPostBack|PostBackOptions)\((?:['\"]|&#39;|&quot;)([\w$:]+)")
_HELPER = re.compile(r"calend|picker|clear|reset|help|swap|toggle|close|cancel", re.I)
_ACCOUNT = re.compile(r"log_?[io]n|sign_?in|user_?(?:name|id)|passw|newsletter|subscri", re.I)
_CONTENT_AREA = re.compile(r"(?:^|\$)(\w*(?:placeholder|content|cph|main|body)\w*)\$", re.I)

_MOST_LINKS_WITHIN = 5
_MOST_TEXT_WITHIN = 500
_BUTTON_REACH = 1500


def split(controls: list[Control], source: bytes, most: int) -> list[list[Control]]:
    """At most ``most`` groups. One ends with its button, or where the page moves on."""
    groups = [controls[:1]] if controls else []
    has_input = has_button = False
    for position, (previous, control) in enumerate(pairwise(controls), 1):
        if len(groups) == most:
            groups[-1] += controls[position:]
            break
        gap = source[previous.offset : max(previous.offset, control.offset)]
        has_input |= previous.type not in BUTTON_TYPES
        has_button |= has_input and (is_go_button(previous) or _link_button(gap) is not None)
        if (
            _is_wide(gap)
            or len({_content_area(previous), _content_area(control)} - {None}) == 2
            or _turns_to_an_account(previous, control)
            or (has_button and _starts_a_form(controls, position))
        ):
            groups.append([])
            has_input = has_button = False
        groups[-1].append(control)
    return groups


def postback_target(group: list[Control], source: bytes) -> str | None:
    """The ASP.NET event raised by a link that serves as the group's button."""
    start = group[-1].offset
    link = _link_button(source[start : start + _BUTTON_REACH])
    target = _POSTBACK.search(link) if link else None
    return target[1].decode() if target else None


def _link_button(gap: bytes) -> bytes | None:
    links = _LINK_BUTTON.finditer(gap, 0, _BUTTON_REACH)
    return next((link[0] for link in links if _GO.search(link[0])), None)


def is_go_button(control: Control) -> bool:
    if control.type not in BUTTON_TYPES or control.type == "reset":
        return False
    wording = (control.attributes.get(key, "") for key in ("name", "value", "alt", "src", "class"))
    return not _HELPER.search(" ".join(wording))


def _starts_a_form(controls: list[Control], position: int) -> bool:
    """After a button, more buttons and a few choices ("this site only") still belong to it."""
    if controls[position].type in BUTTON_TYPES:
        return False
    if controls[position].type not in ("checkbox", "radio"):
        return True
    ahead = controls[position : position + 20]
    following = next((c.type for c in ahead if c.type not in ("checkbox", "radio")), "text")
    return following not in TEXT_TYPES


def _turns_to_an_account(previous: Control, control: Control) -> bool:
    """A header's search box often has no button, and a log-in or a newsletter right beside it."""
    return (
        previous.type in KEYWORD_TYPES
        and bool(_ACCOUNT.search(control.name))
        and bool(SEARCH_WORD.search(previous.name))
        and not SEARCH_WORD.search(control.name)
    )


def _is_wide(gap: bytes) -> bool:
    if len(gap) > _MOST_TEXT_WITHIN:
        gap = _SCRIPT.sub(b"", gap)
    if _LANDMARK.search(gap):
        return True
    for count, _ in enumerate(_PAGE_LINK.finditer(gap), 1):
        if count > _MOST_LINKS_WITHIN:
            return True
    return len(gap) > _MOST_TEXT_WITHIN and len(_TAG.sub(b"", gap[:200_000])) > _MOST_TEXT_WITHIN


def _content_area(control: Control) -> str | None:
    """The master page's slot that an ASP.NET control's name places it in."""
    if "$" not in control.name:
        return None
    area = _CONTENT_AREA.search(control.name)
    return area[1] if area else ""
