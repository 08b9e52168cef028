"""How a crawl's cost grows with its pages and its seeds, and whether many slow sites idle it."""

import tempfile
from pathlib import Path

from benchmarks.processes import Cost, cost, server
from benchmarks.report import print_table
from deepcrawl.jobs.status import status


def crawl(sites: int, pages: int, delay: float, latency: float) -> tuple[Cost, dict]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        server("-m", "benchmarks.endless_web", latency) as proxy,
    ):
        seeds, db = Path(scratch, "seeds.txt"), Path(scratch, "deepcrawl.db")
        seeds.write_text("".join(f"http://site{n}.test/\n" for n in range(sites)))
        options = ["--max-pages", pages, "--delay", delay, "--db", db]
        return cost("-m", "deepcrawl", "crawl", seeds, *options, proxy=proxy), status(db)


def main() -> None:
    cases = [(500, 5_000, 0, 0), (500, 50_000, 0, 0), (2_000, 20_000, 1, 0.2), (10**6, 1, 0, 0)]
    rows = []
    for sites, pages, delay, latency in cases:
        spent, report = crawl(sites, pages, delay, latency)
        counts = sites, report["runs"][0]["pages"], report["waiting"]
        rows.append([*(f"{n:,}" for n in counts), delay, latency, *(f"{x:.0f}" for x in spent)])
    header = "Seeds", "Pages", "Links waiting", "Delay", "Latency", "CPU s", "Peak MB", "Seconds"
    print_table(header, rows)


if __name__ == "__main__":
    main()
