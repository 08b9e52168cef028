"""Telling a database's domain from its answers to queries.

After Gravano, Ipeirotis and Sahami's QProber. This package chooses the queries and judges the
result pages; the crawler sends them.
"""

from deepcrawl.learn.probe.eligibility import SURE, is_safe_to_send, is_unsure
from deepcrawl.learn.probe.session import MOST_REQUESTS, Outcome, Probe

__all__ = ["MOST_REQUESTS", "SURE", "Outcome", "Probe", "is_safe_to_send", "is_unsure"]
