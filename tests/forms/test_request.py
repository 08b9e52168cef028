import json
from email import message_from_bytes
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.errors import DeepcrawlError
from tests.forms.reading import form_of, forms_of

CATALOGUE = """<form action=/find><input name=author><input name=q value=old>
<input type=checkbox name=new><input type=checkbox name=stock value=1 checked>
<select name=in multiple><option selected>a<option>b</select>
<button name=go value=1>Go</button><button name=save formaction=/save formmethod=post>Save</button>
"""


def test_the_template_has_the_terms_in_the_main_box():
    url = form_of(CATALOGUE).to_record()["request"]["url"]
    assert url == "http://example.test/find?author=&q={searchTerms}&stock=1&in=a&go=1"


def test_a_page_cannot_add_a_second_placeholder():
    html = """<form method=post action="/f?{searchTerms}"><input name=q><input name=q>
    <input type=hidden name={searchTerms} value={searchTerms}>"""
    assert json.dumps(form_of(html).to_record()["request"]).count("{searchTerms}") == 1


def test_values_replace_defaults():
    request = form_of(CATALOGUE).request({"in": ["a", "b"]}, q="x y", new=True, stock=False)
    assert request.url == "http://example.test/find?author=&q=x+y&new=on&in=a&in=b&go=1"


def test_naming_a_button_presses_it():
    request = form_of(CATALOGUE).request(save=True, author=None)
    assert (request.method, request.url) == ("POST", "http://example.test/save")
    assert request.body == b"q=old&stock=1&in=a&save="


def test_an_unknown_field_is_refused():
    with pytest.raises(DeepcrawlError, match="no field 'titel'; it has 'author'"):
        form_of(CATALOGUE).request(titel="x")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\n")))
def test_any_terms_arrive_as_typed(terms):
    query = form_of("<form><input name=q>").search(terms).url.partition("?")[2]
    assert parse_qsl(query, keep_blank_values=True) == [("q", terms)]


@pytest.mark.parametrize(
    ("start", "query"),
    [
        ("<meta charset=koi8-r><form>", "q=%D1%26%23233%3B&_charset_=KOI8-R"),
        ("<meta charset=koi8-r><form accept-charset='x utf-8'>", "q=%D1%8F%C3%A9&_charset_=UTF-8"),
        ("<form accept-charset=latin1>", "q=%26%231103%3B%E9&_charset_=windows-1252"),
    ],
)
def test_encodings(start, query):
    form = form_of(f"{start}<input name=q><input type=hidden name=_charset_>".encode())
    assert form.search("яé").url.partition("?")[2] == query


def test_multipart():
    html = "<form method=post enctype=multipart/form-data><input name='a\"'><textarea name=b>"
    request = form_of(html).request({'a"': "é"}, b="1\n2")
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    parts = message_from_bytes(head + request.body).get_payload()
    assert [
        (part.get_param("name", header="content-disposition"), part.get_payload(decode=True))
        for part in parts
    ] == [("a%22", "é".encode()), ("b", b"1\r\n2")]


@pytest.mark.parametrize("action", ["javascript:go()", "mailto:a@example.test", "http://[bad"])
def test_only_http_has_a_request(action):
    form = form_of(f"<form action='{action}'><input name=q>")
    assert form.to_record()["request"] is None
    with pytest.raises(DeepcrawlError, match="not sent to an HTTP address"):
        form.search("x")


@pytest.mark.parametrize(
    ("html", "token", "script"),
    [
        ("<form action=/f><input name=q><input type=hidden name=lang value=en>", False, False),
        ("<form action=/f onsubmit='return check()'><input name=q>", False, False),
        ("<form action=/f><input name=q><input type=hidden name=_csrf value=x1>", True, False),
        ("<form action='/f;jsessionid=A1'><input name=q>", True, False),
        ("<form action=/f onsubmit='go(); return false'><input name=q>", False, True),
        ("<form action=/f><input placeholder=Search>", False, True),
        ("<form action='javascript:go()'><input name=q>", False, True),
    ],
)
def test_the_record_says_when_its_request_cannot_be_trusted(html, token, script):
    record = form_of(html).to_record()
    assert (record["needs_token"], record["needs_script"]) == (token, script)


def test_credentials_in_urls_are_not_kept():
    secret = "http://ann:hunter2@example.test"
    html = f"""<title>{secret}/</title><base href="{secret}/"><form action="{secret}/f">
    <input name=q><input type=hidden name=back value="{secret}/b"><button formaction="{secret}/g">
    </button><select name=s><option>{secret}/o</select></form>
    <script type=application/ld+json>{{"@type": "SearchAction", "target": "{secret}/?q={{q}}"}}
    </script>"""
    forms = forms_of(html, f"{secret}/page")
    assert len(forms) == 2
    assert "hunter2" not in json.dumps([(form.to_record(), form.to_state()) for form in forms])
