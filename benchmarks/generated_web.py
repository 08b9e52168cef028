"""A generated web: a directory, and behind it 240 sites of 80 pages in 16 subjects.

Each site has one to three search forms, one to three clicks from its start page. Most links on
the way to a form are worded as such links usually are, but not all, and decoys use the same words.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

from benchmarks.generated_subjects import SUBJECTS, Subject
from deepcrawl.jobs.demo.server import Visit

DIRECTORY = "directory.test"
SITES_A_SUBJECT = 15
PAGES_A_SITE = 80

_TO_FORM = "Search|Advanced search|Find {}|Browse {}|Catalogue|Our database|Look it up|Get started"
_TO_HUB = "Resources|Tools|Services|Explore|Our {}|Collections|For visitors"
_DECOYS = "Find us|Search tips|Archive|News|Events|Help|Gallery|Shop"
_PLAIN = "About us|Contact|Privacy|Terms|Log in|History|Our team|Partners|Awards|Newsletter"
_FILLER = "the best new guide review week great local story tips year notes from with our top"
_LOG_IN = "<form method=post action=/login><input name=user><input type=password name=pw></form>"

Address = tuple[str, str]  # host and path


@dataclass
class _Page:
    title: str
    text: str = ""
    links: list[str] = field(default_factory=list)
    form: str = ""


class GeneratedWeb:
    """With ``invented``, the words of each site's own links are in a made-up language."""

    def __init__(self, seed: int = 0, *, invented: bool = False) -> None:
        self._random = random.Random(seed)
        self._invented = invented
        self._pages: dict[Address, _Page] = {}
        self._menus: dict[str, list[str]] = defaultdict(list)
        self.forms: dict[Address, str] = {}
        """The subject of the search form at each address."""
        subjects = [name for name in SUBJECTS for _ in range(SITES_A_SUBJECT)]
        self._random.shuffle(subjects)
        self.sites = {f"site{number}.test": name for number, name in enumerate(subjects)}
        for host, name in self.sites.items():
            self._add_site(host, name)
            self._list_site(host, SUBJECTS[name])

    def answer(self, visit: Visit) -> tuple[int, str]:
        page = self._pages.get((visit.host, visit.path))
        if page is None:
            return 404, ""
        menu, links = (
            "".join(f"<li>{link}</li>" for link in part)
            for part in (self._menus[visit.host], page.links)
        )
        return 200, (
            f"<!doctype html><title>{page.title}</title><nav><ul>{menu}</ul></nav><main>"
            f"<h1>{page.title}</h1><p>{page.text}</p>{page.form}<ul>{links}</ul></main>"
        )

    def _add_site(self, host: str, name: str) -> None:
        pick, subject = self._random, SUBJECTS[name]
        home = self._pages[host, "/"] = _Page(self._prose(subject, 5), self._prose(subject, 60))
        menu = pick.sample(_PLAIN.split("|"), 7) + pick.sample(_DECOYS.split("|"), 3)
        pages = [self._add_page(host, subject, label, self._menus[host]) for label in menu]
        pages[0].form = _LOG_IN
        hub_labels = pick.sample(_TO_HUB.split("|"), 7)
        for label in pick.sample(_TO_FORM.split("|"), pick.randint(1, 3)):
            links = self._menus[host]
            for _ in range(pick.choice([0, 1, 1, 2])):
                pages.append(self._add_page(host, subject, hub_labels.pop(), links))
                links = pages[-1].links
            self._add_page(host, subject, label, links).form = self._form(subject)
            self.forms[next(reversed(self._pages))] = name
        sections = [home, home, *pages]
        while len(pages) < PAGES_A_SITE:
            parent = pick.choice(sections if pick.random() < 0.7 else pages)
            pages.append(self._add_page(host, subject, self._prose(subject, 4), parent.links))
        for other in pick.sample(sorted(self.sites), 3):
            about = self._prose(SUBJECTS[self.sites[other]], 3)
            pick.choice(sections).links.append(f'<a href="http://{other}/">{about}</a>')
        for links in (self._menus[host], *(page.links for page in sections)):
            pick.shuffle(links)

    def _add_page(self, host: str, subject: Subject, label: str, links: list[str]) -> _Page:
        label = label.format(subject.things)
        if self._invented:
            label = re.sub(r"\w+", lambda word: _invent(word[0].lower()), label)
        path = "/" + label.lower().replace(" ", "-")
        while (host, path) in self._pages:
            path += "-2"
        links.append(f'<a href="{path}">{label}</a>')
        self._pages[host, path] = _Page(label, self._prose(subject, 60))
        return self._pages[host, path]

    def _form(self, subject: Subject) -> str:
        labels = self._random.sample(subject.fields.split(", "), 3)
        boxes = "".join(
            f'<label>{label} <input name="{label.lower().replace(" ", "_")}"></label>'
            for label in labels
        )
        button = f"<button>Search {subject.things}</button>"
        return f'<form action="/results{len(self.forms)}">{boxes}{button}</form>'

    def _list_site(self, host: str, subject: Subject) -> None:
        """One site in five is filed by region, where only its description tells its subject."""
        pick = self._random
        if pick.random() < 0.2:
            steps = ["Regional", pick.choice(["North", "South", "East", "West"])]
        else:
            steps = [*subject.category.split("/"), pick.choice(["General", "Regional", "Guides"])]
        page = self._pages.setdefault((DIRECTORY, "/"), _Page("Web directory"))
        for length, step in enumerate(steps, 1):
            path = "/" + "/".join(steps[:length]).replace(" ", "_") + "/"
            if (DIRECTORY, path) not in self._pages:
                self._pages[DIRECTORY, path] = _Page(": ".join(steps[:length]))
                page.links.append(f'<a href="{path}">{step}</a>')
            page = self._pages[DIRECTORY, path]
        name = _invent(host).title()
        page.links.append(f'<a href="http://{host}/">{name}</a> - {self._prose(subject, 8)}')

    def _prose(self, subject: Subject, length: int) -> str:
        pools = self._random.choices([subject.words, _FILLER], [2, 3], k=length)
        return " ".join(self._random.choice(pool.split()) for pool in pools).capitalize()


def _invent(word: str) -> str:
    letters = random.Random(word)
    return "".join(letters.choice("bdgkmptvz") + letters.choice("aeiou") for _ in range(3))
