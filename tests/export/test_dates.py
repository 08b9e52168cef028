from datetime import UTC, datetime

import pytest

from deepcrawl.errors import DeepcrawlError
from deepcrawl.export.dates import parse_moment

NOW = datetime(2027, 2, 7, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-31", "2027/1/31", "31.01.2027", "1/31/2027", "31 Jan 2027", "20270131"),
        *("January 31st, 2027", "2027-01-31T00:00:00Z", "2027-01-31 01:00+01:00", "180h"),
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_moment(text, NOW) == datetime(2027, 1, 31, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("01/02/2027", "2027-01-02 or 2027-02-01"), ("soon", "cannot read"), ("", "cannot read")],
)
def test_doubtful_dates_are_refused(text, cause):
    with pytest.raises(DeepcrawlError, match=cause):
        parse_moment(text, NOW)
