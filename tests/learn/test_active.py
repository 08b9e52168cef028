from deepcrawl.forms import read_page
from deepcrawl.learn.active import choose

WIDGET, LOOKUP, BLANK = read_page(
    "<form><input name=postcode><button>Check delivery</button></form>"
    "<form><select name=breed></select><button>Show dogs</button></form><form></form>",
    "http://site.test/",
).forms


def test_the_least_certain_come_first():
    assert choose([WIDGET, LOOKUP, BLANK], [0.99, 0.45, 0.2], 2) == [1, 2]


def test_a_repeat_comes_after_surer_forms_of_other_kinds():
    assert choose([WIDGET, WIDGET, LOOKUP, BLANK], [0.5, 0.5, 0.8, 0.9], 9) == [0, 2, 3, 1]


def test_nothing_to_choose_from():
    assert choose([], [], 5) == []
