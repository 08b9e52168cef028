import html
import re
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import read_page
from deepcrawl.jobs.export import records
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Store
from deepcrawl.web import create_app, review_server
from deepcrawl.web.harvest import axis
from tests.collection import IDS, add, change, names

OWN = {"Origin": "http://localhost"}


@pytest.fixture
def client(db):
    with Store.open(db) as store:
        yield create_app(store).test_client()


def listed(response):
    return re.findall(r'<a [^>]*data-id="(\w+)"', response.text)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "books jobs"),
        ({"shelf": "rejected"}, "filter login"),
        ({"shelf": "gone"}, "hostile"),
        ({"shelf": "all", "domain": "-"}, "filter hostile login"),
        ({"domain": "job"}, "jobs"),
        ({"q": "BÜCHER titl"}, "books"),
        ({"q": "https://jobs.example/", "shelf": "all"}, "jobs login"),
        ({"q": IDS["jobs"]}, "jobs"),
        ({"q": "%"}, ""),
        ({"q": "' or ''='\0"}, ""),
    ],
)
def test_searching(db, client, query, expected):
    change(db, "hostile", gone_at=1)
    response = client.get("/", query_string=query)
    assert response.status_code == 200
    assert sorted(names({"id": key} for key in listed(response))) == expected.split()


def test_pages_give_every_form_once(db, client):
    pages = (read_page("<form><input name=q>", f"http://s{n}.example/") for n in range(110))
    add(db, [(page.forms[0], Verdict(True)) for page in pages])
    seen, link = [], [None, "/"]
    while link:
        response = client.get(html.unescape(link[1]))
        seen += listed(response)
        link = re.search(r'href="([^"]*)" rel="next"', response.text)
    assert seen == [record["id"] for record in records(db)]


@pytest.mark.parametrize(
    ("headers", "label", "status"),
    [
        ({}, {"searchable": False}, 403),
        ({"Origin": "null"}, {"searchable": False}, 403),
        ({"Origin": "http://localhost:81"}, {"searchable": False}, 403),
        ({"Origin": "http://a.example", "Host": "a.example"}, {"searchable": False}, 400),
        (OWN, {"searchable": "perhaps"}, 400),
        (OWN, {"searchable": True, "domain": "cars", "domain_given": True}, 400),
    ],
)
def test_foreign_and_malformed_answers_change_nothing(db, client, headers, label, status):
    assert client.put(f"/labels/{IDS['books']}", json=label, headers=headers).status_code == status
    assert not any(record["labelled"] for record in records(db, everything=True))


def test_other_sites_cannot_read(client):
    assert client.get("/", headers={"Host": "localhost.a.example"}).status_code == 400
    assert client.get("/", headers={"Origin": "http://a.example"}).status_code == 403
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/forms/nobody", "/forms/%00", "/?form=nobody"])
def test_unknown_forms(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("largest", "ticks"), [(0, [0, 1]), (7, [0, 2, 4, 6, 8]), (2000, [0, 500, 1000, 1500, 2000])]
)
def test_axes_have_round_ticks(largest, ticks):
    assert list(axis(largest)) == ticks


def test_the_command_serves_until_interrupted(db):
    command = [sys.executable, "-m", "deepcrawl", "serve", "--port", "0", "--db", db]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with urlopen(f"{url}crawls") as response:
                assert b"No crawl has run" in response.read()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]


def test_a_port_in_use_is_named(db):
    with (
        review_server(db) as first,
        pytest.raises(DeepcrawlError, match=f"port {first.port}: .*in use"),
        review_server(db, first.port),
    ):
        pass
