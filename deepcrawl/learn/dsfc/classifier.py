"""The DSFC (Barbosa and Freire, WWW 2007, section 4), and what ours adds to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Self

from deepcrawl.forms import Form
from deepcrawl.learn.archive import flatten, restore, unpack
from deepcrawl.learn.dsfc.domain import BUILT_IN, Domain
from deepcrawl.learn.dsfc.lexicon import DATA, Lexicon, lexicon
from deepcrawl.learn.dsfc.opinion import Opinion, by_words
from deepcrawl.learn.dsfc.passages import form_passages, page_passages
from deepcrawl.learn.dsfc.precedents import Precedents, Sketch
from deepcrawl.learn.dsfc.subjects import Reading, Subjects
from deepcrawl.learn.dsfc.svm import Svms
from deepcrawl.learn.dsfc.weights import Weights
from deepcrawl.learn.predictors import Array, sigmoid
from deepcrawl.learn.verdict import Verdict

SURE = 0.6
"""The probability at which a form is given a domain."""

Answer = tuple[str | None, float | None, str]
"""A domain, its probability, and why."""


@dataclass(frozen=True, eq=False)
class Dsfc:
    """Weighs the subjects that the words of a form and of its page point to.

    Given ``svms``, it is the paper's: they alone decide on the built-in domains.
    """

    weights: Weights
    svms: Svms | None = None
    labelled: Precedents = field(default_factory=Precedents)
    domains: Sequence[Domain] = ()
    load_lexicon: Callable[[], Lexicon] = lexicon

    @classmethod
    def shipped(cls, name: str = "default") -> Self:
        return cls.from_arrays(unpack((DATA / f"{name}.npz").read_bytes()))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        svms = restore(Svms, arrays, "svms.") if "svms.degrees" in arrays else None
        return cls(
            restore(Weights, arrays, "weights."),
            svms,
            restore(Precedents, arrays, "labelled."),
        )

    def to_arrays(self) -> dict[str, Array]:
        """All but the user's domains, which the store keeps."""
        svms = flatten(self.svms, "svms.") if self.svms else {}
        return flatten(self.weights, "weights.") | flatten(self.labelled, "labelled.") | svms

    @property
    def names(self) -> list[str]:
        return [*BUILT_IN, *(domain.name for domain in self.domains)]

    def with_domains(self, domains: Sequence[Domain]) -> Self:
        return replace(self, domains=tuple(domains))

    def retrained(self, forms: Sequence[Form], domains: Sequence[str | None]) -> Self:
        """A copy that has also learned from these searchable forms and their right domains."""
        svms = Svms.fit(forms, domains, self.svms) if self.svms else None
        return replace(self, svms=svms, labelled=self.labelled.plus(self._sketch(forms), domains))

    def tag(self, forms: Sequence[Form], verdicts: Sequence[Verdict]) -> None:
        """Give each searchable form its domain, and add why to the reason."""
        for form, verdict in zip(forms, verdicts, strict=True):
            if verdict.searchable:
                verdict.domain, verdict.domain_score, why = self._answer(form)
                earlier = verdict.reason.partition("DSFC: ")[0].removesuffix("; ")
                verdict.reason = f"{earlier}; DSFC: {why}".removeprefix("; ")

    def topics(self, text: str) -> dict[str, float]:
        """How much the text is about each domain, from 0 to 1."""
        return dict(
            zip(
                self._subjects.domains,
                self._subjects.topics(text).tolist(),
                strict=True,
            )
        )

    def telling_words(self, name: str, n: int) -> list[str]:
        """Words that a database of this domain is likely to hold."""
        return self._subjects.telling_words(name)[:n]

    def _answer(self, form: Form) -> Answer:
        if self.svms is None:
            return self._weigh(form)
        if self.domains and (answer := self._weigh(form))[0] not in (None, *BUILT_IN):
            return answer
        margins, words = self.svms.decide(form)
        if margins.max() <= 0:
            return None, None, "no domain's SVM accepts its words"
        name = self.names[margins.argmax()]
        return name, float(sigmoid(2 * margins.max())), f"{name}{by_words(words)}"

    def _weigh(self, form: Form) -> Answer:
        subjects = self._subjects
        page = self._read(page_passages(form))
        own = self._read(form_passages(form))
        of_page = self.weights.page_subjects(page.evidence, subjects.wanted)
        of_form = self.weights.form_subjects(form, own.evidence, subjects.wanted, of_page)
        opinion = Opinion(subjects, self.weights, page, own, of_page, of_form)
        chances = unswayed = opinion.domains
        if len(self._precedents.domains):
            sway = self._precedents.sway(Sketch.of(form, page, own), subjects.domains)
            chances = (unswayed + sway) / (1 + sway.sum())
        best = _sure_of(chances)
        name, score = (None, None) if best is None else (self.names[best], float(chances[best]))
        if best != _sure_of(unswayed):
            return name, score, f"{name or 'no domain'}, swayed by a labelled form or an example"
        return name, score, opinion.why_none() if best is None else opinion.why(best)

    def _sketch(self, forms: Sequence[Form]) -> list[Sketch]:
        read = self._read
        return [Sketch.of(f, read(page_passages(f)), read(form_passages(f))) for f in forms]

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self.load_lexicon(), self.domains)

    @cached_property
    def _read(self) -> Callable[[tuple[str, ...]], Reading]:
        """The forms of a page come together, and so do the pages that repeat a form."""
        return lru_cache(16)(self._subjects.read)

    @cached_property
    def _precedents(self) -> Precedents:
        examples = [form for domain in self.domains for form in domain.examples]
        names = [domain.name for domain in self.domains for _ in domain.examples]
        return self.labelled.plus(self._sketch(examples), names)


def _sure_of(chances: Array) -> int | None:
    best = int(chances[:-1].argmax())
    # Users' domains may overlap, and doubt between two of them is no reason to give neither.
    chance = chances[best] if best < len(BUILT_IN) else chances[len(BUILT_IN) : -1].sum()
    return best if chance >= SURE else None
