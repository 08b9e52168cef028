import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "DEEPCRAWL_DB":
            monkeypatch.delenv(name)


@pytest.fixture
def cli(tmp_path):
    """Run ``deepcrawl`` in a scratch folder; by default it must succeed."""

    def run(*args, check=True, **options):
        command = [sys.executable, "-m", "deepcrawl", *map(str, args)]
        options = {"capture_output": True, "text": True, "timeout": 120, "cwd": tmp_path} | options
        result = subprocess.run(command, **options)
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
