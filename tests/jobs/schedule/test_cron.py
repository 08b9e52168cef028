from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepcrawl.jobs.schedule import Job
from deepcrawl.jobs.schedule.cron import Cron
from deepcrawl.jobs.schedule.state import History

BERLIN = ZoneInfo("Europe/Berlin")
HOUR, DAY = 3600, 86400


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).timestamp()


def job(expression, revisit_after=None):
    return Job("job", Cron(expression, BERLIN), "db", Path(), "job", revisit_after=revisit_after)


def test_times_are_those_of_the_zone():
    assert Cron("30 3 * * mon", BERLIN).after(at("2027-07-01")) == at("2027-07-05 03:30")


def test_a_time_that_the_clocks_skip_or_repeat_comes_once():
    cron = Cron("30 2 * * *", BERLIN)
    assert cron.after(at("2027-03-28 00:00")) == at("2027-03-28 03:00")
    assert cron.after(cron.after(at("2027-10-31 00:00"))) == at("2027-11-01 02:30")


@given(
    st.sampled_from(["* * * * *", "30 2 * * *", "*/20 * * * *", "0 0 1 * *"]),
    st.sampled_from([at("2027-03-28"), at("2027-10-31")]),
    st.floats(0, 5 * HOUR),
)
def test_time_goes_forward_while_clocks_change(expression, midnight, seconds):
    cron, moment = Cron(expression, BERLIN), midnight + seconds
    assert cron.after(moment) > moment
    assert cron.interval(moment) > 0


@pytest.mark.parametrize("late", [0, 5 * DAY])
def test_a_weekly_job_revisits_all_that_its_last_run_fetched(late):
    started, now = at("2027-01-04 03:30") + late, at("2027-01-11 03:30")
    ended = started + 2 * HOUR
    assert job("30 3 * * mon").revisit_age(now, History(started, ended)) <= now - ended


def test_running_a_weekly_job_again_at_once_continues_it():
    started = at("2027-01-04 03:30")
    assert job("30 3 * * mon").revisit_age(started + 60, History(started, started + 30)) > DAY


def test_a_given_age_is_met_on_the_day_it_names():
    now = at("2027-01-15")
    assert 13 * DAY < job("0 0 * * *", 14 * DAY).revisit_age(now, None) < 14 * DAY - 2 * HOUR
    assert job("0 0 * * *", 0).revisit_age(now, None) == 0
