"""The CPU time of ``deepcrawl classify`` beside Formasaurus's, and of a crawl's work on a page.

python -m benchmarks.classify
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from warcio import StatusAndHeaders, WARCWriter

from benchmarks.data import unpacked
from benchmarks.extraction import corpus
from benchmarks.processes import cost
from deepcrawl.forms import read_page

# Prints its seconds, start-up aside, in its default mode: it labels forms and their fields.
FORMASAURUS = """
import json, sys, time, tldextract
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
import formasaurus
formasaurus.extract_forms("<form><input></form>")
start = time.process_time()
for path in json.load(sys.stdin):
    with open(path, "rb") as file:
        formasaurus.extract_forms(file.read() or b"<p>")
print(time.process_time() - start)
"""


def classify_seconds(path: Path) -> float:
    """With the shipped models, whatever store is at hand."""
    arguments = "-m", "deepcrawl", "classify", path, "--db", path.parent / "absent.db"
    return min(cost(*arguments).cpu for _ in range(2))


def formasaurus_seconds(files: list[Path]) -> float:
    paths = json.dumps(list(map(str, files)))
    command = [sys.executable, "-c", FORMASAURUS]
    return float(subprocess.check_output(command, input=paths, text=True))


def write_warc(path: Path, pages: dict[str, Path]) -> None:
    with path.open("wb") as archive:
        writer = WARCWriter(archive, gzip=True)
        for url, file in pages.items():
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            body = BytesIO(file.read_bytes())
            writer.write_record(
                writer.create_warc_record(url, "response", body, http_headers=headers)
            )


def crawl_work(bodies: dict[str, bytes]) -> None:
    """What a crawl does with a page whose forms it already knows."""
    seen: defaultdict[str, set[int]] = defaultdict(set)
    for url, body in bodies.items():
        page = read_page(body, url, "text/html")
        _ = [form.id for form in page.forms], page.nofollow, page.links(seen[url.split("/")[2]])


def bare_parse(bodies: dict[str, bytes]) -> None:
    parse = partial(LexborHTMLParser, options=LexborDocumentOptions.WO_EVENTS)
    for body in bodies.values():
        _ = [link.attrs.get("href") for link in parse(body).tags("a")]


def own_seconds(work: Callable[[dict[str, bytes]], None], bodies: dict[str, bytes]) -> float:
    start = time.process_time()
    work(bodies)
    return time.process_time() - start


def compare_on(name: str, folder: Path, pages: dict[str, Path], start_up: float) -> None:
    theirs = formasaurus_seconds(list(pages.values()))
    per_page = 1000 / len(pages)
    print(f"{name}: {len(pages):,} pages, Formasaurus {theirs * per_page:.2f} ms a page")
    with tempfile.TemporaryDirectory() as scratch:
        write_warc(warc := Path(scratch, "pages.warc.gz"), pages)
        for kind, path in ("folder", folder), ("WARC", warc):
            ours = classify_seconds(path) - start_up
            print(f"  {kind:6} {ours * per_page:.2f} ms a page, {theirs / ours:.1f} times as fast")


def main() -> None:
    sites = unpacked("sites")
    one_page = classify_seconds(page := corpus() / "html" / "1.html")
    theirs = min(cost("-c", "import formasaurus").cpu for _ in range(2))
    script = f"from deepcrawl import api; api.classify_html(open({str(page)!r}, 'rb').read())"
    for name, arguments in ("--help", ["-m", "deepcrawl", "--help"]), ("the API", ["-c", script]):
        print(f"{name}: {min(cost(*arguments).cpu for _ in range(2)):.2f} s, against {theirs:.2f}")
    print(f"one page: {one_page:.2f} s, {one_page / theirs:.2f} of `import formasaurus`")
    files = (file for file in sorted(sites.glob("*/**/*")) if file.is_file())
    pages = {f"http://{file.relative_to(sites)}".replace(" ", "%20"): file for file in files}
    compare_on("whole sites", sites, pages, one_page)
    folder = corpus() / "html"
    singles = {f"http://{file.stem}.test/": file for file in sorted(folder.glob("*.html"))}
    compare_on("pages with forms", folder, singles, one_page)
    bodies = {url: file.read_bytes() for url, file in pages.items()}
    ours, bare = (min(own_seconds(w, bodies) for _ in range(3)) for w in (crawl_work, bare_parse))
    print(
        f"in a crawl: {1000 * ours / len(bodies):.2f} ms a page,"
        f" {ours / bare:.1f} times a bare parse that lists the links"
    )


if __name__ == "__main__":
    main()
