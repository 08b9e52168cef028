"""``deepcrawl label``"""

from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database
from deepcrawl.errors import DeepcrawlError
from deepcrawl.wording import counted

app = typer.Typer()


@app.command()
def label(
    count: Annotated[
        int | None,
        typer.Option("--next", metavar="N", help="Print the N forms most worth labelling."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="Take answers from CSV or JSON lines: id, searchable and, optionally, domain.",
        ),
    ] = None,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Ask which forms to label, or hand in labels."""
    if count is not None and source is None:
        _print_next(db, count)
    elif source is not None and count is None:
        _take_answers(db, source)
    else:
        raise DeepcrawlError("label needs either --next N or --from FILE")


def _print_next(db: str, count: int) -> None:
    from deepcrawl.export import jsonl
    from deepcrawl.export.files import open_output
    from deepcrawl.jobs.labels import next_to_label

    records = next_to_label(db, count)
    with open_output(None) as stream:
        jsonl.write(records, stream)
    if not records:
        typer.echo("No form is left to label.", err=True)


def _take_answers(db: str, source: str) -> None:
    from deepcrawl.jobs.labels import label_from

    taken = label_from(db, source)
    total = taken.searchable + taken.not_searchable
    typer.echo(
        f"Labelled {counted(total, 'form')}: "
        f"{taken.searchable:,} searchable, {taken.not_searchable:,} not."
    )
    if taken.skipped:
        typer.echo(
            f"Rows left blank or as exported, and so skipped: {taken.skipped:,}. "
            "To confirm a verdict, type yes or no over it.",
            err=True,
        )
    if total:
        typer.echo("Exports follow them now; `deepcrawl retrain` teaches the model.", err=True)
