"""Cron expressions in a time zone. Moments are seconds since 1970."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from deepcrawl.errors import DeepcrawlError

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * sun",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True)
class Cron:
    expression: str
    zone: ZoneInfo

    def after(self, moment: float) -> float:
        """The first scheduled time later than this moment."""
        times = CronSim(self.expression, datetime.fromtimestamp(moment, self.zone))
        # In the hour that repeats when clocks go back, the first answer can lie in the past.
        return next(time.timestamp() for time in times if time.timestamp() > moment)

    def interval(self, moment: float) -> float:
        """The seconds between the last two scheduled times up to this moment."""
        times = CronSim(self.expression, datetime.fromtimestamp(int(moment) + 1, self.zone), True)
        latest = next(times).timestamp()
        return next(latest - time.timestamp() for time in times if time.timestamp() < latest)


def parse_expression(text: str) -> str:
    expression = NICKNAMES.get(text.strip().lower(), " ".join(text.split()))
    try:
        next(CronSim(expression, datetime.now()))
    except CronSimError as error:
        raise DeepcrawlError(
            f"{str(error).lower()} in {text!r}; write minute, hour, day, month and weekday,"
            ' like "30 3 * * mon"'
        ) from None
    except StopIteration:
        raise DeepcrawlError(f"{text!r} never comes") from None
    return expression


def parse_zone(text: str) -> ZoneInfo:
    names = {name.lower(): name for name in available_timezones()}
    name = names.get(text.strip().lower().replace(" ", "_"))
    if name is None:
        raise DeepcrawlError(f'there is no time zone {text!r}; write it like "Europe/Berlin"')
    return ZoneInfo(name)
