"""The words by which pages name a search, and the box that takes its terms."""

import re
from collections.abc import Sequence

from deepcrawl.forms.field import KEYWORD_TYPES, TEXT_TYPES, Field

SEARCH_WORD = re.compile(
    r"(?<!\bre)(?<![_-]re)search|srch|query|keyword|\bfind|look-?up|such(?:e|begriff|wort)"
    r"|cherch|busca|b[uú]squeda|pesquis|cerca|zoek|szuk|hled|\bs[öøo]k\b|\bhaku?\b|keres"
    r"|поиск|найти|искать|пошук|αναζήτ|بحث|جستجو|חיפוש|搜索|搜尋|查询|検索|검색|tìm",
    re.I,
)
_QUERY_NAME = re.compile(
    r"(?:^|[\W_])(?:q|qt|s|k|kw|kwd|keys?|terms?|words?|text|what)\d?\]?$", re.I
)
_SIDE_ISSUE = re.compile(
    r"captcha|honeypot|e-?mail|radius|date|year|price|check.?(?:in|out)|departing|returning"
    r"|(?<![a-z])(?:min|max|page|limit|not)(?![a-z])|exclud|without",
    re.I,
)
_PLACE = re.compile(r"zip|post_?al|postcode|location|where", re.I)


def main_box(fields: Sequence[Field]) -> Field | None:
    """The only text box that is sent, or else the one most like a keyword box."""
    boxes = [f for f in fields if f.type in TEXT_TYPES and f.name and not f.disabled]
    return max(boxes, key=_rank) if len(boxes) > 1 else next(iter(boxes), None)


def _rank(box: Field) -> tuple[bool | int, ...]:
    own_name = re.split(r"[$:\[.]", box.name.rstrip("]"))[-1]  # not "search[zip]"'s "search"
    wording = f"{box.label} {box.placeholder} {box.title}"
    score = (
        3 * bool(_QUERY_NAME.search(box.name))
        + 2 * bool(SEARCH_WORD.search(own_name))
        + 2 * (box.type == "search")
        + bool(SEARCH_WORD.search(wording))
        - 3 * bool(_SIDE_ISSUE.search(f"{own_name} {box.label}"))
        - 2 * bool(_PLACE.search(f"{own_name} {box.label}"))  # "what" comes before "where"
    )
    return not box.invisible, not box.readonly, box.type in KEYWORD_TYPES, score
