"""The command line: argument parsing and printing.

Commands import their jobs when they run, so that ``--help`` stays quick.
"""

import errno
import importlib
import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from deepcrawl import __version__
from deepcrawl.errors import DeepcrawlError
from deepcrawl.wording import one_line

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
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_without_command)
    for name in COMMAND_MODULES:
        app.add_typer(importlib.import_module(f"{__name__}.{name}").app)
    return app


def _without_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version or not context.invoked_subcommand:
        typer.echo(f"deepcrawl {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    if sys.stdout is None:
        _fail("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = build_app()(prog_name="deepcrawl", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        _fail_usage(error)
    except DeepcrawlError as error:
        _fail(str(error))
    except OSError as error:
        if error.errno == errno.EPIPE:  # the reader has all it wants
            _leave(1)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
    sys.exit(status)


def _fail_usage(error: typer.TyperException) -> NoReturn:
    message = error.format_message()
    if message.startswith("Usage:"):  # a group of commands was called without one
        print(message, file=sys.stderr)
        sys.exit(error.exit_code)
    command = getattr(getattr(error, "ctx", None), "command_path", "deepcrawl")
    _fail(f"{message[0].lower()}{message[1:].rstrip('.')} (see `{command} -h`)", error.exit_code)


def _fail(cause: object, status: int = 1) -> NoReturn:
    print(f"deepcrawl: {one_line(cause)}", file=sys.stderr)
    _leave(status)


def _leave(status: int) -> NoReturn:
    try:
        print(end="", flush=True)
    except OSError:  # Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
