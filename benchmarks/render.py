"""What --render costs: the share of static pages that it renders, and memory over 500 pages.

python -m benchmarks.render [static] [memory]
"""

import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.data import ROOT, unpacked
from benchmarks.family import family, megabytes_of
from benchmarks.processes import replay
from benchmarks.report import print_table
from deepcrawl.jobs.crawl import Summary, crawl
from tests.loopback import Hit, Reply, Web

PAGES = 500
SITES = 10
STEP = 100
_VUE = ROOT / "build" / "node_modules" / "vue" / "dist" / "vue.global.prod.js"
# Each page has a form of its own, so that rendering keeps paying, and leaks 8 MB.
_APP = """<div id="app"></div><script src="/vue.js"></script><script>
const page = Number(location.pathname.slice(1));
window.leak = new Array(1e6).fill(0.5);
Vue.createApp({
  data: () => ({name: [...`${page}`].map(digit => "bcdfghklmn"[digit] + "a").join(""), page}),
  template: `<form action="/search"><input type="search" :name="name"><button>Search</button>
    </form><a :href="'/' + (page + 1)">Next</a>`,
}).mount("#app")</script>"""
_KINDS = {b"deepcrawl.crawl.process": "worker", b"run-driver": "Playwright"}


def counted_crawl(scratch: str, seeds: Any, **options: Any) -> tuple[Summary, Counter[str]]:
    """A crawl with --render, and Scrapy's stats of it."""
    log = Path(scratch, "crawl.log")
    settings = {"LOG_LEVEL": "INFO", "LOG_FILE": log}
    db = Path(scratch, "crawl.db")
    summary = crawl(db, seeds, render=True, delay=0, max_hops=0, settings=settings, **options)
    stats = re.findall(r"'(\w+/\w+)': (\d+)", log.read_text())
    return summary, Counter({name: int(count) for name, count in stats})


def static() -> None:
    rows = []
    for budget in 250, 2000:
        with tempfile.TemporaryDirectory() as scratch, replay(Path(scratch, "log")) as proxy:
            seeds = unpacked("sites") / "seeds.txt"
            summary, stats = counted_crawl(scratch, seeds, proxy=proxy, max_pages=budget)
        read, rendered = stats["extract/pages"], stats["render/pages"]
        rows.append([budget, summary.sites, read, rendered, f"{rendered / read:.1%}"])
    print_table(["Budget", "Sites", "Pages read", "Rendered", "Share"], rows)


def memory() -> None:
    samples: dict[int, list[Counter[str]]] = defaultdict(list)

    def sample(summary: Summary) -> None:
        sizes: Counter[str] = Counter()
        for pid, command in family(os.getpid()).items():
            kind = next((kind for word, kind in _KINDS.items() if word in command), "Chromium")
            sizes[kind] += megabytes_of(pid)
        samples[min(summary.new_forms, PAGES - 1) // STEP].append(sizes)

    def answer(hit: Hit) -> Reply:
        if hit.url.endswith("/vue.js"):
            return Reply(_VUE.read_bytes(), headers={"Content-Type": "text/javascript"})
        return Reply(_APP) if hit.url[-1].isdigit() else Reply("", 404)

    with tempfile.TemporaryDirectory() as scratch, Web() as web:
        web.fallback = answer
        seeds = [f"http://app{number}.test/0" for number in range(SITES)]
        options = {"max_pages": PAGES, "strategy": "breadth-first", "progress": sample}
        summary, stats = counted_crawl(scratch, seeds, proxy=web.url, **options)
    kinds = [*_KINDS.values(), "Chromium"]
    rows = [
        [f"{step * STEP + 1}-{(step + 1) * STEP}"]
        + [f"{median(sizes[kind] for sizes in taken):.0f}" for kind in kinds]
        + [f"{median(sizes.total() for sizes in taken):.0f}"]
        for step, taken in sorted(samples.items())
    ]
    print_table(["Pages", *kinds, "All (MB)"], rows)
    print(f"{stats['render/pages']} rendered, {stats['render/failed']} failed. {summary}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["static", "memory"]:
        {"static": static, "memory": memory}[name]()
