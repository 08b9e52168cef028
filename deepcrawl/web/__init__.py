"""The page for browsing the collection, labelling forms and watching a crawl."""

from deepcrawl.web.app import create_app
from deepcrawl.web.server import review_server

__all__ = ["create_app", "review_server"]
