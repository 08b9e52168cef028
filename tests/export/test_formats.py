import csv
import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export import ENDINGS, jsonl, writer
from deepcrawl.export import csv as csv_format
from deepcrawl.export.files import open_output
from deepcrawl.forms import read_page
from deepcrawl.jobs.export import export, records
from deepcrawl.learn.verdict import Verdict
from tests.collection import HOSTILE, IDS, add, fill, json_lines, names

RISKY_TEXT = st.text(st.sampled_from("=+-@;,\"'\\\t\r\n\0 a1＝\u2028\x85\ud800"), max_size=12)


@pytest.fixture
def db(tmp_path):
    return fill(tmp_path / "deepcrawl.db")


def test_json_lines_are_the_records(db, cli):
    printed = json_lines(cli("export").stdout)
    assert printed == list(records(db))
    assert printed[0]["request"]["url"].endswith("/search?ti={searchTerms}&lang=en&b=h")
    assert printed[2]["fields"][0]["name"] == HOSTILE


@given(RISKY_TEXT)
def test_a_record_is_one_line_whatever_its_text(text):
    (line,) = jsonl.to_json({"text": text}).encode().decode().splitlines()
    assert json.loads(line) == {"text": text}


def test_csv_is_utf8_that_excel_recognises(db, tmp_path):
    path = tmp_path / "forms.csv"
    assert export(db, path) == 3
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert names(rows) == ["books", "jobs", "hostile"]
    assert (rows[0]["page_title"], rows[0]["searchable"]) == ("Bücher & Co", "true")
    assert json.loads(rows[2]["fields"])[0]["name"] == HOSTILE


@given(RISKY_TEXT)
def test_no_text_becomes_a_formula_under_either_separator(text):
    record = {"searchable": True, "domain": None, "page_title": text, "fields": [{"name": text}]}
    stream = io.StringIO()
    csv_format.write([record], stream)
    for separator in ",;":
        _, row = csv.reader(stream.getvalue().splitlines(), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@＝")) for cell in row)


def test_a_long_menu_does_not_overflow_its_cell(tmp_path):
    options = "".join(f"<option>Airport number {n}" for n in range(900))
    forms = read_page(f"<form><select name=to>{options}</select>", "http://air.example/").forms
    export(add(tmp_path / "s.db", [(forms[0], Verdict(True))]), tmp_path / "forms.csv")
    (row,) = csv.DictReader((tmp_path / "forms.csv").read_text("utf-8-sig").splitlines())
    assert len(row["fields"]) < 32_767
    assert json.loads(row["fields"])[0]["name"] == "to"


def test_the_directory_groups_by_domain_and_escapes(db, tmp_path):
    export(db, tmp_path / "index.html", everything=True)
    html = (tmp_path / "index.html").read_text("utf-8")
    marks = ["<h2>Book", IDS["books"], "<h2>Job", IDS["jobs"], "<h2>Other", IDS["hostile"]]
    places = [html.index(mark) for mark in [*marks, "<h2>Not searchable", IDS["login"]]]
    assert places == sorted(places)
    assert "<img" not in html


@pytest.mark.parametrize("format", ENDINGS)
def test_memory_does_not_grow_with_the_collection(db, tmp_path, format):
    (record,) = records(db, domains="book")
    record["page_title"] = "long " * 400

    def peak(count):
        copies = (record | {"id": f"a{n}", "host": f"{n}.example"} for n in range(count))
        tracemalloc.start()
        with open_output(tmp_path / "out") as stream:
            writer(format)(copies, stream)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # imports and templates
    assert peak(750) < peak(250) + 300_000


def test_a_failed_export_leaves_the_old_file(tmp_path):
    path = tmp_path / "forms.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_replacing_keeps_links_and_permissions(db, tmp_path):
    target, link = tmp_path / "target", tmp_path / "link.jsonl"
    target.touch(0o600)
    link.symlink_to(target)
    export(db, link)
    assert link.is_symlink()
    assert (target.stat().st_mode & 0o777, len(json_lines(target.read_text()))) == (0o600, 3)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("deepcrawl.db", "belongs to a database"),
        ("deepcrawl.db-wal", "belongs to a database"),
        ("missing/forms.csv", "No such file"),
        (".", "Is a directory"),
        ("forms.xlsx", "cannot write .xlsx"),
    ],
)
def test_bad_outputs_are_refused(db, tmp_path, name, cause):
    with pytest.raises(DeepcrawlError, match=cause):
        export(db, tmp_path / name)
    assert len(list(records(db))) == 3


def test_a_reader_that_stops_early_causes_no_traceback(db):
    pages = (read_page("<form><input name=q>", f"http://s{n}.example/") for n in range(300))
    add(db, [(page.forms[0], Verdict(True)) for page in pages])
    command = [sys.executable, "-m", "deepcrawl", "export", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
