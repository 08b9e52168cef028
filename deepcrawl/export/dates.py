"""The moment that ``--since`` names."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

from deepcrawl.durations import parse_duration
from deepcrawl.errors import DeepcrawlError

DAY_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y"),
    *("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d"),
    *("%Y %m", "%b %Y", "%B %Y", "%Y"),
)
CLOCK_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
DAYS_BACK = {"today": 0, "yesterday": 1}


def parse_moment(text: str, now: datetime) -> datetime:
    """Read a date, a date and time, or an age. Without an offset it is UTC, as exports are."""
    typed = " ".join(text.lower().split())
    if typed in DAYS_BACK:
        return datetime.combine(now.date() - timedelta(DAYS_BACK[typed]), time(), UTC)
    if typed[-1:].isalpha():  # a bare number is a year, not seconds
        with suppress(DeepcrawlError, OverflowError):
            return now - timedelta(seconds=parse_duration(typed.removesuffix(" ago")))
    typed = typed.removesuffix(" utc")
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(typed.upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    readings = sorted(_readings(typed))
    if not readings:
        raise DeepcrawlError(
            f"cannot read {text!r} as a date; write it like 2027-01-31, 31 Jan 2027, 7d or last-run"
        )
    if len(readings) > 1:
        choices = " or ".join(f"{reading:%Y-%m-%d}" for reading in readings)
        raise DeepcrawlError(f"the date {text!r} is ambiguous; write {choices}")
    return readings[0]


def _readings(typed: str) -> set[datetime]:
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", typed).strip()
    readings = set()
    for day in DAY_FORMATS:
        for clock in CLOCK_FORMATS:
            with suppress(ValueError):
                readings.add(datetime.strptime(words, day + clock).replace(tzinfo=UTC))
    return readings
