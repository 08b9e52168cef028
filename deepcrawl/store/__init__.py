"""Tables, migrations and queries: the only SQL in the package.

Query modules are plain functions that take a connection from ``Store.read`` or ``Store.write``.
"""

from sqlalchemy import Connection

from deepcrawl.store.database import Store

__all__ = ["Connection", "Store"]
