import bz2
import gzip
import lzma
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data import SHARED
from deepcrawl.crawl.seeds import read_seeds, shipped_lists, split_sources
from deepcrawl.crawl.seeds.addresses import read_address
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms.urls import normalize_url

BOTH = ["http://a.example/", "http://b.example/"]
DMOZ = """<?xml version="1.0"?>
<RDF xmlns:r="http://www.w3.org/TR/RDF/" xmlns:d="http://purl.org/dc/elements/1.0/">
<ExternalPage about="http://a.example/"><d:Description>Like http://no.example/ \x0b</d:Description>
  <topic>Top/Arts/Visual_Arts</topic></ExternalPage>
<ExternalPage about="http://b.example/"><topic>Top/Artsy</topic></ExternalPage></RDF>"""
BOOKMARKS = """<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><H3>Arts</H3><DL><DT><H3>Visual arts</H3>
<DL><DT><A HREF="http://a.example/" ICON_URI="http://no.example/i">A</A></DL></DL>
<DT><A HREF="place:sort=8">Recent</A><DT><A HREF="http://b.example/">B</A></DL>"""
MARKDOWN = """# List [![Badge](http://no.example/b.svg)](http://no.example/)
## Arts
### Visual arts
- [A](http://a.example/) - better than [this](http://no.example/).
## Other
- <http://b.example/>
"""
TABLE = "Category,Name,URL\nArts: Visual Arts,No.com,http://a.example/\nNews,B,http://b.example/\n"
WITH_CATEGORIES = {"d.rdf.u8": DMOZ, "b.html": BOOKMARKS, "l.md": MARKDOWN, "t.csv": TABLE}
FILES = WITH_CATEGORIES | {
    "plain.txt": "# mine\r\n\r\nhttp://a.example/#top\r\nB.example  # a shop\r\na.example\r\n",
    "prose.txt": "1. The first: http://a.example/.\n2. Second (b.example)\n",
    "ranked.csv": "1,a.example\n2,b.example\n",
    "titled.csv": 'My sites\n\nNote;Site\n"uses node.js; fine";a.example\n;\nok;b.example\n',
    "sites.tsv": 'A "shop\thttp://a.example/\nB\thttp://b.example/\n',
    "sitemap.xml": """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:i="urn:i">
        <url><loc> http://a.example/ </loc><i:image><i:loc>http://no.example/i</i:loc></i:image>
        </url><url><loc><![CDATA[http://b.example/]]></loc></url></urlset>""",
    "feeds.opml": '<opml><outline htmlUrl="a.example"/><outline url="b.example"/></opml>',
    "saved.html": """<html><nav><a href="http://no.example/">Blog</a></nav>
        <img src="http://no.example/logo"><a href="/about">About</a>
        <a href="http://a.example/">A</a> <a href="//b.example/?utm_source=x">B</a>
        <a href="https://www.bing.com/search?q=arts">Search on Bing</a>
        <a href="https://twitter.com/intent/tweet?url=x">Share</a>""",
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, category=None):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_seeds([str(path)], category))

    return read


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_listed_sites_are_taken(read, name, encoding):
    assert read(name, FILES[name].encode(encoding)) == BOTH


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compression_is_told_by_content(read, module):
    assert read("dump", module.compress(DMOZ.encode())) == BOTH


@pytest.mark.parametrize("name", WITH_CATEGORIES)
@pytest.mark.parametrize("category", ["Arts", "Top/Arts/Visual_Arts", "arts > visual arts/"])
def test_category_keeps_one_branch(read, name, category):
    assert read(name, FILES[name], category) == BOTH[:1]


def test_curlie_dump_as_folder_file_or_archive(tmp_path):
    dump = tmp_path / "dump"
    dump.mkdir()
    (dump / "rdf-Top-c.tsv").write_text("http://a.example/\tA\tA\t1\nhttp://b.example/\tB\t\t2\n")
    (dump / "rdf-Top-s.tsv").write_text("1\tArts/Music\t1\tSee no.example\n2\tNews\t1\t\n")
    (dump / ".hidden").write_text("no.example")
    with tarfile.open(tmp_path / "dump.tar.gz", "w:gz") as tar:
        tar.add(dump, "dump")
    with zipfile.ZipFile(tmp_path / "dump.zip", "w") as archive:
        for file in dump.iterdir():
            archive.write(file, file.name)
    for source in ("dump", "dump/rdf-Top-c.tsv", "dump.tar.gz", "dump.zip"):
        assert list(read_seeds([str(tmp_path / source)])) == BOTH
        assert list(read_seeds([str(tmp_path / source)], "Arts")) == BOTH[:1]


