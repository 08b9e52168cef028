import random
import shutil
from pathlib import Path

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import read_page
from deepcrawl.jobs import models as models_job
from deepcrawl.jobs.labels import save_labels
from deepcrawl.jobs.models import list_models, use_model
from deepcrawl.jobs.retrain import retrain
from deepcrawl.learn.model import Model
from deepcrawl.store import Store, pool
from deepcrawl.store.labels import Label
from deepcrawl.store.models import activate, active_model

pick = random.Random(0).choice


def locator():
    return f"""<form action=/{pick(["stores", "branches", "locator"])}>
    <input name={pick(["zip", "postcode"])} placeholder="{pick(["ZIP code", "Your postcode"])}">
    <select name=radius><option>10 miles<option>25 miles</select>
    <button>{pick(["Find a store", "Find stores", "Search nearby"])}</button></form>"""


def on_sites(name, pages):
    return [read_page(html, f"http://{name}{n}.test/").forms[0] for n, html in enumerate(pages)]


LOCATORS = on_sites("shop", [locator() for _ in range(60)])
TAUGHT, UNSEEN = LOCATORS[:40], LOCATORS[40:]
SEARCHES = on_sites(
    "search",
    [
        "<form action=/search><input name=q><button>Search</button></form>",
        "<form><input name=title><input name=author><button>Find books</button></form>",
        "<form><input name=checkin><input name=checkout><button>Check availability</button></form>",
        "<form><input name=keywords><input name=location><button>Find jobs</button></form>",
    ],
)
OTHERS = on_sites(
    "other",
    [
        "<form method=post><input name=user><input type=password name=pw></form>",
        "<form><input type=email name=email><button>Subscribe</button></form>",
        "<form><select name=sort><option>Newest<option>Price</select></form>",
    ],
)


def make_store(db, answers):
    forms = LOCATORS + SEARCHES + OTHERS + [form for form, _ in answers]
    with Store.open(db, create=True) as store:
        with store.write() as connection:
            pool.add_forms(connection, zip(forms, Model.shipped().classify(forms), strict=True))
        save_labels(store, {form.id: label for form, label in answers})
    return db


def records(db):
    with Store.open(db) as store, store.read() as connection:
        return {r["id"]: r for r in pool.records(connection, pool.Selection(everything=True))}


def searchable(db, forms):
    stored = records(db)
    return {stored[form.id]["searchable"] for form in forms}


def in_use(db):
    return [entry.name for entry in list_models(db) if entry.active]


@pytest.fixture(scope="module")
def retrained(tmp_path_factory):
    answers = [(form, Label(False)) for form in TAUGHT] + [
        (SEARCHES[0], Label(True, "music", True))
    ]
    db = make_store(tmp_path_factory.mktemp("retrained") / "a.db", answers)
    assert searchable(db, UNSEEN) == {True}
    return db, retrain(db)


@pytest.fixture
def copy(retrained, tmp_path):
    return shutil.copy(retrained[0], tmp_path / "deepcrawl.db")


def test_forty_contradicting_labels_change_that_kind_and_no_other(retrained):
    db, result = retrained
    assert searchable(db, UNSEEN + OTHERS) == {False}
    assert searchable(db, SEARCHES) == {True}
    assert result.comparison.labels.old == 40
    assert result.comparison.labels.new <= 2
    assert result.switch.no_longer_searchable == len(LOCATORS)
    assert {record["model"] for record in records(db).values()} == {"retrained-1"}


def test_the_stored_model_has_learned_both_answers(retrained):
    with Store.open(retrained[0]) as store, store.read() as connection:
        unseen, labelled = active_model(connection).classify([UNSEEN[0], SEARCHES[0]])
    assert (unseen.searchable, unseen.model) == (False, "retrained-1")
    assert labelled.domain == "music"


def test_models_can_be_listed_and_gone_back_to(cli, copy):
    assert "* retrained-1" in cli("models", "list").stdout
    assert "now searchable: 60" in cli("models", "use", "default").stdout
    assert (in_use(copy), searchable(copy, UNSEEN)) == (["default"], {True})
    assert searchable(copy, TAUGHT) == {False}
    use_model(copy, "retrained-1")
    assert searchable(copy, UNSEEN) == {False}
    use_model(copy, Model.shipped("paper").version)
    assert in_use(copy) == ["paper"]


def test_an_unknown_model_and_a_missing_store_are_named(copy, tmp_path):
    with pytest.raises(DeepcrawlError, match="no model called 'retrained-2'"):
        use_model(copy, "retrained-2")
    with pytest.raises(DeepcrawlError, match="no store"):
        retrain(tmp_path / "missing.db")
    assert in_use(tmp_path / "missing.db") == ["default"]
    assert not (tmp_path / "missing.db").exists()


def test_a_worse_model_is_kept_but_not_adopted(cli, tmp_path):
    hard = Path(__file__).parent.parent / "learn"
    upside_down = [
        (form, Label(name == "other"))
        for name in ("searchable", "other")
        for form in on_sites(name, (hard / f"{name}.html").read_text("utf-8").splitlines()[1:])
    ]
    db = make_store(tmp_path / "deepcrawl.db", upside_down)
    before = records(db)
    assert "Kept default" in cli("retrain").stdout
    assert records(db) == before
    assert [(entry.name, entry.active) for entry in list_models(db)][::2] == [
        ("default", True),
        ("retrained-1", False),
    ]


def test_an_interruption_at_the_last_moment_changes_nothing(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    db = make_store(tmp_path / "a.db", [(form, Label(False)) for form in TAUGHT])
    with Store.open(db) as store, store.write() as connection:
        activate(connection, "paper")
    before = records(db), list_models(db)
    monkeypatch.setattr(models_job, "tag_overruled", interrupt)
    with pytest.raises(KeyboardInterrupt):
        retrain(db)
    assert (records(db), list_models(db)) == before


def test_forms_stored_during_a_change_get_the_new_verdict(copy):
    (late,) = on_sites("late", [locator()])

    def add_late_form(connection):
        pool.add_forms(connection, zip([late], Model.shipped().classify([late]), strict=True))
        return "paper", Model.shipped("paper").version

    with Store.open(copy) as store:
        models_job.switch(store, Model.shipped("paper"), add_late_form)
    assert records(copy)[late.id]["model"].startswith("paper")
