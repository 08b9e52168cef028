"""Reading a million seeds, beside ``urlsplit`` on as many URLs."""

import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from deepcrawl.crawl.seeds import read_seeds

COUNT = 1_000_000
FORMATS = {
    "text": ("", "https://www.site{0}.com/books/\n", ""),
    "ranked CSV": ("", "{0},site{0}.com\n", ""),
    "DMOZ RDF": (
        '<RDF xmlns:d="http://purl.org/dc/elements/1.0/">',
        '<ExternalPage about="http://site{0}.com/"><d:Title>A site</d:Title>'
        "<topic>Top/Arts</topic></ExternalPage>\n",
        "</RDF>",
    ),
}


def main() -> None:
    start = time.process_time()
    for number in range(COUNT):
        urlsplit(f"https://www.site{number}.com/books/")
    baseline = time.process_time() - start
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "seeds")
        for name, (head, entry, tail) in FORMATS.items():
            path.write_text(head + "".join(map(entry.format, range(COUNT))) + tail)
            start = time.process_time()
            found = sum(1 for _ in read_seeds([str(path)]))
            spent = time.process_time() - start
            print(f"{name:11} {found} seeds, {spent:.1f} s CPU, {spent / baseline:.1f} x urlsplit")


if __name__ == "__main__":
    main()
