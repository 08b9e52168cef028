"""Which sites a store knows."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from deepcrawl.store.tables import forms, pages


def other_site(connection: Connection, names: Collection[str]) -> str | None:
    """A site with a form or a page in the store that is none of these."""
    for table in forms, pages:
        if site := connection.scalar(
            select(table.c.site).where(table.c.site.not_in(names)).limit(1)
        ):
            return str(site)
    return None