@pytest.mark.parametrize(
    ("name", "content", "category", "message"),
    [
        ("empty.txt", "", None, "no web address found in .*empty.txt"),
        ("notes.txt", "Buy milk.\nreport.docx\n3.14\n", None, "no web address found"),
        ("photo.png", b"\x89PNG\0\0http://a.example/", None, "no web address found"),
        (
            "cut.gz",
            gzip.compress(DMOZ.encode(), mtime=0)[:60],
            None,
            "cannot read seeds from .*cut.gz",
        ),
        ("sites.xlsx", b"PK\3\4\0\0", None, "save it as CSV"),
        ("open.csv", 'a.example,1\nb.example,"2\nc.example,3\n', None, "line 2: bad quoting"),
        ("d.rdf", DMOZ, "Sports", "it has 'Top/Arts/Visual_Arts'"),
        ("plain.txt", "a.example", "Arts", "has no categories"),
    ],
)
def test_an_unusable_file_names_the_cause(read, name, content, category, message):
    with pytest.raises(DeepcrawlError, match=message):
        read(name, content, category)


@pytest.mark.parametrize("seed", ["seeds.txt", "list.md", "./a.com", "ftp://u:secret@a.com", ""])
def test_a_bad_argument_fails_before_any_seed_is_given(seed):
    with pytest.raises(DeepcrawlError) as error:
        next(read_seeds(["a.example", seed]))
    assert "secret" not in str(error.value)


def test_arguments():
    given = ["Bücher.de", "localhost:8000/x", "https://a.example/?b=1,2", "127.0.0.1:81"]
    assert list(read_seeds(given)) == [
        "http://xn--bcher-kva.de/",
        "http://localhost:8000/x",
        "https://a.example/?b=1,2",
        "http://127.0.0.1:81/",
    ]


@given(st.text("ax-n0.", max_size=12))
def test_a_bare_host_reads_as_its_url_does(name):
    assert read_address(f"{name}.com") in (None, normalize_url(f"http://{name}.com"))


@given(st.sampled_from(sorted(FILES)), st.integers(0, 300), st.binary(max_size=8))
def test_damaged_files_give_urls_or_an_error(tmp_path_factory, name, position, noise):
    path = tmp_path_factory.getbasetemp() / name
    content = FILES[name].encode()
    path.write_bytes(content[:position] + noise + content[position + 5 :])
    with suppress(DeepcrawlError):
        assert all(url.startswith("http") for url in read_seeds([str(path)]))


def test_every_built_in_domain_has_a_list():
    names = ["airfare", "auto", "book", "hotel", "job", "movie", "music", "rental"]
    assert all(len(list(read_seeds([path]))) > 20 for path in shipped_lists(names))
    with pytest.raises(DeepcrawlError, match="no seed list is shipped for 'wine'"):
        shipped_lists(["wine"])


@pytest.mark.skipif(not SHARED.exists(), reason="needs the shared seed files")
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ache-sample.seeds", 362),
        ("awesome-digital-history.md", 153),
        ("bookmarks-firefox_nested.htm", 21),
        ("dmoz-2016-content.xml", 12),
        ("dmoz-category-page.html", 7),
        ("majestic_thousand.csv", 1000),
        ("top500Domains.csv", 499),  # one name is cut short
        ("usagov-sitemap.xml", 920),
    ],
)
def test_real_lists(name, count):
    assert len(list(read_seeds([str(SHARED / "data" / "seed-files" / name)]))) == count


def test_command(cli):
    assert cli("seeds", "http://me:secret@a.example", "b.example").stdout.split() == BOTH
    failed = cli("seeds", "missing.csv", check=False)
    assert failed.returncode == 1
    assert failed.stderr.count("\n") == 1
    assert "missing.csv" in failed.stderr


@pytest.mark.parametrize(
    "sources",
    [
        ["http://a.example/art,1,2.html", "http://b.example/?at=52.5,13.4"],
        ["http://a.example/find", "b.example", "http://c.example/find", "mistyped.csv"],
        ["http://a.example/", "mistyped"],
    ],
)
def test_a_comma_stays_in_a_url_unless_a_source_follows(sources):
    assert split_sources(",".join(sources)) == sources
