import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import settings

from tests.loopback import Web
from tests.postgres import find_programs, postgres_server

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


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    if not (find_programs() and find_spec("psycopg")) and not os.environ.get("DEEPCRAWL_CI"):
        pytest.skip("needs PostgreSQL's server programs and the postgres extra")
    with postgres_server(fsync="off") as server:
        yield server


@pytest.fixture
def db(request, tmp_path):
    """Where a store is to be: a file, unless the test is marked ``on_both_databases``."""
    if getattr(request, "param", None) == "postgresql":
        postgres = request.getfixturevalue("postgres")
        request.addfinalizer(postgres.drop_databases)
        return postgres.new_database()
    return str(tmp_path / "deepcrawl.db")


@pytest.fixture
def crawl(web, db, monkeypatch):
    """``await crawl(seeds, domain=…, SETTING=…)`` crawls ``web`` in this process, with no delay.

    It gives the crawler. The test needs ``@pytest_twisted.ensureDeferred``.
    """
    from scrapy.crawler import CrawlerRunner
    from scrapy.settings import Settings

    monkeypatch.setenv("http_proxy", web.url)
    monkeypatch.setenv("https_proxy", web.url)

    async def run(*seeds, domain=(), **changes):
        settings = Settings()
        settings.setmodule("deepcrawl.settings", priority="project")
        usual = {"DEEPCRAWL_DB": db, "DOWNLOAD_DELAY": 0, "DEEPCRAWL_MAX_TIME": 120}
        settings.setdict(usual | changes, priority="cmdline")
        runner = CrawlerRunner(settings)
        crawler = runner.create_crawler("forms")
        await runner.crawl(crawler, seeds=seeds, domain=domain)
        return crawler

    return run


@pytest.fixture
def stored(db):
    """The store's forms as ``export`` gives them."""
    from deepcrawl.jobs.export import records

    return lambda **filters: list(records(db, **filters))
