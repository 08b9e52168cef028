"""The saved sites as graphs: which link leads to which page, and which pages hold a target."""

import json
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benchmarks.data import unpacked
from deepcrawl.forms import Link, read_page
from deepcrawl.forms.urls import site_of


@dataclass
class SavedSite:
    host: str
    start: str
    targets: list[set[str]]
    """For each search form that is not on the start page, the files that hold it."""
    links: dict[str, list[Link]] = field(default_factory=dict)
    """The links of each file that stay on the site, in breadth-first order of the files."""
    files: dict[str, str | None] = field(default_factory=dict)
    """The file behind each URL; None where the copy lacks it."""


def saved_sites() -> list[SavedSite]:
    """The sites with their targets. Their links are read by :func:`walk`."""
    entries = json.loads((unpacked("sites") / "sites.json").read_text("utf-8"))
    return [
        SavedSite(
            entry["host"],
            entry["start"],
            [{f"{entry['host']}/{file}" for file in files} for files in entry["targets"]],
        )
        for entry in entries
    ]


def walk(site: SavedSite) -> SavedSite:
    root, name = unpacked("sites"), site_of(site.host)
    site.files[site.start] = _file_at(root, site.start)
    waiting = deque([site.start])
    while waiting:
        url = waiting.popleft()
        file = site.files[url]
        if file is None or file in site.links:
            continue
        page = read_page((root / file).read_bytes().replace(b"https://", b"http://"), url)
        site.links[file] = [link for link in page.links() if site_of(link.url) == name]
        for link in site.links[file]:
            if link.url not in site.files:
                site.files[link.url] = _file_at(root, link.url)
                waiting.append(link.url)
    return site


def _file_at(root: Path, url: str) -> str | None:
    """The file that the replay proxy serves for ``url``."""
    parts = urlsplit(url)
    host, path = parts.hostname or "", unquote(parts.path).lstrip("/")
    names = [f"{path}?{unquote(parts.query)}"] if parts.query else []
    names += [path, f"{path}/index.html".lstrip("/"), f"{path}.html"]
    for folder in (host, host.removeprefix("www."), f"www.{host}"):
        for name in names:
            if len(name.encode()) < 255 and (root / folder / name).is_file():
                return (root / folder / name).relative_to(root).as_posix()
    return None
