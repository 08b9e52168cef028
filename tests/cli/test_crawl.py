import json
import os
import re
import socket
import subprocess
import sys
import time

import pytest

from benchmarks.data import ROOT
from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.crawl import crawl
from deepcrawl.jobs.status import status
from tests.loopback import LOGIN_FORM, Reply, links, search_form


@pytest.fixture
def site(web):
    web.pages = {
        f"{web.url}/": LOGIN_FORM + links("/catalogue"),
        f"{web.url}/catalogue": search_form(),
    }
    return web.url


def test_crawl_export_and_status_with_defaults(cli, web, site, tmp_path):
    (tmp_path / "seeds.txt").write_text(f"# my sites\n{site}\n")
    crawled = cli("crawl", "seeds.txt")
    assert crawled.stdout == ""
    assert "\x1b" not in crawled.stderr
    assert "2 new forms, 1 searchable" in crawled.stderr
    assert "deepcrawl export" in crawled.stderr
    assert web.hits[2].time - web.hits[1].time >= 1
    [form] = map(json.loads, cli("export").stdout.splitlines())
    assert form["request"]["url"] == f"{site}/search?q={{searchTerms}}"
    report = json.loads(cli("status", "--json").stdout)
    assert (report["pages"], report["forms"], report["searchable"]) == (2, 2, 1)
    assert re.search(r"1 +\S+ +finished +2 +0 +2 +1 +0", cli("status").stdout)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_live_progress(web, site, db):
    web.pages[f"{site}/catalogue"] = lambda hit: time.sleep(2.5) or "late"
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "deepcrawl", "crawl", site, "--delay=0", "--db", db]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        shown = b""
        while b"deepcrawl status" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0
    assert b"\x1b[2K" in shown
    assert b"1 new form," in shown.partition(b"Finished")[0]


def test_scrapy_crawl_runs_from_the_checkout(site, db, tmp_path):
    feed = tmp_path / "forms.jsonl"
    settings = ["-s", f"DEEPCRAWL_DB={db}", "-s", "DOWNLOAD_DELAY=0"]
    command = [sys.executable, "-m", "scrapy", "crawl", "forms", *settings, "-O", feed]
    subprocess.run([*command, "-a", f"seeds={site},{site}/catalogue"], cwd=ROOT, check=True)
    forms = map(json.loads, feed.read_text().splitlines())
    assert sorted(form["searchable"] for form in forms) == [False, True]
    failed = subprocess.run([*command, "-a", "seeds=nope.txt"], cwd=ROOT, capture_output=True)
    assert failed.returncode == 1
    assert b"no such file" in failed.stderr
    assert b"Traceback" not in failed.stderr
    failed = subprocess.run([*command, "-a", f"seed={site}"], cwd=ROOT, capture_output=True)
    assert b"did you mean seeds?" in failed.stderr
    assert len(feed.read_text().splitlines()) == 2


def test_an_unreachable_seed_is_an_error_that_says_why(cli):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound_but_not_listening.getsockname()[1]}/"
        failed = cli("crawl", url, "--delay", "0", check=False)
    assert failed.returncode == 1
    assert re.match("deepcrawl: no seed could be reached.*refused", failed.stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_pages": 0}, "max-pages: 0 is not a whole number"),
        ({"max_time": "soon"}, "max-time: 'soon' is not a length of time"),
        ({"delay": -1}, "delay: -1 is not a length of time"),
        ({"strategy": "random"}, "strategy: 'random' is not one of"),
        ({"domains": "boats"}, "there is no domain 'boats'"),
        ({"model": "best"}, "'best'"),
        ({"workers": 0}, "workers: 0"),
        ({"settings": {"DEEPCRAWL_MAXPAGES": 1}}, "there is no setting DEEPCRAWL_MAXPAGES"),
        ({"settings": {"DOWNLOAD_TIMEOUT": "1m"}}, "DOWNLOAD_TIMEOUT: '1m' is not a number"),
        ({"settings": {"DOWNLOAD_MAXSIZE": "1MB"}}, "DOWNLOAD_MAXSIZE: '1MB' is not a whole"),
        ({"settings": {"LOG_LEVEL": "loud"}}, "LOG_LEVEL: 'loud' is not one of"),
        ({"seeds": "missing.txt"}, "no such file"),
        ({"seeds": []}, "no seeds"),
    ],
)
def test_bad_input_is_named_and_leaves_no_store(site, db, tmp_path, options, message):
    with pytest.raises(DeepcrawlError, match=message):
        crawl(db, **{"seeds": site} | options)
    assert list(tmp_path.iterdir()) == []


def test_pages_due_for_a_revisit_still_count_as_fetched(site, db):
    crawl(db, site, delay=0)
    crawl(db, site, delay=0, revisit_after=0, max_pages=1)
    assert (status(db)["pages"], status(db)["waiting"]) == (2, 1)


def test_the_summary_counts_skipped_sites(cli, web):
    web.pages = {
        "http://a.test/": "open",
        "http://b.test/": Reply("", 503, {"Retry-After": "3600"}),
    }
    environment = os.environ | {"http_proxy": web.url}
    crawled = cli("crawl", "a.test", "b.test", "--delay", "0", env=environment)
    assert "Skipped sites: 1." in crawled.stderr


def test_a_socks_proxy_is_refused(web, db):
    with pytest.raises(DeepcrawlError, match="proxy is not a URL like"):
        crawl(db, "a.test", proxy=web.url.replace("http", "socks5"))
    assert web.hits == []
