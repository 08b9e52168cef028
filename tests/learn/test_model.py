import subprocess
import sys
from html import escape
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import Form, read_page
from deepcrawl.learn.archive import pack, unpack
from deepcrawl.learn.cues import CUES, cues_in
from deepcrawl.learn.examples import Examples
from deepcrawl.learn.fitting import scores_of
from deepcrawl.learn.model import SHIPPED, Model
from deepcrawl.learn.wording import plain


def form_in(html):
    return read_page(html, "http://site.test/").forms[0]


def forms_in(name):
    lines = Path(__file__).with_name(f"{name}.html").read_text("utf-8").splitlines()
    return [form_in(line) for line in lines[1:]]


SEARCHABLE, OTHER = forms_in("searchable"), forms_in("other")
FORMS = SEARCHABLE + OTHER


@pytest.mark.parametrize(("name", "floor"), [("default", 0.88), ("paper", 0.5)])
def test_quality_on_hard_forms_stays_above_the_floor(name, floor):
    verdicts = Model.shipped(name).classify(FORMS)
    right = [v.searchable == (form in SEARCHABLE) for form, v in zip(FORMS, verdicts, strict=True)]
    assert np.mean(right) >= floor


def test_the_gate_drops_no_searchable_form():
    assert None not in [verdict.sscte_score for verdict in Model.shipped().classify(SEARCHABLE)]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_verdict_is_the_same_alone_in_a_batch_stored_and_in_training(name):
    model = Model.shipped(name)
    batch = model.classify(FORMS)
    stored = Model.from_bytes(model.version, model.to_bytes())
    alone = [stored.classify([Form.from_state(form.to_state())])[0] for form in FORMS]
    scores = pytest.approx([verdict.score for verdict in batch], abs=1e-5)
    assert [verdict.score for verdict in alone] == scores
    assert [verdict.reason for verdict in alone] == [verdict.reason for verdict in batch]
    examples = Examples.from_arrays(Examples.of(FORMS, [0] * len(FORMS)).to_arrays())
    assert scores_of(model.stages, examples) == scores
    assert model.classify([]) == []


@pytest.mark.parametrize(
    ("name", "controls", "start", "grounds"),
    [
        ("default", "<input name=x><button>Suchen</button>", "SSCTE: searchable", '"suchen" (but'),
        ("default", "<input name=x><button>搜索</button>", "SSCTE: searchable", '"搜索" (button)'),
        ("default", "<input name=email>", "SSCTE: not searchable", '"email" (name)'),
        ("default", "<input name=u><input type=password>", "GFC: not searchable", "1 password"),
        ("paper", "<input name=x><button>Search</button>", "SSCTE: searchable", "like 'find'"),
    ],
)
def test_the_reason_names_the_stage_and_the_evidence(name, controls, start, grounds):
    (verdict,) = Model.shipped(name).classify([form_in(f"<form method=post>{controls}</form>")])
    assert verdict.reason.startswith(start)
    assert grounds in verdict.reason


@given(st.text(), st.text(), st.sampled_from(["text", "submit", "hidden", "radio", "date"]))
def test_any_text_gets_a_probability_and_a_reason_of_one_line(name, text, type_):
    name, text = escape(name), escape(text)
    html = f'<form id="{text}">{text}<input type={type_} name="{name}" value="{text}"></form>'
    (verdict,) = Model.shipped().classify([form_in(html)])
    assert 0 <= verdict.score <= 1
    assert verdict.searchable == (verdict.score >= 0.5)
    assert verdict.reason.isprintable()


@pytest.mark.parametrize(
    ("text", "cue", "found"),
    [
        ("btnSearch", "search", True),
        ("research", "search", False),
        ("Verfügbarkeit prüfen", "availability", True),
        ("Check-In", "stay", True),
        ("check it", "stay", False),
        ("ホテルを検索", "search", True),
    ],
)
def test_cues_match_across_case_accents_and_scripts(text, cue, found):
    assert (CUES.index(cue) in cues_in(plain(text))) == found


def test_a_model_of_other_features_is_refused():
    data = pack(unpack(Model.shipped().to_bytes()) | {"format": np.array(0)})
    with pytest.raises(DeepcrawlError, match="another release"):
        Model.from_bytes("retrained-1", data)


def test_classifying_needs_neither_scikit_learn_nor_scipy():
    code = """
import sys
from deepcrawl.forms import read_page
from deepcrawl.learn.model import Model
for name in "default", "paper":
    Model.shipped(name).classify(read_page("<form><input name=q>", "http://a.test/").forms)
print({"sklearn", "scipy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
