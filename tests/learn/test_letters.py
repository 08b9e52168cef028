import re

from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.learn.letters import runs_of_letters


@given(st.text() | st.text("aZé検½²٣_1 -–\u00a0\u0301\x1c\ud800"))
def test_the_runs_are_those_of_the_plain_expression(text):
    assert runs_of_letters(text) == re.findall(r"[^\W\d_]+", text)
