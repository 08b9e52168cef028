"""The domain-specific form classifier: which subject a searchable form serves."""

from deepcrawl.learn.dsfc.classifier import Dsfc
from deepcrawl.learn.dsfc.domain import BUILT_IN, Domain

__all__ = ["BUILT_IN", "Domain", "Dsfc"]
