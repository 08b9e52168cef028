"""The commands give the same answers on PostgreSQL as on SQLite."""

import re

from typer.testing import CliRunner

from deepcrawl.cli import build_app
from deepcrawl.store import Store
from deepcrawl.web import create_app
from tests.collection import IDS, begin_run, fill
from tests.loopback import search_form
from tests.postgres import on_postgresql

TIME = re.compile(r"\d{4}-\d\d-\d\d(.\d\d:\d\d(:\d\d)?)?")
COMMANDS = """
classify page.html --url http://boats.example/ --store
domain add boat --describe Boats
label --next 3
label --from labels.csv
domain list
models use paper
models list
export --all --since last-run
export --domain boat --min-score 0.5 --format csv
export --site jobs.example --format openapi
export --gone --format html
domain remove boat
status --json
"""
PAGES = "/", "/?q=bucher&shelf=all", f"/forms/{IDS['books']}", "/review", "/crawls"


def answers(db):
    begin_run(fill(db), at=0)
    app, said = build_app(), {}
    for line in COMMANDS.strip().splitlines():
        result = CliRunner().invoke(app, [*line.split(), "--db", db], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        said[line] = result.stdout
    with Store.open(db) as store:
        for path in PAGES:
            response = create_app(store).test_client().get(path)
            assert response.status_code == 200
            said[path] = response.text
    return {asked: TIME.sub("", text.replace(db, "")) for asked, text in said.items()}


@on_postgresql
def test_both_databases_answer_alike(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text(search_form())
    (tmp_path / "labels.csv").write_text(f"id,searchable,domain\n{IDS['filter']},yes,boat\n")
    on_server = answers(db)
    assert on_server == answers(str(tmp_path / "deepcrawl.db"))
    assert IDS["filter"] in on_server["export --domain boat --min-score 0.5 --format csv"]
