"""From the results of each query to a domain.

Two kinds of evidence add up: whose queries match (QProber's coverage and specificity), and what
the matching records are about. Each fails alone. A large database matches every word, and a list
of titles says little.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.probe.content import content_of

FEWEST_MATCHES = 3
FREQUENT = 3
"""A word with this many matches is typical of a database, and not just present in it."""
DESCRIBED = 10
"""Records of fewer words than this are names, and what they seem to be about counts less."""
AMPLE = 300
"""In this many words of results, any domain's queries find something."""
PLAIN_SUBJECT = 0.25
# Cars for hire match the queries for cars, and read like cars for sale. The reverse is rare.
NARROWER = {"auto": "rental"}


@dataclass(frozen=True)
class Finding:
    query: str
    domain: str
    """The domain that the query was sent for."""
    count: int
    text: str
    doubtful: bool
    restless: bool


@dataclass(frozen=True)
class Evidence:
    """For one domain."""

    asked: int
    hits: int
    """How many of its queries found something."""
    content: float
    """Its share of what the records are about."""
    odds: float
    """The logarithm of the odds that it is the database's domain."""


def credible(findings: Sequence[Finding]) -> list[Finding]:
    """On a site whose pages change by themselves, doubtful results are none."""
    doubtful = sum(finding.doubtful and finding.count > 0 for finding in findings)
    restless = 2 * sum(finding.restless for finding in findings) > doubtful
    return [replace(f, count=0, text="") if restless and f.doubtful else f for f in findings]


def weigh(findings: Sequence[Finding], dsfc: Dsfc) -> dict[str, Evidence]:
    findings = credible(findings)
    counts = {name: [f.count for f in findings if f.domain == name] for name in dsfc.names}
    # The logarithm keeps one common word with thousands of matches from deciding.
    rates = {name: sum(map(math.log1p, own)) / max(len(own), 1) for name, own in counts.items()}
    records = _records(findings)
    content, other = content_of(records, dsfc)
    words = len(" ".join(records).split())
    described, ample = min(1, words / (DESCRIBED * len(records) or 1)), min(1, words / AMPLE)
    enough = sum(finding.count for finding in findings) >= FEWEST_MATCHES

    def evidence(name: str) -> Evidence:
        kin = {name, NARROWER.get(name, name)}
        asked, hits = len(counts[name]), sum(map(bool, counts[name]))
        most_hits = max(sum(map(bool, counts[k])) for k in kin)
        coverage = max(0, most_hits - 1) / max(1, asked, most_hits)  # one hit comes easily
        specificity = sum(rates[k] for k in kin) / (sum(rates.values()) or 1)
        rival = max(other, *(content[k] for k in content if k not in kin))
        share = sum(content[k] for k in kin) * enough
        if rival > max(PLAIN_SUBJECT, 0.9 * share):
            coverage *= 1 - described  # restaurants, too, have rooms and breakfasts
        # Rounded from a logistic regression on the benchmark's development collections.
        odds = 8.5 * share + 14 * described * (share - rival) + 9 * specificity * coverage
        return Evidence(asked, hits, content[name], odds - 2.5 * ample - 4)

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
    name = max(evidence, key=lambda name: evidence[name].odds)
    best = evidence[name]
    if best.odds < 0:
        return None
    if name in NARROWER:
        narrower = evidence[NARROWER[name]]
        # The more of its own queries match, the less its content has to show.
        if narrower.content >= best.content * 0.5**narrower.hits:
            name = NARROWER[name]
    return name, 1 / (1 + math.exp(-best.odds))
