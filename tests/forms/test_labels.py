import pytest

from tests.forms.reading import form_of


@pytest.mark.parametrize(
    "html",
    [
        "<label for=t>Title:</label><p>Hint</p><input id=t name=x placeholder=Other>",
        "<label>Title * <input name=x></label>",
        "<label>Title <select name=x><option>Any</select></label>",
        "<b id=a>Title</b> other <input name=x aria-labelledby=a>",
        "Other <input name=x aria-label=Title>",
        "<input name=x placeholder=Title>",
        "Title <input name=x placeholder='e.g. Emma'>",
        "Author <input name=a> <b>T</b>itle: <input name=x>",
        "<h2>Search</h2>Title<br><input name=x>",
        "<a href=/>Home</a> Title <input name=x>",
        "<table><tr><td>Author<td><input name=a><tr><th>Title<td><input name=x></table>",
        "<table><tr><td>Author<td>Title<tr><td><input name=a><td><input name=x></table>",
        "<input type=radio name=a> Author <input type=radio name=x> Title",
        "Title <input type=checkbox name=x><br>Author <input type=checkbox name=a>",
        "<input name=x title=Title>",
        "<input name=x value=Title onfocus='this.value=\"\"'>",
        "<button name=x><img alt=Title></button>",
    ],
)
def test_the_label_is_what_a_person_reads(html):
    fields = form_of(f"<form>{html}</form>").fields
    assert next(field.label for field in fields if field.name == "x") == "Title"


@pytest.mark.parametrize(
    "html",
    [
        "Before the form <form><input name=x>",
        "<form><a href=/jobs>Jobs</a> | <a href=/news>News</a> <input name=x>",
        "<form><input id=a name=a><label for=a>Author</label><input name=x>",
        "<form><script>var title</script><input name=x>",
    ],
)
def test_other_text_is_no_label(html):
    assert form_of(html).fields[-1].label == ""


def test_options_have_values_and_labels():
    html = "<form><select name=s><option value=1>One<optgroup><option selected> T  wo </select>"
    field = form_of(html).to_record()["fields"][0]
    assert field["value"] == "T wo"
    assert field["options"] == [{"value": "1", "label": "One"}, {"value": "T wo", "label": "T wo"}]
