"""What the classifiers say about one form."""

from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Verdict:
    """Starts blank; the GFC, SSCTE and the DSFC fill in their parts in turn."""

    searchable: bool = False
    score: float = 0.0
    """The probability that the form is searchable."""
    gfc_score: float = 0.0
    sscte_score: float | None = None
    """None if the form never reached SSCTE."""
    domain: str | None = None
    domain_score: float | None = None
    reason: str = ""
    """One line: the stage that decided, and what weighed most."""
    model: str = ""

    def to_record(self) -> dict[str, Any]:
        """The verdict's share of a form's record, as JSON values."""
        return {
            "searchable": self.searchable,
            "score": _rounded(self.score),
            "domain": self.domain,
            "domain_score": _rounded(self.domain_score),
            "gfc_score": _rounded(self.gfc_score),
            "sscte_score": _rounded(self.sscte_score),
            "reason": self.reason,
            "model": self.model,
        }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 4)
