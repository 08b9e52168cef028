"""What crawls have learned about links, kept for the next crawl with the same goal."""

from sqlalchemy import Connection, select

from deepcrawl.store.sql import upsert
from deepcrawl.store.tables import link_models


def load(connection: Connection, goal: str) -> bytes | None:
    data: bytes | None = connection.scalar(select(link_models.c.data).filter_by(goal=goal))
    return data


def save(connection: Connection, goal: str, data: bytes) -> None:
    insert = upsert(connection, link_models).values(goal=goal, data=data)
    connection.execute(
        insert.on_conflict_do_update(index_elements=["goal"], set_={"data": insert.excluded.data})
    )
