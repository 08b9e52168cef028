"""Sites for several workers to share, and what their log shows."""

import time
from collections import defaultdict
from itertools import pairwise
from urllib.parse import urlsplit

from tests.loopback import links, search_form

WORDS = [a + b for a in "bcdfg" for b in ("ane", "elt", "ish", "orm", "ust", "ype", "ack", "ead")]


def add_sites(web, sites, pages):
    """Trees of pages, each with a form of its own and a link to the next site. Gives the seeds."""
    seeds = [f"http://s{site}.test/" for site in range(sites)]
    words = WORDS[:pages]
    for seed, neighbour in pairwise([*seeds, seeds[0]]):
        for n, word in enumerate(words):
            path = word if n else ""
            onward = links(*words[2 * n + 1 : 2 * n + 3], neighbour + path)
            web.pages[seed + path] = search_form(word) + onward
    return seeds


def shortest_gap(hits):
    """The least time between two requests to one site."""
    times = defaultdict(list)
    for hit in hits:
        times[urlsplit(hit.url).hostname].append(hit.time)
    return min(b - a for site in times.values() for a, b in pairwise(sorted(site)))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
