"""The two DSFCs, fitted to given examples."""

from collections.abc import Sequence

from deepcrawl.forms import Form
from deepcrawl.learn.dsfc import Dsfc
from deepcrawl.learn.dsfc.lexicon import Lexicon, lexicon
from deepcrawl.learn.dsfc.subjects import Subjects
from deepcrawl.learn.dsfc.svm import Svms
from training.domains.corpus import Example
from training.domains.subjects import written_forms
from training.domains.weights import fit_weights


def fit_default(examples: Sequence[Example], known: Lexicon | None = None) -> Dsfc:
    known = known or lexicon()
    return Dsfc(fit_weights(examples, Subjects(known)), load_lexicon=lambda: known)


def fit_paper(examples: Sequence[Example], default: Dsfc) -> Dsfc:
    """The default's weights serve only for users' domains, which have no forms to train an SVM."""
    return Dsfc(default.weights, Svms.fit(*searchable_forms(examples)))


def searchable_forms(
    examples: Sequence[Example],
) -> tuple[list[Form], list[str | None]]:
    """The real and the model-written searchable forms, and their domains."""
    pairs = [(example.form, example.built_in) for example in examples if example.is_clear]
    pairs += [(form, domain) for form, domain, _ in written_forms()]
    return [form for form, _ in pairs], [domain for _, domain in pairs]
