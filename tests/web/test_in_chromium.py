import time

from deepcrawl.jobs.export import export, records
from deepcrawl.jobs.labels import next_to_label
from tests.collection import HOSTILE, IDS, begin_run, change


def answers(db):
    found = records(db, everything=True)
    return {r["id"]: (r["searchable"], r["domain"]) for r in found if r["labelled"]}


def test_one_key_answers_and_one_undoes(db, address, visit):
    queue = [record["id"] for record in next_to_label(db, 20)]

    @visit(f"{address}/review")
    def _(page, expect):
        page.keyboard.type("3nsy")  # without waiting for the next form to appear
        expect(page.locator(".card")).to_have_attribute("data-id", queue[4])
        assert set(answers(db)) == {queue[0], queue[1], queue[3]}
        page.keyboard.type("0")
        expect(page.locator("#finished")).to_be_visible()
        page.keyboard.type("uuu")
        expect(page.locator(".card")).to_have_attribute("data-id", queue[2])
        expect(page.locator("#labelled")).to_have_text("2")

    assert answers(db) == {queue[0]: (True, "book"), queue[1]: (False, None)}


def test_an_answer_that_was_not_saved_keeps_its_form(db, address, visit):
    @visit(f"{address}/review")
    def _(page, expect):
        first = page.locator(".card").get_attribute("data-id")
        page.context.set_offline(True)
        page.keyboard.press("y")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
        expect(page.locator(".card")).to_have_attribute("data-id", first)

    assert answers(db) == {}


def test_browsing_searching_and_correcting(db, address, visit):
    @visit(f"{address}/")
    def _(page, expect):
        expect(page.locator(".drawing select")).to_have_value("Hard")
        page.keyboard.type("jj")
        expect(page.locator(".card h2")).to_have_text(HOSTILE)
        page.keyboard.type("5nu")
        expect(page.locator("#said")).to_have_text("Undone")
        expect(page.locator(".list [aria-current=true]")).to_contain_text("job")
        page.keyboard.type("/bucher binding\n")
        expect(page.locator(".list a")).to_have_count(1)
        expect(page.locator(".card pre")).to_contain_text("/search?ti={searchTerms}")

    assert answers(db) == {IDS["hostile"]: (True, "job")}


def test_the_harvest_curve_follows_a_crawl(db, address, visit):
    run = begin_run(db, time.time(), domains=["book"], pages=40)

    @visit(f"{address}/crawls")
    def _(page, expect):
        expect(page.locator("h1")).to_contain_text("running")
        change(db, "books", run_id=run, run_page=10)
        change(db, "jobs", run_id=run, run_page=30)
        curve = page.locator("g.series-1 path:not(.area)")
        expect(curve).to_have_attribute("d", "M0 100H25V50.00H75V0.00H100.00")


def test_every_page_fits_a_phone(db, address, visit):
    begin_run(db, time.time())

    @visit(f"{address}/", viewport={"width": 340, "height": 640})
    def _(page, expect):
        for path in (f"/?form={IDS['hostile']}", "/crawls", "/review"):
            page.goto(address + path)
            page.locator(".card, .harvest").wait_for()
            assert page.evaluate("() => document.documentElement.scrollWidth") == 340
        expect(page.get_by_role("button", name="Not searchable")).to_be_in_viewport()


def test_the_exported_directory_is_searchable(db, tmp_path, visit):
    export(db, tmp_path / "index.html")

    @visit((tmp_path / "index.html").as_uri())
    def _(page, expect):
        expect(page.locator("li:visible")).to_have_count(3)
        page.get_by_role("searchbox").fill("BUCHER title")
        expect(page.locator("li:visible a")).to_have_text(["Bücher & Co"])
        expect(page.locator("h2:visible")).to_have_text(["Book"])
