"""Making up for the crawls that did not render."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from deepcrawl.store.sql import chunks
from deepcrawl.store.tables import pages, sites


def expire_unrendered(connection: Connection) -> None:
    """Make the pages that wait for a browser due, however lately they were fetched."""
    waiting = sites.c.memory["unrendered"]
    lists = connection.scalars(select(waiting).where(waiting.as_string().is_not(None))).all()
    for chunk in chunks(key for keys in lists for key in keys):
        connection.execute(pages.update().where(pages.c.id.in_(chunk)).values(fetched_at=0))


def forget_validators(connection: Connection, names: Iterable[str]) -> None:
    """Have these sites' pages fetched in full next time: a 304 leaves nothing to render."""
    known = pages.c.etag.is_not(None) | pages.c.last_modified.is_not(None)
    for chunk in chunks(names):
        of_sites = pages.update().where(pages.c.site.in_(chunk), known)
        connection.execute(of_sites.values(etag=None, last_modified=None))
