"""The sample sites: one model-written template per host. No model is trained on them."""

from contextlib import AbstractContextManager
from typing import NoReturn

from jinja2 import Environment, PackageLoader, TemplateNotFound

from deepcrawl.jobs.demo.server import LoopbackWeb, Visit, serve

DIRECTORY = "http://directory.example/"

_sites = Environment(loader=PackageLoader("deepcrawl.jobs.demo", "sites"), autoescape=True)


def sample_web() -> AbstractContextManager[LoopbackWeb]:
    """Serve the sample sites. Crawl them from `DIRECTORY`, through the result's ``proxy``."""
    return serve(_answer)


def sample_sites() -> list[str]:
    return [name.removesuffix(".html") for name in _sites.list_templates()]


def _answer(visit: Visit) -> tuple[int, str]:
    def search(records: list[str], *fields: str) -> list[str]:
        words = " ".join(visit.query.get(name, "") for name in fields).lower().split()
        return [record for record in records if all(word in record.lower() for word in words)]

    def not_found() -> NoReturn:
        raise TemplateNotFound(visit.path)

    try:
        site = _sites.get_template(f"{visit.host}.html")
        return 200, site.render(
            path=visit.path, query=visit.query, search=search, not_found=not_found
        )
    except TemplateNotFound:
        return 404, "<h1>Not found</h1>"
