import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.forms import Link
from deepcrawl.learn.links import LinkModel
from deepcrawl.learn.links.cues import CUES, cue_of
from deepcrawl.learn.links.model import SHIPPED


def link(path, text=""):
    return Link(f"http://www.shop.example/{path}", text)


@pytest.mark.parametrize(
    "promising",
    [
        link("p", "Advanced search"),
        link("cgi-bin/booksearch.php"),
        link("p", "Find a dealer"),
        link("p", "Erweiterte Suche"),
        link("p", "Búsqueda"),
        link("%D0%BF%D0%BE%D0%B8%D1%81%D0%BA/"),
        link("p", "蔵書検索"),
        Link("http://catalog.shop.example/"),
    ],
    ids=repr,
)
def test_shipped_model_ranks_forms_then_hubs_then_the_rest(promising):
    form, hub, *rest = LinkModel.shipped().score(
        [
            promising,
            link("resources", "Resources"),
            link("privacy", "Privacy policy"),
            link("login", "Log in"),
            link(
                "2020/05/dog-finds-a-home-after-long-search", "Dog finds a home after long search"
            ),
        ]
    )
    assert form > hub > max(rest)


def test_research_is_not_search():
    assert list(CUES)[cue_of("research")] == "hub"
    assert list(CUES)[cue_of("jobsearch")] == "search"


def test_a_new_word_is_learned_and_kept():
    model = LinkModel.shipped()
    unseen = [Link("http://other.example/zoltu"), Link("http://other.example/brime")]
    for _ in range(5):
        model.learn([link("a", "Zoltu"), link("b", "Brime")], [1, 0])
    paid, barren = model.score(unseen)
    assert paid > 3 * barren
    kept = LinkModel.from_bytes(model.to_bytes())
    assert kept.score(unseen) == pytest.approx([paid, barren], rel=0.02)
    assert LinkModel.shipped().score(unseen)[0] < paid / 3


def test_a_long_barren_stretch_keeps_the_order():
    model = LinkModel.shipped()
    model.learn([link(f"item/{n}", "Blue kettle") for n in range(2000)], [0] * 2000)
    search, about = model.score([link("search", "Search"), link("about", "About")])
    assert search > 10 * about > 0


@given(st.text(), st.text(), st.text())
def test_any_link_scores_between_0_and_1(path, text, nearby):
    (score,) = LinkModel(np.ones(1 << 17)).score([Link(f"http://a.test/{path}", text, nearby)])
    assert 0 <= score <= 1


def test_no_links():
    assert len(LinkModel.shipped().score([])) == 0


def test_shipped_file_is_small():
    assert SHIPPED.stat().st_size < 1_500_000
