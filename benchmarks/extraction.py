"""How often deepcrawl reads a real form differently from Chromium.

python -m benchmarks.extraction
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from w3lib.encoding import html_body_declared_encoding, html_encoding, read_bom, to_unicode

from benchmarks.data import SHARED
from deepcrawl.forms import Form, read_page

URL = "http://example.test/dir/page.html?from=1"  # where Chromium was shown each page
READINGS = SHARED / "data" / "formasaurus-chromium.jsonl.gz"
Reading = dict[str, Any]
Sent = tuple[str, str, list[tuple[str, str]]]


def corpus() -> Path:
    """The Formasaurus corpus, found without the slow import."""
    spec = find_spec("formasaurus")
    if spec is None or spec.origin is None:
        raise SystemExit("This needs `pip install formasaurus==0.10.0`.")
    return Path(spec.origin).parent / "data"


def expected_request(reading: Reading) -> Sent | None:
    action = reading["action"].partition("#")[0]
    if not action.startswith(("http://", "https://")):
        return None
    pairs = [(_lines(name), _lines(value)) for name, value in reading["sends"]]
    return reading["method"], _address(reading["method"], action), pairs


def actual_request(form: Form) -> Sent | None:
    """The record's request, with the main box back at its default."""
    record = form.to_record()
    if (request := record["request"]) is None:
        return None
    query = request["url"].partition("?")[2] if request["body"] is None else request["body"]
    default = form.main_box.value if form.main_box else ""
    pairs = [
        (_lines(name), _lines(default if value == "{searchTerms}" else value))
        for name, value in parse_qsl(query, keep_blank_values=True, encoding=record["encoding"])
    ]
    return request["method"], _address(request["method"], request["url"]), pairs


def _address(method: str, url: str) -> str:
    return url.partition("?")[0] if method == "GET" else url


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_chromium_decodes(body: bytes) -> bytes | str:
    """Chromium takes UTF-8 that is not declared for windows-1252; deepcrawl does not."""
    declared = html_body_declared_encoding(body) or read_bom(body)[0]
    return body if declared or html_encoding(None, body) != "utf-8" else to_unicode(body, "cp1252")


def as_windows_1252(sent: Sent | None) -> Sent | None:
    """The text that gives the same bytes in windows-1252 as this does in UTF-8."""

    def misread(text: str) -> str:
        return "".join(
            bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode()
        )

    return sent and (*sent[:2], [(misread(name), misread(value)) for name, value in sent[2]])


def compare(body: bytes | str, readings: list[Reading]) -> Iterator[tuple[int, str]]:
    """For each of Chromium's forms, by index: what it counts toward."""
    forms = read_page(body, URL).forms
    for index, reading in enumerate(readings):
        ours = [form for form in forms if form.index == index]
        if reading["fields"]:
            yield index, "with names"
        names = {field.name for form in ours for field in form.fields if field.name}
        if not ours or names != {name for name, _ in reading["fields"]}:
            yield index, "other names"
        if any(kind in ("text", "search") for _, kind in reading["fields"]):
            if len(ours) > 1:
                yield index, "split"
                continue
            yield index, "with a text box"
            if not ours or actual_request(ours[0]) != expected_request(reading):
                yield index, "other request"
                if not ours or as_windows_1252(actual_request(ours[0])) != expected_request(
                    reading
                ):
                    yield index, "sent otherwise"


def measure(same_text: bool) -> tuple[Counter[str], list[str]]:
    """The counts, and where the differences are."""
    counts: Counter[str] = Counter()
    differences = []
    folder = corpus()
    with gzip.open(READINGS, "rt") as lines:
        for page in map(json.loads, lines):
            body = (folder / page["file"]).read_bytes()
            given = as_chromium_decodes(body) if same_text else body
            for index, finding in compare(given, page["forms"]):
                counts[finding] += 1
                if finding.startswith("other"):
                    differences.append(f"{page['file']} form {index}: {finding}")
    return counts, differences


def main() -> None:
    for same_text, title in (False, "Each decoding the bytes"), (True, "Given the same text"):
        counts, differences = measure(same_text)
        print(title)
        for name, wrong, total in (
            ("field names", counts["other names"], counts["with names"]),
            ("request", counts["other request"], counts["with a text box"]),
            ("bytes sent", counts["sent otherwise"], counts["with a text box"]),
        ):
            print(f"  {name:12} differ on {wrong} of {total:,} forms ({wrong / total:.2%})")
    print(*(f"    {difference}" for difference in differences), sep="\n")
    print(f"{counts['split']} page-wide forms with a text box were split: only names are compared")


if __name__ == "__main__":
    main()
