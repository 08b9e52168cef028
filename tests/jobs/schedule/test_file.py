import shutil
from pathlib import Path

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.schedule import read_schedule

EXAMPLE = Path(__file__).parents[3] / "examples" / "schedule.toml"
JOB = '[jobs.a]\ncron = "@daily"\nseeds = "http://a.test/"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "s.toml").write_text(text, encoding)
        return read_schedule(tmp_path / "s.toml", default_db=str(tmp_path / "d.db"), **options)

    return read


def test_the_example_is_read_and_nothing_is_written(tmp_path):
    books, travel = read_schedule(shutil.copy(EXAMPLE, tmp_path))
    assert (books.name, books.db, books.retrain) == ("books", str(tmp_path / "collection.db"), True)
    assert books.crawl_options == {"domains": ["book"], "max_pages": 5000, "max_time": 7200}
    assert books.exports[1]["since"] == "last-run"
    assert (travel.cron.expression, travel.cron.zone.key) == ("0 0 * * *", "Europe/Berlin")
    assert travel.exports[0]["output"] == tmp_path / "exports" / "everything.jsonl"
    assert [path.name for path in tmp_path.iterdir()] == ["schedule.toml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(read, encoding):
    assert read(JOB.replace("\n", "\r\n"), encoding) == read(JOB)


def test_jobs_may_be_a_list_and_keys_may_be_spelled_as_options(read):
    listed = '[[jobs]]\nname = "a"\ncron = "@daily"\nseed = ["http://a.test/"]\nmax-pages = 5'
    assert read(listed) == read(JOB + "max_pages = 5")


def test_a_jobs_key_beats_the_shared_one_and_the_option_beats_both(read, tmp_path):
    text = f'db = "x.db"\ndelay = 2\nmax_hops = 1\n{JOB}delay = "3s"'
    (job,) = read(text)
    assert (job.db, job.crawl_options) == (str(tmp_path / "x.db"), {"delay": 3, "max_hops": 1})
    assert read(text, db="y.db")[0].db == "y.db"


def test_seed_files_are_found_beside_the_schedule(read, tmp_path):
    (tmp_path / "list.txt").write_text("http://a.test/")
    text = JOB.replace("http://a.test/", "list.txt")
    assert read(text)[0].seeds == [str(tmp_path / "list.txt")]
    with pytest.raises(DeepcrawlError, match="would replace a seed list"):
        read(text + 'exports = "list.txt"')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no job"),
        ("[jobs.a", "Expected ']'"),
        ('[jobs]\ncron = "@daily"', "jobs.cron: belongs to no job"),
        ('[[jobs]]\ncron = "@daily"', "jobs[1].name: missing"),
        ('[jobs.a]\ndomains = "book"', "jobs.a.cron: missing"),
        ('[jobs.a]\ncron = "@daily"', "jobs.a.seeds: no seeds"),
        (JOB.replace("@daily", "61 * * * *"), "jobs.a.cron: bad minute"),
        (JOB.replace("@daily", "0 0 30 2 *"), "jobs.a.cron:"),
        (JOB.replace("http://a.test/", "missing.txt"), "jobs.a.seeds: seed 'missing.txt'"),
        (JOB + JOB.replace("jobs.a", "jobs.A"), "two jobs are called"),
        ('timezone = "Mars/Olympus"\n' + JOB, "timezone: there is no time zone"),
        (JOB + "max_page = 0", "jobs.a.max_page: expected a whole number"),
        (JOB + "max_pages = true", "jobs.a.max_pages: expected a whole number"),
        (JOB + "max_pgaes = 5", "jobs.a.max_pgaes: unknown key; did you mean max_pages?"),
        (JOB + 'max_time = "soon"', "jobs.a.max_time: 'soon' is not a length of time"),
        (JOB + 'retrain = "no"', "jobs.a.retrain: expected true or false"),
        (JOB + 'domains = ["boks"]', "jobs.a.domains: there is no domain 'boks'"),
        (JOB + 'db = "mysql://x/y"', "jobs.a.db:"),
        (JOB + 'exports = [{format = "csv"}]', "jobs.a.exports[1].output: missing"),
        (JOB + 'exports = ["a.xlsx"]', "jobs.a.exports[1].output: cannot write .xlsx"),
        (JOB + 'exports = [{output = "a", since = "then"}]', "jobs.a.exports[1].since:"),
        (JOB + 'exports = ["a.csv", "./a.csv"]', "jobs.a.exports[2].output:"),
        (JOB + 'exports = ["d.db"]', "would replace a store"),
        (JOB + 'exports = ["s.toml"]', "would replace this schedule"),
        pytest.param("#" * 2**20 + "\n" + JOB, "at most 1 MiB", id="large"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_is_one_line_with_its_key(read, text, message):
    with pytest.raises(DeepcrawlError) as raised:
        read(text)
    assert message in str(raised.value)
    assert "s.toml: " in str(raised.value)
    assert "\n" not in str(raised.value)
