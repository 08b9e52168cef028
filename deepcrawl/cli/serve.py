"""``deepcrawl serve``"""

from typing import Annotated

import typer

from deepcrawl import settings
from deepcrawl.cli.options import Database

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(metavar="N", help="The port on 127.0.0.1; 0 picks a free one.")
    ] = 8642,
    db: Database = settings.DEEPCRAWL_DB,
) -> None:
    """Browse, label and watch the collection in a browser."""
    from deepcrawl.web import review_server

    with review_server(db, port) as server:
        typer.echo(f"http://{server.host}:{server.port}/")
        typer.echo("Open that address in a browser. Ctrl-C stops the server.", err=True)
        server.serve_forever()
