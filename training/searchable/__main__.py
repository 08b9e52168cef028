"""Rebuild the shipped examples, and the GFC and SSCTE of both shipped models."""

from deepcrawl.learn.archive import flatten, pack
from deepcrawl.learn.fitting import fit
from deepcrawl.learn.model import DATA, SHIPPED, HeldOut, Saved
from deepcrawl.learn.retraining import EXAMPLES, held_out
from training.searchable import corpora

real = [*corpora.formasaurus_forms(), *corpora.page_forms(), *corpora.site_forms()]
examples = corpora.examples_of(real) + corpora.written_examples()
EXAMPLES.write_bytes(pack(examples.to_arrays()))
for name in SHIPPED:
    paper = name == "paper"
    answers = held_out(examples, paper=paper)
    saved = Saved(fit(examples, paper=paper), HeldOut(answers))
    (DATA / f"{name}.npz").write_bytes(pack(flatten(saved)))
    errors = (answers.answers != examples.labels[examples.real]).sum()
    print(f"{name}: {errors} errors in {len(answers.keys)} real forms, with sites held out")
