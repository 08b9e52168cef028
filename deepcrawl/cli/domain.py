"""``deepcrawl domain``"""

import json
from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database

app = typer.Typer()
domain = typer.Typer(help="Add, list and remove domains.", no_args_is_help=True)
app.add_typer(domain, name="domain")

Name = Annotated[str, typer.Argument(metavar="NAME", help="Small letters, digits, - and _.")]


@domain.command()
def add(
    name: Name,
    describe: Annotated[
        str, typer.Option(metavar="TEXT", help="What the domain's databases hold, in a line.")
    ],
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A saved page of the domain, or a folder; repeatable."),
    ] = None,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Define a domain, or change one, and tag the stored forms."""
    from deepcrawl.jobs.domains import add_domain

    added = add_domain(db, name, describe, example or ())
    typer.echo(
        f"Saved {name}. Example forms: {added.examples}. Stored forms in it: {added.forms:,}."
    )


@domain.command("list")
def list_(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON lines.")] = False,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Show the domains, and how many stored forms each has."""
    from deepcrawl.jobs.domains import list_domains

    domains = list_domains(db)
    width = max(len(each.name) for each in domains)
    if not as_json:
        typer.echo(f"{'name':{width}}    forms  kind      description")
    for each in domains:
        kind = "built-in" if each.built_in else "yours"
        row = f"{each.name:{width}}  {each.forms:7,}  {kind:8}  {each.description}"
        typer.echo(json.dumps(each._asdict(), ensure_ascii=False) if as_json else row)


@domain.command()
def remove(name: Name, db: Database = settings.DEEPCRAWL_DB) -> None:
    """Remove one of your domains. Its forms stay, and are tagged again."""
    from deepcrawl.jobs.domains import remove_domain

    labels = remove_domain(db, name)
    typer.echo(f"Removed {name}.")
    if labels:
        typer.echo(f"Labels that named it, and now say only searchable: {labels:,}.", err=True)
