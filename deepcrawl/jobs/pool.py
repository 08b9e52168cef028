"""Classifying the stored forms again, without crawling."""

from deepcrawl.learn.model import Model
from deepcrawl.store import Connection
from deepcrawl.store.pool import set_verdicts, stored_forms
from deepcrawl.store.sql import chunks


def classify_again(connection: Connection, model: Model) -> int:
    """Give every stored form this model's verdict, and return how many there are."""
    count = 0
    for chunk in chunks(stored_forms(connection)):
        verdicts = model.classify([form for _, form in chunk])
        set_verdicts(connection, zip((key for key, _ in chunk), verdicts, strict=True))
        count += len(chunk)
    return count
