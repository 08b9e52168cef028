import json

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs import domains
from deepcrawl.jobs.classify import classify
from deepcrawl.jobs.domains import add_domain, list_domains, remove_domain
from deepcrawl.learn.dsfc import BUILT_IN
from deepcrawl.store import Store, labels, pool
from tests.postgres import on_both_databases

BOX = "<form action=/search><input type=search name=q><button>Search</button></form>"
LOGIN = "<form method=post><input name=u><input type=password name=p></form>"
PAGES = {
    "genes": f"<title>Protein sequences, genes and genomes</title>{BOX}",
    "books": f"<title>Novels, authors and paperbacks</title>{BOX}",
    "login": f"<title>Genes and genomes: protein sequences</title>{LOGIN}",
}


@pytest.fixture
def collection(tmp_path, db):
    for name, html in PAGES.items():
        (tmp_path / f"{name}.html").write_text(html)
    list(classify(db, sorted(tmp_path.glob("*.html")), store=True))
    return db


def records(db):
    with Store.open(db) as store, store.read() as connection:
        found = pool.records(connection, pool.Selection(everything=True))
        return {record["page_title"].split()[0]: record for record in found}


def label(db, key, answer):
    form_id = records(db)[key]["id"]
    with Store.open(db) as store, store.write() as connection:
        labels.set_labels(connection, {form_id: answer})


def test_stored_forms_are_tagged_on_adding_and_as_before_on_removing(collection):
    before = records(collection)
    assert add_domain(collection, "science", "scientific databases").forms == 1
    after = records(collection)
    assert after.pop("Protein")["domain"] == "science"
    assert {key: r["domain"] for key, r in after.items()} == {"Novels,": "book", "Genes": None}
    remove_domain(collection, "science")
    assert records(collection) == before


def test_the_commands(collection, cli):
    assert "Stored forms in it: 1" in cli("domain", "add", "bio", "--describe", "biology").stdout
    assert json.loads(cli("classify", "genes.html").stdout)["domain"] == "bio"
    assert json.loads(cli("export", "--domain", "bio").stdout)["domain"] == "bio"
    assert cli("domain", "list").stdout.splitlines()[-1].split() == ["bio", "1", "yours", "biology"]
    cli("domain", "remove", "bio")
    listed = map(json.loads, cli("domain", "list", "--json").stdout.splitlines())
    assert [each["name"] for each in listed] == list(BUILT_IN)
    refused = cli("domain", "remove", "bio", check=False)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)


def test_adding_again_replaces_the_description_and_adds_examples(collection, tmp_path):
    (tmp_path / "plain.html").write_text("<p>Telescopes and galaxies")
    assert add_domain(collection, "mine", "gardening").forms == 0
    add_domain(collection, "mine", "gardening", tmp_path / "genes.html")
    summary = add_domain(collection, "mine", "plants\nand\x1b seeds", [tmp_path / "plain.html"] * 2)
    assert summary == ("mine", False, "plants and seeds", 2, 1)


@on_both_databases
def test_labels_stand_and_outlive_their_domain(collection):
    label(collection, "Genes", labels.Label(searchable=True))
    assert add_domain(collection, "science", "scientific databases").forms == 2
    label(collection, "Novels,", labels.Label(True, "science", domain_given=True))
    assert remove_domain(collection, "science") == 1
    novels = records(collection)["Novels,"]
    assert (novels["domain"], novels["labelled"]) == ("book", True)


@pytest.mark.parametrize(
    ("name", "description", "examples", "cause"),
    [
        ("book", "comics", [], "built-in"),
        ("none", "comics", [], "no domain"),
        ("Two Words", "comics", [], "cannot name"),
        ("comics\n", "comics", [], "cannot name"),
        ("comics", " 12 ", [], "no words"),
        ("comics", "word " * 500, [], "at most"),
        ("comics", "comics", ["missing.html"], "missing.html: no such file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_refused_before_a_store_is_made(tmp_path, name, description, examples, cause):
    db = tmp_path / "new.db"
    with pytest.raises(DeepcrawlError, match=cause):
        add_domain(db, name, description, examples)
    assert [each.name for each in list_domains(db)] == list(BUILT_IN)
    assert not db.exists()


def test_too_many_examples_change_nothing(collection, tmp_path, monkeypatch):
    monkeypatch.setattr(domains, "MOST_EXAMPLES", 1)
    first = add_domain(collection, "mine", "biology", tmp_path / "genes.html")
    with pytest.raises(DeepcrawlError, match="at most 1 example"):
        add_domain(collection, "mine", "other", tmp_path / "books.html")
    assert list_domains(collection)[-1] == first


def test_a_built_in_domain_cannot_be_removed(collection):
    with pytest.raises(DeepcrawlError, match="built in"):
        remove_domain(collection, "book")
