"""Lengths of time as people type them."""

import re

from deepcrawl.errors import DeepcrawlError

_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for name in names.split()
} | {"ms": 0.001}
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e-?\d\d?)?"
_PART = re.compile(rf"\s*({_NUMBER})\s*([a-z]+)")


def parse_duration(value: str | float) -> float:
    """Seconds in ``90``, ``"45m"``, ``"1h30m"`` or ``"2 days"``."""
    text = str(value).strip().lower()
    if re.fullmatch(_NUMBER, text):
        return float(text)
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text) or any(unit not in _UNITS for _, unit in parts):
        raise DeepcrawlError(f"{value!r} is not a length of time: write it like 90s, 2h or 30d")
    return sum(float(number) * _UNITS[unit] for number, unit in parts)
