"""The models that a store has used, and which one it uses now."""

from sqlalchemy import Connection

from deepcrawl.learn.model import Model
from deepcrawl.store.domains import user_domains


def active_model(connection: Connection, name: str | None = None) -> Model:
    """The model in use, or the one of this name, with the user's domains."""
    return Model.shipped(name or "default").with_domains(user_domains(connection))
