"""``deepcrawl demo``"""

import shlex
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer

app = typer.Typer()


@app.command()
def demo(
    db: Annotated[
        str,
        typer.Option(
            metavar="PATH|URL",
            help="A store for the demo alone. DEEPCRAWL_DB is not used: it names your real one.",
        ),
    ] = "deepcrawl-demo.db",
) -> None:
    """Crawl a dozen sample sites, with no network."""
    from deepcrawl.jobs.demo import demo
    from deepcrawl.jobs.export import records
    from deepcrawl.store.database import shown_name

    typer.echo("Crawling a small directory and its twelve sample sites, on loopback…", err=True)
    summary = demo(db)
    pool = list(records(db, everything=True))
    found = [record for record in pool if record["searchable"]]
    typer.echo("\n".join(_table(found)))
    store = f"--db {shlex.quote(shown_name(db))}"
    typer.echo(
        f"\n{summary.pages} pages of {summary.sites} sites held {len(pool)} distinct forms,"
        f" {len(found)} of them searchable. Next:\n"
        f"  deepcrawl export {store} --format csv\n"
        f"  deepcrawl serve {store}\n"
        "  deepcrawl crawl --domain book --max-pages 200    # the real web",
        err=True,
    )


def _table(records: Sequence[dict[str, Any]]) -> Iterator[str]:
    rows = [("DOMAIN", "SCORE", "PAGE", "FIELDS")]
    for record in sorted(
        records, key=lambda record: (not record["domain"], record["domain"] or "")
    ):
        page = record["page_url"].removeprefix("http://")
        rows.append((record["domain"] or "-", f"{record['score']:.2f}", page, _fields(record)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _fields(record: dict[str, Any]) -> str:
    asked = [
        field["label"] or field.get("placeholder") or field["name"]
        for field in record["fields"]
        if field["type"] not in ("hidden", "submit", "reset", "radio", "checkbox")
    ]
    return ", ".join(asked[:3]) + ", …" * (len(asked) > 3)
