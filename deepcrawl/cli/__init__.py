"""The command line: argument parsing and printing.

Commands import their jobs when they run, so that ``--help`` stays quick.
"""

import importlib
import sys

import typer

from deepcrawl.errors import DeepcrawlError

COMMAND_MODULES = (
    "demo",
    "crawl",
    "seeds",
    "classify",
    "export",
    "status",
    "domain",
    "label",
    "retrain",
    "serve",
    "schedule",
    "copy",
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Find the search forms that lead into online databases.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for name in COMMAND_MODULES:
        app.add_typer(importlib.import_module(f"{__name__}.{name}").app)
    return app


def main() -> None:
    try:
        build_app()(prog_name="deepcrawl")
    except DeepcrawlError as error:
        sys.exit(f"deepcrawl: {error}")
