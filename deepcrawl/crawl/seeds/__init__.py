"""Seeds as people have them: URLs, host names, lists, tables, saved pages and directory dumps."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from deepcrawl.crawl.seeds.addresses import has_scheme, read_address
from deepcrawl.crawl.seeds.categories import CategoryFilter
from deepcrawl.crawl.seeds.files import looks_like_a_file_name, read_path
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms.urls import without_credentials

__all__ = ["read_seeds", "shipped_lists", "shipped_seeds", "split_sources", "without_credentials"]

_PACKAGE = Path(__file__).resolve().parents[2]
_OPEN_ENDED_URL = re.compile(r"https?://[^/?]+[/?].*[^/]", re.IGNORECASE)


def read_seeds(sources: Iterable[str], category: str | None = None) -> Iterator[str]:
    """The URLs that ``sources`` name, each once and in order.

    A source is a URL, a host name, a file or a folder. ``category`` keeps one branch of the
    files that sort their entries into categories. Every source is located before any is read.
    """
    located = [_locate(str(source)) for source in sources]
    seen = _Seen()
    for source in located:
        urls = _read_list(source, category) if isinstance(source, Path) else [source]
        yield from filter(seen.add, urls)


def split_sources(text: str) -> list[str]:
    """Sources between commas. A comma stays in a URL unless another source follows it."""
    if _existing(text):
        return [text]
    sources: list[str] = []
    for piece in filter(str.strip, text.split(",")):
        if sources and _OPEN_ENDED_URL.fullmatch(sources[-1]) and not _begins_a_source(piece):
            sources[-1] += f",{piece}"
        else:
            sources.append(piece.strip())
    return sources


def _begins_a_source(piece: str) -> bool:
    is_list = piece.lower().endswith((".txt", ".csv", ".tsv"))  # if mistyped, it is an error
    is_address = has_scheme(piece) or read_address(piece, explicit=True)
    return bool(piece[0].isspace() or is_address or is_list or _existing(piece))


def shipped_seeds(domain: str) -> Path | None:
    """The list that comes with a built-in domain."""
    for folder in (_PACKAGE / "seeds", _PACKAGE.parent / "seeds"):  # installed, or a checkout
        for path in folder.glob("*.txt"):
            if path.stem == domain:
                return path
    return None


def shipped_lists(domains: Iterable[str]) -> list[str]:
    """The sources to start from when the user names none."""
    lists = {domain: shipped_seeds(domain) for domain in domains}
    if not lists:
        raise DeepcrawlError("no seeds: name a URL, a file or a folder, or a built-in --domain")
    for domain, path in lists.items():
        if path is None:
            raise DeepcrawlError(f"no seed list is shipped for {domain!r}: name a URL or a file")
    return [str(path) for path in lists.values()]


def _existing(source: str) -> Path | None:
    try:
        if source and (path := Path(source).expanduser()).exists():
            return path
    except (OSError, RuntimeError):  # a URL can be too long for a file name
        pass
    return None


def _locate(source: str) -> Path | str:
    if path := _existing(source := source.strip()):
        return path
    if not looks_like_a_file_name(source) and (url := read_address(source, explicit=True)):
        return url
    if "://" in source:
        raise DeepcrawlError(f"seed {without_credentials(source)!r} is not a valid http(s) URL")
    raise DeepcrawlError(f"seed {source!r}: no such file or folder, and not a web address")


def _read_list(path: Path, category: str | None) -> Iterator[str]:
    wanted = CategoryFilter(category)
    found = False
    for url in read_path(path, wanted):
        found = True
        yield url
    if found:
        return
    if category is None:
        raise DeepcrawlError(f"no web address found in {path}")
    if not wanted.examples:
        raise DeepcrawlError(f"{path} has no categories to look for {category!r} in")
    examples = ", ".join(map(repr, wanted.examples))
    raise DeepcrawlError(f"no web address under {category!r} in {path}; it has {examples}")


class _Seen:
    """A set of URLs in 8 bytes each, as a directory dump holds millions."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytes] = {}

    def add(self, url: str) -> bool:
        """Remember ``url``, and tell whether it is new."""
        number = hash(url)
        digest, bucket = number.to_bytes(8, signed=True), self._buckets.get(number & 0xFFFF, b"")
        if digest in bucket:
            return False
        self._buckets[number & 0xFFFF] = bucket + digest
        return True
