"""The demo: sample sites on loopback, and a crawl of them."""

from pathlib import Path

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.crawl import Summary, crawl
from deepcrawl.jobs.demo.web import DIRECTORY, sample_sites, sample_web
from deepcrawl.store import Store
from deepcrawl.store.sites import other_site


def demo(db: str | Path) -> Summary:
    """Crawl the sample sites into ``db``, which must be new or hold nothing but them."""
    with Store.open(db, create=True) as store, store.read() as connection:
        if site := other_site(connection, sample_sites()):
            raise DeepcrawlError(
                f"{store.name} holds a real collection ({site}); give the demo another --db"
            )
    with sample_web() as web:
        return crawl(db, [DIRECTORY], delay=0, revisit_after=0, proxy=web.proxy)
