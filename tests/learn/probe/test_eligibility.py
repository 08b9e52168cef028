import pytest

from deepcrawl.forms import read_page
from deepcrawl.learn.probe import is_safe_to_send, is_unsure
from deepcrawl.learn.verdict import Verdict


def form(html):
    return read_page(html, "http://www.shop.test/").forms[0]


@pytest.mark.parametrize(
    "html",
    [
        "<form action=/find><input name=q></form>",
        "<form action=//search.shop.test/><input type=search name=q><button>Go</button></form>",
        "<form><input name=q><select name=in><option>All</select><input type=hidden name=l></form>",
    ],
)
def test_keyword_boxes_may_be_sent(html):
    assert is_safe_to_send(form(html))


@pytest.mark.parametrize(
    "html",
    [
        "<form method=post><input name=q></form>",
        "<form><input name=q><button formmethod=post>Go</button></form>",
        "<form><input name=q><input type=password name=p></form>",
        "<form><input name=q><input type=file name=f></form>",
        "<form><input name=q><input type=email name=to></form>",
        "<form><input name=q><input name=user_email></form>",
        "<form><input name=q><label>Your e-mail <input name=f2></label></form>",
        "<form><input name=q placeholder='you@example.com'></form>",
        "<form action='http://elsewhere.test/'><input name=q></form>",
        "<form action='javascript:go()'><input name=q></form>",
        "<form><select name=make><option>Ford</select></form>",
        "<form><textarea name=message></textarea></form>",
    ],
)
def test_other_forms_are_never_sent(html):
    assert not is_safe_to_send(form(html))


def test_only_searchable_forms_without_a_sure_domain_are_unsure():
    assert is_unsure(Verdict(searchable=True))
    assert is_unsure(Verdict(searchable=True, domain="book", domain_score=0.6))
    assert not is_unsure(Verdict(searchable=True, domain="book", domain_score=0.95))
    assert not is_unsure(Verdict(searchable=False))
