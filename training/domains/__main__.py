"""Rebuild the shipped DSFCs from the labelled forms: ``python -m training.domains``."""

from deepcrawl.learn.archive import pack
from deepcrawl.learn.dsfc.lexicon import DATA
from training.domains.corpus import examples
from training.domains.fit import fit_default, fit_paper


def main() -> None:
    known = examples()
    default = fit_default(known)
    for name, dsfc in ("default", default), ("paper", fit_paper(known, default)):
        (DATA / f"{name}.npz").write_bytes(pack(dsfc.to_arrays()))


if __name__ == "__main__":
    main()
