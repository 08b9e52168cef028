"""``deepcrawl retrain`` and ``deepcrawl models``"""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database

if TYPE_CHECKING:
    from deepcrawl.jobs.models import Switch

app = typer.Typer()
models = typer.Typer(help="List the models, or change to another.", no_args_is_help=True)
app.add_typer(models, name="models")


@app.command()
def retrain(db: Database = settings.DEEPCRAWL_DB) -> None:
    """Learn from your labels; keep the result if no worse."""
    from deepcrawl.jobs.retrain import retrain as run

    result = run(db, progress=lambda step: typer.echo(f"{step}...", err=True))
    rows = {
        "shipped examples": result.comparison.shipped,
        "your labels: searchable": result.comparison.labels,
        "your labels: domain": result.comparison.domains,
        "all": result.comparison.total,
    }
    line = "{:<24} {:>7} {:>18} {:>18}".format
    typer.echo(
        line("Errors on held-out sites", "forms", f"old: {result.old}", f"new: {result.new}")
    )
    for title, errors in rows.items():
        typer.echo(line(title, *(f"{count:,}" for count in errors)))
    if count := result.comparison.overruled:
        typer.echo(f"Shipped examples left out, as your labels overrule them: {count:,}")
    if result.switch:
        typer.echo(f"Adopted {result.new}. {_changes(result.switch)}")
        typer.echo(f"To go back: deepcrawl models use {result.old}", err=True)
    else:
        typer.echo(f"Kept {result.old}: the new model {result.comparison.objection}.")
        typer.echo(f"Label more, or insist: deepcrawl models use {result.new}", err=True)


@models.command("list")
def list_(db: Database = settings.DEEPCRAWL_DB) -> None:
    """Show the models; a star marks the one in use."""
    from deepcrawl.jobs.models import list_models

    for name, active, created_at, report in list_models(db):
        about = "shipped"
        if report:
            about = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(created_at)) + (
                ", labels: {labels:,}, errors: {new:,} in {forms:,} ({from}: {old:,})".format(
                    **report
                )
            )
        typer.echo(f"{'*' if active else ' '} {name:<13} {about}")


@models.command()
def use(
    name: Annotated[str, typer.Argument(metavar="NAME", help="One from `deepcrawl models list`.")],
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Change to a model, and classify the pool again with it."""
    from deepcrawl.jobs.models import use_model

    switch = use_model(db, name)
    typer.echo(f"Using {switch.name}. {_changes(switch)}")


def _changes(switch: "Switch") -> str:
    return (
        f"Forms classified again: {switch.forms:,}; now searchable: {switch.now_searchable:,}; "
        f"no longer: {switch.no_longer_searchable:,}."
    )
