import time

import pytest

from deepcrawl.store import Store, runs, scope
from deepcrawl.store.frontier import page_id
from deepcrawl.store.tables import SEED_SCORE


@pytest.fixture
def connection(db):
    with Store.open(db, create=True) as store, store.write() as connection:
        yield connection


@pytest.fixture
def begin(connection):
    """Start a run from the home pages of some sites. Gives its id and that of its worker."""

    def begin(*sites, max_hops=0, stale_before=0):
        options = {"domains": [], "strategy": "learned", "max_pages": 100, "max_hops": max_hops}
        run = runs.begin(connection, time.time(), sites[0], **options)
        urls = {site: f"http://{site}/" for site in sites}
        seeds = [
            {"id": page_id(url), "site": site, "url": url, "score": 2 * SEED_SCORE - position}
            for position, (site, url) in enumerate(urls.items())
        ]
        scope.add_seeds(connection, run, seeds)
        scope.prepare(connection, run, stale_before, alone=True)
        return run, runs.join(connection, run)

    return begin
