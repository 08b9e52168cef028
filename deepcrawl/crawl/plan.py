"""What a crawl is asked to do: its settings, checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from deepcrawl import settings as defaults
from deepcrawl.crawl.render.chromium import find_chromium
from deepcrawl.durations import parse_duration
from deepcrawl.errors import DeepcrawlError

T = TypeVar("T")

STRATEGIES = ("learned", "best-first", "breadth-first")
_LARGEST_COUNT = 2**31 - 1
_SWITCHES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


@dataclass(frozen=True)
class Plan:
    db: str
    domains: tuple[str, ...]
    max_pages: int
    max_time: float
    max_hops: int
    delay: float
    strategy: str
    revisit_after: float
    model: str | None
    render: bool
    render_timeout: float
    render_tabs: int
    chromium: str
    probe: bool
    allow_private: bool

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], domains: Iterable[str] = ()) -> Self:
        """Read Scrapy's settings, or a mapping that holds only those that were changed."""
        for name in settings:
            if name.startswith("DEEPCRAWL_") and not hasattr(defaults, name):
                raise DeepcrawlError(f"there is no setting {name}")
        _check_scrapy_settings(settings)

        def read(name: str, convert: Callable[[Any], T]) -> T:
            try:
                return convert(settings.get(name, getattr(defaults, name)))
            except DeepcrawlError as error:
                option = name.partition("_")[2].lower().replace("_", "-")
                raise DeepcrawlError(f"{option}: {error}") from None

        names = (name.strip().lower() for listed in domains for name in listed.split(","))
        render = read("DEEPCRAWL_RENDER", _switch)
        return cls(
            db=read("DEEPCRAWL_DB", str),
            domains=tuple(sorted(set(filter(None, names)))),
            max_pages=read("DEEPCRAWL_MAX_PAGES", lambda value: _count(value, least=1)),
            max_time=read("DEEPCRAWL_MAX_TIME", time_limit),
            max_hops=read("DEEPCRAWL_MAX_HOPS", lambda value: _count(value, least=0)),
            delay=read("DOWNLOAD_DELAY", parse_duration),
            strategy=read("DEEPCRAWL_STRATEGY", _strategy),
            revisit_after=read("DEEPCRAWL_REVISIT_AFTER", parse_duration),
            model=read("DEEPCRAWL_MODEL", lambda name: name or None),
            render=render,
            render_timeout=read("DEEPCRAWL_RENDER_TIMEOUT", time_limit),
            render_tabs=read("DEEPCRAWL_RENDER_TABS", lambda value: _count(value, least=1)),
            chromium=find_chromium(settings.get("DEEPCRAWL_CHROMIUM")) if render else "",
            probe=read("DEEPCRAWL_PROBE", _switch),
            allow_private=read("DEEPCRAWL_ALLOW_PRIVATE", _switch),
        )


def renders(settings: Mapping[str, Any]) -> bool:
    """For components that are built before the plan is. The plan refuses a bad value."""
    return _SWITCHES.get(str(settings.get("DEEPCRAWL_RENDER")).strip().lower(), False)


def _check_scrapy_settings(settings: Mapping[str, Any]) -> None:
    """Scrapy reads these late: a bad one would fail each request, and not the crawl."""
    checks: dict[str, Callable[[Any], object]] = {
        "CONCURRENT_REQUESTS": lambda value: _count(value, least=0),
        "DOWNLOAD_MAXSIZE": lambda value: _count(value, least=0),
        "DOWNLOAD_TIMEOUT": _seconds,
        "DOWNLOAD_VERIFY_CERTIFICATES": _scrapy_switch,
        "LOG_LEVEL": _log_level,
    }
    for name, check in checks.items():
        try:
            if name in settings:
                check(settings[name])
        except DeepcrawlError as error:
            raise DeepcrawlError(f"{name}: {error}") from None


def _seconds(value: Any) -> None:
    if not str(value).replace(".", "", 1).isdecimal() or not float(value):
        raise DeepcrawlError(f"{value!r} is not a number of seconds above 0")


def _scrapy_switch(value: Any) -> None:
    if str(value) not in ("0", "1", "True", "False", "true", "false"):
        raise DeepcrawlError(f"{value!r} is neither true nor false")


def _log_level(value: Any) -> None:
    if not isinstance(value, int) and value not in _LOG_LEVELS:
        raise DeepcrawlError(f"{value!r} is not one of {', '.join(_LOG_LEVELS)}")


def _count(value: Any, least: int) -> int:
    if not str(value).strip().isdecimal() or not least <= int(value) <= _LARGEST_COUNT:
        raise DeepcrawlError(f"{value!r} is not a whole number from {least} to {_LARGEST_COUNT}")
    return int(value)


def time_limit(value: Any) -> float:
    if not (seconds := parse_duration(value)):
        raise DeepcrawlError("it must be more than 0")
    return seconds


def _strategy(value: Any) -> str:
    if (name := str(value).strip().lower()) not in STRATEGIES:
        raise DeepcrawlError(f"{value!r} is not one of {', '.join(STRATEGIES)}")
    return name


def _switch(value: Any) -> bool:
    if (switch := _SWITCHES.get(str(value).strip().lower())) is None:
        raise DeepcrawlError(f"{value!r} is neither true nor false")
    return switch
