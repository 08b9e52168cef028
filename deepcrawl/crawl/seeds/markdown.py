"""Markdown lists, such as the "awesome" ones. Headings are their categories."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from deepcrawl.crawl.seeds.addresses import has_scheme, read_address
from deepcrawl.crawl.seeds.categories import CategoryFilter
from deepcrawl.crawl.seeds.tables import addresses_in

_ENTRY_OPENS = {"list_item_open", "tr_open"}
_ENTRY_CLOSES = {"list_item_close", "tr_close"}
_JOINS_LINKS = re.compile(r"\s*(?:[,/|·•&]|and|or)?\s*")
_HREF = re.compile(r"""<a\s[^>]*?href=["']([^"']+)""", re.IGNORECASE)


def read_markdown(text: str, wanted: CategoryFilter) -> Iterator[str]:
    """What each list item or table row leads with; in a file without lists, every link."""
    listed, mentioned = [], []
    headings: dict[str, str] = {}
    open_entries: list[bool] = []  # for each, whether it has given its address
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for position, token in enumerate(tokens):
        if token.type in _ENTRY_OPENS:
            open_entries.append(False)
        elif token.type in _ENTRY_CLOSES:
            open_entries.pop()
        elif token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = tokens[position + 1].content
        elif token.type in ("inline", "fence", "code_block"):
            below_title = [title for tag, title in headings.items() if tag != "h1"]
            category = "/".join(below_title or headings.values())
            in_entry = bool(open_entries)
            urls = _addresses(token, only_leading=in_entry)
            if not in_entry:
                mentioned += [(url, category) for url in urls]
            elif urls and not open_entries[-1]:
                open_entries[-1] = True
                listed += [(url, category) for url in urls]
    if len(mentioned) > len(listed):  # the lists are not where this file keeps its sites
        listed += mentioned
    return (url for url, category in listed if wanted(category))


def _addresses(token: Token, *, only_leading: bool) -> list[str]:
    urls: list[str] = []
    plain = "" if token.children else token.content
    target = None  # of the link being read; a link around nothing but an image is a badge
    inside_link = False
    for child in token.children or []:
        if child.type == "link_open":
            target, inside_link = str(child.attrs["href"]), True
        elif child.type == "html_inline" and (anchor := _HREF.match(child.content)):
            target, inside_link = anchor[1], True
        elif child.type == "link_close" or child.content.lower() == "</a>":
            target, inside_link = None, False
        elif child.type.endswith("break"):
            plain += "\n"
        elif child.type not in ("text", "code_inline") or not child.content.strip():
            continue
        elif inside_link:
            if target and has_scheme(target) and (url := read_address(target)):
                urls.append(url)
            target = None
        elif only_leading and urls and not _JOINS_LINKS.fullmatch(child.content):
            break
        else:
            plain += child.content
    written_out = [url for line in plain.splitlines() for url in addresses_in(line)]
    return (written_out or urls) if only_leading and has_scheme(plain) else (urls or written_out)
