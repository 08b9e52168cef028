"""The Python API: whatever the command line does. docs/python-api.md describes it.

Each function is imported when it is first used, so that reading a page does not load a database.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deepcrawl.errors import DeepcrawlError as DeepcrawlError

if TYPE_CHECKING:
    from deepcrawl.crawl.seeds import read_seeds as read_seeds
    from deepcrawl.forms import read_page as read_page
    from deepcrawl.jobs.classify import classify as classify
    from deepcrawl.jobs.classify import classify_html as classify_html
    from deepcrawl.jobs.copy import copy as copy
    from deepcrawl.jobs.crawl import crawl as crawl
    from deepcrawl.jobs.demo import demo as demo
    from deepcrawl.jobs.domains import add_domain as add_domain
    from deepcrawl.jobs.domains import list_domains as list_domains
    from deepcrawl.jobs.domains import remove_domain as remove_domain
    from deepcrawl.jobs.export import export as export
    from deepcrawl.jobs.export import records as records
    from deepcrawl.jobs.labels import label_from as label_from
    from deepcrawl.jobs.labels import next_to_label as next_to_label
    from deepcrawl.jobs.models import list_models as list_models
    from deepcrawl.jobs.models import use_model as use_model
    from deepcrawl.jobs.retrain import retrain as retrain
    from deepcrawl.jobs.schedule import read_schedule as read_schedule
    from deepcrawl.jobs.schedule import run_forever as run_forever
    from deepcrawl.jobs.schedule import run_once as run_once
    from deepcrawl.jobs.status import status as status
    from deepcrawl.web import review_server as review_server

_NAMES = {
    "crawl.seeds": "read_seeds",
    "forms": "read_page",
    "jobs.classify": "classify classify_html",
    "jobs.copy": "copy",
    "jobs.crawl": "crawl",
    "jobs.demo": "demo",
    "jobs.domains": "add_domain list_domains remove_domain",
    "jobs.export": "export records",
    "jobs.labels": "label_from next_to_label",
    "jobs.models": "list_models use_model",
    "jobs.retrain": "retrain",
    "jobs.schedule": "read_schedule run_forever run_once",
    "jobs.status": "status",
    "web": "review_server",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}


def __dir__() -> list[str]:
    return ["DeepcrawlError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"deepcrawl.{_MODULES[name]}"), name)
