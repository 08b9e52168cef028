import json
from contextlib import closing

import pytest

from benchmarks.probe_collections import Collection, formulaic_collections, written_collections
from benchmarks.probe_sites import BOX, IMPOSTORS, LAYOUTS, Site
from deepcrawl.forms import read_page
from deepcrawl.jobs.demo.server import Visit
from deepcrawl.learn.dsfc import Domain, Dsfc
from deepcrawl.learn.probe import MOST_REQUESTS, Probe
from deepcrawl.learn.probe.queries import NONSENSE

COLLECTIONS = {
    collection.name: collection for collection in (*written_collections(), *formulaic_collections())
}
DSFC = Dsfc.shipped()


def bare_box(language="en"):
    return read_page(f"<html lang={language}>{BOX.format('')}", "http://a.test/").forms[0]


def probed(collection, layout="list", dsfc=DSFC, language="en", resumed=False):
    probe = Probe(bare_box(language), dsfc)
    with closing(Site(collection, layout)) as site:
        while query := probe.next_query():
            probe.answer(site.answer(Visit("GET", "a.test", "/search", {"q": query}))[1])
            if resumed and probe.next_query():
                probe = Probe(probe.form, dsfc, json.loads(json.dumps(probe.outcome().state)))
    return probe.outcome().record


@pytest.mark.parametrize(
    "name", [name for name in COLLECTIONS if name.endswith("-a") and "2" not in name]
)
def test_a_collection_gets_its_domain_or_none(name):
    record = probed(COLLECTIONS[name])
    assert record["domain"] == COLLECTIONS[name].domain
    assert record["answered"] or name == "clothes-a"  # which has none of the words
    assert record["requests"] <= MOST_REQUESTS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_does_not_matter(layout):
    assert probed(COLLECTIONS["movie-a"], layout)["domain"] == "movie"


@pytest.mark.parametrize("layout", IMPOSTORS)
def test_a_site_that_ignores_the_query_has_not_answered(layout):
    record = probed(COLLECTIONS["hotel-a"], layout)
    assert (record["domain"], record["answered"]) == (None, False)


def test_a_users_domain_is_a_candidate():
    dsfc = DSFC.with_domains([Domain("games", "video games: strategy, puzzle and racing games")])
    assert probed(COLLECTIONS["games-a"], dsfc=dsfc)["domain"] == "games"
    assert probed(COLLECTIONS["book-a"], dsfc=dsfc)["domain"] == "book"


def test_many_domains_do_not_raise_the_number_of_requests():
    dsfc = DSFC.with_domains([Domain(f"d{n}", f"subject{'x' * n} gardens") for n in range(30)])
    assert probed(COLLECTIONS["medicine-a"], dsfc=dsfc)["requests"] <= MOST_REQUESTS


def test_queries_are_in_the_pages_language():
    records = [
        ("Effi Briest", "Roman von Theodor Fontane, Taschenbuch, 336 Seiten"),
        ("Der Process", "Roman von Franz Kafka, Fischer Verlag, gebunden"),
    ]
    assert probed(Collection("de", "book", records), language="de-AT")["domain"] == "book"


def test_a_probe_goes_on_from_its_saved_state():
    assert probed(COLLECTIONS["job-a"], resumed=True) == probed(COLLECTIONS["job-a"])


def test_a_form_that_fails_on_nonsense_is_left_alone():
    probe = Probe(bare_box(), DSFC)
    assert probe.next_query() == NONSENSE
    probe.fail()
    assert probe.next_query() is None
    assert probe.outcome().record["failures"] == 1


def test_a_form_that_keeps_failing_is_given_up():
    probe = Probe(bare_box(), DSFC)
    probe.answer("<p>No results")
    sent = []
    while query := probe.next_query():
        sent.append(query)
        probe.fail()
    assert len(set(sent)) == len(sent) == 3
