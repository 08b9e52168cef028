"""The cascade that every form goes through: GFC, SSCTE, DSFC."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from deepcrawl import __version__
from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import Form
from deepcrawl.learn.archive import flatten, pack, restore, unpack
from deepcrawl.learn.dsfc import Domain, Dsfc
from deepcrawl.learn.features import FORMAT
from deepcrawl.learn.predictors import Array
from deepcrawl.learn.stages import GATE, Stages
from deepcrawl.learn.verdict import Verdict

DATA = Path(__file__).parent / "data"
SHIPPED = ("default", "paper")


class Answers(NamedTuple):
    """What a model said of the forms it was trained on, each while its site was held out."""

    keys: Array = np.zeros(0, np.uint64)
    answers: Array = np.zeros(0, str)


class HeldOut(NamedTuple):
    """What lets ``retrain`` compare a later model with this one fairly."""

    searchable: Answers = Answers()
    domain: Answers = Answers()


class Saved(NamedTuple):
    """A model's file, but for its DSFC."""

    stages: Stages
    held_out: HeldOut
    format: Array = np.array(FORMAT)


@dataclass(frozen=True, eq=False)
class Model:
    """``classify`` runs the three stages; a crawl's pipelines run them one by one."""

    version: str
    stages: Stages
    dsfc: Dsfc
    held_out: HeldOut

    @staticmethod
    @cache
    def shipped(name: str = "default") -> "Model":
        if name not in SHIPPED:
            raise DeepcrawlError(f"no shipped model is called {name!r}: try {' or '.join(SHIPPED)}")
        saved = restore(Saved, unpack((DATA / f"{name}.npz").read_bytes()))
        return Model(shipped_version(name), saved.stages, Dsfc.shipped(name), saved.held_out)

    @classmethod
    def from_bytes(cls, version: str, data: bytes) -> Self:
        arrays = unpack(data)
        if arrays["format"] != FORMAT:
            raise DeepcrawlError(
                f"model {version} was trained by another release: "
                "run `deepcrawl models use default`, then `deepcrawl retrain`"
            )
        saved = restore(Saved, arrays)
        return cls(version, saved.stages, Dsfc.from_arrays(_under("dsfc.", arrays)), saved.held_out)

    def to_bytes(self) -> bytes:
        dsfc = {f"dsfc.{name}": array for name, array in self.dsfc.to_arrays().items()}
        return pack(flatten(Saved(self.stages, self.held_out)) | dsfc)

    @property
    def recipe(self) -> str:
        """The shipped model that this one is, or was trained like."""
        return "default" if self.stages.sscte.reads_text else "paper"

    def with_domains(self, domains: Sequence[Domain]) -> Self:
        return replace(self, dsfc=self.dsfc.with_domains(domains))

    def gate(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """The GFC: score every form, and settle those that are plainly not searchable."""
        for verdict in verdicts:
            verdict.model = self.version
        if forms:
            self.stages.gfc.judge(forms, verdicts)

    def decide(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """SSCTE: decide the forms that the gate let through."""
        passed = [row for row, verdict in enumerate(verdicts) if verdict.gfc_score >= GATE]
        if passed:
            self.stages.sscte.judge(
                [forms[row] for row in passed], [verdicts[row] for row in passed]
            )

    def tag(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """The DSFC: give the searchable forms their domains."""
        self.dsfc.tag(forms, verdicts)

    def classify(self, forms: Sequence[Form]) -> list[Verdict]:
        verdicts = [Verdict() for _ in forms]
        self.gate(forms, verdicts)
        self.decide(forms, verdicts)
        self.tag(forms, verdicts)
        return verdicts


def shipped_version(name: str) -> str:
    return f"{name}-{__version__}"


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
