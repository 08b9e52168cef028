"""HTML to forms and links, read as a browser reads them. No Scrapy, no SQL."""

from deepcrawl.forms import urls
from deepcrawl.forms.context import PageContext
from deepcrawl.forms.declared import read_opensearch
from deepcrawl.forms.field import Field, Option
from deepcrawl.forms.form import Form
from deepcrawl.forms.links import Link
from deepcrawl.forms.page import Page, read_page
from deepcrawl.forms.request import Request

__all__ = [
    "Field",
    "Form",
    "Link",
    "Option",
    "Page",
    "PageContext",
    "Request",
    "read_opensearch",
    "read_page",
    "urls",
]
