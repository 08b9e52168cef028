"""``deepcrawl export``"""

from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database
from deepcrawl.wording import counted

app = typer.Typer()


@app.command()
def export(
    domain: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this domain; may be repeated.")
    ] = None,
    site: Annotated[
        list[str] | None,
        typer.Option("--site", metavar="SITE", help="Only this site or host; may be repeated."),
    ] = None,
    min_score: Annotated[
        float | None, typer.Option(metavar="P", help="Only scores of at least P, from 0 to 1.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="The whole pool: rejected and gone forms too.")
    ] = False,
    gone: Annotated[
        bool, typer.Option("--gone", help="The searchable forms that no longer exist.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="DATE|last-run",
            help="Only forms first seen (with --gone: gone) since then: 2027-01-31, 7d, last-run.",
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="jsonl|csv|html|openapi", help="By default the ending of FILE, or jsonl."
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Replace FILE instead of printing."),
    ] = None,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Write the searchable forms as JSON lines, CSV, HTML or OpenAPI."""
    from deepcrawl.jobs.export import export

    count = export(
        db,
        output,
        format,
        domains=domain or (),
        sites=site or (),
        min_score=min_score,
        everything=everything,
        gone=gone,
        since=since,
    )
    if output not in (None, "-"):
        typer.echo(f"Wrote {counted(count, 'form')} to {output}.", err=True)
    elif not count:
        typer.echo("No form matches; `deepcrawl status` shows what the store holds.", err=True)
