"""Chromium as a process: missing, dying, and never left behind."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from benchmarks.family import command_of, family
from tests.crawl.rendering import boxes, needs_chromium, shell, show_form
from tests.loopback import Reply

pytestmark = [needs_chromium, pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")]

HOME = "http://a.test/"


def first(processes, word):
    return next(pid for pid, command in processes.items() if word in command)


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def listening_sockets(processes):
    tables = (Path(f"/proc/net/{name}") for name in ("tcp", "tcp6"))
    rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    held = set()
    for pid in processes:
        with suppress(OSError):
            held |= {str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()}
    return held & {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}


@pytest.fixture
def rendering(web, db):
    """A crawl whose browser hangs on a page for the first time, and the processes it started."""
    code = f"fetch('/first').then(r => {{ while (r.ok); {show_form()} }})"
    web.pages = {
        HOME: shell(code),
        f"{HOME}first": lambda hit: Reply("", 200 if web.fetched.count(hit.url) == 1 else 404),
    }
    command = [
        sys.executable,
        "-m",
        "deepcrawl",
        "crawl",
        HOME,
        "--render",
        "--delay=0",
        "--db",
        db,
    ]
    with subprocess.Popen(command, env=os.environ | {"http_proxy": web.url}) as process:
        wait_until(lambda: f"{HOME}first" in web.fetched)
        yield process, family(process.pid)
        process.kill()


def test_a_browser_that_dies_is_replaced(rendering, stored):
    process, processes = rendering
    assert not listening_sockets(processes)
    os.kill(first(processes, b"--remote-debugging-pipe"), signal.SIGKILL)
    assert process.wait(60) == 0
    assert boxes(stored()) == {"q": True}


def test_an_interrupted_page_is_rendered_by_the_next_crawl(rendering, web, db, cli, stored):
    process, processes = rendering
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert not any(map(command_of, processes))
    cli("crawl", "--render", "--delay=0", "--db", db, env=os.environ | {"http_proxy": web.url})
    assert boxes(stored()) == {"q": True}


def test_no_browser_outlives_a_killed_worker(rendering):
    _, processes = rendering
    os.kill(first(processes, b"deepcrawl.crawl.process"), signal.SIGKILL)
    wait_until(lambda: not any(map(command_of, processes)))


def test_a_missing_chromium_is_named_before_the_crawl_starts(cli, tmp_path):
    result = cli("crawl", HOME, "--render", check=False, env=os.environ | {"PATH": str(tmp_path)})
    [line] = result.stderr.splitlines()
    assert result.returncode != 0
    assert "apt install chromium" in line
    assert list(tmp_path.iterdir()) == []


def test_a_chromium_that_does_not_start_fails_the_crawl(cli, web):
    result = cli("crawl", web.url, "--render", "-s", "DEEPCRAWL_CHROMIUM=false", check=False)
    assert result.returncode != 0
    assert "Chromium did not start" in result.stderr.splitlines()[-1]
    assert web.hits == []
