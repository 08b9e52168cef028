"""Options that several commands share."""

from typing import Annotated

import typer

Database = Annotated[
    str,
    typer.Option(
        "--db",
        envvar="DEEPCRAWL_DB",
        metavar="PATH|URL",
        help="The store: an SQLite file or a postgresql:// URL.",
    ),
]
