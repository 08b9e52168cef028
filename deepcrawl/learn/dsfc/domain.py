"""The built-in domains, and what a user says of a new one."""

from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.forms import Form

BUILT_IN = {
    "airfare": "flights and air fares",
    "auto": "new and used cars",
    "book": "books, in shops and libraries",
    "hotel": "hotel rooms and other places to stay",
    "job": "job vacancies",
    "movie": "films and series",
    "music": "albums, songs and artists",
    "rental": "car hire",
}
KINDS_OF_SITE = (
    "shop",
    "help",
    "business",
    "blog",
    "forum",
    "news",
    "classifieds",
    "reference",
)
"""Background subjects whose words come with any topic. They follow the built-in domains."""


@dataclass(frozen=True)
class Domain:
    name: str
    description: str
    examples: Sequence[Form] = ()
