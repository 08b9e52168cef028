"""Whatever a page holds, reading it ends, raises nothing and loses no form."""

import json
from itertools import accumulate, repeat, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.forms import Form, limits, read_opensearch, read_page
from deepcrawl.forms.document import Document
from tests.forms.reading import URL, forms_of, names

FORM = "<form action=/find><input name=q></form>"
TAGS = "form input select option textarea button label table tr td div b a template svg base meta"
ATTRIBUTES = (
    "name type value action method enctype accept-charset charset form id for href src size min"
    " max step dirname formaction formmethod multiple disabled selected checked aria-labelledby"
    " content http-equiv data-deepcrawl-offset"
)
VALUES = [
    *("", "q", "f", "post", "hidden", "submit", "image", "range", "radio", "search", "refresh"),
    *("__VIEWSTATE", "_charset_", "multipart/form-data", "utf-16", "iso-2022-kr", "x-user-defined"),
    *("shift_jis", "1e999", "-0", "²", "//", "http://[", "../é?é", "javascript:", "{searchTerms}"),
]
attribute = st.builds(
    '{}="{}"'.format,
    st.sampled_from(ATTRIBUTES.split()),
    st.sampled_from(VALUES) | st.text(max_size=4),
)
tag = st.sampled_from(TAGS.split())
piece = st.one_of(
    st.builds("<{} {}>".format, tag, st.lists(attribute, max_size=4).map(" ".join)),
    st.builds("</{}>".format, tag),
    st.sampled_from(["<form>", "<input name=q>", "<!--", "-->", "<script>", "\0", "<", "\ud800"]),
    st.text(max_size=5),
)
soup = st.lists(piece, max_size=30).map("".join)


def use(forms):
    for form in forms:
        record = form.to_record()
        state = json.loads(json.dumps(form.to_state(), ensure_ascii=False).encode())
        assert Form.from_state(state).to_record() == record
        assert "\\u0000" not in json.dumps(record).replace("\\\\", "")  # PostgreSQL refuses it
        if record["request"] and form.main_box:
            assert json.dumps(record["request"]).count("{searchTerms}") == 1
            assert form.search("é").url.startswith("http")


@settings(max_examples=200)
@given(soup | st.binary() | soup.map(lambda text: text.encode("cp1251", "replace")))
def test_reading_never_raises(body):
    page = read_page(body, URL)
    use(page.forms)
    assert all(link.url.startswith("http") for link in page.links())
    assert len(page.text) <= limits.PAGE_TEXT
    assert page.looks_scripted in (True, False)


@given(
    st.lists(st.sampled_from([*VALUES, "/", "?", "&", "=", "#", "%ff", "%00", "\0"])).map("".join)
)
def test_any_declared_template_is_safe(template):
    action = json.dumps({"@type": "SearchAction", "target": template})
    use(forms_of(f"<script type=application/ld+json>{action}</script>"))
    use(read_opensearch(f'<a><Url template="{template.replace("&", "&amp;")}"/></a>'.encode(), URL))


def numbered(markup, times):
    return "".join(markup.replace("#", str(n)) for n in range(times))


WILD = {
    "deep": "<div>" * 30_000,
    "misnested": "<span><div></span></div>" * 10_000,
    "copied formatting": f"<p>{numbered('<b id=#>', 1000)}</p>{'<p>x' * 1000}",
    "copied link": f"<p><a href={'x' * 200_000}></p>{'<p>x' * 2000}",
    "crowded tag": f"<p {numbered('a# ', 30_000)}>",
}


@pytest.mark.parametrize("kind", WILD)
def test_the_tree_of_a_wild_page_stays_small_and_keeps_its_form(kind):
    html = WILD[kind] + FORM
    (form,) = forms_of(html)
    assert (names(form), form.details.truncated) == (["q"], False)
    tree = Document(html, URL, None).tree
    ancestors = accumulate(repeat(0), lambda node, _: node.parent, initial=tree.css_first("form"))
    assert len(list(takewhile(bool, ancestors))) < limits.DEPTH + 5
    assert len(tree.css("b")) < 10_000
    assert len(tree.css("a")) < 1_000
    assert all(len(node.attributes) <= limits.ATTRIBUTES_PER_TAG for node in tree.css("p"))


def test_a_page_with_too_many_tags_loses_layout_and_then_its_end(monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1000)
    hidden = f"<!-- {FORM} --><script>'{FORM}'</script><template>{FORM}</template>"
    (form,) = forms_of("<br>" * 30_000 + hidden + FORM)
    assert (names(form), form.details.truncated) == (["q"], False)
    (form,) = forms_of("<form>" + "<input>" * 30_000)
    assert form.details.truncated
    assert 400 < len(form.fields) <= 500


def test_a_huge_form_is_cut_and_hides_no_other():
    fields = numbered("<input type=hidden name=f#>", limits.CONTROLS_PER_PAGE + 1)
    options = numbered("<option>#", limits.OPTIONS_PER_FORM) + "<option selected>last"
    wide, long, plain = forms_of(
        f"<form>{fields}</form><form><select name=s>{options}</select></form>{FORM}"
    )
    assert len(wide.fields) == limits.FIELDS_PER_FORM
    assert (len(long.fields[0].options), long.fields[0].value) == (limits.OPTIONS_PER_FORM, "last")
    assert [form.to_record()["truncated"] for form in (wide, long, plain)] == [True, True, False]
