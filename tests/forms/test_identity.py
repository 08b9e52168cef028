from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.forms.reading import form_of

HEX = st.binary(min_size=16, max_size=16).map(bytes.hex).filter(lambda t: len(set(t)) > 4)


def id_of(html, url="http://example.test/a/one"):
    return form_of(html, url).id


def visit(value, token, number):
    return id_of(
        f"""<form method=post action="/product/{number}/ask;jsessionid={token}?sid={token}">
        <input name=q id="field-{token}" value="{escape(value)}">
        <input type=hidden name=csrf value={token}><input type=hidden name={token} value=1>
        <input type=hidden name=from value="{escape(value)}"><input name="amount[{number}]">
        <select name=in>{f"<option>{escape(value)}" * (number % 4)}</select>"""
    )


@given(st.text(), HEX, st.integers(0, 10**12))
def test_values_tokens_and_numbers_are_not_structure(value, token, number):
    assert visit(value, token, number) == visit("", "9f86d081884c7d659a2feaa0c55ad015", 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("action=http://example.test/find", "action=https://www.example.test/find"),
        ("action=/find", "action='/find?dropped=1#top'"),
        ("action=/(S(lit3py55t21z5v55vlm25s55))/find", "action=/find"),
        ("action=/s/Zq8xT2vKp0Lm7RbW/find", "action=/s/u4ISyfqZliGx-zAYYCmby_cm/find"),
        ("action=/1767225600/find", "action=/1767225601/find"),
        ("method=post action=/cart/add/12", "method=post action=/cart/add/13"),
        ("action=/p/12-blue-tea-mug/ask", "action=/p/907-red-wool-hat/ask"),
        ("action=/login/referer/aHR0cDovL2EvYg,,/", "action=/login/referer/aHR0cDovL2E=/"),
    ],
)
def test_actions_that_are_the_same(one, other):
    assert id_of(f"<form {one}><input name=q>") == id_of(f"<form {other}><input name=q>")


@pytest.mark.parametrize(
    "tag", ["", "action=#", "action={path}", "action={path}.html", "method=post action={path}/ask"]
)
def test_a_form_sent_to_its_own_page_is_one_form(tag):
    ids = {
        id_of(f"<form {tag.format(path=path)}><input name=q>", f"http://example.test{path}")
        for path in ("/shop/mug", "/news/today")
    }
    assert len(ids) == 1


def test_an_asp_net_box_posts_back_even_on_a_search_page():
    ids = {
        id_of(f"<form method=post action={path}><input name=Top$Box>", f"http://example.test{path}")
        for path in ("/about/", "/find-a-doctor/")
    }
    assert len(ids) == 1


@pytest.mark.parametrize("path", ["/", "/search", "/catalog", "/en/results.php"])
def test_a_site_wide_box_is_the_same_on_its_results_page(path):
    html = f"<form action={path}><input name=q>"
    assert id_of(html) == id_of(html, f"https://www.example.test{path}?q=tea")


def test_a_blogs_box_is_the_same_on_its_home_page():
    html = "<form action=/blog/><input name=s>"
    assert id_of(html) == id_of(html, "http://example.test/blog/")


def test_different_searches_stay_apart():
    forms = [
        "<form action=/books/search><input name=q>",
        "<form action=/films/search><input name=q>",
        "<form action=/films/search method=post><input name=q>",
        "<form action=/films/search><input name=title>",
        "<form action=/films/search><input name=q><select name=year></select>",
        "<form action=/db1/search><input name=q>",
        "<form action=/db2/search><input name=q>",
        "<form action=/db/12/search><input name=q>",
        "<form action=/db/13/search><input name=q>",
        "<form action=/db/12/search method=post><input name=q>",
        "<form action=/db/13/search method=post><input name=q>",
        "<form action=/list10.cgi><input name=q>",
        "<form action=/list11.cgi><input name=q>",
        "<form><input name=field10>",
        "<form><input name=field11>",
        "<form action=/AdvancedJobSearch2Results><input name=q>",
        "<form action=/AdvancedCarSearch2Results><input name=q>",
        "<form action=/книги><input name=q>",
        "<form action=/кинош><input name=q>",
        "<form action=/index.php?page=jobs method=post><input name=q>",
        "<form action=/index.php?page=cars method=post><input name=q>",
        "<form><input placeholder='Search people'>",
        "<form><input placeholder='Search courses'>",
    ]
    ids = [*map(id_of, forms), id_of(forms[0], "http://other.example.test/")]
    assert len(set(ids)) == len(ids)
    assert all(form_id[0] in "abcd" for form_id in ids)  # never a number to a spreadsheet
