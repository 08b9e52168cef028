"""What is remembered of a site's rendering, in its ``memory``. Crawls without it use this too."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from deepcrawl.crawl.render.signs import PROMISING, SHELL, has_scripts, is_shell

if TYPE_CHECKING:
    from deepcrawl.crawl.site import Site
    from deepcrawl.crawl.visit import Visit

RENDERING_RUN = "render_run"
"""The key of the last run to render the site, if no page has been read without rendering since."""

# How many renderings in a row may bring nothing: before the site has ever paid, and after.
_TRIALS = {SHELL: (4, 15), PROMISING: (2, 6)}
_FAILURE = 0.5  # of a trial: a page that hangs says little about the next
_FORGOTTEN_AFTER = 30 * 86400
_SHELLS_KEPT = 5
_HOMES_OF_A_FORM = 3
_FIRST_PAGES = 3
_FEW_LINKS = 5


class Trials:
    """Whether rendering pays on a site, for each sign that a page may show."""

    def __init__(self, site: Site) -> None:
        self._memory = site.memory
        self._facts: dict[str, Any] = site.memory.get("render_trials", {})
        if self._facts.get("at", 0) < time.time() - _FORGOTTEN_AFTER:
            self._facts = {"paid": self._facts.get("paid", False)}

    def allow(self, signs: Iterable[str]) -> bool:
        facts = self._facts
        return any(facts.get(sign, 0) < _TRIALS[sign][facts["paid"]] for sign in signs)

    def note(self, signs: Iterable[str], paid: bool, failed: bool) -> None:
        facts = self._memory["render_trials"] = self._facts
        facts.update(at=round(time.time()), paid=facts["paid"] or paid)
        for sign in signs:
            facts[sign] = 0 if paid else facts.get(sign, 0) + (_FAILURE if failed else 1)


def rendered_before(visit: Visit) -> list[str]:
    """The ids of the forms that only rendering found on this page, when it was last rendered."""
    homes = visit.site.memory.get("rendered_forms")
    return homes.get(str(visit.entry.id), []) if homes else []


def forms_held(visit: Visit) -> list[str]:
    """The page's forms, with those that only a whole rendering could have shown to be gone."""
    ids = [form.id for form in visit.forms]
    before = rendered_before(visit)
    if not before and not visit.rendered_forms:
        return ids
    unseen = [] if visit.rendered or not has_scripts(visit.body) else before
    homes = visit.site.memory.setdefault("rendered_forms", {})
    homes.pop(str(visit.entry.id), None)
    # One page keeps a form from being gone, so a few will do for one that is on them all.
    elsewhere = Counter(form for forms in homes.values() for form in forms)
    kept = [form for form in {*visit.rendered_forms, *unseen} if elsewhere[form] < _HOMES_OF_A_FORM]
    if kept:
        homes[str(visit.entry.id)] = sorted(kept)
    return list({*ids, *unseen})


def put_off(visit: Visit) -> None:
    """Have the next crawl that renders fetch this page again, however fresh it is."""
    waiting = visit.site.memory.setdefault("unrendered", [])
    if len(waiting) < _SHELLS_KEPT and visit.entry.id not in waiting:
        waiting.append(visit.entry.id)


def _has_some_links(body: bytes) -> bool:
    position = 0
    return all(position := body.find(b"<a ", position) + 1 for _ in range(_FEW_LINKS))


def note_unrendered(visit: Visit, run_id: int) -> bool:
    """For a crawl that does not render. True for the run's first sign that the site needs it."""
    site = visit.site
    site.memory.pop(RENDERING_RUN, None)
    # Looking closely at every page would slow the crawl.
    is_early = site.pages <= _FIRST_PAGES or not visit.url.split("/", 3)[3]
    if not is_early and (len(visit.links) >= _FEW_LINKS or _has_some_links(visit.body)):
        return False
    if not is_shell(visit):
        return False
    put_off(visit)
    is_first: bool = site.memory.get("scripted") != run_id
    site.memory["scripted"] = run_id
    return is_first
