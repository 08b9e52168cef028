"""The schema. Times are seconds since 1970, UTC. A change here needs a migration."""

from enum import IntEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData()

# In SQLite only INTEGER makes a key the row's own, which saves an index.
PageId = BigInteger().with_variant(Integer, "sqlite")
Json = JSON(none_as_null=True)


class Queue(IntEnum):
    """What is to become of a page."""

    DONE = 0
    LATER = 1  # failed or refused: the next run looks at it again
    SEED = 2
    REVISIT = 3
    LINK = 4


# Links score below both of these, so one order serves all three queues.
SEED_SCORE = 1e9
REVISIT_SCORE = 1e3


def _count(name: str) -> Column[Any]:
    return Column(name, Integer, nullable=False, server_default=text("0"))


def _flag(name: str) -> Column[Any]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _words(name: str) -> Column[Any]:
    return Column(name, Text, nullable=False, server_default="")


forms = Table(
    "forms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("page_url", Text, nullable=False),
    Column("page_id", PageId),  # the crawled page that `record` was read from, while it holds it
    Column("searchable", Boolean, nullable=False),
    Column("score", Double, nullable=False),
    Column("gfc_score", Double),
    Column("sscte_score", Double),
    Column("domain", Text),
    Column("domain_score", Double),
    Column("model", Text, nullable=False),
    Column("probe_domain", Text),
    Column("probe_score", Double),
    _flag("rendered"),
    Column("first_seen", Double, nullable=False),
    Column("last_seen", Double, nullable=False),
    Column("gone_at", Double),
    Column("run_id", Integer),
    Column("run_page", Integer),  # how many pages that run had fetched: the harvest curve
    Column("reason", Text, nullable=False),
    _words("words"),  # what the review page searches
    Column("probe", Json),
    Column("probe_state", Json),  # while a probe is unfinished
    Column("record", Json, nullable=False),  # Form.to_record()
    Column("state", Json, nullable=False),  # Form.to_state()
    # The columns after the id let filters and searches pass over the wide rows.
    Index(
        "forms_in_order",
        *("site", "host", "id"),
        *("searchable", "domain", "probe_domain", "gone_at", "words"),
    ),
    Index("forms_by_run", "run_id", "searchable", "domain", "run_page"),
    Index("forms_by_score", "score"),
    # Covers the counts, so that they do not read the wide rows.
    Index("forms_by_verdict", "searchable", "domain", "probe_domain", "gone_at", "id"),
)

labels = Table(
    "labels",
    metadata,
    Column("form_id", Text, primary_key=True),
    Column("searchable", Boolean, nullable=False),
    Column("domain", Text),
    _flag("domain_given"),  # tells "no domain" from "not said"
    Column("labelled_at", Double, nullable=False),
)

domains = Table(
    "domains",
    metadata,
    Column("name", Text, primary_key=True),
    Column("description", Text, nullable=False),
    Column("examples", Json, nullable=False),  # a list of Form.to_state()
)

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
    _flag("active"),
    Column("report", Json),
    Column("data", LargeBinary),  # null for a shipped model
)

link_models = Table(
    "link_models",
    metadata,
    Column("goal", Text, primary_key=True),  # the domains that the crawls were after
    Column("data", LargeBinary, nullable=False),
)

pages = Table(
    "pages",
    metadata,
    Column("id", PageId, primary_key=True, autoincrement=False),  # a hash of the URL
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("queue", SmallInteger, nullable=False),
    Column("score", Double, nullable=False),
    Column("parent", PageId),
    _count("depth"),  # 0 for a seed and for what it redirects to
    _flag("seed"),  # given by the user
    _words("text"),
    _words("nearby"),
    _words("place"),
    Column("promise", Double),  # how near the topic the page with the link was
    _flag("paid"),  # holds, or led to, a searchable form that was new
    _count("redirects"),  # how many led here from other sites
    _count("attempts"),
    Column("fetched_at", Double),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("problem", Text),
    Index("pages_by_site", "site", "queue", "score"),
)

sightings = Table(
    "sightings",
    metadata,
    Column("page_id", PageId, primary_key=True),
    Column("form_id", Text, primary_key=True),
    Index("sightings_by_form", "form_id"),
    sqlite_with_rowid=False,
)

sites = Table(
    "sites",
    metadata,
    Column("name", Text, primary_key=True),
    Column("worker", Integer),  # who holds the lease
    _count("pages"),
    _count("barren"),  # requests since the last new form
    Column("not_before", Double, nullable=False, server_default=text("0")),
    Column("crawl_delay", Double, nullable=False, server_default=text("0")),
    Column("skipped", Text),  # why
    Column("memory", Json),  # what steering and rendering have learned of the site
    Index("sites_by_worker", "worker"),
    sqlite_with_rowid=False,
)

edges = Table(
    "edges",
    metadata,
    Column("source", Text, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("hops", SmallInteger, primary_key=True),  # 1 for a link, 0 for a seed's redirect
    sqlite_with_rowid=False,
)

# The sites that an open run may crawl. Its rows go when it ends.
scope = Table(
    "scope",
    metadata,
    Column("site", Text, primary_key=True),
    Column("run_id", Integer, primary_key=True),
    Column("hops", SmallInteger, nullable=False),
    Column("priority", Double),  # null unless pages wait that no worker has in hand
    _count("seeds"),  # how many of them wait
    _flag("entered"),
    _flag("set_aside"),
    Index("scope_by_priority", "run_id", "priority"),
    Index("scope_by_seeds", "run_id", "seeds"),
    sqlite_with_rowid=False,
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("started_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("fresh_since", Double, nullable=False),  # its start, or that of the run it joined
    Column("outcome", Text),
    Column("domains", Json, nullable=False),
    Column("strategy", Text, nullable=False),
    Column("max_pages", BigInteger, nullable=False),
    Column("max_hops", Integer, nullable=False),
    _count("pages"),
    _count("loaded"),  # how many of those requests brought a page
    _count("revisits"),
    _count("sites"),
    _count("errors"),
    _count("scripted_sites"),
    _count("new_forms"),
    _count("new_searchable"),
    _count("gone_forms"),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("run_id", Integer, nullable=False),
    Column("process", Text),  # lets a neighbour see at once that it died
    Column("heartbeat", Double, nullable=False),
    _count("allowance"),  # pages of the run's budget that it holds
    sqlite_autoincrement=True,  # a dead worker's number is never given out again
)
