"""The harvest curve: searchable forms found, against pages fetched."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, count

STEPS = 500  # more than a screen can show


@dataclass(frozen=True)
class Curve:
    path: str
    """For an SVG whose view is 100 by 100."""
    found: int


def axis(largest: int) -> range:
    """At most six round ticks, from 0 to at least ``largest``."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 5 * step >= largest)
    return range(0, max(largest, 1) + step, step)


def curve(finds: Mapping[int, int], pages: int, x_end: int, y_end: int) -> Curve:
    """The running total of ``finds``, which are in the order of their pages, as a staircase."""
    totals = zip(finds, accumulate(finds.values()), strict=True)
    heights = {round(STEPS * page / x_end): total for page, total in totals}
    stairs = "".join(
        f"H{100 * step / STEPS:g}V{100 - 100 * total / y_end:.2f}"
        for step, total in heights.items()
    )
    return Curve(f"M0 100{stairs}H{100 * pages / x_end:.2f}", sum(finds.values()))
