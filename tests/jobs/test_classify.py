import gzip
import json
import subprocess
import sys

import brotli
import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.classify import classify, classify_html
from deepcrawl.jobs.export import records

PAGE = """<!doctype html><title>Books</title>
<form action=/find><label>Search by título <input name=q></label><button>Search</button></form>"""
BODY = PAGE.encode()


def run(*paths, db=None, **options):
    problems = []
    found = list(classify(db, paths, on_problem=problems.append, **options))
    return found, [problem.cause for problem in problems]


def record(
    host, body=BODY, headers="Content-Type: text/html", status=200, kind="response", extra=0
):
    block = f"HTTP/1.1 {status} -\r\n{headers}\r\n\r\n".encode() + body
    target = f"WARC-Target-URI: <http://{host}.test/>\r\n" if host else ""
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\n{target}Content-Length: {len(block) + extra}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def hosts(found):
    return "".join(entry["host"].removesuffix(".test") for entry in found)


def test_html_as_text_or_bytes():
    (found,) = classify_html(PAGE, "http://books.test/")
    assert found["searchable"]
    assert found["request"]["url"] == "http://books.test/find?q={searchTerms}"
    (legacy,) = classify_html(PAGE.encode("cp1252"), content_type="text/html; charset=latin1")
    assert legacy["fields"] == found["fields"]


MHTML = (
    b"From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\tboundary=B\r\n\r\n--B\r\n"
    b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    + BODY.replace(b"=", b"=3D").replace("í".encode(), b"=C3=AD")
    + b"\r\n--B--\r\n"
)


@pytest.mark.parametrize(
    "content",
    [PAGE.encode("utf-8-sig"), PAGE.encode("utf-16"), gzip.compress(BODY, mtime=0), MHTML],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "page").write_bytes(content)
    (found,), problems = run(tmp_path / "page")
    assert (found["fields"], problems) == (classify_html(PAGE)[0]["fields"], [])


def test_a_folder_gives_its_pages_and_each_is_a_site_of_its_own(tmp_path):
    (tmp_path / "b").mkdir()
    for name in "a.HTM", "b/index.html?page=2", ".hidden.html":
        (tmp_path / name).write_bytes(BODY)
    (tmp_path / "app.js").write_text(f"show(`{PAGE}`)")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    found, problems = run(tmp_path)
    assert [f["source"] for f in found] == [f"{tmp_path}/a.HTM", f"{tmp_path}/b/index.html?page=2"]
    assert found[0]["id"] != found[1]["id"]
    assert problems == []
    assert len({f["id"] for f in run(tmp_path, url="http://books.test/")[0]}) == 1


PACKINGS = {
    "plain": b"".join,
    "gzip by record": lambda parts: b"".join(map(gzip.compress, parts)),
    "gzip as a whole": lambda parts: gzip.compress(b"".join(parts)),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_warc_gives_its_pages_and_goes_on_after_bad_records(tmp_path, packing):
    html, packed = "Content-Type: text/html", gzip.compress(BODY)
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    parts = [
        record("a"),
        record("x", kind="request"),
        record("x", status=404),
        record("x", headers="Content-Type: text/plain"),
        record(""),
        record("b", chunked, f"{html}\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip"),
        b"rubbish\r\nmore\r\n",
        record("c", brotli.compress(BODY), f"{html}\r\nContent-Encoding: br"),
        record("x", extra=-9),
        record("d", PAGE.encode("cp1252"), f"{html}; charset=latin1"),
        record("e", headers="Server: untyped"),
        record("x")[:-40],
    ]
    (tmp_path / "archive").write_bytes(PACKINGS[packing](parts))
    found, problems = run(tmp_path / "archive")
    assert hosts(found) == "abcde"
    assert {entry["fields"][0]["label"] for entry in found} == {"Search by título"}
    assert problems == [
        "record 5: it has no valid WARC-Target-URI",
        "record 7: not a WARC record",
        "record 9: its Content-Length is wrong",
        "record 12: it is cut short",
    ]


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize(
    "damage", [lambda data: data[:40] + bytes(20) + data[60:], lambda data: data[:-60]]
)
def test_damaged_gzip_costs_one_record(tmp_path, damage, position):
    members = [gzip.compress(record(host), mtime=0) for host in "abc"]
    members[position] = damage(members[position])
    (tmp_path / "a.warc.gz").write_bytes(b"".join(members))
    found, problems = run(tmp_path / "a.warc.gz")
    assert hosts(found) == "abc".replace("abc"[position], "")
    assert len(problems) == 1


@pytest.mark.parametrize("extra", [30, 10**6])
def test_a_length_too_great_swallows_no_record(tmp_path, extra):
    (tmp_path / "a.warc").write_bytes(record("x", extra=extra) + record("a") + record("b"))
    found, problems = run(tmp_path / "a.warc")
    assert (hosts(found), len(problems)) == ("ab", 1)


def test_only_store_writes(tmp_path):
    page, db = tmp_path / "page.html", tmp_path / "forms.db"
    page.write_bytes(BODY)
    run(page, db=db)
    assert not db.exists()
    first, repeat = run(page, page, db=db, store=True)[0]
    (stored,) = records(db)
    assert first == repeat
    assert {**stored, "source": str(page)}.items() >= first.items()
    assert first["first_seen"]


@pytest.mark.parametrize(
    ("options", "cause"), [({"url": "ftp://x/"}, "not an http"), ({"model": "best"}, "best")]
)
def test_bad_options(tmp_path, options, cause):
    with pytest.raises(DeepcrawlError, match=cause):
        run(tmp_path, **options)


def test_the_command_reports_what_it_cannot_read_and_goes_on(cli, tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "page.html").write_bytes(BODY)
    result = cli("classify", "no\nsuch", "a.pdf", "./page.html", "-", input=PAGE, check=False)
    assert [json.loads(line)["source"] for line in result.stdout.splitlines()] == [
        "./page.html",
        "-",
    ]
    assert result.stderr.splitlines() == [
        r"deepcrawl: no\nsuch: no such file or directory",
        "deepcrawl: a.pdf: not HTML or WARC, but a PDF file",
    ]
    assert result.returncode == 1


def test_the_command_imports_nothing_heavy(tmp_path):
    (tmp_path / "page.html").write_bytes(BODY)
    command = [sys.executable, "-X", "importtime", "-m", "deepcrawl", "classify", "page.html"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"scrapy", "sklearn", "scipy", "sqlalchemy", "warcio"}
