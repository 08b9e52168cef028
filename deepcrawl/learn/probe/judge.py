"""From the results of each query to a domain.

Two kinds of evidence add up: whose queries match (QProber's coverage and specificity), and what
the matching records are about. Each fails alone. A large database matches every word, and a list
of titles says little.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.probe.content import content_of

THRESHOLD = 0.45
FEWEST_MATCHES = 3
LEAD_WEIGHT = 2.5
"""Of the lead that a domain has in content over the next subject."""
PLAIN_SUBJECT = 0.6
"""Where one subject has this share of the records, which queries matched no longer counts."""
DESCRIBED = 10
"""Records of fewer words than this are names, and what they seem to be about counts less."""
FREQUENT = 5
"""A word with this many matches is typical of a database, and not just present in it."""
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
    content: float
    """Its share of what the records are about."""
    strength: float


def weigh(findings: Sequence[Finding], dsfc: Dsfc) -> dict[str, Evidence]:
    counts = {name: [f.count for f in findings if f.domain == name] for name in dsfc.names}
    # The logarithm keeps one common word with thousands of matches from deciding.
    rates = {name: sum(map(math.log1p, own)) / max(len(own), 1) for name, own in counts.items()}
    records = _records(findings)
    content, other = content_of(records, dsfc)
    described = min(1, len(" ".join(records).split()) / (DESCRIBED * len(records) or 1))
    vagueness = max(0, 1 - described * max(other, *content.values()) / PLAIN_SUBJECT)
    enough = sum(finding.count for finding in findings) >= FEWEST_MATCHES

    def evidence(name: str) -> Evidence:
        kin = {name, NARROWER.get(name, name)}
        asked, hits = len(counts[name]), sum(map(bool, counts[name]))
        coverage = max(0, hits - 1) / max(1, asked)  # one hit comes easily
        specificity = sum(rates[k] for k in kin) / (sum(rates.values()) or 1)
        rival = max(other, *(content[k] for k in content if k not in kin))
        lead = sum(content[k] for k in kin) - rival
        lead *= described if lead < 0 else enough
        strength = LEAD_WEIGHT * lead + vagueness * specificity * coverage
        return Evidence(asked, hits, content[name], strength)

    return {name: evidence(name) for name in dsfc.names}


def _records(findings: Sequence[Finding]) -> list[str]:
    """Each distinct one. The query that found it counts as its own word only if it is frequent."""
    records: dict[str, str] = {}
    for finding in findings:
        word = finding.query if finding.count >= FREQUENT else ""
        for line in filter(None, finding.text.split("\n")):
            records.setdefault(line, f"{line} {word}")
    return list(records.values())


def decide(evidence: dict[str, Evidence]) -> tuple[str, float] | None:
    """The domain and a score from 0.5 to 1, if the evidence is enough for one."""
    name = max(evidence, key=lambda name: evidence[name].strength)
    best = evidence[name]
    if best.strength < THRESHOLD:
        return None
    if name in NARROWER:
        narrower = evidence[NARROWER[name]]
        # The more of its own queries match, the less its content has to show.
        if narrower.content >= best.content * 0.25 ** max(0, narrower.hits - 1):
            name = NARROWER[name]
    return name, 1 - 0.5 ** (best.strength / THRESHOLD)
