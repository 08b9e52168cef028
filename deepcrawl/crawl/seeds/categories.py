"""Choosing one branch of a directory."""

import re
from urllib.parse import unquote

_SEPARATOR = re.compile(r"/|:|>|›|»|\\")
_ROOT = re.compile(r"^(?:(?:dmoz|curlie) - )")


class CategoryFilter:
    """Accepts a category and all below it, however the path is spelled.

    ``Top/Arts/Visual_Arts`` and ``arts: visual arts`` are the same. Without a path, it accepts
    everything.
    """

    def __init__(self, path: str | None) -> None:
        self.active = path is not None
        self.examples: list[str] = []  # for the message when nothing matches
        self._steps = _steps(path or "")
        self._last = ("", not self.active)  # the entries of a category come together

    def __call__(self, category: str) -> bool:
        if self.active and category != self._last[0]:
            steps = _steps(category)
            self._last = (category, bool(category) and steps[: len(self._steps)] == self._steps)
            if steps and len(self.examples) < 3 and category not in self.examples:
                self.examples.append(category)
        return self._last[1]


def _steps(path: str) -> list[str]:
    path = _ROOT.sub("", unquote(path).casefold().replace("_", " "))
    steps = [" ".join(step.split()) for step in _SEPARATOR.split(path) if step.strip()]
    return steps[1:] if steps[:1] == ["top"] else steps
