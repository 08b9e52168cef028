"""deepcrawl crawl"""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from deepcrawl import settings as defaults
from deepcrawl.cli.options import Database
from deepcrawl.cli.progress import watched
from deepcrawl.errors import DeepcrawlError

if TYPE_CHECKING:
    from deepcrawl.jobs.crawl import Summary

app = typer.Typer()

_INTERRUPTED = 130
_ENDINGS = {
    "finished": "Finished",
    "max-pages": "Stopped at the page limit",
    "max-time": "Stopped at the time limit",
    "interrupted": "Interrupted",
}


def _option(metavar: str, help: str, default: object) -> Any:
    """An option that leaves its setting alone unless it is given."""
    return typer.Option(metavar=metavar, help=f"{help}  [default: {default}]")


@app.command()
def crawl(
    seeds: Annotated[
        list[str] | None,
        typer.Argument(metavar="SEED", help="URLs, or files or folders that list them."),
    ] = None,
    domain: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Steer toward this domain. With no SEED, use its list."),
    ] = None,
    category: Annotated[
        str | None, typer.Option(metavar="PATH", help="Take only this branch of a directory.")
    ] = None,
    max_pages: Annotated[
        int | None, _option("N", "Pages in this run.", defaults.DEEPCRAWL_MAX_PAGES)
    ] = None,
    max_time: Annotated[
        str | None, _option("TIME", "Length of this run.", defaults.DEEPCRAWL_MAX_TIME)
    ] = None,
    max_hops: Annotated[
        int | None, _option("N", "Moves from site to site.", defaults.DEEPCRAWL_MAX_HOPS)
    ] = None,
    delay: Annotated[
        str | None, _option("SECONDS", "Between requests to a site.", defaults.DOWNLOAD_DELAY)
    ] = None,
    strategy: Annotated[
        str | None,
        _option("NAME", "learned, best-first or breadth-first.", defaults.DEEPCRAWL_STRATEGY),
    ] = None,
    revisit_after: Annotated[
        str | None, _option("TIME", "Fetch older pages again.", defaults.DEEPCRAWL_REVISIT_AFTER)
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", help="Processes that share the run.")] = 1,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Classify with this model, such as paper.")
    ] = None,
    render: Annotated[
        bool, typer.Option("--render", help="Run scripts in a browser where that may pay.")
    ] = False,
    probe: Annotated[
        bool, typer.Option("--probe", help="Query forms whose domain is unsure.")
    ] = False,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Follow links to private addresses.")
    ] = False,
    setting: Annotated[
        list[str] | None,
        typer.Option("-s", "--set", metavar="NAME=VALUE", help="Change a Scrapy setting."),
    ] = None,
    db: Database = defaults.DEEPCRAWL_DB,
) -> None:
    """Crawl from seeds toward search forms, or continue a crawl."""
    from deepcrawl.jobs.crawl import crawl

    settings = dict(map(_name_and_value, setting or ()))
    with watched() as watching:
        summary = crawl(
            db,
            seeds or (),
            domains=domain or (),
            category=category,
            max_pages=max_pages,
            max_time=max_time,
            max_hops=max_hops,
            delay=delay,
            strategy=strategy,
            revisit_after=revisit_after,
            workers=workers,
            model=model,
            render=render or None,
            probe=probe or None,
            allow_private=allow_private or None,
            settings=settings,
            **watching,
        )
    lines = _closing_lines(summary, settings.get("DEEPCRAWL_DB", db), domain or [], render)
    print("\n".join(lines), file=sys.stderr)
    if summary.outcome == "interrupted":
        raise typer.Exit(_INTERRUPTED)


def _name_and_value(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals or not name.strip():
        raise DeepcrawlError(f"-s takes NAME=VALUE, not {setting!r}")
    return name.strip().upper(), value


def _closing_lines(summary: Summary, db: str, domains: list[str], render: bool) -> Iterator[str]:
    from deepcrawl.store.database import shown_name

    yield f"{_ENDINGS.get(summary.outcome, 'Stopped')} after {summary.seconds:,.0f} s: {summary}"
    if summary.gone_forms:
        yield f"Forms that are gone: {summary.gone_forms:,}."
    if summary.errors:
        yield f"Pages that failed and are left for the next run: {summary.errors:,}."
    if summary.skipped_sites:
        yield f"Skipped sites: {summary.skipped_sites:,}. `deepcrawl status` says why."
    if summary.scripted_sites and not render:
        yield f"Sites that look as if they need --render: {summary.scripted_sites:,}."
    if summary.outcome != "finished":
        yield "Run the same command again to continue."
    elif not summary.pages:
        yield "Nothing was due. --revisit-after 0 fetches known pages again."
    store = [] if db == defaults.DEEPCRAWL_DB else ["--db", shown_name(db)]
    wanted = [word for name in domains for word in ("--domain", name)]
    yield "Next:"
    for command in ["export", *wanted, "--format", "csv", "-o", "forms.csv"], ["serve"], ["status"]:
        yield f"  deepcrawl {shlex.join([*command, *store])}"
