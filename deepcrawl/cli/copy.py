"""deepcrawl copy"""

import sys
from typing import Annotated

import typer

from deepcrawl.cli.options import Database
from deepcrawl.settings import DEEPCRAWL_DB

app = typer.Typer()


@app.command()
def copy(
    destination: Annotated[
        str,
        typer.Argument(
            metavar="DESTINATION", help="A new SQLite file, or an empty postgresql:// database."
        ),
    ],
    db: Database = DEEPCRAWL_DB,
) -> None:
    """Copy the whole store to another database."""
    from deepcrawl.jobs.copy import copy
    from deepcrawl.store.database import shown_name

    rows = copy(db, destination)
    counts = "{forms:,} forms, {labels:,} labels, {pages:,} addresses and {runs:,} runs"
    print(f"Copied {counts.format_map(rows)} to {shown_name(destination)}.", file=sys.stderr)
