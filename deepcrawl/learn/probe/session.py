"""The probing of one form, a query at a time."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc import BUILT_IN, Dsfc
from deepcrawl.learn.probe.judge import Evidence, Finding, credible, decide, weigh
from deepcrawl.learn.probe.queries import ANY_DOMAIN, NONSENSE, telling_queries
from deepcrawl.learn.probe.results import Slots, compare, read_slots

MOST_REQUESTS = 20
MOST_FAILURES = 3
FIRST_ROUND = 13
"""So many domains are candidates; the other queries go to those that show promise."""
ENOUGH_HITS = 3
CONVINCING_ODDS = 3


@dataclass(frozen=True)
class Outcome:
    """Where a probe stands. It has a domain only once it is finished."""

    domain: str | None
    score: float | None
    record: dict[str, Any]
    """The ``probe`` of the form's record."""
    state: dict[str, Any] | None
    """What a later run needs to go on from here; None if the probe is finished."""


class Probe:
    """Ask for `next_query`, send it, and report with `answer` or `fail`, until there is none."""

    def __init__(self, form: Form, dsfc: Dsfc, state: Mapping[str, Any] | None = None) -> None:
        self.form, self._dsfc = form, dsfc
        state = state or {}
        self.requests: int = state.get("requests", 0)
        self._failed: list[str] = list(state.get("failed", []))
        self._empty: Slots | None = state.get("empty")
        self._findings = [Finding(*finding) for finding in state.get("findings", [])]
        self._queries = self._candidates()
        self._evidence = weigh(self._findings, dsfc)

    @property
    def has_begun(self) -> bool:
        return self._empty is not None

    def next_query(self) -> str | None:
        if self.requests >= MOST_REQUESTS or len(self._failed) >= MOST_FAILURES:
            return None
        if self._empty is None:
            return None if self._failed else NONSENSE
        return (self._choose() or (None, None))[1]

    def answer(self, body: bytes | str, content_type: str | None = None) -> None:
        """Take the page that the next query gave."""
        self.requests += 1
        if self._empty is None:
            self._empty = read_slots(body, content_type, NONSENSE)
        elif choice := self._choose():
            domain, query = choice
            results = compare(read_slots(body, content_type, query), self._empty, query)
            self._findings.append(Finding(query, domain, *astuple(results)))
            self._evidence = weigh(self._findings, self._dsfc)

    def fail(self, sent: bool = True) -> None:
        """Note that the next query gave no page."""
        self._failed.append(self.next_query() or NONSENSE)
        self.requests += sent

    def outcome(self) -> Outcome:
        finished = self.next_query() is None
        domain, score = (finished and decide(self._evidence)) or (None, None)
        matches = {finding.query: finding.count for finding in credible(self._findings)}
        record = {
            "finished": finished,
            "answered": any(matches.values()),
            "requests": self.requests,
            "failures": len(self._failed),
            "matches": matches,
            "domain": domain,
        }
        state = {
            "requests": self.requests,
            "failed": list(self._failed),
            "empty": self._empty,
            "findings": [astuple(finding) for finding in self._findings],
        }
        return Outcome(domain, score, record, None if finished else state)

    def _candidates(self) -> dict[str, list[str]]:
        """The domains to ask for, with their queries: those that the page hints at come first."""
        context = self.form.context
        hints = self._dsfc.topics(f"{self.form.text} {context.title} {context.text}")
        queries = telling_queries(self._dsfc, context.language[:2])
        ranked = sorted(hints, key=lambda name: (-hints[name], name in BUILT_IN))
        return {name: queries[name] for name in (*ranked[:FIRST_ROUND], ANY_DOMAIN)}

    def _choose(self) -> tuple[str, str] | None:
        sent = {*self._failed, *(finding.query for finding in self._findings)}
        waiting = {
            name: query
            for name, queries in self._queries.items()
            if (query := next((query for query in queries if query not in sent), None))
        }
        common, evidence = waiting.pop(ANY_DOMAIN, None), self._evidence
        if unasked := [name for name in waiting if not evidence[name].asked]:
            return unasked[0], waiting[unasked[0]]
        leader = max(evidence.values(), key=lambda own: own.odds)
        sampled = any(f.count > 1 for f in credible(self._findings) if f.domain == ANY_DOMAIN)
        if common and not sampled and leader.odds < 0:
            return ANY_DOMAIN, common
        if leader.hits >= ENOUGH_HITS and leader.odds >= CONVINCING_ODDS:
            waiting = {name: waiting[name] for name in waiting if _is_rival(evidence[name])}
        if not waiting:
            return None
        name = max(waiting, key=lambda name: _promise(name, evidence[name]))
        return name, waiting[name]


def _is_rival(evidence: Evidence) -> bool:
    return evidence.hits < ENOUGH_HITS and 2 * evidence.hits >= evidence.asked


def _promise(name: str, evidence: Evidence) -> float:
    """Roughly the chance that one more query for the domain finds something."""
    # The words of a user's domain are guesses, so a miss says less.
    benefit_of_doubt = 0.3 if name in BUILT_IN else 0.6
    return (evidence.hits + benefit_of_doubt + 4 * evidence.content) / (evidence.asked + 1)
