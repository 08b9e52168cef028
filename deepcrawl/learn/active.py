"""Choosing the forms whose labels would teach the most."""

from collections.abc import Sequence

import numpy as np

from deepcrawl.forms import Form


def choose(forms: Sequence[Form], scores: Sequence[float], count: int) -> list[int]:
    """The positions of up to ``count`` forms, the best first."""
    return list(map(int, np.argsort(np.abs(np.array(scores) - 0.5), kind="stable")[:count]))
