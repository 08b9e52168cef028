"""What the records that a database gave are about."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from deepcrawl.learn.dsfc import BUILT_IN, Dsfc
from deepcrawl.learn.dsfc.lexicon import lexicon
from deepcrawl.learn.predictors import Array


def content_of(records: Iterable[str], dsfc: Dsfc) -> tuple[dict[str, float], float]:
    """Each domain's share of the records, and the largest share of a subject that is no domain.

    Records are read one by one, so that the words they all have ("ISBN") outweigh their names.
    """
    rows = [_shares(record, dsfc) for record in records]
    total = np.sum(rows, axis=0) if rows else _shares("", dsfc)
    shares, count = total / (1 + total.sum()), len(dsfc.names)
    return dict(zip(dsfc.names, shares[:count].tolist(), strict=True)), float(
        shares[count:].max(initial=0)
    )


@lru_cache(maxsize=20_000)
def _shares(record: str, dsfc: Dsfc) -> Array:
    topics, mass = dsfc.topics(record), _mass(record)
    others = mass[_other_subjects(dsfc)] / (1 + mass.sum())
    return np.concatenate([[topics[name] for name in dsfc.names], others])


@lru_cache(maxsize=4)
def _other_subjects(dsfc: Dsfc) -> list[int]:
    """The lexicon's subjects that no domain of the user's stands for."""
    known = lexicon()
    taken = {int(_mass(domain.description).argmax()) for domain in dsfc.domains}
    own = [domain.name for domain in dsfc.domains]
    return [
        subject
        for subject in range(len(BUILT_IN), len(known.subjects) - 1)
        if subject not in taken
        and sum(dsfc.topics(known.telling[subject])[name] for name in own) < 0.5
    ]


def _mass(text: str) -> Array:
    known = lexicon()
    return known.mass(np.array(known.find(text), np.intp))[:-1]  # the last is no subject
