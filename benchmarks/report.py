"""Tables and plots as the docs show them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from benchmarks.data import ROOT


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    for row in header, ["---"] * len(header), *rows:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


@contextmanager
def figure(name: str, rows: int = 1, columns: int = 1) -> Iterator[Any]:
    """Axes to draw on, saved as ``docs/images/NAME.png``."""
    from matplotlib.figure import Figure

    drawing = Figure((3.2 * columns + 1.5, 3.2 * rows), layout="constrained")
    yield drawing.subplots(rows, columns)
    path = ROOT / "docs" / "images" / f"{name}.png"
    path.parent.mkdir(exist_ok=True, parents=True)
    drawing.savefig(path, dpi=90)
