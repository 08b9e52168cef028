from deepcrawl.forms import read_page

URL = "http://example.test/dir/page.html?from=1"


def forms_of(html, url=URL):
    return read_page(html, url).forms


def form_of(html, url=URL):
    (form,) = forms_of(html, url)
    return form


def names(form):
    return [field.name for field in form.fields]
