import os
from pathlib import Path

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.jobs.classify import classify
from deepcrawl.jobs.demo import demo
from deepcrawl.jobs.export import records
from deepcrawl.learn.dsfc import BUILT_IN
from tests.loopback import search_form


def test_the_demo_runs_twice_and_leaves_the_users_store_and_proxy_alone(cli, web, tmp_path):
    own = tmp_path / "deepcrawl.db"
    own.write_text("the user's")
    environment = os.environ | {"DEEPCRAWL_DB": str(own), "http_proxy": web.url, "no_proxy": "*"}

    first, second = (cli("demo", env=environment) for _ in range(2))

    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)
    assert own.read_text() == "the user's"
    assert not web.hits
    found = list(records(tmp_path / "deepcrawl-demo.db"))
    assert len(first.stdout.splitlines()) == 1 + len(found)
    assert len({record["site"] for record in found}) == 12
    assert {record["domain"] for record in found} == {*BUILT_IN, None}
    assert not any(field["type"] == "password" for record in found for field in record["fields"])


def test_a_real_collection_is_refused(db, tmp_path):
    (tmp_path / "page.html").write_text(search_form())
    list(classify(db, [tmp_path / "page.html"], url="http://real.test/", store=True))
    before = Path(db).read_bytes()
    with pytest.raises(DeepcrawlError, match=r"holds a real collection \(real.test\)"):
        demo(db)
    assert Path(db).read_bytes() == before
