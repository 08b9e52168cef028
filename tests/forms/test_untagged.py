"""Forms that have no <form> tag of their own."""

import json

import pytest

from deepcrawl.forms import read_opensearch, read_page
from tests.forms.reading import URL, form_of, forms_of, names

STATE = "<input type=hidden name=__VIEWSTATE value=abc><input type=hidden name=__EVENTTARGET>"
SEARCH = "<input name=txtSearch><input type=submit name=btnSearch value=Go>"
LOG_IN = "<input name=txtUserName><input type=password name=pw><input type=submit name=btnIn>"


def page_wide(content, action="page.html"):
    return forms_of(f"<form method=post action={action}>{STATE}{content}</form>")


def test_each_part_has_the_state_and_its_own_button():
    log_in, search = page_wide(LOG_IN + SEARCH)
    assert log_in.index == search.index == 0
    assert names(log_in) == ["__VIEWSTATE", "__EVENTTARGET", "txtUserName", "pw", "btnIn"]
    record = search.to_record()
    assert record["needs_token"]
    assert record["request"]["body"] == (
        "__VIEWSTATE=abc&__EVENTTARGET=&txtSearch={searchTerms}&btnSearch=Go"
    )


def test_a_part_is_the_same_beside_any_other():
    assert page_wide(SEARCH, "Product.aspx")[0].id == page_wide(LOG_IN + SEARCH)[1].id


@pytest.mark.parametrize(
    "first",
    [
        "<input name=txtSearch>",
        "<header><input name=words></header>",
        "<input name=words><a href=\"javascript:__doPostBack('lnkGo','')\">Search</a>",
    ],
)
def test_a_box_with_no_button_is_parted_from_a_log_in(first):
    assert [len(form.fields) for form in page_wide(first + LOG_IN)] == [3, 5]


def test_a_link_that_posts_back_is_the_button():
    (form,) = page_wide("<input name=q><a href=\"javascript:__doPostBack('lnkGo','')\">Search</a>")
    assert form.search("tea").body == b"__VIEWSTATE=abc&__EVENTTARGET=lnkGo&q=tea"
    assert not form.needs_script


def test_a_calendar_button_does_not_end_a_part():
    assert len(page_wide("<input name=from><input type=image name=calendar>" + SEARCH)) == 1


def test_a_search_box_with_no_form():
    form = form_of("<div class=search><input id=w><button>Go</button></div>")
    record = form.to_record()
    assert (record["index"], record["kind"], record["request"]) == (None, "formless", None)
    assert record["needs_script"]


@pytest.mark.parametrize("html", ["<input name=quantity>", f"<div id=search>{LOG_IN}</div>"])
def test_other_loose_boxes_are_left_out(html):
    assert forms_of(html) == []


def search_action(target):
    data = {"@graph": [{"potentialAction": {"@type": "SearchAction", "target": target}}]}
    return f"<script type=application/ld+json>{json.dumps(data)}</script>"


@pytest.mark.parametrize(
    "html",
    [
        search_action("/find?q={search_term_string}"),
        search_action({"urlTemplate": "http://example.test/find?q=%7Bq%7D"}),
        search_action(["android-app://x/{q}", "/find?q={q}"]),
        "<div itemtype=https://schema.org/SearchAction><meta itemprop=target content=/find?q={q}>",
    ],
)
def test_a_search_action_is_the_form_that_does_the_same(html):
    form = form_of(html)
    assert form.to_record()["request"]["url"] == "http://example.test/find?q={searchTerms}"
    assert form.id == form_of("<form action=/find><input name=q>").id


def test_terms_in_the_path():
    form = form_of(search_action("/find/{query}"))
    assert form.search("a/b é").url == "http://example.test/find/a%2Fb%20%C3%A9"


def test_opensearch():
    link = "<link rel=search type=application/opensearchdescription+xml href=/os.xml>"
    (address,) = read_page(link, URL).opensearch_urls
    description = b"""<?xml version="1.0" encoding="UTF-8"?>
    <OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/"><ShortName>Maps</ShortName>
    <Url type="application/x-suggestions+json" template="/hint?q={searchTerms}"/>
    <Url type="text/html" template="/find?q={searchTerms}&amp;p={startPage}&amp;n={count?}"/>
    <Url type="text/html" method="post" template="/post">
    <Param name="w" value="{searchTerms}"/></Url>
    </OpenSearchDescription>"""
    get, post = read_opensearch(description, address)
    assert get.search("x").url == "http://example.test/find?q=x&p=1&n="
    assert (post.search("x").url, post.search("x").body) == ("http://example.test/post", b"w=x")


@pytest.mark.parametrize("body", [b"", b"<html>", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'])
def test_a_broken_description_declares_nothing(body):
    assert read_opensearch(body, URL) == []
