import csv

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import read_page
from deepcrawl.jobs.export import export, records
from deepcrawl.jobs.labels import Labelled, candidates, label_from, next_to_label
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Store
from tests.collection import IDS, add, change, fill, json_lines, names


@pytest.fixture
def db(db):
    return fill(db)


@pytest.fixture
def take(db, tmp_path):
    """Hand in a file in which BOOKS, FILTER and so on stand for those forms' ids."""

    def run(text, encoding="utf-8"):
        for name, form_id in IDS.items():
            text = text.replace(name.upper(), form_id)
        (tmp_path / "answers").write_bytes(text.encode(encoding))
        return label_from(db, tmp_path / "answers")

    return run


def labelled(db):
    found = [record for record in records(db, everything=True) if record["labelled"]]
    return dict(zip(names(found), ((r["searchable"], r["domain"]) for r in found), strict=True))


def test_asking_and_answering_on_the_command_line(db, cli):
    (asked,) = json_lines(cli("label", "--next", 1, "--db", db).stdout)
    assert names([asked]) == ["filter"]
    cli("label", "--from", "-", "--db", db, input=f"id,searchable,domain\n{asked['id']},yes,book\n")
    assert names(records(db, domains="book")) == ["books", "filter"]
    assert sorted(names(next_to_label(db, 10))) == ["books", "hostile", "jobs", "login"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "id,searchable,domain\nFILTER,yes,music\nBOOKS,no,\n",
        "My answers\r\n\r\nDomain;ID;Searchable\r\nMusic; FILTER ;WAHR\r\n;;\r\n;BOOKS;FALSE\r\n",
        "id\tsearchable\tdomain\nFILTER\t1\tmusic\nBOOKS\t0\nJOBS\t\t\n",
        '{"id":"FILTER","searchable":true,"domain":"music"}\n{"id":"BOOKS","searchable":false}',
    ],
)
def test_answers_as_people_save_them(db, take, text, encoding):
    take(text, encoding)
    assert labelled(db) == {"filter": (True, "music"), "books": (False, None)}


def test_only_the_edited_rows_of_an_export_count(db, tmp_path):
    path = tmp_path / "forms.csv"
    export(db, path, everything=True)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    edits = {"books": {"searchable": "FALSE"}, "jobs": {"domain": "auto"}}
    edits["login"] = {"searchable": "no"}
    with path.open("w", newline="", encoding="cp1252") as file:
        table = csv.DictWriter(file, list(rows[0]), delimiter=";")
        table.writeheader()
        for name, row in zip(names(rows), rows, strict=True):
            table.writerow(row | {"searchable": row["searchable"].upper()} | edits.get(name, {}))
    assert label_from(db, path) == Labelled(searchable=1, not_searchable=2, skipped=2)
    assert labelled(db) == {"books": (False, None), "jobs": (True, "auto"), "login": (False, None)}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("JOBS,maybe,", "line 3: searchable is 'maybe'"),
        ("JOBS,yes,cars", "line 3: there is no domain 'cars'"),
        ("nobody,yes,", "line 3: the store has no form 'nobody'"),
        (",yes,", "line 3: the id is missing"),
        ("BOOKS,yes,", "line 3: .* another answer in .*line 2"),
        ('JOBS,"yes', "line 3: unexpected end"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_applied(db, take, row, cause):
    with pytest.raises(DeepcrawlError, match=cause):
        take(f"id,searchable,domain\nBOOKS,no,\n{row}\n")
    assert labelled(db) == {}


def test_a_label_outlasts_new_verdicts(db, take):
    take("id,searchable,domain\nBOOKS,yes,none\nJOBS,no,\n")
    change(db, "books", searchable=False, score=0.1, probe_domain="music")
    assert labelled(db) == {"books": (True, None), "jobs": (False, None)}
    assert names(records(db, min_score=0.9)) == ["books"]


def test_a_reject_that_is_labelled_searchable_gets_a_domain(db, take):
    html = """<title>Online bookshop: buy books, novels and textbooks</title>
        <form>Book title <input name=title> Author <input name=author> ISBN <input name=isbn>"""
    (form,) = read_page(html, "http://shop.example/").forms
    add(db, [(form, Verdict(False, 0.3))])
    take(f"id,searchable\n{form.id},yes\n")
    assert [record["domain"] for record in records(db, sites="shop.example")] == ["book"]


def test_copies_of_one_template_do_not_fill_the_queue(db):
    pages = (read_page("<form><input name=s>", f"http://s{n}.example/") for n in range(400))
    add(db, [(page.forms[0], Verdict(True, 0.5)) for page in pages])
    with Store.open(db) as store, store.read() as connection:
        scores = candidates(connection, 100, without={IDS["login"]})
    assert len(scores) == 100
    assert set(IDS.values()) - set(scores) == {IDS["login"]}
