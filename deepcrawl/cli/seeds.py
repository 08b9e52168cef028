"""``deepcrawl seeds``."""

import sys
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def seeds(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SEED", help="URLs, host names, files or folders."),
    ] = None,
    category: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Keep one branch of a directory, such as Arts/Music."),
    ] = None,
    domain: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With no SEED: the shipped list of this domain."),
    ] = None,
) -> None:
    """Print the URLs that would be crawled."""
    from deepcrawl.crawl.seeds import read_seeds, shipped_lists, without_credentials

    for url in read_seeds(sources or shipped_lists(domain or []), category):
        sys.stdout.write(without_credentials(url) + "\n")
