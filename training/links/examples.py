"""Links whose reward is known."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import unpacked
from deepcrawl.forms import Link, read_page
from deepcrawl.forms.urls import normalize_url, site_of, url_key
from deepcrawl.learn.links import path_rewards
from deepcrawl.learn.model import Model
from training.links.sites import SavedSite

_DEEPEST = 3
_LINKS_A_PAGE = 40


class Example(NamedTuple):
    link: Link
    reward: float
    weight: float
    site: str


def site_examples(site: SavedSite) -> Iterator[Example]:
    """The first link to each page near the start, rewarded if on a shortest path to a target."""
    start = site.files[site.start]
    depth, parent, first_link = {start: 0}, {}, {}
    for file, links in site.links.items():
        for link in links:
            if (target := site.files[link.url]) and target not in depth:
                depth[target], parent[target], first_link[target] = depth[file] + 1, file, link
    rewards: dict[str, float] = {}
    for files in site.targets:
        reached = sorted(files & first_link.keys())
        nearest = [file for file in reached if depth[file] == min(map(depth.get, reached))]
        for file in nearest:
            for reward in path_rewards():
                rewards[file] = max(rewards.get(file, 0), reward / len(nearest) ** 0.5)
                file = parent.get(file, file)
    repeats = set().union(*site.targets) - rewards.keys()
    for file, link in first_link.items():
        if file in rewards:
            yield Example(link, rewards[file], 1.0, site_of(site.host))
        elif depth[file] <= _DEEPEST and file not in repeats:
            yield Example(link, 0.0, 0.3 ** (depth[file] - 1), site_of(site.host))


def page_examples() -> Iterator[Example]:
    """From single pages: a link to where a searchable form is sent, against the page's others."""
    model = Model.shipped()
    for file, url in _single_pages():
        page = read_page(file.read_bytes(), url)
        sent_to = {
            _path(form.action or "")
            for form, verdict in zip(page.forms, model.classify(page.forms), strict=True)
            if verdict.searchable
        }
        site = site_of(url)
        links = [link for link in page.links() if site_of(link.url) == site]
        paths = [_path(link.url) for link in links]
        for link, path in zip(links, paths, strict=True):
            # With a query it is a list of results; a site's root and the page itself say nothing.
            if path in sent_to - {_path(url)} and "?" not in link.url and path.partition("/")[2]:
                yield Example(link, 1.0, 0.3, site)
        others = [link for link, path in zip(links, paths, strict=True) if path not in sent_to]
        for link in others[:: 1 + len(others) // _LINKS_A_PAGE]:
            yield Example(link, 0.0, 0.05, site)


def _path(url: str) -> str:
    return url_key(normalize_url(url.partition("?")[0]) or "")


def _single_pages() -> Iterator[tuple[Path, str]]:
    folder = Path(str(distribution("formasaurus").locate_file("formasaurus/data")))
    for name, entry in json.loads((folder / "index.json").read_text("utf-8")).items():
        yield folder / name, entry["url"]
    for line in (unpacked("pages") / "labels.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        yield unpacked("pages") / entry["file"], entry["url"]
