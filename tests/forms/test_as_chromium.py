import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks import extraction
from tests.forms.reading import forms_of, names

CASES = Path(__file__).parent / "cases"
EXPECTED = list(map(json.loads, (CASES / "expected.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_cases(case):
    forms = [f for f in forms_of((CASES / case["file"]).read_bytes()) if f.index is not None]
    assert [form.index for form in forms] == list(range(len(case["forms"])))
    for form, reading in zip(forms, case["forms"], strict=True):
        assert [[f.name, f.type] for f in form.fields if f.name] == reading["fields"]
        assert extraction.actual_request(form) == extraction.expected_request(reading)


@pytest.mark.parametrize(
    ("html", "owned"),
    [
        ("<form><table><td><input name=a></form><form><input name=b></table>", ["a", "b"]),
        ("<form><div><input name=a></form><input name=b></div><input name=c>", ["ab"]),
        ("<div><form><input name=a></div><form><input name=b></form><input name=c>", ["ab"]),
        ("<form><input name=a><template></form><input name=t></template><input name=b>", ["ab"]),
        ("<form><textarea name=a></form><input name=x></textarea><input name=b>", ["ab"]),
        ('<form><input name=a value="</form><input name=x>"><input name=b>', ["ab"]),
        ("<form><svg><input name=x><foreignObject><input name=a></foreignObject></svg>", ["a"]),
        ("<noscript><form><input name=a></form></noscript>", ["a"]),
        ("<p id=f></p><form id=f><input name=a form=''></form><input name=b form=f>", [""]),
    ],
)
def test_ownership(html, owned):
    assert ["".join(names(form)) for form in forms_of(html) if form.kind == "form"] == owned


def test_a_value_that_quotes_a_form_is_unchanged():
    (form,) = forms_of('<form><input name=a value="<input x></form>"><textarea><form ></textarea>')
    assert [field.value for field in form.fields] == ["<input x></form>", "<form >"]


@pytest.mark.skipif(
    not (extraction.READINGS.exists() and find_spec("formasaurus")),
    reason="needs the shared data and formasaurus",
)
def test_real_forms():
    counts, _ = extraction.measure(same_text=True)
    assert counts["with names"] == 2572
    assert counts["other names"] <= 2
    assert counts["other request"] <= 0.005 * counts["with a text box"]
