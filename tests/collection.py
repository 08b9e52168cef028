"""A small collection with known verdicts, for the tests of exports, labels and the review page."""

import json

from deepcrawl.forms import read_page
from deepcrawl.learn.verdict import Verdict
from deepcrawl.store import Store, pool, runs, tables

HOSTILE = '=1+1;@SUM(A1)"</script><img src=/planted onerror="window.planted=1">{{7*7}}'

PAGES = {
    "books": (
        "http://www.books.example/advanced",
        """<title>Bücher &amp; Co</title><form action=/search>
        <label>Title <input name=ti required></label><input type=hidden name=lang value=en>
        <label>Binding <select name=b><option value="">Any<option value=h selected>Hard</select>
        </label><button>Search</button></form>""",
        Verdict(True, 0.98, domain="book", domain_score=0.9, reason="a search button"),
    ),
    "jobs": (
        "http://jobs.example/",
        """<title>Jobs</title><form method=post action="/search?v=2">
        <input name=q placeholder=Role><label><input type=checkbox name=remote> Remote</label>
        <input type=submit name=go value=Find></form>""",
        Verdict(True, 0.7, domain="job", domain_score=0.8),
    ),
    "login": (
        "http://jobs.example/login",
        "<title>Log in</title><form method=post><input name=u><input type=password name=p></form>",
        Verdict(False, 0.01),
    ),
    "filter": (
        "http://plants.example/",
        "<title>Plants</title><form action=/list><select name=genus><option>Rosa</select></form>",
        Verdict(False, 0.45),
    ),
    "hostile": (
        "http://odd.example/",
        f"""<title>{HOSTILE}</title><form action=/search>
        <input name='{HOSTILE}' aria-label='{HOSTILE}' value='{HOSTILE}'>
        <select name=s><option value='{HOSTILE}'>{HOSTILE.replace("<", "&lt;")}</select></form>""",
        Verdict(True, 0.6, reason=HOSTILE),
    ),
}
FORMS = {name: read_page(html, url).forms[0] for name, (url, html, _) in PAGES.items()}
IDS = {name: form.id for name, form in FORMS.items()}


def fill(db):
    return add(db, [(FORMS[name], verdict) for name, (_, _, verdict) in PAGES.items()])


def add(db, classified):
    with Store.open(db, create=True) as store, store.write() as connection:
        pool.add_forms(connection, classified)
    return db


def names(records):
    by_id = {form_id: name for name, form_id in IDS.items()}
    return [by_id[record["id"]] for record in records]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def change(db, name, **columns):
    """Set a form's columns, as a crawl would."""
    with Store.open(db) as store, store.write() as connection:
        connection.execute(tables.forms.update().filter_by(id=IDS[name]).values(columns))


def begin_run(db, at, **columns):
    options = {"domains": [], "strategy": "learned", "max_pages": 100, "max_hops": 2} | columns
    with Store.open(db) as store, store.write() as connection:
        return runs.begin(connection, at, None, **options)
