"""``deepcrawl classify``"""

import gc
import os
from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database

app = typer.Typer()

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # pages and forms hold no cycles


@app.command()
def classify(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH", help="HTML files, folders, WARC files; - for a pipe."),
    ],
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            metavar="URL",
            help="The address at which HTML files are read. Without it, each is a site of its own.",
        ),
    ] = None,
    store: Annotated[bool, typer.Option("--store", help="Add the forms to the pool.")] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A model from `deepcrawl models list`."),
    ] = None,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Print the forms of saved pages and their verdicts."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would only spin on these small arrays
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    from deepcrawl.export import jsonl
    from deepcrawl.export.files import open_output
    from deepcrawl.jobs.classify import Problem, classify

    failed = False

    def report(problem: Problem) -> None:
        nonlocal failed
        failed = True
        typer.echo(f"deepcrawl: {problem}", err=True)

    records = classify(db, paths, url=url, store=store, model=model, on_problem=report)
    with open_output(None) as output:
        count = jsonl.write(records, output)
    if failed:
        raise typer.Exit(1)
    if not count:
        typer.echo("No forms found.", err=True)
