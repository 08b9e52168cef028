"""From the results of each query to a domain.

Two kinds of evidence add up: whose queries match (QProber's coverage and specificity), and what
the matching records are about. Each fails alone. A large database matches every word, and a list
of titles says little.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.learn.dsfc import Dsfc

THRESHOLD = 0.42
# With this many words of results, their content is expected to show the domain this much.
FEW_WORDS, MANY_WORDS, EXPECTED_CONTENT = 60, 260, 0.22
# Cars for hire match the queries for cars, and read like cars for sale. The reverse is rare.
NARROWER = {"auto": "rental"}


@dataclass(frozen=True)
class Finding:
    query: str
    domain: str
    """The domain that the query was sent for."""
    count: int
    text: str


@dataclass(frozen=True)
class Evidence:
    """For one domain."""

    asked: int
    hits: int
    """How many of its queries found something."""
    matches: int
    """Of all queries, whatever their domain."""
    specificity: float
    """Its share of the matches, as if each domain had been asked for equally often."""
    content: float
    """How much all that was found is about it."""
    expected_content: float

    @property
    def strength(self) -> float:
        """From 0 to 2."""
        borne_out = min(1, self.content / self.expected_content) if self.expected_content else 1
        trust = max(borne_out, self.specificity**4)  # unless hardly any other query matched
        coverage = max(0, self.hits - 1) / max(1, self.asked)  # one hit comes easily
        return self.content + trust * self.specificity * coverage

    @property
    def could_be_chance(self) -> bool:
        return self.hits < 2 and (self.matches < 3 or self.content < 0.35)


def weigh(findings: Sequence[Finding], dsfc: Dsfc) -> dict[str, Evidence]:
    counts = {name: [f.count for f in findings if f.domain == name] for name in dsfc.names}
    # The logarithm keeps one common word with thousands of matches from deciding.
    rates = {name: sum(map(math.log1p, own)) / max(len(own), 1) for name, own in counts.items()}
    text = "\n".join(dict.fromkeys(line for f in findings for line in f.text.split("\n")))
    topics = dsfc.topics(text)
    ample = (len(text.split()) - FEW_WORDS) / (MANY_WORDS - FEW_WORDS)
    return {
        name: Evidence(
            asked=len(own),
            hits=sum(map(bool, own)),
            matches=sum(finding.count for finding in findings),
            specificity=rates[name] / (sum(rates.values()) or 1),
            content=topics[name],
            expected_content=EXPECTED_CONTENT * min(1, max(0, ample)),
        )
        for name, own in counts.items()
    }


def decide(evidence: dict[str, Evidence]) -> tuple[str, float] | None:
    """The domain and a score from 0.5 to 1, if the evidence is enough for one."""
    name = max(evidence, key=lambda name: evidence[name].strength)
    best = evidence[name]
    if best.strength < THRESHOLD or best.could_be_chance:
        return None
    if name in NARROWER:
        narrower = evidence[NARROWER[name]]
        if narrower.hits >= 3 and 2 * narrower.specificity >= best.specificity:
            name = NARROWER[name]
    return name, 1 - 0.5 ** (best.strength / THRESHOLD) ** 2
