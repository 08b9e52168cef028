"""deepcrawl status"""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from deepcrawl.cli.options import Database
from deepcrawl.settings import DEEPCRAWL_DB
from deepcrawl.wording import counted

app = typer.Typer()

_RUNS_SHOWN = 5
_SKIPPED_SHOWN = 20
_RUN_ROW = "{:>5}  {:<20}  {:<11}  {:>8}  {:>6}  {:>9}  {:>14}  {:>5}"


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    db: Database = DEEPCRAWL_DB,
) -> None:
    """Show the counts, the last runs and the skipped sites."""
    from deepcrawl.jobs.status import status

    report = status(db)
    print(json.dumps(report, indent=2) if as_json else "\n".join(_lines(report)))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield "Store       {store} (model {model})".format_map(report)
    sites = counted(report["sites"], "site")
    yield f"Pages       {report['pages']:,} fetched from {sites}, {report['waiting']:,} waiting"
    yield "Forms       {forms:,} in the pool, {gone:,} gone, {labels:,} labelled".format_map(report)
    yield "Searchable  {searchable:,}".format_map(report)
    for name, count in report["domains"].items():
        yield f"  {name:<9} {count:,}"
    if report["runs"]:
        yield ""
        yield _RUN_ROW.format(
            "Run", "Started", "Outcome", "Pages", "Errors", "New forms", "New searchable", "Gone"
        )
    for run in report["runs"][:_RUNS_SHOWN]:
        counts = ("pages", "errors", "new_forms", "new_searchable", "gone_forms")
        yield _RUN_ROW.format(
            run["id"], run["started_at"], run["outcome"], *(f"{run[name]:,}" for name in counts)
        )
    if skipped := report["skipped"]:
        yield "\nSkipped sites"
        for site in skipped[:_SKIPPED_SHOWN]:
            yield "  {site}: {reason}".format_map(site)
        if len(skipped) > _SKIPPED_SHOWN:
            yield f"  and {len(skipped) - _SKIPPED_SHOWN:,} more; --json lists them all"
