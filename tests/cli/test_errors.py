import os
import subprocess
from pathlib import Path

import pytest

from deepcrawl import __version__


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["crwl"], "Did you mean 'crawl'?"),
        (["crawl", "--max-pages", "many"], "--max-pages"),
        (["export", "--bogus"], "--bogus"),
        (["domain", "add", "boats"], "--describe"),
        (["schedule", "two\nlines\x1b[2J"], r"two\nlines\x1b[2J"),
        (["status", "--db", "x" * 300], "too long"),
    ],
)
def test_bad_input_gets_one_line(cli, words, cause):
    result = cli(*words, check=False)
    [line] = result.stderr.splitlines()
    assert (result.stdout, bool(result.returncode)) == ("", True)
    assert line.startswith("deepcrawl: ")
    assert cause in line


def test_help_and_version(cli):
    assert cli("--version").stdout == f"deepcrawl {__version__}\n"
    assert "Commands:" in cli().stdout
    assert "--max-pages" in cli("crawl", "-h").stdout
    assert "Commands:" in cli("domain", check=False).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written(cli):
    def said(output):
        options = {"capture_output": False, "stdout": output, "stderr": subprocess.PIPE}
        return cli("seeds", "a.example", check=False, **options).stderr

    with Path("/dev/full").open("w") as full:
        assert said(full) == "deepcrawl: No space left on device\n"
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed:
        assert said(closed) == ""
