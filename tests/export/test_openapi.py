import json
from http.client import HTTPConnection
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest
from openapi_spec_validator import validate

from deepcrawl.forms import read_page
from deepcrawl.jobs.demo.web import sample_web
from deepcrawl.jobs.export import export
from deepcrawl.learn.verdict import Verdict
from tests.collection import FORMS, add


@pytest.fixture
def operations(tmp_path):
    """Export forms, validate the document, and give each id's path, method and operation."""

    def run(forms):
        db = add(tmp_path / "s.db", [(form, Verdict(True)) for form in forms])
        count = export(db, tmp_path / "api.json")
        document = json.loads((tmp_path / "api.json").read_text("utf-8"))
        validate(document)
        found = {
            operation["x-deepcrawl"]["id"]: (path, method, operation)
            for path, item in document["paths"].items()
            for method, operation in item.items()
        }
        assert len(found) == count
        return found

    return run


def build(path, method, operation, terms):
    """The request of a client that knows only the document, and sends only what it must."""

    def value(schema):
        return terms if schema.get("x-search-terms") else schema.get("default", "")

    query, body = {}, None
    for parameter in operation["parameters"]:
        schema = parameter["schema"]
        if parameter["in"] == "path":
            path = path.replace(f"{{{parameter['name']}}}", quote(value(schema)))
        elif parameter["required"] or schema.get("x-search-terms"):
            query[parameter["name"]] = value(schema)
    for content in operation.get("requestBody", {"content": {}})["content"].values():
        properties, required = content["schema"]["properties"], content["schema"]["required"]
        sent = {
            n: value(s) for n, s in properties.items() if n in required or "x-search-terms" in s
        }
        body = urlencode(sent, doseq=True)
    url = operation["servers"][0]["url"] + path.partition("#")[0]
    return method.upper(), f"{url}?{urlencode(query, doseq=True)}".rstrip("?"), body


def test_requests_built_from_the_document_get_results(operations):
    with sample_web() as web:

        def fetch(method, url, body=None):
            connection = HTTPConnection(urlsplit(web.proxy).netloc)
            connection.request(method, url, body)
            text = connection.getresponse().read().decode()
            connection.close()
            return text

        searches = [
            ("http://foliobooks.example/", 0, "austen", "Persuasion", "Moby-Dick"),
            ("http://foliobooks.example/advanced", 1, "beagle", "Darwin", "Emma"),
            ("http://skylark-air.example/book", 0, "dublin", "SY 214", "SY 101"),
            ("http://hirewell.example/openings", 0, "nurse", "Halifax", "Toronto"),
        ]
        forms = [read_page(fetch("GET", url), url).forms[index] for url, index, *_ in searches]
        found = operations(forms)
        for form, (_, _, terms, wanted, unwanted) in zip(forms, searches, strict=True):
            results = fetch(*build(*found[form.id], terms))
            assert wanted in results
            assert unwanted not in results


def test_forms_that_share_a_path_each_have_an_operation(operations):
    found = operations(FORMS.values())
    assert set(found) == {form.id for form in FORMS.values()}
    assert build(*found[FORMS["jobs"].id], "cook") == (
        ("POST", "http://jobs.example/search?v=2", "q=cook&go=Find")
    )
    described = found[FORMS["hostile"].id][2]["parameters"][0]["description"]
    assert "<" not in described.replace(r"\<", "")


def test_labels_options_and_hidden_fields(operations):
    title, language, binding = operations([FORMS["books"]])[FORMS["books"].id][2]["parameters"]
    assert (title["description"], title["required"]) == ("Title", True)
    assert (language["schema"]["const"], language["required"]) == ("en", True)
    assert (binding["schema"]["enum"], binding["schema"]["default"]) == (["", "h"], "h")
    assert '"h" is Hard' in binding["description"]


@pytest.mark.parametrize(
    "fields",
    [
        "<input type=radio name=r value=a><input type=radio name=r value=b checked>",
        "<select name=m multiple><option selected>a<option>b<option selected>c</select>",
        "<input type=hidden name=h value=1><input type=hidden name=h value=2>",
        "<input type=hidden name=c value=0><input type=checkbox name=c value=1>",
        "<input type=image name=go><input name=off disabled><select name=none></select>",
        "<select name=twice><option>a<option>a</select><input type=hidden name=$ref value=x>",
        "<input type=hidden name='a[b]' value='é &{searchTerms}'>",
    ],
)
@pytest.mark.parametrize("method", ["get", "post"])
def test_required_values_are_what_a_browser_sends(operations, fields, method):
    html = f"<form method={method} action='/{{a}}'><input type=search name=q>{fields}</form>"
    (form,) = read_page(html, "http://a.example/").forms
    _, url, body = build(*operations([form])[form.id], "x")
    sent = form.search("x")
    assert url.partition("?")[0] == sent.url.partition("?")[0]
    expected = sent.body.decode() if sent.body else urlsplit(sent.url).query
    assert parse_qsl(body or urlsplit(url).query) == parse_qsl(expected)


def test_declared_searches_and_forms_that_cannot_be_sent(operations):
    declared = {"@type": "SearchAction", "target": "http://a.example/find/{query}?in=all"}
    html = f"""<form action="mailto:a@a.example"><input name=q></form>
        <script type="application/ld+json">{json.dumps(declared)}</script>"""
    (operation,) = operations(read_page(html, "http://a.example/").forms).values()
    assert build(*operation, "a b") == ("GET", "http://a.example/find/a%20b?in=all", None)


def test_an_empty_document_is_valid(operations):
    assert operations([]) == {}
