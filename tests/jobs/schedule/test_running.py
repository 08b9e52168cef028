import json
import signal
import subprocess
import sys
import time
from threading import Event

import pytest

from deepcrawl.jobs.schedule import read_schedule, run_due, run_once
from deepcrawl.jobs.schedule.state import History
from tests.loopback import Reply, search_form

DAY = 86400


@pytest.fixture
def file(tmp_path, web):
    """Writes a schedule whose jobs crawl a page with one form, unless they name other seeds."""
    web.pages[f"{web.url}/"] = search_form()

    def write(jobs):
        path = tmp_path / "jobs.toml"
        path.write_text(f'db = "c.db"\ndelay = 0\nseeds = "{web.url}/"\n{jobs}')
        return path

    return write


def names_in(path):
    return [json.loads(line)["fields"][0]["name"] for line in path.read_text().splitlines()]


def test_a_failed_job_keeps_its_exports_and_stops_no_other(cli, file, web, tmp_path):
    web.pages[f"{web.url}/down"] = Reply("", 403)
    (tmp_path / "bad.jsonl").write_text("old")
    path = file(
        f'[jobs.bad]\ncron = "@daily"\ndb = "b.db"\nseeds = "{web.url}/down"\n'
        'exports = "bad.jsonl"\n'
        '[jobs.good]\ncron = "@daily"\nexports = ["out/good.jsonl", "out/good.csv"]'
    )
    result = cli("schedule", path, "--once", check=False)
    assert result.returncode == 1
    assert result.stderr.endswith("these jobs did not succeed: bad\n")
    assert "Traceback" not in result.stderr
    assert (tmp_path / "bad.jsonl").read_text() == "old"
    assert names_in(tmp_path / "out" / "good.jsonl") == ["q"]
    assert len((tmp_path / "out" / "good.csv").read_text().splitlines()) == 2


def test_missed_runs_happen_once_and_see_what_changed(file, web, tmp_path):
    exports = '["all.jsonl", {output = "new.jsonl", since = "last-run"}]'
    (job,) = read_schedule(file(f'[jobs.a]\ncron = "@yearly"\nexports = {exports}'))
    assert run_due(job, Event()) > time.time()
    assert not web.hits  # a new job waits for its time

    assert run_once([job]) == []
    web.pages[f"{web.url}/"] += search_form("query")
    job.state().write(History(time.time() - 1000 * DAY, job.state().read().crawled))
    run_due(job, Event())

    assert run_due(job, Event()) > time.time()
    assert len(web.fetched) == 2
    assert sorted(names_in(tmp_path / "all.jsonl")) == ["q", "query"]
    assert names_in(tmp_path / "new.jsonl") == ["query"]


def test_a_job_does_not_overlap_itself(file, web, caplog):
    (job,) = read_schedule(file('[jobs.a]\ncron = "@daily"'))
    state = job.state()
    with state.lock:
        assert run_once([job]) == []
    assert "still running" in caplog.text
    assert not web.hits


def test_a_run_that_is_terminated_stays_due(file, web, tmp_path):
    path = file('[jobs.a]\ncron = "@yearly"\nexports = "all.jsonl"')
    (job,) = read_schedule(path)
    job.state().write(long_ago := History(time.time() - 1000 * DAY))
    asked, ended = Event(), Event()
    web.pages[f"{web.url}/"] = lambda hit: asked.set() or (ended.wait(60) and None)
    command = [sys.executable, "-m", "deepcrawl", "schedule", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        asked.wait(60)
        process.send_signal(signal.SIGTERM)
        log = process.communicate(timeout=60)[1]
    ended.set()
    assert process.returncode == 0
    assert "a: stopped" in log
    assert job.state().read() == long_ago
    assert not (tmp_path / "all.jsonl").exists()
