"""The cascade that every form goes through: GFC, SSCTE, DSFC."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from deepcrawl.errors import DeepcrawlError
from deepcrawl.forms import Form
from deepcrawl.learn.archive import restore, unpack
from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.stages import Stages
from deepcrawl.learn.verdict import Verdict

DATA = Path(__file__).parent / "data"
SHIPPED = ("default", "paper")


@dataclass(frozen=True)
class Model:
    """``classify`` runs the three stages; a crawl's pipelines run them one by one."""

    version: str
    stages: Stages
    dsfc: Dsfc

    @staticmethod
    @cache
    def shipped(name: str = "default") -> "Model":
        if name not in SHIPPED:
            raise DeepcrawlError(f"no shipped model is called {name!r}: try {' or '.join(SHIPPED)}")
        arrays = unpack((DATA / f"{name}.npz").read_bytes())
        return Model(str(arrays["version"]), restore(Stages, arrays), Dsfc.shipped(name))

    def with_domains(self, domains: Any) -> Self:
        return replace(self, dsfc=self.dsfc.with_domains(domains))

    def gate(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """The GFC: give a reason to the forms that are plainly not searchable."""
        for verdict in verdicts:
            verdict.model = self.version
        self.stages.gate(forms, verdicts)

    def decide(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """SSCTE: decide the forms that the gate let through."""
        self.stages.decide(forms, verdicts)

    def tag(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """The DSFC: give the searchable forms their domains."""
        self.dsfc.tag(forms, verdicts)

    def classify(self, forms: Sequence[Form]) -> list[Verdict]:
        verdicts = [Verdict() for _ in forms]
        self.gate(forms, verdicts)
        self.decide(forms, verdicts)
        self.tag(forms, verdicts)
        return verdicts
