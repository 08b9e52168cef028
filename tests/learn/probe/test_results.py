import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.processes import cost
from deepcrawl.learn.probe.queries import NONSENSE
from deepcrawl.learn.probe.results import RESULT_TEXT, compare, read_slots


def results(page, empty, query="jazz", content_type=None):
    return compare(
        read_slots(page, content_type, query), read_slots(empty, content_type, NONSENSE), query
    )


def test_records_are_counted_and_read_without_the_query():
    found = results(
        "<nav>Jazz | Pop</nav><ul><li>Blue, a <b>jazz</b> album<li>Red, live on vinyl</ul>",
        "<nav>Jazz | Pop</nav><ul><li>No results.</ul>",
    )
    assert found.count == 2
    assert found.text.split() == ["Blue,", "a", "album", "Red,", "live", "on", "vinyl"]


def test_a_stated_count_is_believed_unless_nonsense_has_one_too():
    page = "<p>About 1,204 results</p><ul><li>Blue</ul>"
    assert results(page, "<p>0 results</p>").count == 1204
    assert results(page, "<p>About 77 results</p>").count == 1


@pytest.mark.parametrize(
    ("page", "empty"),
    [
        ("<h1>You searched for jazz</h1>", f"<h1>You searched for {NONSENSE}</h1>"),
        ("<p>Buy JAZZ records now</p>", f"<p>Buy {NONSENSE.upper()} records now</p>"),
        ("<p>Took 0.31 s, id 9f3a</p>", "<p>Took 1.2 s, id 77c0</p>"),
        ("<li>A jazz album<li>More jazz", "<li>More jazz<li>A jazz album"),
        ("<p>No results<p>Did you mean jars?", "<p>No results"),
        ("<script>find('jazz album')</script>", ""),
    ],
)
def test_echoes_and_clocks_are_no_results(page, empty):
    found = results(page, empty)
    assert (found.count, found.text) == (0, "")


def test_a_line_in_place_of_another_may_be_an_advertisement():
    empty = "<aside>Cheap flights</aside>"
    assert results("<aside>Stream jazz for free</aside>", empty).doubtful
    assert results("<aside>Book a room</aside>", empty).restless
    assert not results(f"<p>Blue, a jazz album</p>{empty}", empty).doubtful


def test_results_count_on_a_site_that_never_shows_an_empty_page():
    popular = "<li>Blue, a jazz album<li>Red, a pop album<li>Green, a folk album"
    assert results("<li>Blue, a jazz album", popular).count == 1


def test_the_pages_encoding_is_respected():
    page = "<p>Eine Komödie für Kinder".encode("latin-1")
    found = results(page, b"<p>Keine Treffer", "komödie", "text/html; charset=latin-1")
    assert found.text.split() == ["Eine", "für", "Kinder"]


def test_a_huge_page_gives_bounded_results():
    page = "".join(f"<p>record {'ab' * (number % 97)}" for number in range(30_000))
    assert len(results(page, "").text) == RESULT_TEXT


@given(
    st.lists(st.sampled_from(["<p>", "<li>", "<b>", "jazz ", "Jazzes ", "7 hits ", "x ", "<td>"]))
)
def test_a_page_that_ignores_the_query_has_no_results(pieces):
    page = "".join(pieces)
    assert results(page, page).count == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux reports it")
def test_a_result_page_cannot_make_the_parser_copy_tags_without_end():
    page = "<p>" + "".join(f"<b id={n}>" for n in range(1500)) + "<p>x" * 2500
    script = f"import deepcrawl.learn.probe.results as r; assert r.read_slots({page!r}, None, 'a')"
    assert cost("-c", script).megabytes < 300
