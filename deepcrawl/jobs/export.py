"""Reading the collection: as records, or written in an export format."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export import Record, choose_format, writer
from deepcrawl.export.dates import parse_moment
from deepcrawl.export.files import open_output
from deepcrawl.forms.urls import host_of, normalize_url
from deepcrawl.store import Connection, Store, browse, pool
from deepcrawl.store.labels import domain_names

STANDARD_OUTPUT = ("-", "/dev/stdout")


def export(
    db: str | Path, output: str | Path | None = None, format: str | None = None, **filters: Any
) -> int:
    """Write the forms that pass the filters of `records`, and return how many there were.

    `output` is replaced atomically; without it they go to standard output. Without `format`,
    the ending of `output` decides, and failing that it is JSON lines.
    """
    path = None if output is None or str(output) in STANDARD_OUTPUT else Path(output).expanduser()
    format = choose_format(format, path)
    # The file comes first: looking into an SQLite file that is open would drop its locks.
    with (
        open_output(path, for_excel=format == "csv") as stream,
        Store.open(db) as store,
        store.read() as connection,
        closing(pool.records(connection, _selection(connection, **filters))) as found,
    ):
        return writer(format)(found, stream)


def records(db: str | Path, **filters: Any) -> Iterator[Record]:
    """The searchable forms that still exist, streamed by site, host and id.

    The filters are those of ``deepcrawl export``: `domains`, `sites`, `min_score`, `everything`
    (``--all``), `gone` and `since`.
    """
    with Store.open(db) as store, store.read() as connection:
        yield from pool.records(connection, _selection(connection, **filters))


def _selection(
    connection: Connection,
    *,
    domains: Iterable[str] = (),
    sites: Iterable[str] = (),
    min_score: float | None = None,
    everything: bool = False,
    gone: bool = False,
    since: str | date | None = None,
) -> pool.Selection:
    if everything and gone:
        raise DeepcrawlError("--all and --gone exclude each other; --all includes the gone forms")
    if min_score is not None and not 0 <= min_score <= 1:
        raise DeepcrawlError(f"--min-score is between 0 and 1, not {min_score:g}")
    refuse_unknown_domains(wanted := _listed(domains), domain_names(connection))
    return pool.Selection(
        domains=wanted,
        sites=[_host(site) for site in _listed(sites)],
        min_score=min_score,
        everything=everything,
        gone=gone,
        since=None if since is None else _seconds(connection, str(since)),
    )


def refuse_unknown_domains(names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise DeepcrawlError(f"there is no domain {name!r}; choose from {', '.join(known)}")


def _listed(names: Iterable[str]) -> list[str]:
    names = [names] if isinstance(names, str) else names
    return [part.strip().lower() for name in names for part in name.split(",")]


def _host(site: str) -> str:
    url = normalize_url(site if "://" in site else f"http://{site}")
    if url is None:
        raise DeepcrawlError(f"{site!r} is not a site; write it like example.com")
    return host_of(url)


def _seconds(connection: Connection, since: str) -> float:
    if since.lower().replace("-", " ").replace("_", " ").split() != ["last", "run"]:
        return parse_moment(since, datetime.now(UTC)).timestamp()
    runs = browse.recent_runs(connection, 1)
    if not runs:
        raise DeepcrawlError("--since last-run: no crawl has run on this store")
    return float(runs[0].fresh_since)  # runs that joined or continued one another count as one
